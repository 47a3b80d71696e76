"""Celery tasks. Each is thin, takes ids and plain values, and is safe to run twice."""

import datetime
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

from celery import shared_task
from django.conf import settings
from django.db.models import Min
from django.urls import reverse
from django.utils.module_loading import import_string

from league.access.privacy import Privacy
from league.core.date_ranges import DateRange
from league.core.errors import Refused
from league.jobs.built_files import _BuiltFile
from league.jobs.runner import _for_each_league, enqueue, job_task, once_a_day
from league.models import Job, League
from league.models.areas import Area
from league.rules.files import read_text
from points.exports import ExportSelection, _write_board
from points.finals.closing import close_due, close_through, due_finals
from points.finals.live.storing import store_if_due
from points.finals.review import OVERVIEW, review_lists
from points.finals.series import Series
from points.invitations.inviting import invite
from points.invitations.replying import _past_deadline, withdraw_unanswered
from points.models import FinalPeriod
from points.rule_changes.applying import LaterVersions, change_rules
from points.rule_changes.previews import _packed, _preview
from points.scores.rebuild import rebuild
from points.standings.boards import find_board_filter
from points.standings.storing import store_boards
from tournaments.calendar.schedules import create_expected_events

_SECONDS_OF_STORING = 4


@job_task("points.rescore")
def rescore(job: Job) -> None:
    rebuild(job.league, job.user, progress=job.report)


@job_task("points.apply_rules")
def apply_rules(job: Job, text: str, start: str | None, later: dict[str, str | None] | None = None) -> None:
    change_rules(job.league, read_text(text), _day(start), job.user, job.report, _versions(later))


def _day(text: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None


def _versions(later: dict[str, str | None] | None) -> LaterVersions:
    if later is None:
        return None
    return {datetime.date.fromisoformat(day): read_text(own) if own else None for day, own in later.items()}


@job_task("points.preview_rules", reads_only=True)
def preview_rules(
    job: Job, file: str, form: dict[str, str], text: str, start: str | None, later: dict[str, str | None] | None
) -> None:
    """`form` is kept for the page that shows the preview."""

    def write(out: IO[bytes]) -> None:
        out.write(_packed(_preview(job.league, read_text(text), _day(start), _versions(later), job.report)))

    _BuiltFile.of(job).build(write)
    job.link = f"{reverse('admin:points_ruleset_review')}?job={job.pk}"
    job.outcome = "The preview is ready. Nothing is applied yet."


@job_task("points.export", reads_only=True)
def make_export(
    job: Job, file: str, what: str, format: str, days: list[str | None], venue: int | None, board: str, name: str
) -> None:
    at = job.league.venue_set.filter(pk=venue).first() if venue else None
    if venue and at is None:
        raise Refused("The venue has been merged or removed. Export it again.")
    selection = ExportSelection(job.league, what, format, DateRange(*map(_day, days)), at, board)
    _BuiltFile.of(job).build(lambda out: selection.write(out, job.report))
    job.link = f"{reverse('admin:points_export_changelist')}?job={job.pk}"
    job.outcome = "The file is ready. It is kept for an hour."


@job_task("points.board_file", reads_only=True)
def make_board_file(
    job: Job, file: str, format: str, board: str, days: list[str | None], venues: list[int] | None, area: Any
) -> None:
    league, dates = job.league, DateRange(*map(_day, days))
    chosen = find_board_filter(league, board, dates, venues, Privacy(league), area and Area(*area))
    _BuiltFile.of(job).build(lambda out: _write_board(out, league, chosen, format, job.report))


@job_task("points.close_due")
def close_due_periods(job: Job, key: str, today: str) -> None:
    day = datetime.date.fromisoformat(today)
    _close(job, close_due(job.league, key, day, job.user), len(Series(job.league, key).due(day)))


@job_task("points.close_period")
def close_period(job: Job, key: str, day: str) -> None:
    series, date = Series(job.league, key), datetime.date.fromisoformat(day)
    _close(job, close_through(job.league, key, date, job.user), len(series.unclosed_through(date)))


def _close(job: Job, closing: Iterator[FinalPeriod], expected: int) -> None:
    job.link, job.outcome = OVERVIEW, ""
    job.report(0, expected)
    for done, row in enumerate(closing, 1):
        job.outcome += f"Closed {row}.\n"
        job.report(done, max(done, expected))
    job.outcome = job.outcome.strip() or "It was closed already."


@job_task("points.invite_seats")
def invite_seats(job: Job, key: str, day: str, reply_by: str | None) -> None:
    """`reply_by` is a date, blank for no deadline, or None for the one that the rules give."""
    deadline = datetime.date.fromisoformat(reply_by) if reply_by else None
    invited = invite(job.league, key, datetime.date.fromisoformat(day), job.user, deadline, no_deadline=reply_by == "")
    job.link, job.outcome = reverse("admin:points_finalperiod_invitations", args=[key, day]), str(invited)


@job_task("points.withdraw_unanswered")
def withdraw_unanswered_seats(job: Job) -> None:
    job.outcome = "\n".join(withdraw_unanswered(job.league)) or "No seat was withdrawn."


@shared_task(name="points.store_lists")
def store_changed_lists() -> None:
    """It runs every few seconds, so a save queues nothing, and one run serves a whole burst of them."""
    _for_each_league(store_if_due, "The lists of %s could not be stored")


@shared_task(name="points.start_daily_work")
def start_daily_work() -> None:
    """It runs every minute, and acts once on each league's own date: just after its midnight, or after downtime."""
    _for_each_league(partial(once_a_day, start=_start_day), "The daily work of %s could not be started")


@shared_task(name="points.store_boards")
def store_large_boards() -> None:
    """It runs every few seconds, and stops in time to let other work in. The next run carries on."""
    _for_each_league(lambda league: store_boards(league, _SECONDS_OF_STORING), "The boards of %s could not be stored")


@shared_task(name="points.send_player_messages")
def send_player_messages() -> None:
    _for_each_league(import_string(settings.SEND_PLAYER_MESSAGES), "The players' emails of %s could not be queued")


def _start_day(league: League) -> None:
    today = league.today()
    closed = FinalPeriod.objects.filter(league=league, state=FinalPeriod.State.CLOSED)
    reviewed = closed.aggregate(oldest=Min("reviewed_revision"))["oldest"]
    if reviewed is not None and reviewed < league.standings_revision:
        enqueue(review_lists, league, "Work out the qualifier lists", everything=True)
    for key in due_finals(league, today):
        title = f"Close the due periods of {Series(league, key).name}"
        enqueue(close_due_periods, league, title, key=key, today=today.isoformat())
    if _past_deadline(league, today).exists():
        enqueue(withdraw_unanswered_seats, league, "Withdraw the seats that have no reply")
    create_expected_events(league, today)
