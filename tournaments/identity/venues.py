"""Merging two records of one venue."""

from itertools import count

from django.db.models import F

from league.changes.writing import Write, snapshot
from league.core.errors import Refused
from league.models import Venue, VenueAlias
from tournaments.identity.relations import move_rows
from tournaments.models import Event, Game
from tournaments.models.games import LABEL_LENGTH
from tournaments.statements.rates import _drop_rates_for_merge

# The kept venue, or its event, takes these from the duplicate where its own is blank.
_INHERITED = ("region_id", "address", "minimum_age", "contact", "email", "phone")
_INHERITED_BY_EVENTS = ("time", "note", "host_id")


def venue_merge_problems(kept: Venue, duplicate: Venue) -> list[str]:
    if kept == duplicate:
        return [f"Both are {kept}, so there is nothing to merge."]
    return [
        f"Both venues have a game {ours.label} on {ours.event.date}. If it is one game, void one; if not, relabel one."
        for ours, theirs in _same_labels(kept, duplicate)
        if Game.Status.VOID not in (ours.status, theirs.status)
    ]


def merge_venues(write: Write, kept: Venue, duplicate: Venue) -> None:
    """Move everything to `kept`, which is then also found by the duplicate's name. It can't be undone."""
    venues = Venue.objects.filter(league=write.league).in_bulk([kept.pk, duplicate.pk])
    if not venues.keys() >= {kept.pk, duplicate.pk}:
        raise Refused(f"One of the venues is not in {write.league}. It may have just been merged.")
    kept, duplicate = venues[kept.pk], venues[duplicate.pk]
    if problems := venue_merge_problems(kept, duplicate):
        raise Refused(*problems)
    for ours, theirs in _same_labels(kept, duplicate):
        _relabel(write, theirs if theirs.status == Game.Status.VOID else ours)
    write.touch_events(duplicate.events.values_list("pk", flat=True))
    write.touch_players(duplicate.adjustments.values_list("player", flat=True))
    games = Game.objects.filter(event__venue=duplicate).update(version=F("version") + 1)
    for event in duplicate.events.filter(date__in=kept.events.values("date")):
        _join_events(write, kept.events.get(date=event.date), event)
    duplicate.events.update(venue=kept)
    _drop_rates_for_merge(write, kept, duplicate)
    if "points.Promotion.venue" in move_rows(duplicate, kept):
        # The duplicate's promotions now cover the kept venue's games too.
        write.rules_changed()
        write.touch_events(kept.events.values_list("pk", flat=True))
    write.log("merged", kept, {"also recorded as": duplicate.name}, {"games moved": str(games)})
    write.log("removed", duplicate, snapshot(duplicate), reason=f"Merged into {kept}")
    _inherit(kept, duplicate, _INHERITED)
    duplicate.delete()
    VenueAlias.objects.get_or_create(
        league=write.league, key=duplicate.key, defaults={"venue": kept, "name": duplicate.name}
    )
    write.standings_changed = True


def _same_labels(kept: Venue, duplicate: Venue) -> list[tuple[Game, Game]]:
    games = Game.objects.select_related("event").order_by("event__date", "label")
    theirs = {(game.event.date, game.label.casefold()): game for game in games.filter(event__venue=duplicate)}
    ours = games.filter(event__venue=kept, event__date__in=duplicate.events.values("date"))
    return [(game, twin) for game in ours if (twin := theirs.get((game.event.date, game.label.casefold())))]


def _relabel(write: Write, void: Game) -> None:
    """A void game gives up its label to the game that counts."""
    taken = {
        label.casefold()
        for label in write.league.games.filter(event__date=void.event.date).values_list("label", flat=True)
    }
    labels = (f"{void.label[: LABEL_LENGTH - 15]} (void{f' {n}' if n > 1 else ''})" for n in count(1))
    label = next(label for label in labels if label.casefold() not in taken)
    write.log("changed", void, {"game": void.label}, {"game": label}, reason="Its venue was merged")
    Game.objects.filter(pk=void.pk).update(label=label, version=F("version") + 1)


def _join_events(write: Write, kept: Event, duplicate: Event) -> None:
    move_rows(duplicate, kept)
    kept.cancelled = (kept.cancelled or duplicate.cancelled) and not kept.games.exists()
    kept.scheduled = kept.scheduled if kept.time else duplicate.scheduled
    kept.rota_by_hand |= duplicate.rota_by_hand
    _inherit(kept, duplicate, _INHERITED_BY_EVENTS)
    duplicate.delete()
    write.touch_events([kept.pk])


def _inherit(kept: Venue | Event, duplicate: Venue | Event, columns: tuple[str, ...]) -> None:
    for column in columns:
        if getattr(kept, column) in (None, ""):
            setattr(kept, column, getattr(duplicate, column))
    kept.save()
