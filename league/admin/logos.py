"""A league's logo. What is stored is drawn afresh from the upload's pixels, so nothing else in the file survives."""

import io
import secrets
import struct

from django.core.files.base import ContentFile, File
from PIL import Image, ImageOps

from league.core.errors import Refused

# Not SVG, which can hold scripts.
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
MAX_BYTES = 5 * 2**20
MAX_PIXELS = 25_000_000
SIDE = 512


def checked_logo(upload: File) -> ContentFile:
    """A PNG of at most 512 pixels a side, under a new random name."""
    if (upload.size or 0) > MAX_BYTES:
        raise Refused(f"The logo is larger than {MAX_BYTES // 2**20} MB.")
    too_many = Refused(f"The logo has more than {MAX_PIXELS // 10**6} million pixels. Save a smaller copy.")
    try:
        with Image.open(upload, formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_many
            pixels = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_many from None
    except (OSError, ValueError, SyntaxError, EOFError, struct.error):
        raise Refused("The logo must be an undamaged PNG, JPEG, WebP or GIF picture.") from None
    pixels.thumbnail((SIDE, SIDE))
    pixels.info = {}
    pixels.save(png := io.BytesIO(), "PNG")
    return ContentFile(png.getvalue(), name=f"{secrets.token_hex(8)}.png")
