"""What headings and cells mean in the plain layout."""

import pytest

from league.models import Player
from tests.support.leagues import day, figures, make_league
from tests.support.sheets import games, load, places, refusal
from tournaments.imports.columns import RESULTS

MARCH_3 = day("2026-03-03")


@pytest.mark.parametrize(
    "headings",
    [
        "Fecha;Local;Nombre;Apellidos;Puesto;Premio",
        "Fecha;Lugar;Nombre;Apellido;Posición;Ganancias",
        "Date;Lieu;Prénom;Nom;Classement;Gains",
        "Datum;Spielort;Vorname;Name;Platzierung;Preisgeld",
        "Data;Luogo;Nome;Cognome;Posizione;Vincita",
        "Datum;Locatie;Voornaam;Achternaam;Plaats;Prijzengeld",
    ],
)
def test_headings_in_other_languages(league, headings):
    load(league, f"{headings}\n2026-03-03;Sol;Ana;Ruiz;1º;40\n;;Luc;Roy;2e;\n;;Totaal;;;40")
    assert games(league) == {"2026-03-03 Sol 1": {"Ana Ruiz": "place 1, prize 40", "Luc Roy": "place 2"}}


@pytest.mark.parametrize(
    "text", ["Name,First,Last\nAnn V,3,0\nBob,0,2", "Name,Last\nAnn V,2026-01-05\nBob,", "Name,Last\nAnn V,V\nBob,"]
)
def test_last_is_no_surname_where_it_counts_dates_or_repeats(league, text):
    load(league, text, "players")
    assert set(Player.objects.values_list("name", flat=True)) == {"Ann V", "Bob"}


def test_a_column_may_be_named_by_its_letter_under_any_heading(league):
    load(league, "Place,Shark\n1,Ann", date=MARCH_3, columns={"B": "player"})
    assert places(league) == {"2026-03-03 Home 1": "Ann 1"}


@pytest.mark.parametrize("word", ["DNP", "dns", "No-show", "Did not play", "abwesend"])
@pytest.mark.parametrize("column", ["Place", "Points"])
def test_a_no_show_is_not_in_the_game_or_the_league(league, column, word):
    load(league, f"Date,Name,{column},Buy-in\n2026-03-03,Bob,{word},0\n,Ann,1,20")
    assert (places(league), Player.objects.count()) == ({"2026-03-03 Home 1": "Ann 1"}, 1)


def test_a_no_show_wins_nothing(league):
    assert "marked as absent" in refusal(league, "Name,Place,Prize\nAnn,1,\nBob,DNP,20", date=MARCH_3)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Buyin,Cashout,P/L\nAnn,100,170,70\nBob,100,30,-70",
        "Name,Buyin,P&L\nAnn,100,70\nBob,100,(70)",
        "Name,PL\nAnn,+70\nBob,-70",
        "Name,Result\nAnn,70\nBob,-70",
        "Name,Profit\nAnn,$70\nBob,-$70",
    ],
)
def test_profit_and_loss_is_money_and_no_place(league, text):
    load(league, text, date=MARCH_3)
    assert (figures(league, "profit"), places(league)) == (
        {"Ann": 70, "Bob": -70},
        {"2026-03-03 Home 1": "Ann -, Bob -"},
    )


def test_pl_is_still_short_for_place(league):
    load(league, "Pl.,Name\n1,Ann\nT-2,Bob", date=MARCH_3)
    assert places(league) == {"2026-03-03 Home 1": "Ann 1, Bob 2"}


def test_a_profit_that_does_not_add_up_is_pointed_out(league):
    outcome = load(league, "Name,Buyin,Cashout,P/L\nAnn,100,170,17\nBob,100,30,-70", date=MARCH_3)
    assert "the sheet says 17, but the other amounts give 70" in outcome.warnings[0]


@pytest.mark.parametrize(("heading", "unit"), [("Rebuy", "€"), ("Rebuy (€)", ""), ("Rebuy amount", "")])
def test_a_rebuy_that_is_money_is_added_to_what_was_spent(league, heading, unit):
    load(
        league, f"Name,BuyIn,{heading},CashOut\nAnn,25,{unit}0,115\nBob,25,{unit}15,0\nCy,25,{unit}50,25", date=MARCH_3
    )
    assert figures(league, "spent") == {"Ann": 25, "Bob": 40, "Cy": 75}
    assert [text.split(", ")[1] for text in list(games(league)["2026-03-03 Home 1"].values())[1:]] == [
        "rebuys 1",
        "rebuys 2",
    ]


def test_money_for_rebuys_is_added_to_the_rules_buy_in(db):
    league = make_league('extends = "pub-league"\n[games.regular]\nbuy_in = 10')
    load(league, "Name,Place,Rebuy,Add-on\nAnn,1,,£3\nBob,2,£5,", date=MARCH_3)
    assert figures(league, "spent") == {"Ann": 13, "Bob": 15}


def test_buy_ins_that_differ_name_the_column_for_them_once(league):
    text = "Name,Buyin,Cashout\nAnn,100,400\nBob,200,200\nCy,300,0"
    assert refusal(league, text, date=MARCH_3).count("Give --column Buyin=spent.") == 1
    load(league, text, date=MARCH_3, columns={"Buyin": "spent"})
    assert figures(league, "profit") == {"Ann": 300, "Bob": 0, "Cy": -300}


def test_a_question_that_every_row_raises_is_put_once(league):
    message = refusal(league, "date,player,place\n03/04/2026,Ann,1\n03/04/2026,Bob,2\n05/04/2026,Ann,1")
    assert (message.count("is ambiguous"), message.count("--date-order")) == (2, 1)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("Name,Place\nAnn,1\nTotal,2\nBob,3", "Ann 1, Total 2, Bob 3"),
        ("Name,Place\nTotal,1\nAnn,2\nBob,3\nTotal,6", "Total 1, Ann 2, Bob 3"),
        ("Date,Name,Place\n2026-03-03,Ann,1\n2026-03-03,Bob,2\n2026-03-03,Total,3", "Ann 1, Bob 2, Total 3"),
        ("Name,Place\nAnn,1\nBob,2\nCy,3\nTotal,4", "Ann 1, Bob 2, Cy 3, Total 4"),
        ("Name,Place\nAnn,1\nBob,2\nCy,3\nTotal,3", "Ann 1, Bob 2, Cy 3"),
        ("#,Name,2026-03-03,2026-03-10\n1,Total,1st,\n2,Ann,2nd,", "Total 1, Ann 2"),
    ],
)
def test_total_is_a_player_where_the_row_is_a_finish(league, text, result):
    load(league, text, date=MARCH_3)
    assert places(league) == {"2026-03-03 Home 1": result}


def test_the_leagues_own_columns_are_read_to_the_letter(league):
    finishes = [("2", "Ann", "1", "1"), ("2.0", "Total", "2", ""), ("n/a", "Name", "3", "1")]
    rows = [dict(zip(("game", "player", "number", "place"), finish, strict=True)) for finish in finishes]
    lines = [",".join(row.get(column, "") for column in RESULTS.plain) for row in rows]
    load(league, "\n".join([",".join(RESULTS.plain), *lines]), date=MARCH_3)
    assert places(league) == {
        "2026-03-03 Home 2": "Ann 1",
        "2026-03-03 Home 2.0": "Total -",
        "2026-03-03 Home n/a": "Name 1",
    }


def test_more_english_headings(league):
    load(league, "Place,User,PlayerNo,Bought-In\n1,Ann,12,£40", date=MARCH_3)
    assert (Player.objects.get().number, figures(league, "spent")) == ("12", {"Ann": 40})


def test_headings_alone_are_refused_for_having_no_rows(league):
    assert "no rows of data" in refusal(league, "Time,Event,Players,Eliminated By", date=MARCH_3)
