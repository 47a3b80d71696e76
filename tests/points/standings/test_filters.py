import pytest
from django.core.management import CommandError

from league.core.errors import Refused
from league.models import Region
from points.standings.filters import RangeQuery
from tests.support.leagues import make_league, play, run, table, venue

pytestmark = pytest.mark.django_db


def test_a_command_takes_a_venue_by_name_even_where_that_is_another_venues_id(client):
    league = make_league()
    play(league, "2026-03-03", "Ann")
    name = str(venue(league).pk)
    play(league, "2026-03-04", "Bob", at=name)
    assert [row["player"] for row in table("standings", league.slug, "--venue", name)] == ["Bob"]
    assert RangeQuery(venue=name).venue_filter(league).name == "The Anchor"


def test_a_menus_region_is_an_id_and_a_typed_one_is_a_name_first():
    league = make_league()
    north = Region.objects.create(league=league, name="North")
    numbered = Region.objects.create(league=league, name=str(north.pk))
    assert RangeQuery(venue=f"region:{north.pk}").venue_filter(league).name == "North"
    assert RangeQuery(region=str(north.pk)).venue_filter(league).name == numbered.name
    with pytest.raises(Refused, match="not both"):
        RangeQuery(venue="The Anchor", region="North").venue_filter(league)


@pytest.mark.parametrize("flag", ["--month", "--season", "--venue"])
def test_an_empty_flag_never_stands_for_everything(flag):
    with pytest.raises(CommandError, match=f"{flag} is empty"):
        run("standings", make_league().slug, flag, "")
