from dataclasses import replace

import pytest

from league.access.scope import scope_in
from league.models import Suspension
from tests.support.leagues import draft, figures, make_league, play, player, staff, venue
from tournaments.models import Event, Game
from tournaments.results.games import GameSave
from tournaments.results.submitting import System, submit

pytestmark = pytest.mark.django_db


def codes(issues):
    return [issue.code for issue in issues]


def test_a_question_holds_a_game_until_it_is_confirmed_and_a_notice_does_not():
    league = make_league()
    saves = [GameSave(draft(league, "2026-03-03", {"player": "Ann", "eliminated_by": ["Bob"]}, "Bob"))]
    Suspension.objects.create(player=player(league, "Bob"), start="2026-03-01")
    [asked] = submit(System(league), saves, ["another question"])
    [question] = asked.questions
    assert (question.code, question.values) == ("backward_knockout", {"player": "Ann", "by": "Bob"})
    assert submit(System(league), saves, [question.key], dry_run=True)[0].game_id is None
    assert not Event.objects.exists()
    [done] = submit(System(league), saves, [question.key])
    assert (done.game_id, codes(done.notices)) == (Game.objects.get().pk, ["suspended"])


def test_one_problem_stops_the_whole_batch():
    league = make_league()
    games = [
        draft(league, "2026-03-03", "Ann"),
        draft(league, "2026-03-03", "Bob"),
        draft(league, "2026-03-04", "Cy", "Cy"),
    ]
    verdicts = submit(System(league), list(map(GameSave, games)))
    assert [codes(verdict.problems) for verdict in verdicts] == [[], ["label_taken"], ["listed_twice"]]
    assert not Event.objects.exists()


def test_a_host_can_neither_write_to_another_venue_nor_take_its_game_nor_overwrite_a_newer_edit():
    league = make_league(host_edit_days=None)
    theirs, mine = play(league, "2026-03-03", "Ann", at="Molly's"), play(league, "2026-03-03", "Ann")
    host, game = scope_in(staff(league, "host", [venue(league)]), league), draft(league, "2026-03-10", "Bob")
    for save, code in (
        (GameSave(replace(game, venue=theirs.event.venue_id)), "not_your_venue"),
        (GameSave(game, theirs.pk), "not_your_venue"),
        (GameSave(game, mine.pk, mine.version - 1), "stale"),
        (GameSave(draft(make_league(), "2026-03-10", "Bob")), "not_in_league"),
    ):
        assert codes(submit(host, [save])[0].problems) == [code]
    assert figures(league) == {"Ann": 280}
    assert submit(host, [GameSave(game, mine.pk, mine.version)])[0].game_id == mine.pk
