"""Moving the rows that point at one player, venue or event to another, and back.

Every relation in the project is found by walking the models, so nothing is left pointing at a duplicate. Each has
its treatment stated here, by label because some belong to `points`. A test fails for one that has none.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.core import serializers
from django.db import IntegrityError, models, transaction

from league.core.database.bulk import batches
from league.core.errors import Refused

# What `move_rows` did, by relation, as plain JSON.
Moved = dict[str, dict[str, list[Any]]]


@dataclass(frozen=True)
class Move:
    """The rows move. Where both sides have a row with equal values in `same`, the two become one."""

    same: tuple[str, ...] = ()
    # The columns to add up in that case. For the others, the kept side's value stands.
    add: tuple[str, ...] = ()


@dataclass(frozen=True)
class Leave:
    why: str


_RESCORED = Leave("scores are worked out again")
_BY_GAME = Leave("moved game by game, because editing a game replaces these rows")
_HISTORY = Leave("finals read their rows through `merged_into`, so a closed period is never rewritten")
_FIGURES = ("points", "games", "wins", "cards", "final_chips")

TREATMENTS: dict[str, Move | Leave] = {
    # To a player.
    "league.Player.referred_by": Move(),
    "league.Player.merged_into": Move(),
    "league.PlayerAlias.player": Move(),
    "league.PlayerLogin.player": Leave("a login leads to the kept player through `merged_into`"),
    "league.Suspension.player": Move(),
    "league.Email.player": Move(),
    "league.OptOut.player": Move(same=("topic",)),
    "tournaments.Promise.player": Move(same=("venue", "date")),
    "tournaments.SignUp.player": Move(),
    "tournaments.Finish.player": _BY_GAME,
    "tournaments.Knockout.loser": _BY_GAME,
    "tournaments.Knockout.by": _BY_GAME,
    "tournaments.Wearer.player": Move(same=("game", "bounty")),
    "tournaments.Award.player": Move(same=("event", "game", "award", "hand"), add=("count",)),
    "tournaments.Adjustment.player": Move(same=("date", "venue", "note"), add=_FIGURES),
    "tournaments.Dispute.player": Move(),
    "tournaments.NightStep.player": Leave("a running game reads its players through `merged_into`"),
    "tournaments.DistinctPair.one": Move(),
    "tournaments.DistinctPair.other": Move(),
    "tournaments.PlayerMerge.kept": Leave("merges are undone in reverse order"),
    "tournaments.PlayerMerge.duplicate": Leave("a duplicate is never merged again"),
    "points.FrozenPlace.player": _HISTORY,
    "points.FrozenWins.player": _HISTORY,
    "points.SeatOverride.player": _HISTORY,
    "points.Credit.player": _HISTORY,
    "points.DoorCheckIn.player": _HISTORY,
    "points.SeatInvitation.player": _HISTORY,
    "points.FrozenPayout.player": _HISTORY,
    "points.Payment.player": _HISTORY,
    "points.LedgerPayout.player": _RESCORED,
    "points.Score.player": _RESCORED,
    "tournaments.Event_dealers.player": Move(same=("event",)),
    "tournaments.Schedule_dealers.player": Move(same=("schedule",)),
    # To a venue.
    "tournaments.VenueRate.venue": Move(),
    "tournaments.Statement.venue": Move(),
    "league.VenueAlias.venue": Move(),
    "league.ApiKey.venue": Move(),
    "league.Suspension.venue": Move(),
    "league.Player.home_venue": Move(),
    "league.Staff_venues.venue": Move(same=("staff",)),
    "league.Invitation_venues.venue": Move(same=("invitation",)),
    "tournaments.Event.venue": Leave("events on one date are joined first"),
    "tournaments.Adjustment.venue": Move(same=("date", "player", "note"), add=_FIGURES),
    "tournaments.Promise.venue": Move(same=("player", "date")),
    "tournaments.Poster.venue": Move(),
    "tournaments.SignUp.venue": Move(),
    "tournaments.Dispute.venue": Move(),
    "tournaments.ChangeRequest.venue": Move(),
    "tournaments.Post.venue": Move(),
    "tournaments.ColumnChoice.venue": Move(same=("what", "heading")),
    "tournaments.Schedule.venue": Move(same=("weekday", "time", "every_weeks", "start", "end")),
    "points.Promotion.venue": Move(same=("start", "end", "points", "wins", "weekdays")),
    "points.FinalPeriod.venue": Move(),
    "tournaments.PoolEntry.venue": Move(same=("date", "pool", "weekday", "note"), add=("amount",)),
    "points.FrozenPool.venue": Move(),
    "points.FrozenPayout.venue": Move(),
    "points.Payment.venue": Move(),
    "points.LedgerPayout.venue": _RESCORED,
    # Two heats that become one keep both their rows, which are read together.
    "points.FinalPeriod.heat_venue": Move(),
    "tournaments.Game.heat_venue": Move(),
    "points.Score.venue": _RESCORED,
    # To a host.
    "tournaments.Event.host": Move(),
    "tournaments.Schedule.host": Move(),
    "tournaments.HostRate.host": Move(),
    "tournaments.Statement.host": Move(),
    # To an event, when two venues' events are joined.
    "tournaments.Game.event": Move(),
    "tournaments.Event_dealers.event": Move(same=("player",)),
    "tournaments.Award.event": Move(same=("game", "player", "award", "hand"), add=("count",)),
    "points.Score.event": _RESCORED,
}


def relations(model: type[models.Model]) -> Iterator[tuple[str, Any]]:
    """The label and field of every key that points at this model, many-to-many links included."""
    for found in model._meta.get_fields(include_hidden=True):
        if isinstance(found, models.ManyToOneRel):
            yield f"{found.field.model._meta.label}.{found.field.name}", found.field


def move_rows(duplicate: models.Model, kept: models.Model) -> Moved:
    moved: Moved = {}
    for label, field in relations(type(kept)):
        treatment = TREATMENTS.get(label, Move())
        if isinstance(treatment, Leave):
            continue
        theirs = field.model._base_manager.filter(**{field.name: duplicate})
        joined = _join(theirs, field.model._base_manager.filter(**{field.name: kept}), treatment)
        ids = list(theirs.values_list("pk", flat=True))
        _point(theirs, field.name, kept)
        if ids or joined:
            moved[label] = {"ids": ids, "joined": joined}
    return moved


def move_back(moved: Moved, duplicate: models.Model, kept: models.Model) -> list[str]:
    """Returns a warning for each row that had been joined to another and can no longer be parted from it."""
    warnings = []
    for label, record in moved.items():
        model, _, name = label.rpartition(".")
        ours = apps.get_model(model)._base_manager.filter(**{name: kept})
        for batch in batches(record["ids"]):
            _point(ours.filter(pk__in=batch), name, duplicate)
        for joined in record["joined"]:
            row, was = ours.filter(pk=joined["before"][0]["pk"]).first(), _thaw(joined["before"])
            if row is None:
                continue
            if _freeze(row) == joined["after"]:
                was.save()
                _thaw(joined["theirs"]).save()
            else:
                warnings.append(f"“{row}” was edited after the merge, so it was left as it is.")
    return warnings


def _join(theirs: models.QuerySet[Any], ours: models.QuerySet[Any], treatment: Move) -> list[dict[str, Any]]:
    if not treatment.same:
        return []
    held = {tuple(identity): pk for pk, *identity in ours.values_list("pk", *treatment.same)}
    joined = []
    for pk, *identity in theirs.values_list("pk", *treatment.same):
        if tuple(identity) in held:
            row, twin = ours.get(pk=held[tuple(identity)]), theirs.get(pk=pk)
            record = {"before": _freeze(row), "theirs": _freeze(twin)}
            for column in treatment.add:
                setattr(row, column, getattr(row, column) + getattr(twin, column))
            twin.delete()
            row.save()
            joined.append({**record, "after": _freeze(ours.get(pk=row.pk))})
    return joined


def _point(rows: models.QuerySet[Any], name: str, target: models.Model) -> None:
    try:
        with transaction.atomic():
            rows.update(**{name: target})
    except IntegrityError:
        raise Refused(f"Both have {rows.model._meta.verbose_name_plural} that can't be put together.") from None


def _freeze(row: models.Model) -> Any:
    return json.loads(serializers.serialize("json", [row]))


def _thaw(frozen: Any) -> Any:
    return next(iter(serializers.deserialize("python", frozen)))
