"""Stored games read back as drafts, and drafts put into words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet

from league.core.bulk import batches, raw_rows
from league.core.fixed_point import exact, from_units
from tournaments.models import Finish, Game, Knockout
from tournaments.results.checks import Namer
from tournaments.results.drafts import Bust, FinishDraft, GameDraft, finishing_order

# In the order of `FinishDraft`'s fields.
FINISH_COLUMNS = ("player_id", *FinishDraft._fields[1:-2])
_GAME_COLUMNS = ("label", "kind", "final", "players", "tables", "remaining", "buy_in")
_FIGURES = ("knockouts", "bounties", "rebuys", "addons", "spent", "prize", "adjustment", "points")
_figures = attrgetter(*_FIGURES)
_NOTHING_MORE = FinishDraft(0)[3:]


def load_drafts(games: QuerySet[Game]) -> dict[int, GameDraft]:
    """Each game by id, equal to the checked draft that it was saved from."""
    drafts = {}
    for batch in batches(games.values_list("pk", "event__date", "event__venue_id", *_GAME_COLUMNS)):
        finishes = _load_finishes([row[0] for row in batch])
        for pk, date, venue, *rest in batch:
            drafts[pk] = GameDraft(date, venue, tuple(sorted(finishes[pk], key=finishing_order)), *rest)
    return drafts


def load_draft(game: Game) -> GameDraft:
    return load_drafts(Game.objects.filter(pk=game.pk))[game.pk]


def _load_finishes(game_ids: list[int]) -> dict[int, list[FinishDraft]]:
    busts: dict[tuple[int, int], dict[int, Bust]] = defaultdict(dict)
    knockouts = Knockout.objects.filter(game_id__in=game_ids).order_by("bust", "position")
    for game, loser, number, by, bounty in raw_rows(knockouts, "game_id", "loser_id", "bust", "by_id", "bounty"):
        own = busts[game, loser]
        own[number] = Bust((*own[number].by, by) if number in own else (by,), bounty)
    finishes: dict[int, list[FinishDraft]] = defaultdict(list)
    for row in raw_rows(Finish.objects.filter(game_id__in=game_ids), "game_id", *FINISH_COLUMNS):
        finishes[row[0]].append(_finish(row, busts.get(row[:2])))
    return finishes


def _finish(row: tuple[Any, ...], busts: dict[int, Bust] | None) -> FinishDraft:
    if not busts:
        return FinishDraft._make((row[1], *_as_fields(row[2:]), (), ()))
    earlier = tuple(bust for number, bust in busts.items() if number)
    return FinishDraft._make((row[1], *_as_fields(row[2:]), busts[0].by if 0 in busts else (), earlier))


@lru_cache(maxsize=5000)
def _as_fields(columns: tuple[Any, ...]) -> tuple[Any, ...]:
    place, out, guest, *counts, spent, prize, adjustment, points = columns
    figures = (None if units is None else from_units(units) for units in (spent, prize, adjustment, points))
    return place, bool(out), bool(guest), *counts, *figures


def describe(game: GameDraft, venue: str, name: Namer) -> dict[str, str]:
    """A game as labelled facts, for the log and for telling two versions apart."""
    facts = {
        "date": str(game.date),
        "venue": venue,
        "game": game.label,
        "kind": game.kind,
        "final": game.final,
        "field": str(game.players or ""),
        "tables": str(game.tables or ""),
        "remaining": str(game.remaining or ""),
        "buy-in": "" if game.buy_in is None else exact(game.buy_in),
    }
    labels = set(facts)
    described = {label: text for label, text in facts.items() if text}
    namesakes: Counter[str] = Counter()
    for finish in sorted(game.finishes, key=lambda finish: finish.player):
        label = name(finish.player)
        if label in described or label in labels:
            namesakes[label] += 1
            label = f"{label} ({namesakes[label] + 1})"
        described[label] = _describe_finish(finish, name)
    return described


def differences(before: dict[str, str], after: dict[str, str]) -> list[str]:
    """What changed between two descriptions, a phrase for each fact."""
    return [
        f"{label}: was {before.get(label, 'not there')}, now {after.get(label, 'not there')}"
        for label in before | after
        if before.get(label) != after.get(label)
    ]


def _describe_finish(finish: FinishDraft, name: Namer) -> str:
    place = "DQ" if finish.disqualified else f"place {finish.place}" if finish.place else "no place"
    if finish[3:] == _NOTHING_MORE:
        return place

    def names(players: Iterable[int]) -> str:
        return " and ".join(map(name, players))

    parts = [place]
    if finish.guest:
        parts.append("guest")
    parts += _describe_figures(_figures(finish))
    for bust in finish.earlier_busts:
        parts.append(f"earlier out to {names(bust.by)}" + (f" with bounty {bust.bounty}" if bust.bounty else ""))
    if finish.bounty_worn:
        parts.append(f"wore bounty {finish.bounty_worn}")
    if finish.eliminated_by:
        parts.append(f"out to {names(finish.eliminated_by)}")
    return ", ".join(parts)


@lru_cache(maxsize=1000)
def _describe_figures(values: tuple[Any, ...]) -> tuple[str, ...]:
    given = zip(_FIGURES, values, strict=True)
    return tuple(f"{name} {exact(value)}" for name, value in given if value != FinishDraft._field_defaults[name])
