"""Weekly schedules: the events they lead us to expect, the next games, and the results that are late."""

import datetime
import zoneinfo
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from league.changes.writing import Write, snapshot, writing
from league.core.database.bulk import batches
from league.core.errors import Refused
from league.models import League, Player, Venue
from tournaments.models import Award, Event, Game, Schedule
from tournaments.results.games import EventKey, events_for

DAY = datetime.timedelta(days=1)
# Events are made this far ahead, so that an event can be cancelled in good time.
AHEAD = datetime.timedelta(weeks=5)
# A first day with a mistyped year must not make thousands of overdue events.
FARTHEST_BACK = datetime.timedelta(days=366)
OVERDUE_AFTER = datetime.timedelta(hours=48)
_UNTOUCHED = Q(scheduled=True, cancelled=False, note="", rota_by_hand=False, games=None, awards=None)


@dataclass(frozen=True)
class NextGame:
    venue: Venue
    # In the league's time zone.
    starts_at: datetime.datetime
    note: str
    # As its schedule names it. None for an event whose time was set by hand.
    kind: str | None = None

    @property
    def date(self) -> datetime.date:
        return self.starts_at.date()


def next_games(
    league: League, venue: Venue | None = None, *, days: int = 14, first: datetime.date | None = None
) -> list[NextGame]:
    """The games of `days` days from today (or `first`), soonest first, without cancelled events. Two queries.

    It reads the schedules themselves, so it is right even where their events are yet to be made.
    """
    first = first or league.today()
    last, zone = first + (days - 1) * DAY, zoneinfo.ZoneInfo(league.time_zone)
    where = Q(league=league, venue=venue) if venue else Q(league=league)
    # An event that a schedule made, and that nobody has touched since, adds nothing to its schedule.
    special = Q(cancelled=True) | Q(scheduled=False, time__isnull=False) | ~Q(note="")
    events = Event.objects.filter(where, special, date__range=(first, last)).select_related("venue")
    by_key = {(event.date, event.venue_id): event for event in events}
    games = [
        NextGame(event.venue, datetime.datetime.combine(event.date, event.time, zone), event.note)
        for event in by_key.values()
        if event.time is not None and not (event.cancelled or event.scheduled)
    ]
    for schedule in Schedule.objects.filter(where).select_related("venue"):
        for date in schedule.dates(first, last):
            event = by_key.get((date, schedule.venue_id))
            if event is None or not (event.cancelled or (event.time is not None and not event.scheduled)):
                note = (event and event.note) or schedule.note
                starts_at = datetime.datetime.combine(date, schedule.time, zone)
                games.append(NextGame(schedule.venue, starts_at, note, schedule.kind))
    return sorted(games, key=lambda game: (game.starts_at, game.venue.key))


def current_schedules(league: League) -> QuerySet[Schedule]:
    """Those that have not ended."""
    return league.schedules.filter(Q(end__isnull=True) | Q(end__gte=league.today())).select_related("venue")


def create_expected_events(league: League, today: datetime.date | None = None) -> None:
    """Make the schedules' events for the coming weeks, catching up on any missed. Standings don't move."""
    today = today or league.today()
    behind = league.schedules.filter(Q(made_through__isnull=True) | Q(made_through__lt=today + AHEAD))
    if behind.exists():
        with writing(league) as write:
            _expect(write, list(behind), today)


def save_schedule(write: Write, schedule: Schedule, dealers: Collection[Player] | None = None) -> None:
    """Store a new or edited schedule. Coming events follow it; past ones follow only its first day.

    None for `dealers` leaves them as they are.
    """
    schedule.league = write.league
    old = Schedule.objects.filter(pk=schedule.pk).first()
    same = Schedule.objects.filter(venue=schedule.venue, weekday=schedule.weekday, time=schedule.time)
    for other in same.exclude(pk=schedule.pk):
        first = max(schedule.start, other.start)
        # Two cycles of at most eight weeks that ever meet do so within 56 weeks.
        last = datetime.date.fromordinal(min(first.toordinal() + 7 * 57, datetime.date.max.toordinal()))
        if {*schedule.dates(first, last)} & {*other.dates(first, last)}:
            raise Refused(f"There is already a schedule for {other}.")
    schedule.made_through = old.made_through if old else None
    before = _facts(old) if old else None
    schedule.save()
    if dealers is not None:
        schedule.dealers.set(dealers)
    write.log("changed" if old else "added", schedule, before, _facts(schedule))
    if old:
        _move_first_day(write, old, schedule)
    _replan(write, {schedule.venue_id, (old or schedule).venue_id})


def remove_schedule(write: Write, schedule: Schedule) -> None:
    write.log("removed", schedule, _facts(schedule))
    schedule.delete()
    _replan(write, {schedule.venue_id})


def forget_expected(schedule: Schedule) -> None:
    """Take back the past events of a schedule that should never have been, unless another expects them too."""
    others = Schedule.objects.filter(venue=schedule.venue_id, weekday=schedule.weekday).exclude(pk=schedule.pk)
    days = schedule.start, schedule.league.today()
    own = {*schedule.dates(*days)} - {date for other in others for date in other.dates(*days)}
    for batch in batches(own):
        Event.objects.filter(_UNTOUCHED, venue=schedule.venue_id, date__in=batch).delete()


def usual_kind(venue_id: int | None, day: datetime.date) -> str:
    """The kind that the schedule gives the next game of this night, or ""."""
    weekly = Schedule.objects.filter(venue=venue_id or 0, weekday=day.weekday())
    kinds = [schedule.kind for schedule in weekly if day in schedule.dates(day, day)]
    if len(set(kinds)) < 2:
        return "".join(kinds[:1])
    held = Game.objects.filter(event__venue=venue_id, event__date=day).exclude(status=Game.Status.VOID).count()
    return kinds[min(held, len(kinds) - 1)]


def set_cancelled(write: Write, event: Event, cancelled: bool, reason: str = "") -> None:
    """The reason becomes the event's note. Reinstating clears it."""
    event.refresh_from_db()
    if event.cancelled == cancelled:
        return
    if cancelled and event.games.exclude(status=Game.Status.VOID).exists():
        raise Refused(f"{event} has a game, so it can't be cancelled. Void the game first.")
    event.cancelled, event.note = cancelled, reason if cancelled else ""
    event.save(update_fields=["cancelled", "note"])
    write.log("cancelled" if cancelled else "reinstated", event, reason=reason)


def awaited(events: QuerySet[Event]) -> QuerySet[Event]:
    """The expected events that have no result yet. An award outside a game, as for too few players, is a result."""
    return events.filter(
        ~Exists(Game.objects.confirmed().filter(event=OuterRef("pk"))),
        ~Exists(Award.objects.filter(event=OuterRef("pk"), game=None)),
        time__isnull=False,
        cancelled=False,
    )


def started_before(league: League, moment: datetime.datetime) -> Q:
    local = moment.astimezone(zoneinfo.ZoneInfo(league.time_zone))
    return Q(date__lt=local.date()) | Q(date=local.date(), time__lte=local.time())


def overdue_events(league: League, now: datetime.datetime | None = None) -> QuerySet[Event]:
    """The expected events that still have no result 48 hours after their start."""
    # In UTC, where a day on which the clocks change is 24 hours long too.
    cutoff = (now or timezone.now()).astimezone(datetime.UTC) - OVERDUE_AFTER
    return awaited(league.events.filter(started_before(league, cutoff)))


def _facts(schedule: Schedule) -> dict[str, str]:
    dealers = ", ".join(sorted(map(str, schedule.dealers.all())))
    return {**snapshot(schedule), "day": schedule.get_weekday_display()} | ({"dealers": dealers} if dealers else {})


def _move_first_day(write: Write, old: Schedule, new: Schedule) -> None:
    """A corrected first day takes back the past events before it, or adds those that it now covers."""
    today = write.league.today()
    earliest, last = today - FARTHEST_BACK, min(max(old.start, new.start), today) - DAY
    if old.start < new.start:
        on_its_day = Q(venue=old.venue_id, date__iso_week_day=old.weekday + 1, date__range=(old.start, last))
        Event.objects.filter(_UNTOUCHED, on_its_day).delete()
    else:
        _make_events(write, {(date, new.venue_id): [new] for date in new.dates(max(new.start, earliest), last)})


def _replan(write: Write, venue_ids: Collection[int]) -> None:
    """Make these venues' events afresh from today on, keeping whatever a person recorded on them."""
    today = write.league.today()
    coming = Event.objects.filter(venue_id__in=venue_ids, date__gte=today, scheduled=True)
    coming.filter(_UNTOUCHED).delete()
    coming.update(time=None, scheduled=False)
    schedules = Schedule.objects.filter(venue_id__in=venue_ids)
    schedules.filter(made_through__gte=today).update(made_through=today - DAY)
    _expect(write, list(schedules), today)


def _expect(write: Write, schedules: list[Schedule], today: datetime.date) -> None:
    expected: dict[EventKey, list[Schedule]] = {}
    for schedule in sorted(schedules, key=lambda schedule: schedule.time):
        first = max(today - FARTHEST_BACK, schedule.made_through + DAY if schedule.made_through else schedule.start)
        for date in schedule.dates(first, today + AHEAD):
            expected.setdefault((date, schedule.venue_id), []).append(schedule)
    _make_events(write, expected)
    for batch in batches(schedule.pk for schedule in schedules):
        Schedule.objects.filter(pk__in=batch).update(made_through=today + AHEAD)


def _make_events(write: Write, expected: dict[EventKey, list[Schedule]]) -> None:
    """An event with several schedules, earliest first, has the first's time, the first host and all their dealers."""
    alike: dict[tuple[Schedule, ...], list[int]] = {}
    for key, pk in events_for(write, expected).items():
        alike.setdefault(tuple(expected[key]), []).append(pk)
    dealt: Any = Event.dealers.through
    for schedules, ids in alike.items():
        host = next((schedule.host_id for schedule in schedules if schedule.host_id), None)
        dealers = {*Schedule.dealers.through.objects.filter(schedule__in=schedules).values_list("player", flat=True)}
        for batch in batches(ids):
            fresh = Event.objects.filter(pk__in=batch, time=None)
            # Once a night has a game, its host is a matter of record.
            planned = fresh.filter(Q(games=None) | Q(host=None), rota_by_hand=False)
            open_ids = set(planned.values_list("pk", flat=True))
            Event.objects.filter(pk__in=open_ids).update(host=host)
            dealt.objects.filter(event__in=open_ids).delete()
            dealt.objects.bulk_create(dealt(event_id=pk, player_id=dealer) for pk in open_ids for dealer in dealers)
            fresh.update(time=schedules[0].time, scheduled=True)
