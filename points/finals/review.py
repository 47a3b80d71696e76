"""Noticing that a closed list no longer matches the results, without making a host's save wait for the answer."""

import datetime
from collections.abc import Callable
from contextlib import suppress

from django.db.models import F, Q

from league.changes.writing import Write
from league.core.database.bulk import batches
from league.core.errors import Refused
from league.core.phrases import counted
from league.jobs.runner import enqueue, job_task
from league.models import Job, League
from points.finals.corrections import differences
from points.finals.lists import current_lists, heat_lists
from points.finals.series import Series
from points.models import FinalPeriod
from tournaments.models import Adjustment, Event

_CLOSED = FinalPeriod.State.CLOSED
_CLOSED_WARNING = "This is in a closed period, whose list stays as it is until it is reopened or credited under Finals."
# Written out, as reversing it would load the whole admin into every command that stores a result.
OVERVIEW = "/admin/points/finalperiod/"


def note_corrections(write: Write) -> None:
    """Queue a review of the closed periods in which a write touched a result. The daily review finds anything else."""
    league = write.league
    _warn_of_second_results(write)
    rows = FinalPeriod.objects.filter(league=league, state=_CLOSED)
    closed = list(rows.filter(heat_of=None).values_list("pk", "start", "end"))
    if not closed:
        return
    days: set[datetime.date] = set()
    for batch in batches(write.events):
        days.update(Event.objects.filter(pk__in=batch).values_list("date", flat=True))
    for batch in batches(write.players):
        days.update(Adjustment.objects.filter(player__in=batch).values_list("date", flat=True))
    if touched := [pk for pk, start, end in closed if any(start <= day <= end for day in days)]:
        rows.filter(Q(pk__in=touched) | Q(heat_of__in=touched)).update(touched_revision=league.revision)
        write.warnings.append(_CLOSED_WARNING)
        # A job of its own each time: one that is queued already might start before this write commits.
        enqueue(review_lists, league, "Check the closed lists after a correction")


def _warn_of_second_results(write: Write) -> None:
    """A game that is entered with no period joins the last one that ended, whose final may have been played."""
    known: dict[str, Series] = {}
    finals = write.league.games.finished().exclude(final="").filter(final_period=None).select_related("event")
    for game in (game for batch in batches(write.events) for game in finals.filter(event__in=batch)):
        with suppress(Refused):
            series = known[game.final] = known.get(game.final) or Series(write.league, game.final)
            period = series.played_for(game.event.date)
            games = series.games_by_heat().get((period, series.area_of(game, period)), []) if period else []
            earlier = [one for one in games if one.event.date < game.event.date]
            if period and earlier:
                write.warnings.append(
                    f"{series.name}, {period.title} already has a result from {earlier[-1].event.date}, and the later "
                    "game names its champion. If this is another period's final, void it and enter it from that "
                    "period's page under Finals."
                )


def review(league: League, everything: bool, progress: Callable[[int, int], None]) -> None:
    """Work out the seats, stacks and rollovers of closed periods again, and record how many players' differ."""
    revision = League.objects.values_list("revision", flat=True).get(pk=league.pk)
    rows = FinalPeriod.objects.filter(league=league, state=_CLOSED).defer("rules")
    due = list(rows if everything else rows.filter(touched_revision__gt=F("reviewed_revision")))
    for done, row in enumerate(due):
        progress(done, len(due))
        found = len(differences(league, row.key, row.end))
        rows.filter(pk=row.pk, reviewed_revision__lte=revision).update(differences=found, reviewed_revision=revision)


def drifted(league: League) -> list[FinalPeriod]:
    """The closed periods that, at their last review, no longer matched the results."""
    return list(FinalPeriod.objects.filter(league=league, state=_CLOSED, differences__gt=0).defer("rules"))


@job_task("points.review_lists")
def review_lists(job: Job, everything: bool = False) -> None:
    review(job.league, everything, job.report)
    lines = [f"{row} differs for {counted(row.differences, 'player')}." for row in drifted(job.league)]
    lines = lines or ["Every closed list matches the results."]
    running = current_lists(job.league) if everything else ()
    for listing in (heat for whole in running for heat in heat_lists(job.league, whole.key)):
        lines += [f"{listing.title}: {counted(len(listing.seats), 'seat')} so far.", *listing.problems]
    job.outcome, job.link = "\n".join(lines), OVERVIEW
