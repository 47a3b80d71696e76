import datetime

import pytest
from django.urls import reverse

from league.core.errors import Refused
from league.rules.files import read_text
from league.rules.versions import dump_rules
from points.rule_changes.applying import change_rules
from tests.support.leagues import figures, make_league, play, staff

pytestmark = pytest.mark.django_db

PLAIN = "[games.regular]\nplayed = 10\n"
OFFER = PLAIN + "[[promotions]]\nfrom = 2026-03-04\nto = {}\npoints = 2\nweekdays = {}\n"


def with_games(league):
    """A Saturday, a Wednesday, a Thursday, a Saturday and a Wednesday."""
    for name, date in {"A": "02-28", "B": "03-04", "C": "03-05", "D": "03-14", "E": "03-18"}.items():
        play(league, f"2026-{date}", name)
    return league


def test_a_promotion_applies_only_on_its_weekdays_between_its_dates():
    league = with_games(make_league(PLAIN))
    change_rules(league, read_text(OFFER.format("2026-03-14", '["Saturday", "wed"]')), None)
    assert figures(league) == {"A": 10, "B": 20, "C": 10, "D": 20, "E": 10}
    dumped = read_text(dump_rules(league))
    assert dumped.promotions[0].weekdays == (2, 5)
    change_rules(league, dumped, None)
    assert league.promotions.count() == 1


@pytest.mark.parametrize("days", ['["someday"]', "[]", '"wed"', "[3]"])
def test_what_is_no_list_of_weekdays_is_refused(days):
    with pytest.raises(Refused, match=r"promotions\[1\].weekdays"):
        read_text(OFFER.format("2026-03-14", days))


def test_a_manager_ticks_the_days_and_players_see_them(client):
    league = with_games(make_league(PLAIN))
    client.force_login(staff(league))
    typed = {"league": league.pk, "start": "2026-03-04", "points": "2", "weekdays": ["3"]}
    assert "None of these days" in client.post("/admin/points/promotion/add/", typed).text
    client.post("/admin/points/promotion/add/", typed | {"end": league.today() + datetime.timedelta(400)})
    assert figures(league) == {"A": 10, "B": 10, "C": 20, "D": 10, "E": 10}
    form = client.get(f"/admin/points/promotion/{league.promotions.get().pk}/change/").context["adminform"].form
    assert form["weekdays"].value() == [3]
    assert "Thursdays, Wed 4 Mar" in client.get(reverse("site:scoring", args=[league.slug])).text
