from decimal import Decimal

import pytest

from tests.support.sheets import SAMPLES, games, load, refusal
from tournaments.imports.files.pokerstars import pokerstars_games

TEXT = (SAMPLES / "pokerstars-summary.txt").read_text("utf-8")


def finishes(text):
    return [(f.name, f.place, f.rebuys, f.spent, f.prize) for f in pokerstars_games(text)[0].finishes]


def test_a_summary_gives_places_and_money_with_the_fee():
    assert finishes(TEXT)[1:3] == [("José Núñez", 2, 0, 5, Decimal("6.30")), ("Bob O'Hara", 3, 0, 5, 0)]


def test_a_name_may_hold_brackets_and_a_country_a_comma():
    text = TEXT.replace("Ann Lee (Norway), $11.70", "ann (the ace) (Korea, Republic of), 1,800")
    assert finishes(text)[0] == ("ann (the ace)", 1, 0, 5, 1800)


def test_a_second_entry_is_a_rebuy():
    text = TEXT.replace("1: Ann Lee", "1: Bob O'Hara [2]")
    assert [finish[:4] for finish in finishes(text)] == [
        ("Bob O'Hara", 1, 1, 10),
        ("José Núñez", 2, 0, 5),
        ("Jonathan Weeks", 3, 0, 5),
    ]


def test_one_file_may_hold_several(league):
    load(league, (TEXT + TEXT.replace("1000000007", "1000000008")).replace("\n", "\r\n").replace(" ", "\xa0"))
    assert list(games(league)) == ["2026-05-05 Home 1000000007", "2026-05-05 Home 1000000008"]


def test_players_who_are_not_listed_still_count(league):
    assert "counts 9 players" in load(league, TEXT.replace("4 players", "9 players")).warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("$11.70 (65%)", "still playing", "still in: Ann Lee"),
        ("$11.70", "11,70", "“11,70” is not an amount"),
        ("Lee (Norway)", "Lee", "is not a place, a name and a country"),
        ("started 2026/05", "started 2026/15", "not a date that exists"),
    ],
)
def test_what_is_unfinished_or_unclear_is_refused(league, old, new, cause):
    assert cause in refusal(league, TEXT.replace(old, new))
