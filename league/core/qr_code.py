import segno
from django.utils.safestring import SafeString, mark_safe


def qr_code(address: str) -> SafeString:
    """Black on white whatever the page's colours, as a camera needs."""
    code = segno.make_qr(address, error="m")
    return mark_safe(
        code.svg_inline(omitsize=True, border=3, light="#fff", svgclass="qr", title="QR code of this link")
    )
