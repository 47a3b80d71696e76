import pytest

from league.changes.writing import writing
from league.core.tabular import as_csv
from league.models import AuditEntry, Player
from tests.support.leagues import day, make_league, player, staff, venue
from tests.support.sheets import load, refusal
from tournaments.identity.anonymise import anonymise
from tournaments.identity.players import merge_players, undo_merge
from tournaments.imports.apply.undoing import undo_import
from tournaments.imports.plans.players import PlayerResource

SHEET = "Name,DOB,Home bar\nAnn,14 March,The Anchor\nBob,1990-04-03,Café Noir\nCy,3 April,\n"


def facts(league):
    return set(league.player_set.current().values_list("name", "birthday", "home_venue__name"))


def test_a_birthday_is_read_with_or_without_its_year(league):
    spellings = {
        "1990-03-14": "1990-03-14",
        "14/03/65": "1965-03-14",
        "March 14th 1990": "1990-03-14",
        "14-Mar": "--03-14",
        "Feb 29": "--02-29",
        "03/04": "--04-03",
        "--03-04": "--03-04",
        f"{league.today().year}-12-30": "--12-30",
    }
    load(league, "player,birthday\n" + "".join(f"P{n},{text}\n" for n, text in enumerate(spellings)), "players")
    assert list(league.player_set.order_by("key").values_list("birthday", flat=True)) == [*spellings.values()]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04", "ambiguous"),
        ("30 February", "not a date that exists"),
        ("2190-01-01", "future"),
        ("May", "not a date"),
    ],
)
def test_a_doubtful_birthday_is_refused(db, text, cause):
    message = refusal(make_league("[games.regular]\nplayed = 1"), f"player,birthday\nAnn,{text}", "players")
    assert "row 2, column birthday (Ann)" in message
    assert cause in message


def test_birthdays_and_home_venues_go_out_and_back_and_can_be_undone(league):
    player(league, "Ann"), venue(league)
    record = load(league, SHEET, "players").record
    assert facts(league) == {
        ("Ann", "--03-14", "The Anchor"),
        ("Bob", "1990-04-03", "Café Noir"),
        ("Cy", "--04-03", None),
    }
    exported, other = as_csv(*PlayerResource(league).export_table()), make_league()
    load(other, exported, "players")
    assert facts(other) == facts(league)
    assert load(other, exported, "players").record is None
    undo_import(record)
    assert (facts(league), league.venue_set.count()) == ({("Ann", "", None)}, 1)


def test_a_merge_passes_them_on_and_anonymising_removes_them(league):
    record, kept = load(league, SHEET, "players").record, player(league, "Rob")
    with writing(league) as write:
        merge = merge_players(write, kept, player(league, "Bob"))
        assert ("Rob", "1990-04-03", "Café Noir") in facts(league)
        undo_merge(write, merge.pk)
    with writing(league) as write:
        anonymise(write, player(league, "Bob"))
    assert {("Rob", "", None), ("Anonymous 1", "", None)} <= facts(league)
    record.refresh_from_db()
    assert "1990" not in f"{record.journal} {list(AuditEntry.objects.values_list('before', 'after'))}"


def test_the_players_form_reads_a_birthday_as_the_sheet_does(league, client):
    client.force_login(staff(league))
    address = f"/admin/league/player/{player(league, 'Ann').pk}/change/"
    assert "ambiguous" in client.post(address, {"name": "Ann", "birthday": "03/04"}).text
    client.post(address, {"name": "Ann", "birthday": "Apr 3"})
    assert 'value="3 April"' in client.get(address).text


def test_a_leap_day_birthday_comes_once_in_every_year():
    days = ["2027-02-28", "2027-03-01", "2028-02-28", "2028-02-29"]
    assert [Player(birthday="--02-29").has_birthday_on(day(text)) for text in days] == [True, False, False, True]
