from hypothesis import given, settings
from hypothesis import strategies as st

from league.rules.engine.rules import MEASURES, Board
from points.engine.boards import Contender, Ranking, tally
from points.engine.leaders import Leaders, Scores
from tests.support.examples import examples

# Some differ only beyond the second decimal, and so are level.
points = st.sampled_from([0, 4_999, 5_000, 14_999, 1_000_000, 2_000_000, -1_000_000])
small = st.integers(0, 2)
games = st.tuples(st.integers(1, 40), st.just(1), points, st.just(1), *[small] * 5, *[points] * 3)
adjustments = st.tuples(st.integers(1, 40), st.none(), points, *[small] * 6, *[st.just(0)] * 3)
measures = st.sampled_from(MEASURES)


@settings(max_examples=examples(80))
@given(st.lists(games | adjustments, min_size=25, max_size=40), measures, st.lists(measures, max_size=2), small, small)
def test_leaders_rank_as_the_whole_board_does(rows, rank_by, tiebreaks, min_games, best):
    board = Board("any", "Any", rank_by, min_games=min_games, tiebreaks=tuple(tiebreaks))
    whole = Ranking(board, {pk: Contender("", "", totals) for pk, totals in tally(rows, best or None).items()})
    leaders = Leaders(board, Scores(rows, best or None), {})
    assert [leaders.rank_of(row.player) for row in whole] == [row.rank for row in whole]
    assert (list(leaders.down_to()), len(leaders)) == (list(whole), len(whole))
    assert list(leaders.down_to(1)) == [row for row in whole if row.totals.compared(rank_by) >= 100]
