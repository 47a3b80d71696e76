"""A readable palette from any one colour. Contrast is the ratio that WCAG defines."""

Colour = tuple[int, int, int]

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)
INK: Colour = (20, 24, 28)
NIGHT: Colour = (24, 28, 33)


def parse(text: str) -> Colour:
    red, green, blue = bytes.fromhex(text.removeprefix("#"))
    return red, green, blue


def as_hex(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(own + (theirs - own) * share) for own, theirs in zip(colour, other, strict=True))
    return red, green, blue


def contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    red, green, blue = (c / 255 / 12.92 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _shifted(colour: Colour, toward: Colour, against: Colour, ratio: float) -> Colour:
    """The least change to a colour that gives it this contrast."""
    steps = (mix(colour, toward, step / 50) for step in range(51))
    return next((step for step in steps if contrast(step, against) >= ratio), toward)


def _band(band: Colour, text: Colour) -> dict[str, Colour]:
    """The coloured top of a page. Its shading only moves away from the colour of its text."""
    shade = mix(band, BLACK if text == WHITE else WHITE, 0.34)
    return {"band": band, "band-shade": shade, "on-band": text, "on-band-soft": mix(text, band, 0.14)}


def _is_pale(brand: Colour) -> bool:
    """Such a colour is not darkened to carry white text, as yellow would turn to mud."""
    return contrast(brand, INK) >= 7


def light(brand: Colour) -> dict[str, Colour]:
    tint = mix(_shifted(brand, BLACK, WHITE, 2), WHITE, 0.9)
    band = _band(brand, INK) if _is_pale(brand) else _band(_shifted(brand, BLACK, WHITE, 6), WHITE)
    return {**band, "tint": tint, "accent": _shifted(brand, BLACK, tint, 5.2), "on-accent": WHITE}


def dark(brand: Colour) -> dict[str, Colour]:
    tint = mix(NIGHT, _shifted(brand, BLACK, WHITE, 4), 0.28)
    brightest = max(*brand, 1)
    red, green, blue = (round(part * max(200, brightest) / brightest) for part in brand)
    accent = _shifted(mix((red, green, blue), WHITE, 0.2), WHITE, tint, 6.5)
    band = mix(NIGHT, brand, 0.1) if _is_pale(brand) else _shifted(brand, BLACK, WHITE, 10)
    return {**_band(band, WHITE), "tint": tint, "accent": accent, "on-accent": INK}
