"""Large boards are stored, and readers catch up from them. Here every board counts as large."""

import datetime
import random
from decimal import Decimal

import pytest
from django.core.management import CommandError

from league.changes.writing import writing
from league.core.date_ranges import ALL_TIME, DateRange, month_of
from league.core.revision_cache import RevisionCache
from league.models import Region, Venue
from league.models.areas import Area
from league.roster.saving import save_player
from league.rules.versions import rulebook
from points.engine.boards import Contender, Ranking, Totals
from points.engine.packing import Packed
from points.models import Score, StoredBoard
from points.scores.rebuild import rebuild
from points.standings import boards, catching_up, storing
from points.standings.boards import BoardFilter, contest, ranking_of, standings
from points.standings.storing import misstored_boards, store_boards
from points.tasks import store_large_boards
from tests.support.leagues import adjust, figures, give, make_league, play, player, run, venue
from tournaments.identity.anonymise import anonymise
from tournaments.models import Game
from tournaments.results.games import set_status

pytestmark = [pytest.mark.django_db, pytest.mark.database]

RULES = """
[games.regular]
knockout = "1/3"
tiers = [{ places = [30, 20, 10] }]
[games.side]
played = 7
[awards.hand]
points = 5
[boards]
best = { best = 2, tiebreaks = ["wins"] }
drop = { drop = 2, min_games = 2 }
beaten = { formula = "(players - place) / 3", kinds = ["regular"] }
own = { rank_by = "points / (nights - 1)", tiebreaks = ["score(1)"] }
share = { rank_by = "games / games_held" }
limited = { best = "games_held / 3", min_games = "nights_held / 4" }
others = { rank_by = "on('best') + average_ranked" }
prized = { rank_by = "season_prizes" }
[finals.main]
months = 1
routes = [{ name = "Top", top = 3 }]
"""
BOARDS = ("points", "best", "drop", "beaten", "own", "share", "limited", "others", "prized")
NAMES = ["Ann", "ann b", "Bob", "Çy", "Di", "Ed", "Flo"]
VENUES = ["The Anchor", "Molly's", "The Swan"]
MARCH = month_of(datetime.date(2026, 3, 1))


@pytest.fixture(autouse=True)
def every_board_is_large(monkeypatch):
    monkeypatch.setattr(storing, "_LEAST_SCORES", 1)
    monkeypatch.setattr(storing, "_MOST_BEHIND", 2)
    monkeypatch.setattr(catching_up, "_MOST_LOOSE", 5)


@pytest.fixture
def restart(monkeypatch):
    return lambda: monkeypatch.setattr(boards, "_rankings", RevisionCache(10**8))


def in_full(ranking):
    rows = [(row, row.totals.score(ranking.board)) for row in ranking]
    return (
        rows,
        dict(ranking.contenders),
        ranking.counted,
        ranking.board,
        [*map(ranking.of, sorted(ranking.contenders))],
    )


def change_something(league, chance, label):
    day, at = datetime.date(2026, 3, 20) + datetime.timedelta(chance.randrange(12)), chance.choice(VENUES)
    someone = chance.choice(league.player_set.order_by("pk"))
    field = chance.sample([one.name for one in league.player_set.order_by("pk")], chance.randint(1, 3))
    match chance.choice(["game", "game", "game", "void", "adjust", "award", "rename", "guest", "final"]):
        case "game":
            play(league, day, *field, at=at, label=label, kind=chance.choice(["regular", "regular", "side"]))
        case "final":
            play(league, day, {"player": field[0], "prize": Decimal(label)}, at=at, label=label, final="main")
        case "void":
            game = chance.choice(league.games.order_by("pk"))
            with writing(league) as write:
                set_status(write, game, Game.Status.VOID if game.status == "finished" else Game.Status.FINISHED)
        case "adjust":
            adjust(league, day, someone.name, label, points=Decimal("12.345"), games=chance.randint(-3, 2))
        case "award":
            give(league, day, someone.name, "hand", at)
        case edit:
            someone.name = chance.choice("AMZ") + f"x {label}" if edit == "rename" else someone.name
            someone.guest = edit == "guest" and not someone.guest
            with writing(league) as write:
                save_player(write, someone)


@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_stored_or_cached_a_board_is_what_the_engine_makes_of_the_scores(seed, restart):
    chance, league = random.Random(seed), make_league(RULES)
    for number, at in enumerate(VENUES * 2):
        play(league, f"2026-03-{20 + number}", *NAMES[number : number + 3], NAMES[0 if number else 6], at=at)
    region, own = Region.objects.create(league=league, name="North"), [venue(league, at).pk for at in VENUES[:2]]
    Venue.objects.filter(pk__in=own).update(region=region)
    places = [(ALL_TIME,), (MARCH,), (MARCH, frozenset(own), Area(region=region.pk)), (ALL_TIME, frozenset(own[:1]))]
    filters = [BoardFilter(rulebook(league).on().boards[key], *place) for key in BOARDS for place in places]
    # Every board, each in some of the places.
    filters = [one for at, one in enumerate(filters) if (at + at // 4 + seed) % 2]
    for step in range(12):
        if step in (0, 7):
            assert store_boards(league)
        change_something(league, chance, str(step + 2))
        if chance.random() < 0.4:
            restart()
        for one in chance.sample(filters, 9):
            assert in_full(standings(league, one)) == in_full(ranking_of(league, contest(league, one))), (step, one)
    assert list(misstored_boards(league)) == []


def test_a_drop_follows_a_game_that_its_busiest_player_missed(restart):
    league = make_league(RULES)
    for day in (3, 4, 5):
        play(league, f"2026-03-0{day}", "Ann")
    adjust(league, "2026-03-01", "Ann", games=-3)
    store_boards(league)
    drop = BoardFilter(rulebook(league).on().boards["drop"])
    play(league, "2026-03-06", "Bob")
    restart()
    assert standings(league, drop).contenders[player(league, "Ann").pk].totals.value("points") == 60


@pytest.fixture
def league():
    league = make_league("pub-league")
    adjust(league, "2026-03-03", "Ann Archer", points=10)
    adjust(league, "2026-03-03", "Bob", points=4)
    store_large_boards()
    return league


def test_after_a_restart_only_the_players_who_changed_are_read(league, restart):
    Score.objects.filter(player=player(league, "Ann Archer")).delete()
    adjust(league, "2026-03-04", "Bob", points=8)
    restart()
    assert figures(league, board="points") == {"Bob": 12, "Ann Archer": 10}


def test_a_board_is_stored_again_once_it_is_far_behind(league):
    row = StoredBoard.objects.filter(start=None, end=None)
    adjust(league, "2026-03-04", "Cy", points=1)
    store_boards(league)
    assert row.get().players == 2
    for name in ("Di", "Ed"):
        adjust(league, "2026-03-04", name, points=1)
    store_boards(league)
    assert row.get().players == 5


def test_a_rescore_replaces_every_stored_board(league):
    before = set(StoredBoard.objects.values_list("key", flat=True))
    rebuild(league)
    assert not store_boards(league, seconds=-1)
    assert store_boards(league)
    after = set(StoredBoard.objects.values_list("key", flat=True))
    assert len(after) == len(before)
    assert after.isdisjoint(before)


def test_no_stored_board_keeps_an_erased_name(league):
    with writing(league) as write:
        anonymise(write, player(league, "Ann Archer"))
    assert not StoredBoard.objects.exists()


@pytest.mark.parametrize(("totals", "fault"), [(None, "differs from the scores for 2 players"), (b"?", "is damaged")])
def test_verify_finds_a_wrong_board_and_a_rescore_mends_it(league, totals, fault):
    run("verify", league.slug)
    nobody = Packed.of({}, rulebook(league).on().boards["points"]).to_bytes()
    StoredBoard.objects.filter(start=None, end=None).update(totals=totals or nobody)
    assert [text.endswith(f"for all time, {fault}") for text in misstored_boards(league)] == [True]
    with pytest.raises(CommandError, match="differ"):
        run("verify", league.slug)
    run("rescore", league.slug)
    run("verify", league.slug)


def test_a_range_that_is_not_stored_is_read_from_the_scores(league):
    assert figures(league, board="points", span=DateRange(datetime.date(2026, 3, 2))) == {"Ann Archer": 10, "Bob": 4}


@pytest.mark.parametrize("seed", range(5))
def test_packed_contenders_rank_as_plain_ones_do(seed):
    chance, board = random.Random(seed), rulebook(make_league(RULES)).on().boards["best"]

    def some(count):
        amounts = [0, 0, -5, 4999, 5000, 10**6, 2**70]
        return {
            chance.randrange(1, 600): Contender(chance.choice(NAMES), "", Totals(*chance.choices(amounts, k=14)))
            for _ in range(count)
        }

    plain = some(seed * 150)
    ranking = Ranking(board, Packed.from_bytes(Packed.of(plain, board).to_bytes(), board))
    for _ in range(3):
        fresh, gone = some(20), some(20)
        plain = {pk: one for pk, one in plain.items() if pk not in gone} | fresh
        ranking = ranking.updated([*gone, *fresh], fresh)
        level = {pk: (-one.totals.compared("points"), -one.totals.wins) for pk, one in plain.items()}
        order = sorted(plain, key=lambda pk: (level[pk], plain[pk].name.casefold(), pk))
        ranks = [1 + sum(other < level[pk] for other in level.values()) for pk in order]
        assert [(row.rank, row.player) for row in ranking] == list(zip(ranks, order, strict=True))
        assert ranking.contenders == plain
        assert ranking.contenders.compared("wins") == {pk: one.totals.wins * 100 for pk, one in plain.items()}
