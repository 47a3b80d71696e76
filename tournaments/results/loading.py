"""Stored games read back as drafts, and drafts put into words."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet

from league.core.database.bulk import batches, raw_rows
from league.core.fixed_point import exact, from_units
from league.models.areas import area_name
from league.rules.engine.facts import Bust, FinishDraft
from tournaments.models import Finish, Game, Knockout, Wearer
from tournaments.results.checks.whole_game import Namer
from tournaments.results.drafts import GameDraft, Wearing, finishing_order

_NOT_COLUMNS = ("player", "eliminated_by", "earlier_busts")
# In the order of `FinishDraft`'s fields.
FINISH_COLUMNS = ("player_id", *(name for name in FinishDraft._fields if name not in _NOT_COLUMNS))
GAME_COLUMNS = ("label", "kind", "final", "players", "tables", "remaining", "buy_in")
_HEAT = ("heat_region__name", "heat_venue__name", "heat_weekday")
_FIGURES = ("knockouts", "bounties", "rebuys", "addons", "spent", "prize", "adjustment", "points")
_figures = attrgetter(*_FIGURES)


def load_drafts(games: QuerySet[Game]) -> dict[int, GameDraft]:
    """Each game by id, equal to the checked draft that it was saved from."""
    drafts = {}
    columns = ("pk", "has_wearers", "final_period", "event__date", "event__venue_id", *_HEAT, *GAME_COLUMNS)
    for batch in batches(games.values_list(*columns)):
        finishes = _load_finishes([pk for pk, *_ in batch])
        wearers = load_wearers([pk for pk, has_wearers, *_ in batch if has_wearers])
        for pk, _, period, date, venue, region, heat_venue, weekday, *rest in batch:
            values: tuple[Any, ...] = (*rest, area_name(region or heat_venue or "", weekday))
            in_order = tuple(sorted(finishes[pk], key=finishing_order))
            drafts[pk] = GameDraft(date, venue, in_order, *values, wearers=wearers.get(pk), final_period=period)
    return drafts


def load_draft(game: Game) -> GameDraft:
    return load_drafts(Game.objects.filter(pk=game.pk))[game.pk]


def load_wearers(game_ids: list[int]) -> dict[int, tuple[Wearing, ...]]:
    found: dict[int, list[Wearing]] = {pk: [] for pk in game_ids}
    if game_ids:
        for game, *wearing in Wearer.objects.filter(game__in=game_ids).values_list("game", "bounty", "player"):
            found[game].append(Wearing._make(wearing))
    return {pk: tuple(sorted(own)) for pk, own in found.items()}


def _load_finishes(game_ids: list[int]) -> dict[int, list[FinishDraft]]:
    busts: dict[tuple[int, int], dict[int, Bust]] = defaultdict(dict)
    knockouts = Knockout.objects.filter(game_id__in=game_ids).order_by("bust", "position")
    for game, loser, number, by, bounty in raw_rows(knockouts, "game_id", "loser_id", "bust", "by_id", "bounty"):
        own = busts[game, loser]
        own[number] = Bust((*own[number].by, by) if number in own else (by,), bounty)
    finishes: dict[int, list[FinishDraft]] = defaultdict(list)
    for game, player, *columns in raw_rows(Finish.objects.filter(game_id__in=game_ids), "game_id", *FINISH_COLUMNS):
        last: tuple[int, ...] = ()
        earlier: tuple[Bust, ...] = ()
        if own_busts := busts.get((game, player)):
            last, earlier = own_busts.pop(0, Bust(())).by, tuple(own_busts.values())
        finishes[game].append(FinishDraft._make((player, *_as_fields(tuple(columns)), last, earlier)))
    return finishes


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
        "heat": game.heat,
        "final's period": str(game.final_period or ""),
        "field": str(game.players or ""),
        "tables": str(game.tables or ""),
        "remaining": str(game.remaining or ""),
        "buy-in": "" if game.buy_in is None else exact(game.buy_in),
    }
    if game.wearers:
        facts["wearers"] = ", ".join(f"{name(player)} ({bounty})" for bounty, player in game.listed_wearers)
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
    if finish == FinishDraft(finish.player, finish.place, finish.disqualified):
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
