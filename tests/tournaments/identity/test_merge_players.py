from decimal import Decimal
from uuid import uuid4

import pytest
from django.core.management import CommandError

from league.changes.writing import writing
from league.core.errors import Refused
from league.models import Player, PlayerAlias, Suspension
from league.roster.finding import find_player
from tests.support.leagues import adjust, day, draft, figures, give, make_league, play, player, run, table
from tournaments.models import Adjustment, Award, Finish, Game, Knockout
from tournaments.night.recording import open_hosted_game, record
from tournaments.results.games import GameSave, Stale, set_status
from tournaments.results.submitting import save_game

pytestmark = pytest.mark.django_db

RULES = """
[games.regular]
knockout = 1
tiers = [{ from_players = 1, places = [30, 20, 10] }]
[awards.shirt]
points = 100
[awards.referral]
points = 1000
"""


@pytest.fixture
def league():
    league = make_league(RULES)
    player(league, "Jon", number="10")
    player(league, "John", number="20", email="john@example.org")
    play(league, "2026-03-03", "Jon", "Ann")
    play(
        league,
        "2026-03-10",
        "Ann",
        {"player": "John", "eliminated_by": ["Ann"]},
        {"player": "Bob", "eliminated_by": ["John"]},
    )
    return league


def merge(league, keep="Jon", duplicate="John"):
    return run("merge_players", league.slug, keep, duplicate)


def facts():
    tables = (Finish, Knockout, Award, Adjustment, Suspension, PlayerAlias)
    players = Player.objects.values_list("name", "number", "provisional", "referred_by", "email", "merged_into")
    return [list(players.order_by("pk")), *(list(table.objects.order_by("pk").values()) for table in tables)]


def test_a_merge_moves_everything_and_keeps_the_name_and_number_as_aliases(league):
    give(league, "2026-03-10", "John", "shirt", game="1")
    adjust(league, "2026-03-01", "John", points=Decimal("0.5"))
    Suspension.objects.create(player=player(league, "John"), start=day("2026-04-01"))
    assert figures(league)["Jon"] == 30
    merge(league)
    assert figures(league) == {"Jon": Decimal("151.5"), "Ann": 51, "Bob": 10}
    jon = find_player(league, "john")
    assert (jon.name, jon.email, jon.suspensions.count()) == ("Jon", "john@example.org", 1)
    assert find_player(league, "20") == jon
    run("verify", league.slug)


def test_players_who_shared_a_game_are_refused_naming_each_game(league):
    play(league, "2026-03-17", "Jon", "John")
    void = play(league, "2026-03-24", "John", "Jon")
    with writing(league) as write:
        set_status(write, void, Game.Status.VOID)
    before = facts()
    with pytest.raises(CommandError, match=r"2026-03-17 at The Anchor, game 1\.\n.*2026-03-24.*void"):
        merge(league)
    with pytest.raises(CommandError, match="nothing to merge"):
        merge(league, "Jon", "10")
    assert facts() == before


def test_a_newcomer_recorded_twice_earns_one_referral(league):
    cy = player(league, "Cy")
    for date, name in (("2026-04-07", "Dee"), ("2026-04-14", "Deee")):
        player(league, name, referred_by=cy)
        play(league, date, name)
    assert figures(league)["Cy"] == 2000
    merge(league, "Deee", "Dee")
    assert figures(league)["Cy"] == 1000


def test_nobody_is_paid_for_referring_themselves(league):
    player(league, "Jonny", referred_by=player(league, "Jon"))
    play(league, "2026-04-07", "Jonny")
    before = facts(), figures(league)
    for pair in (("Jon", "Jonny"), ("Jonny", "Jon")):
        merge(league, *pair)
        assert figures(league)[pair[0]] == 60
        run("unmerge_players", league.slug, pair[1])
        assert (facts(), figures(league)) == before


def test_undo_restores_every_fact_even_those_that_were_added_together(league):
    player(league, "Cy", referred_by=player(league, "John"))
    play(league, "2026-03-17", "Cy")
    for name, points in (("Jon", 5), ("John", 7)):
        give(league, "2026-03-01", name, "shirt")
        adjust(league, "2026-03-01", name, points=Decimal(points))
    before = facts(), figures(league)
    assert "added together" in merge(league)[1]
    assert figures(league)["Jon"] == 30 + 21 + 200 + 12 + 1000
    assert (Award.objects.get().count, Adjustment.objects.get().points) == (2, 12)
    run("unmerge_players", league.slug, "John")
    assert (facts(), figures(league)) == before
    run("verify", league.slug)


def test_undo_follows_a_game_edited_since_and_leaves_later_games(league):
    merge(league)
    edited = Game.objects.get(event__date="2026-03-10")
    with writing(league) as write:
        save_game(write, GameSave(draft(league, "2026-03-10", "Ann", "Bob", "Jon"), edited.pk))
    give(league, "2026-03-10", "Jon", "shirt", game="1")
    play(league, "2026-03-17", "John")
    run("unmerge_players", league.slug, "20")
    assert figures(league) == {"Jon": 60, "John": 110, "Ann": 50, "Bob": 20}


def test_undo_does_not_overwrite_a_joined_adjustment_that_was_edited_since(league):
    adjust(league, "2026-03-01", "Jon", points=5)
    adjust(league, "2026-03-01", "John", points=7)
    merge(league)
    Adjustment.objects.update(points=9)
    assert "edited after the merge" in run("unmerge_players", league.slug, "John")[1]
    assert list(Adjustment.objects.values_list("player__name", "points")) == [("Jon", 9)]


def test_a_chain_of_merges_is_undone_from_its_end(league):
    player(league, "Jonny")
    before = facts()
    merge(league)
    merge(league, "Jonny", "Jon")
    assert {find_player(league, text).name for text in ("Jon", "John", "10", "20")} == {"Jonny"}
    with pytest.raises(CommandError, match="Undo that merge first"):
        run("unmerge_players", league.slug, "John")
    run("unmerge_players", league.slug, "Jon")
    run("unmerge_players", league.slug, "John")
    assert facts() == before


def test_a_merged_provisional_number_still_gives_way_and_a_real_one_does_not(league):
    number = player(league, "Bob").number
    merge(league, "Jon", "Bob")
    player(league, "Eve", number=number)
    assert find_player(league, number).name == "Eve"
    assert "now someone else's" in run("unmerge_players", league.slug, "Bob")[1]
    merge(league)
    with pytest.raises(Refused, match="belongs to Jon"):
        player(league, "Fay", number="20")


def test_an_edit_opened_before_the_merge_is_refused(league):
    game = Game.objects.get(event__date="2026-03-10")
    merge(league)
    with pytest.raises(Stale), writing(league) as write:
        save_game(write, GameSave(draft(league, "2026-03-10", "Ann"), game.pk, game.version))


def test_a_closed_period_keeps_its_seats_and_carried_wins_through_a_merge():
    final = """
    [finals.main]
    months = 1
    win_cap = 1
    stack = "1000"
    routes = [{ name = "Won", board = "wins", at_least = 1 }]
    """
    league = make_league(RULES + final)
    for date in ("2026-03-03", "2026-03-10", "2026-03-17"):
        play(league, date, "John", "Ann")
    player(league, "Jon")
    run("close_period", league.slug, "main", "--date", "2026-03-01")

    def seats(date):
        rows = table("qualifiers", league.slug, "main", "--date", date)
        return [(row["player"], row["carried_in"], row["carried_out"]) for row in rows]

    for name, command in (("Jon", ("merge_players", "Jon", "John")), ("John", ("unmerge_players", "John"))):
        run(command[0], league.slug, *command[1:])
        assert (seats("2026-03-01"), seats("2026-04-01")) == ([(name, "0", "2")], [(name, "2", "1")])


def test_a_sheet_may_give_a_merged_provisional_number_to_someone_else(league, tmp_path):
    number = player(league, "Bob").number
    merge(league, "Jon", "Bob")
    (tmp_path / "players.csv").write_text(f"player,number\nEve,{number}\n")
    run("import_players", league.slug, tmp_path / "players.csv")
    assert (find_player(league, number).name, find_player(league, "Bob").name) == ("Eve", "Jon")


def test_two_players_in_one_running_game_cannot_be_merged(league):
    game = open_hosted_game(league, None, draft(league, league.today(), kind="regular"), uuid4())
    for name in ("Jon", "John"):
        record(game, None, "check-in", {"player": [str(player(league, name).pk)]})
    with pytest.raises(CommandError, match=f"both played in {league.today()}"):
        merge(league)
