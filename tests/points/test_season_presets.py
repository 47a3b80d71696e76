"""The presets and the demo league that run a whole season."""

import pytest

from league.models import Region, Venue
from points.demo.load import load_demo
from tests.support.leagues import figures, make_league, play, run, table

pytestmark = pytest.mark.django_db


def test_the_kitty_takes_five_a_player_and_the_last_winner_wears_a_bounty():
    league = make_league("kitty-league")
    play(league, "2026-03-03", "Ann", "Bob", players=10)
    play(league, "2026-03-10", "Bob", {"player": "Ann", "eliminated_by": ["Bob"]}, players=10)
    # 20 for a win and 18 for second; Bob has 1 for the knockout and 5 for the bounty.
    assert figures(league) == {"Bob": 44, "Ann": 38}
    # 30% of 100, split 18 and 12. Each is rounded down to 5, and first place takes the rest.
    payouts = table("payouts", league.slug, "kitty", "--date", "2026-03-10")
    assert [(row["player"], float(row["amount"])) for row in payouts] == [("Bob", 20), ("Ann", 10)]


def test_the_regional_league_leads_from_a_bar_to_the_national_final():
    def routes(final):
        return {row["player"]: row["route"] for row in table("qualifiers", league.slug, final, "--date", "2026-03-03")}

    league = make_league("regional-league")
    play(league, "2026-03-03", "Ann", "Bob", "Cy")
    Venue.objects.update(region=Region.objects.create(league=league, name="North"))
    play(league, "2026-04-11", "Cy", "Bob", "Ann", final="bar")
    assert routes("regional") == {
        "Cy": "Top 2 in a bar final",
        "Bob": "Top 2 in a bar final",
        "Ann": "Top 6 in the region",
    }
    play(league, "2026-04-18", "Ann", "Cy", "Bob", final="regional")
    assert routes("national")["Ann"] == "Top 2 in a regional final"
    assert routes("national")["Bob"] == "Top 4 of the year"


def test_the_demo_has_a_league_with_stages_and_a_pool():
    for slug in ("demo", "demo-wins"):
        make_league("pub-league", slug)
    [league] = load_demo()
    heats = {(row["final"], row["heat"]) for row in table("champions", league.slug)}
    assert len({heat for _, heat in heats if heat}) == 4 + 2
    assert league.payments.exists()
    report, warnings = run("verify", league.slug)
    assert ("scores match" in report, warnings) == (True, "")
