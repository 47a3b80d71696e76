import io
import re

from PIL import Image

from tests.support.pages import change, source


def test_a_link_previews_with_the_leaders_and_a_picture_in_the_leagues_colour(client, league):
    change(league, colour="#7a1f2b", name="Łódź 扑克 " * 9)
    tags = dict(re.findall(r'property="og:(\w+)" content="(.*?)"', source(client, league, "rankings/")))
    assert "1. Bob Baker (260), 2. Ann Archer (250)" in tags["description"]
    picture = Image.open(io.BytesIO(client.get(tags["image"]).content))
    assert (picture.size, picture.getpixel((5, 5))) == ((1200, 630), (0x7A, 0x1F, 0x2B))
