import pytest

from league.core.errors import Refused
from league.models import Region, Venue
from league.models.areas import WHOLE_LEAGUE, Area
from league.roster.areas import Areas
from tests.support.leagues import make_league, venue


@pytest.mark.django_db
def test_a_night_lies_in_its_venue_its_region_and_the_league():
    league = make_league("pub-league")
    anchor, loner = venue(league).pk, venue(league, "Far, Far Away").pk
    north = Region.objects.create(league=league, name="North").pk
    Venue.objects.filter(pk=anchor).update(region=north)
    areas = Areas(league)
    night = areas.find("night", "the anchor, TUE")
    around = [areas.holding(night, per) for per in ("night", "venue", "region", "league")]
    assert around == [Area(None, anchor, 1), Area(venue=anchor), Area(north), WHOLE_LEAGUE]
    assert [areas.name(area) for area in around] == ["The Anchor, Tuesday", "The Anchor", "North", ""]
    assert [areas.venues(area) for area in around] == [{anchor}, {anchor}, {anchor}, None]
    assert not areas.holds(Area(venue=anchor), areas.find("region", "north"))
    assert areas.holding(Area(venue=loner), "region") is None
    assert areas.find("night", "Far, Far Away, Monday") == Area(None, loner, 0)
    for per, name in (("night", "The Anchor"), ("venue", "North"), ("region", "The Anchor")):
        with pytest.raises(Refused, match=name):
            areas.find(per, name)
