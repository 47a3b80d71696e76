from league.changes.writing import writing
from points.finals.closing import close_through
from points.finals.overrides import override, schedule
from tests.support.leagues import day, play, player, venue
from tests.support.pages import read, source

RACE = "finals/main-event/"


def test_the_race_lists_who_is_in_and_why(client, league):
    text = read(client, league, RACE)
    assert "In so far 3 Days left 12" in text
    assert "Ann Archer 1 win 10,000 chips" in text
    assert "Top points Cy Young 3rd with 230 points 10,000 chips" in text
    assert "Bob Baker" not in read(client, league, f"{RACE}?q=ann")


def test_a_closed_list_stays_as_it_was_and_names_its_champion(client, league):
    list(close_through(league, "main-event", day("2026-02-01")))
    play(league, "2026-02-20", "Late Entry")
    play(league, "2026-03-07", "Ann Archer", "Cy Young", final="main-event")
    text = read(client, league, f"{RACE}?month=2026-02")
    assert "Ann Archer Champion" in text
    assert "Seats 2 List Closed" in text
    assert "Past finals All champions Ann Archer Main event, February 2026" in read(client, league, RACE)


def test_a_managers_decisions_show_at_once_without_their_reasons(client, league):
    assert "Bob Baker" in read(client, league, RACE)
    with writing(league) as write:
        override(write, "main-event", day("2026-03-01"), player(league, "Bob Baker"), "withdraw", "Owes the bar")
        schedule(write, "main-event", day("2026-03-01"), day("2026-04-04"), venue(league))
    assert "Bob Baker" not in read(client, league, RACE)
    assert "Sat 4 Apr 2026 at The Anchor" in source(client, league, RACE)
    assert "Owes" not in source(client, league, RACE)


def test_an_empty_race_gives_way_to_the_latest(client, league, calendar):
    calendar("2027-01-05")
    assert "so this is March 2026" in read(client, league, RACE)


def test_an_unknown_final_is_not_found(client, league):
    assert client.get(f"/{league.slug}/finals/cup/").status_code == 404
