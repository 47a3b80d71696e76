"""Recording a night's host from whoever ran it. What a person put on the rota by hand is left alone."""

from collections.abc import Collection

from django.db.models import QuerySet

from league.changes.writing import Write
from league.models import Staff
from league.roster.hosts import host_with_login
from tournaments.models import Event, Game


def note_who_opened(write: Write, game: Game) -> None:
    """Whoever runs a night's first game is its host, whatever the schedule said."""
    if write.user:
        earlier = Game.objects.filter(event=game.event_id).exclude(pk=game.pk).exclude(status=Game.Status.VOID)
        event = Event.objects.filter(pk=game.event_id)
        _record(write, event.filter(host=None) if earlier.exists() else event)


def note_who_entered(write: Write, event_ids: Collection[int]) -> None:
    """A host who types a result in fills a gap. A manager may only be copying someone's paper."""
    if write.user and event_ids and write.league.staff.filter(user=write.user, role=Staff.Role.HOST).exists():
        _record(write, Event.objects.filter(pk__in=event_ids, host=None))


def _record(write: Write, events: QuerySet[Event]) -> None:
    for event in events.filter(rota_by_hand=False):
        if write.user and (host := host_with_login(write, write.user)).pk != event.host_id:
            write.log("changed", event, {"host": str(event.host)} if event.host else None, {"host": str(host)})
            Event.objects.filter(pk=event.pk).update(host=host)
