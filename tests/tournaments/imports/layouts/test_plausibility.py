"""Sheets that read cleanly, but can't be what they seem."""

import pytest

from tests.support.leagues import day, figures, venue
from tests.support.sheets import load, places, refusal, workbook

MARCH_3 = day("2026-03-03")
STATISTICS = (
    '#,Name,Buy-ins,Hits,1st,Last,Points,Notes\n1,Ann,12,17.00,5,0,"1,410.00",owes 5\n2,Bob,7,3.00,0,2,620.00,\n'
)
RESULTS = [["Date", "Name", "Place"], [MARCH_3, "Ann", 1], [MARCH_3, "Bob", 2]]
ANN_BOB = {"2026-03-03 Home 1": "Ann 1, Bob 2"}


@pytest.mark.parametrize(
    "text",
    [
        STATISTICS,
        "#,Name,Times Placed,Points\n1,Ann,1,1410\n2,Bob,0,620",
        "#,Name,1st,Points\n1,Ann,1,1410\n2,Bob,0,620",
        "#,Name,Buy-ins,Points\n1,Ann,4,1410\n2,Bob,3,620",
        "Pos,Name,Played,Points\n1,Ann,12,1410\n2,Bob,7,620",
        "Rank,Name,Points,Average Points\n1,Ann,1410,117.5\n2,Bob,620,88.6",
        "Season standings\nRank,Name,Points\n1,Ann,1410\n2,Bob,620",
        "Platz;Spieler;Spiele;Punkte\n1;Ann;12;1410\n2;Bob;7;620",
    ],
)
def test_a_seasons_totals_come_in_as_opening_balances(league, text):
    message = refusal(league, text, name="2026-05-01 Stats.csv")
    assert ("looks like standings" in message, "import_adjustments" in message, message.count("\n")) == (True, True, 0)
    load(league, text, "adjustments", date=MARCH_3)
    assert (figures(league), places(league)) == ({"Ann": 1410, "Bob": 620}, {})


def test_opening_balances_bring_games_and_wins(league):
    load(league, STATISTICS + "\n,Sum:,19,20.00,5,2,2030.00,", "adjustments", date=MARCH_3)
    assert (figures(league, "games"), figures(league, "wins")) == ({"Ann": 12, "Bob": 7}, {"Ann": 5, "Bob": 0})


def test_other_adjustments_still_need_a_note(league):
    assert "no note column" in refusal(league, "player,points\nAnn,5", "adjustments", date=MARCH_3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Place,Games\nAnn,1,12\nBob,2,9", "looks like standings"),
        ("Name,Place,Buy-in,Prize\nAnn,1,20,4000\nBob,2,20,", "pays out 4000, but takes in 40"),
        ("Name,Place,Spent,Prize\nAnn,1,2000,40\nBob,2,2000,", "pays out 40, but takes in 4000"),
        ("Name,Place,KOs\nAnn,1,31\nBob,2,14", "45 knockouts are too many for one game of 2"),
        ("Name,Place,Rebuys\nAnn,1,1\nBob,2,200", "200 rebuys are too many"),
        ("Name,Place,Add-on\nAnn,1,10\nBob,2,10", "looks like money"),
    ],
)
def test_what_no_game_could_have_is_asked_about(league, text, cause):
    assert cause in refusal(league, text, date=MARCH_3)
    load(league, text, date=MARCH_3, as_written=True)
    assert places(league) == ANN_BOB


def test_a_grid_is_checked_too(league):
    text = "Name,2026-03-03,,2026-03-10,\n,Place,KOs,Place,KOs\nAnn,1,140,2,120\nBob,2,120,1,140"
    assert "260 knockouts" in refusal(league, text)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Place,Buy-in,Prize,KOs\nAnn,1,20,400,9\nBob,2,20,200,6",
        "Name,Place,Buy-in,Prize,Players\nAnn,1,20,1500,100\nBob,2,20,,",
        "Name,Place,Rebuys,Prize\nAnn,1,5,9000\nBob,2,0,",
        "Name,Place,Buy-ins\nAnn,1,2\nBob,2,1",
        "#,Name,Buy-ins\n1,Ann,40\n2,Bob,20",
        "Final standings\nRank,Name,Points\n1,Ann,140\n2,Bob,120",
    ],
)
def test_what_a_real_game_could_have_is_not(league, text):
    load(league, text, date=MARCH_3)
    assert places(league) == ANN_BOB


def test_one_rich_game_among_ordinary_ones_gets_only_a_warning(league):
    rows = (f"2026-03-0{n},Ann,1,20,{prize}\n,Bob,2,,\n" for n, prize in ((1, 40), (2, 40), (3, 900)))
    (warning,) = load(league, "Date,Name,Place,Buy-in,Prize\n" + "".join(rows)).warnings
    assert "2026-03-03 pays out 900" in warning


@pytest.mark.parametrize(("amount", "cause"), [(15, "nobody has fewer than 15"), (4, "the profits add up only if")])
def test_bare_amounts_under_rebuy_are_asked_about(league, amount, cause):
    text = f"Name,BuyIn,Rebuy,CashOut,Net\nAnn,25,0,{50 + amount},{25 + amount}\nBob,25,{amount},0,{-25 - amount}"
    message = refusal(league, text, date=MARCH_3)
    assert (cause in message, "Give --column Rebuy=rebuy_paid" in message) == (True, True)
    load(league, text, date=MARCH_3, columns={"Rebuy": "rebuy_paid"})
    assert figures(league, "spent") == {"Ann": 25, "Bob": 25 + amount}


@pytest.mark.parametrize(
    "rows",
    [
        [["Player", "Amount", "Date"], ["Ann", 100, day("2026-02-27")], ["Di", 100, MARCH_3]],
        [["Player", "Date"], ["Ann", day("2026-02-27")]],
        [["Date", "Player", "Prize"], [MARCH_3, "Ann", 50]],
        [["Date", "Player", "Points"], [MARCH_3, "Ann", 500]],
    ],
)
def test_a_tab_that_is_unlike_the_results_is_asked_about(league, rows):
    book = workbook({"Results": RESULTS, "Kitty": rows})
    (problem,) = refusal(league, book).splitlines()
    assert ("“Kitty”" in problem, "--skip-sheet" in problem) == (True, True)
    load(league, book, skip_sheets=["Kitty"])
    assert places(league) == ANN_BOB


def test_a_list_of_payments_is_asked_about_on_its_own_too(league):
    assert "a list of payments" in refusal(league, "Player,Paid,Date\nAnn,100,2026-02-27")


@pytest.mark.parametrize(
    "rows",
    [
        [["Event #", "Date", "Location"], [1, MARCH_3, "Oak Hall"]],
        [["Date", "Snacks", "Chairs"], [MARCH_3, 12, 30]],
        [["Date", "Place", "Winnings", "Points"], [MARCH_3, 1, 40, 10]],
        [["Name", "Games", "Points"], ["Ann", 9, 900]],
    ],
)
def test_a_tab_that_can_hold_no_game_is_left_out_with_a_warning(league, rows):
    (warning,) = load(league, workbook({"Spring games": RESULTS, "Extra": rows})).warnings
    assert ("“Extra”: this sheet was left out" in warning, places(league)) == (True, ANN_BOB)


def test_a_new_venue_may_have_a_tab_beside_a_known_ones(league):
    venue(league, "The Anchor")
    load(league, workbook({"The Anchor": RESULTS, "The Bell": RESULTS}))
    assert list(places(league)) == ["2026-03-03 The Anchor 1", "2026-03-03 The Bell 1"]


@pytest.mark.parametrize("tab", ["Top ten", "Sheet2"])
def test_a_given_date_does_not_make_a_game_of_a_summary_tab(league, tab):
    book = workbook({"Results": RESULTS, tab: [["Rank", "Name", "Points"], [1, "Ann", 50]]})
    assert "--skip-sheet" in refusal(league, book, date=day("2026-03-10"))


def test_naming_a_column_as_a_count_settles_it(league):
    text = "Name,Place,Rebuy\nAnn,1,10\nBob,2,12"
    assert "for a count, --column Rebuy=rebuys" in refusal(league, text, date=MARCH_3)
    load(league, text, date=MARCH_3, columns={"Rebuy": "rebuys"})
    assert places(league) == ANN_BOB
