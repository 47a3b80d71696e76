"""What an import did, as plain JSON, in enough detail to undo it."""

import datetime
import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from decimal import Decimal
from functools import lru_cache
from operator import attrgetter
from typing import Any

from django.db import models

from league.core.fixed_point import exact
from league.rules.engine.facts import Bust, FinishDraft
from tournaments.results.drafts import GameDraft, Wearing

_FIGURES = ("spent", "prize", "adjustment", "points")
_NOT_SETTINGS = ("finishes", "heat", "wearers", "final_period")
_settings = attrgetter(*(item.name for item in fields(GameDraft) if item.name not in _NOT_SETTINGS))


@dataclass
class Journal:
    # Ids of new records, by model.
    added: dict[str, list[int]] = field(default_factory=dict)
    # [model, id, fields before, fields after]
    changed: list[list[Any]] = field(default_factory=list)
    # [id, version, status and by_hand before, the game before]
    replaced_games: list[list[Any]] = field(default_factory=list)
    # Once undone, [id, version then, version before the import] for each game that was put back.
    restored_games: list[list[int]] = field(default_factory=list)
    # [date, venue, player, award, game, hand, [count, note] before, [count, note] after]
    awards: list[list[Any]] = field(default_factory=list)
    # [date, venue, player, note, figures before, figures after]; None where there was no adjustment.
    adjustments: list[list[Any]] = field(default_factory=list)
    # [date, pool, area, note, amount before, amount after]; 0 where there was no entry.
    pool_entries: list[list[Any]] = field(default_factory=list)
    # By id, the `game_digest` of each game as the import left it. The first release kept none.
    digests: dict[str, str] = field(default_factory=dict)
    # [model, id, fields before, fields after] of schedules and fees; None where there was no record.
    venue_terms: list[list[Any]] = field(default_factory=list)
    # [model, id, venue ids] for each role or invitation that was given more venues.
    venues_given: list[list[Any]] = field(default_factory=list)
    # The ids of the venues that a venues sheet added or changed.
    venues_set_up: list[int] = field(default_factory=list)

    def add(self, model: type[models.Model], ids: Iterable[int]) -> None:
        self.added.setdefault(model._meta.label_lower, []).extend(ids)

    def ids(self, model: type[models.Model]) -> list[int]:
        return self.added.get(model._meta.label_lower, [])

    def change(self, model: type[models.Model], pk: int, before: dict[str, Any], after: dict[str, Any]) -> None:
        if differing := [name for name in after if before[name] != after[name]]:
            pair = [{name: values[name] for name in differing} for values in (before, after)]
            self.changed.append([model._meta.label_lower, pk, *pair])


def game_digest(game: GameDraft) -> str:
    """Equal for equal results, whether drafted or loaded. Made for every game imported, so it must be quick."""
    settings = [exact(value) if isinstance(value, Decimal) else value for value in _settings(game)]
    # Only where there is one, so that older journals' digests still hold.
    settings += [game.heat] * bool(game.heat)
    finishes = sorted(f"{finish.player} {_as_text(finish[1:])}" for finish in game.finishes)
    return hashlib.blake2b(f"{settings} {' '.join(finishes)}".encode(), digest_size=8).hexdigest()


@lru_cache(maxsize=5000)
def _as_text(values: tuple[Any, ...]) -> str:
    given = zip(FinishDraft._fields[1:], values, strict=True)
    own = {name: value for name, value in given if value != FinishDraft._field_defaults[name]}
    return repr({name: exact(value) if name in _FIGURES else value for name, value in own.items()})


def pack_game(game: GameDraft) -> dict[str, Any]:
    packed = {item.name: getattr(game, item.name) for item in fields(game)}
    finishes = [
        {
            name: exact(value) if name in _FIGURES else value
            for name, value in finish._asdict().items()
            if name == "player" or value != FinishDraft._field_defaults[name]
        }
        for finish in game.finishes
    ]
    buy_in = None if game.buy_in is None else exact(game.buy_in)
    packed["final_period"] = game.final_period and game.final_period.isoformat()
    return packed | {"date": game.date.isoformat(), "finishes": finishes, "buy_in": buy_in}


def unpack_game(packed: dict[str, Any]) -> GameDraft:
    values = dict(packed)
    values["date"] = datetime.date.fromisoformat(packed["date"])
    values["finishes"] = tuple(map(_unpack_finish, packed["finishes"]))
    values["buy_in"] = packed["buy_in"] and Decimal(packed["buy_in"])
    if packed.get("final_period"):
        values["final_period"] = datetime.date.fromisoformat(packed["final_period"])
    if packed.get("wearers") is not None:
        values["wearers"] = tuple(map(Wearing._make, packed["wearers"]))
    return GameDraft(**values)


def _unpack_finish(packed: dict[str, Any]) -> FinishDraft:
    values: dict[str, Any] = {name: Decimal(value) if name in _FIGURES else value for name, value in packed.items()}
    values["eliminated_by"] = tuple(packed.get("eliminated_by", ()))
    values["earlier_busts"] = tuple(Bust(tuple(by), bounty) for by, bounty in packed.get("earlier_busts", ()))
    return FinishDraft(**values)


def with_players(finish: FinishDraft, player: int, other: Callable[[Any], int | None]) -> FinishDraft:
    """The finish for `player`, with `other` applied to each of those who knocked them out."""
    if not (finish.eliminated_by or finish.earlier_busts):
        return finish if player == finish.player else FinishDraft(player, *finish[1:])
    return finish._replace(
        player=player,
        eliminated_by=tuple(filter(None, map(other, finish.eliminated_by))),
        earlier_busts=tuple(Bust(tuple(filter(None, map(other, by))), bounty) for by, bounty in finish.earlier_busts),
    )
