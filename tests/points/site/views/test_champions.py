from tests.support.leagues import play
from tests.support.pages import read


def test_the_hall_holds_finals_and_finished_periods_but_not_the_running_one(client, league):
    play(league, "2026-03-07", "Ann Archer", "Cy Young", final="main-event")
    text = read(client, league, "champions/")
    assert "Reigning champion Ann Archer Main event, February 2026" in text
    assert "Top of the rankings 1 Cy Young February 2026 140" in text
    assert "March" not in text


def test_joint_leaders_beyond_five_are_counted(client, league):
    play(league, "2026-01-06", *({"player": f"P{n}", "place": 1} for n in range(1, 8)))
    assert "P1, P2, P3, P4, P5 and 2 more January 2026" in read(client, league, "champions/")
