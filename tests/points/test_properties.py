"""What must hold after any history of writes."""

import datetime
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from league.changes.writing import writing
from league.core.database.bulk import raw_rows
from league.roster.saving import save_player
from league.rules.versions import rulebook
from points.models import Score, ScoreBook
from points.scores.rebuild import rebuild
from points.scores.rows import COLUMNS
from points.standings.boards import find_board_filter, standings
from points.standings.ledger import ledger
from tests.support.examples import examples
from tests.support.leagues import adjust, draft, give, make_league, player, venue
from tournaments.models import Game
from tournaments.results.games import GameSave, set_status
from tournaments.results.submitting import save_game

pytestmark = pytest.mark.django_db

RULES = """
extends = "points-league"
promotions = [{ from = 2026-03-02, points = 1.5, wins = 2 }]
boards.best = { best = 2, tiebreaks = ["wins"] }
boards.drop = { drop = 1 }
boards.beaten = { formula = "(players - place) / 3", best = 2 }
[games.regular]
knockout = "1/3"
ties = "share"
"""
NAMES = ["Ann", "Bob", "Cy", "Di", "Ed"]
names = st.sampled_from(NAMES)
days = st.dates(datetime.date(2026, 3, 1), datetime.date(2026, 3, 4))
venues = st.sampled_from(["The Anchor", "Molly's"])
finishers = st.lists(st.tuples(names, st.integers(1, 4), st.booleans()), min_size=1, unique_by=lambda one: one[0])


def enter(league, day, at, listed):
    rows = [
        {"player": name, "place": place}
        | ({"bounty_worn": "table", "eliminated_by": [listed[0][0]]} if worn and index else {})
        for index, (name, place, worn) in enumerate(listed)
    ]
    stored = Game.objects.filter(event__date=day, event__venue=venue(league, at)).first()
    with writing(league) as write:
        save_game(write, GameSave(draft(league, day, *rows, at=at), stored and stored.pk))


def void_or_restore(league, day):
    for game in league.games.filter(event__date=day):
        with writing(league) as write:
            set_status(write, game, Game.Status.VOID if game.status == "finished" else Game.Status.FINISHED)


def edit_player(league, name, guest, referrer):
    edited = player(league, name)
    edited.guest, edited.referred_by = guest, None if referrer == name else player(league, referrer)
    with writing(league) as write:
        save_player(write, edited)


def award(league, day, at, name, key, count):
    give(league, day, name, key, at, count=count)


def correct(league, day, name, games):
    adjust(league, day, name, f"Note {league.adjustments.count()}", points=Decimal("12.345"), games=games)


steps = st.lists(
    st.one_of(
        st.tuples(st.just(enter), days, venues, finishers),
        st.tuples(st.just(enter), days, venues, finishers.map(lambda listed: listed[::-1])),
        st.tuples(st.just(void_or_restore), days),
        st.tuples(st.just(edit_player), names, st.booleans(), names),
        st.tuples(st.just(award), days, venues, names, st.sampled_from(["league-hand", "referral"]), st.integers(0, 2)),
        st.tuples(st.just(correct), days, names, st.integers(0, 2)),
    ),
    min_size=3,
    max_size=10,
)


def take(league, history):
    for step, *arguments in history:
        step(league, *arguments)


def stored(league):
    return Counter(raw_rows(Score.objects.live(league), *COLUMNS))


def boards(league):
    return {
        key: list(standings(league, find_board_filter(league, key)))
        for key in ("points", "best", "drop", "beaten", "average")
    }


@settings(max_examples=examples(20))
@given(steps)
def test_a_rebuild_equals_the_stored_scores_and_the_cached_boards(history):
    league = make_league(RULES)
    for step in history:
        take(league, [step])
        cached = boards(league)
    before = stored(league)
    rebuild(league)
    assert stored(league) == before
    assert boards(league) == cached
    assert ScoreBook.objects.filter(league=league).count() == 1


@settings(max_examples=examples(20))
@given(steps, steps)
def test_a_rebuild_takes_in_what_was_written_while_it_ran(history, meanwhile):
    league = make_league(RULES)
    take(league, [(enter, datetime.date(2026, 3, 3), "The Anchor", [("Ann", 1, False)]), *history])
    expected = []

    def write_now(done, total):
        take(league, meanwhile)
        expected.append(stored(league))

    rebuild(league, progress=write_now)
    assert [stored(league)] == expected


@settings(max_examples=examples(20))
@given(steps)
def test_a_players_lines_add_up_to_their_total_on_every_board(history):
    league = make_league(RULES)
    take(league, history)
    for key in rulebook(league).on().boards:
        view = find_board_filter(league, key)
        for row in standings(league, view):
            entries = ledger(league, player(league, row.name), view)
            assert sum(entry.points for entry in entries if not entry.dropped) == row.totals.points
            assert sum(line.wins for entry in entries for line in entry.lines) == row.totals.wins
