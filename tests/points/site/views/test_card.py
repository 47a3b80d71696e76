import re

import segno

from tests.support.pages import page_of, source


def test_the_cards_code_holds_the_full_address_of_the_players_page(client, league):
    address = f"http://testserver/{league.slug}/{page_of(league, 'Ann Archer')}"
    drawing = re.search(r' d="([^"]+)"', segno.make_qr(address, error="m").svg_inline(border=3))[1]
    assert drawing in source(client, league, page_of(league, "Ann Archer", "card/"))
    assert drawing not in source(client, league, page_of(league, "Bob Baker", "card/"))
