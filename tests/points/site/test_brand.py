import io
import itertools
import re

from django.core.files.base import ContentFile
from PIL import Image

from points.site.branding import colours, theme
from points.site.requests.league_request import LeagueRequest
from tests.support.pages import change, source


def test_contrast_is_the_standards_own():
    assert round(colours.contrast(colours.WHITE, colours.BLACK), 2) == 21
    assert round(colours.contrast(colours.WHITE, colours.parse("#767676")), 2) == 4.54


def test_text_is_readable_whatever_the_leagues_colour():
    for brand in itertools.product(range(0, 256, 51), repeat=3):
        for palette, card in ((colours.light(brand), colours.WHITE), (colours.dark(brand), colours.NIGHT)):
            pairs = [
                *itertools.product(
                    (palette["on-band"], palette["on-band-soft"]), (palette["band"], palette["band-shade"])
                ),
                *((palette["accent"], ground) for ground in (card, palette["tint"], palette["on-accent"])),
            ]
            assert min(colours.contrast(*pair) for pair in pairs) >= 4.5, brand


def test_a_release_that_mixes_the_same_colour_differently_has_a_new_address(rf, league, monkeypatch):
    request = LeagueRequest(rf.get("/"), league)
    before = request.brand_query
    with monkeypatch.context() as release:
        release.setattr(colours, "NIGHT", (0, 0, 40))
        theme._stylesheet.cache_clear()
        after = request.brand_query
    theme._stylesheet.cache_clear()
    assert before == request.brand_query != after


def test_a_new_colour_has_a_new_address(client, league):
    before = re.search(r"theme\.css\?v=\w+", source(client, league))[0]
    change(league, colour="#7a1f2b")
    after = re.search(r"theme\.css\?v=\w+", source(client, league))[0]
    assert after != before
    assert "--band:#7a1f2b" in source(client, league, after)


def test_the_logo_is_served_and_shown_once_there_is_one(client, league):
    assert client.get(f"/{league.slug}/logo").status_code == 404
    picture = io.BytesIO()
    Image.new("RGB", (8, 8)).save(picture, "png")
    league.logo.save("logo.png", ContentFile(picture.getvalue()), save=False)
    change(league, logo=league.logo)
    response = client.get(re.search(r'class="logo" src="(.*?)"', source(client, league))[1])
    assert (response["Content-Type"], response.content) == ("image/png", picture.getvalue())
