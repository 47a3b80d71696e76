import io

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F

from league.models import AuditEntry
from points.models import Score, ScoreBook
from tests.support.leagues import adjust, figures, make_league, play, run
from tournaments.models import Finish

pytestmark = pytest.mark.django_db


@pytest.fixture
def league():
    league = make_league(slug="river")
    play(league, "2026-03-03", "Ann", "Bob")
    adjust(league, "2026-03-01", "Cy", points=5)
    return league


def stray():
    score = Score.objects.first()
    score.pk, score.event_id = None, 999_999
    score.save()


def doubled():
    score = Score.objects.get(player__name="Ann")
    score.pk = None
    score.save()


def test_sound_scores_pass(league):
    assert run("verify") == ("river: all 3 scores match the facts.\n", "")


@pytest.mark.parametrize(
    ("spoil", "report"),
    [
        (
            lambda: Score.objects.filter(player__name="Ann").update(points=F("points") + 1),
            "Ann, 2026-03-03 at The Anchor: points stored as 140.000001, but the facts give 140",
        ),
        (
            lambda: Score.objects.filter(player__name="Cy").delete(),
            "Cy, 2026-03-01: the facts give a score that is not",
        ),
        (lambda: Score.objects.filter(player__name="Bob").update(lines="[]"), "lines stored as []"),
        (doubled, "a score is stored that the facts don't give"),
        (stray, "none of the league's events or players: 1"),
        (lambda: ScoreBook.objects.update(live=False), "no live set of scores"),
    ],
)
def test_a_spoilt_score_is_reported_and_a_rescore_mends_it(league, spoil, report):
    spoil()
    out = io.StringIO()
    with pytest.raises(CommandError, match="rescore river"):
        call_command("verify", stdout=out)
    assert report in out.getvalue()
    assert run("rescore", "river")[0] == "Rescored river: 3 scores.\n"
    assert "all 3 scores match" in run("verify", "river")[0]
    assert figures(league) == {"Ann": 140, "Bob": 120, "Cy": 5}
    assert AuditEntry.objects.first().action == "rescored"


def test_a_fact_changed_behind_the_write_path_is_reported(league):
    Finish.objects.filter(player__name="Bob").update(place=1)
    with pytest.raises(CommandError, match="differ from its facts"):
        run("verify")


def test_a_closed_list_that_a_later_result_would_change_is_a_warning(league):
    run("close_period", "river", "main-event", "--date", "2026-03-31")
    assert run("verify")[1] == ""
    play(league, "2026-03-10", "Di")
    warning = run("verify")[1]
    assert warning.startswith("warning: river: the closed list of Main event, March 2026 differs for 1 player")
    assert "Di (gains a seat" in warning
