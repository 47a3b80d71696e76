import datetime

import pytest

from league.models import Player
from tests.support.leagues import figures
from tests.support.sheets import games, load, refusal

MARCH_5 = datetime.date(2026, 3, 5)
HEAD = "Time,Event,Player,Eliminated By,Amount,Position\n"


def places(league):
    return {
        game: " ".join(f"{name}{text[6]}" for name, text in sorted(own.items())) for game, own in games(league).items()
    }


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "2026-03-05 22:00,Eliminated,Bob,Ann\n2026-03-05 21:00,Eliminated,Cy,Ann",
        HEAD + "00:10,Player Eliminated,Bob,Ann\n23:50,KO,Cy,Ann",
        HEAD + "11:50,Eliminated,Cy,Ann\n1:05,Eliminated,Bob,Ann",
        HEAD + "11:50pm,Eliminated,Cy,Ann\n12:05am,Eliminated,Bob,Ann",
        HEAD + "45:10,Eliminated,Cy,Ann\n12:30,Eliminated,Bob,Ann",
        "Date,Time,Event,Player,By\n2026-03-05,23:50,Out,Cy,Ann\n2026-03-05,00:10,Out,Bob,Ann",
        "Date,Time,Event,Player,By\n2026-03-05,23:50,Out,Cy,Ann\n2026-03-06,00:10,Out,Bob,Ann",
        "Time,Player,Eliminated By\n21:00,Cy,Ann\n22:00,Bob,Ann",
        HEAD + "20:00,Out,Cy,Bob,,3\n21:00,Out,Ann,Bob,,2\n21:01,Rebuy,Ann\n22:00,Out,Bob,Ann,,2",
        HEAD + "20:00,Out,Cy,Bob\n21:00,Rebuy,Ann\n21:00,Out,Ann,Bob\n22:00,Out,Bob,Ann",
        HEAD + '2026-03-05 23:00,BuyIn,"Ann, Bob, Cy"\n2026-03-06 00:10,Out,Cy,Ann\n2026-03-06 01:00,Out,Bob,Ann',
    ],
)
def test_places_follow_the_order_in_which_things_happened(league, text):
    load(league, text, date=MARCH_5)
    assert places(league) == {"2026-03-05 Home 1": "Ann1 Bob2 Cy3"}


def test_a_log_of_several_games_gives_each(league):
    def game(day, hour, winner, loser, end=""):
        rows = [f"BuyIn,{winner}", f"BuyIn,{loser}", f"Out,{loser},{winner}", *filter(None, [end])]
        return "".join(f"2026-03-{day} {hour}:0{minute},{row}\n" for minute, row in enumerate(rows))

    load(league, HEAD + game("05", 19, "Ann", "Bob") + game(12, 19, "Bob", "Ann", "End") + game(12, 21, "Ann", "Cy"))
    assert places(league) == {
        "2026-03-05 Home 1": "Ann1 Bob2",
        "2026-03-12 Home 1": "Ann2 Bob1",
        "2026-03-12 Home 2": "Ann1 Cy2",
    }


def test_prizes_venues_and_numbers_are_read_and_a_bountys_price_is_no_prize(league):
    text = """Time,Event,Venue,Number,Player,By,Amount,Prize
        21:00,Out,Molly's,9,Cy,Ann,$5,
        22:00,Out,,8,Bob,Ann,$5,$20
        22:00,Winner,,7,Ann,,,$40"""
    assert "taken for a bounty" in load(league, text, date=MARCH_5).warnings[0]
    assert figures(league, "prizes") == {"Ann": 40, "Bob": 20, "Cy": 0}
    assert (list(games(league)), Player.objects.get(name="Cy").number) == (["2026-03-05 Molly's 1"], "9")


def test_an_unknown_word_for_a_bust_out_is_named(league):
    assert "“Felted”" in refusal(league, HEAD + "19:00,BuyIn,Ann\n19:00,BuyIn,Bob\n20:00,Felted,Bob,Ann", date=MARCH_5)
