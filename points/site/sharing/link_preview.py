"""The picture that a chat app shows with a link: the league's name and its first three."""

import io
import unicodedata
from pathlib import Path

from django.http import HttpResponse
from PIL import Image, ImageDraw, ImageFont

from points.site.branding import colours
from points.site.requests.board_selection import current
from points.site.requests.league_request import LeagueRequest, public

_FONT = Path(__file__).parents[2] / "static/points/fonts/bricolage-grotesque.woff2"
_SIZE = (1200, 630)
_METALS = ("#f7cd5c", "#d9dee4", "#eab98f")
_MARGIN = 80


@public(standings_only=True)
def preview(request: LeagueRequest) -> HttpResponse:
    selection, palette = current(request), colours.light(colours.parse(request.league.colour))
    picture = Image.new("RGB", _SIZE, palette["band"])
    draw = ImageDraw.Draw(picture)

    def write(at: tuple[int, int], text: str, size: int, colour: colours.Colour, room: int, anchor: str = "lm") -> None:
        text, font = _fitted(text, size, room)
        draw.text(at, text, colour, font, anchor)

    faint = colours.mix(palette["band"], palette["on-band"], 0.1)
    for start in range(0, 360, 45):
        draw.arc((870, -200, 1320, 250), start, start + 22, faint, 48)
    draw.ellipse((950, -120, 1240, 170), outline=faint, width=6)
    write((_MARGIN, 90), selection.title.upper(), 30, palette["on-band-soft"], 1040)
    write((_MARGIN, 165), request.league.name, 84, palette["on-band"], 1040)
    for position, row in enumerate(selection.ranking[:3]):
        y = 320 + 104 * position
        draw.rounded_rectangle((_MARGIN, y - 44, 1120, y + 44), 22, palette["band-shade"])
        draw.ellipse((98, y - 30, 158, y + 30), _METALS[row.rank - 1])
        write((128, y), str(row.rank), 36, colours.INK, 50, "mm")
        write((184, y), request.privacy.name(row.name, row.player), 46, palette["on-band"], 640)
        write((1090, y), selection.figure(row), 46, palette["on-band"], 240, "rm")
    content = io.BytesIO()
    picture.save(content, "png")
    return HttpResponse(content.getvalue(), content_type="image/png")


def _fitted(text: str, size: int, room: int) -> tuple[str, ImageFont.FreeTypeFont]:
    """What can be drawn of a text, and a font that is smaller if need be, to fit the room."""
    # The font has the letters of western Europe. Others lose their accents, or are left out, and not drawn as boxes.
    letters = (c if c <= "\xff" or c in "–−€’" else unicodedata.normalize("NFKD", c)[0] for c in text)
    text = "".join(c for c in letters if c <= "\xff" or c in "–−€’")
    length = _font(size).getlength(text)
    return text, _font(size if length <= room else max(8, int(size * room / length)))


def _font(size: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(_FONT, size)
    font.set_variation_by_axes([700])
    return font
