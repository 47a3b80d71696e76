"""Checks on a whole game, one small function for each concern. Nothing here touches the database."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from league.core.fixed_point import LARGEST, from_units, to_units
from league.core.names import fold, tidy
from league.rules.vocabulary import Vocabulary
from tournaments.models.games import LABEL_LENGTH
from tournaments.results.drafts import FinishDraft, GameDraft, finishing_order

LARGEST_COUNT = 100_000
Namer = Callable[[int], str]


@dataclass(frozen=True)
class Issue:
    message: str
    # The sheet column and the position in the draft's finishes, where they apply.
    column: str = ""
    index: int | None = None


@dataclass(frozen=True)
class Checked:
    """With no problems, `game` is complete and in finishing order. Issues point into the draft as it was given."""

    game: GameDraft
    problems: list[Issue]
    warnings: list[Issue]


def check_game(draft: GameDraft, words: Vocabulary, name: Namer, usual_tables: int = 1) -> Checked:
    """`name` gives a player's name for messages; `usual_tables` applies where the draft gives none."""
    warnings: list[Issue] = []
    finishes = [_normal(finish, words) for finish in draft.finishes]
    finishes = _close_up_ties(_place_by_points(finishes), name, warnings)
    worst = max((finish.place or 0 for finish in finishes), default=0)
    game = replace(
        draft,
        finishes=tuple(finishes),
        label=tidy(draft.label) or "1",
        kind=match_key(draft.kind, words.kinds) or next(iter(words.kinds)),
        final=match_key(draft.final, words.finals),
        players=max(len(finishes), worst) if draft.players is None else draft.players,
        tables=usual_tables if draft.tables is None else draft.tables,
        buy_in=_stored(draft.buy_in),
    )
    problems = [
        *_game_problems(game, words),
        *_field_problems(game, words, name),
        *_figure_problems(game, name),
        *_knockout_problems(game, name),
        *_bounty_problems(game, words, name),
    ]
    if not problems:
        warnings += _doubts(game, name)
    return Checked(replace(game, finishes=tuple(sorted(finishes, key=finishing_order))), problems, warnings)


def match_key(text: str, known: Mapping[str, str]) -> str:
    """The key that a person means by a key or title in any case or spacing. Unknown text comes back as it is."""
    if not text or text in known:
        return text
    wanted = fold(text).replace(" ", "")
    found = [
        key for key, title in known.items() if wanted in (fold(key).replace(" ", ""), fold(title).replace(" ", ""))
    ]
    return found[0] if len(found) == 1 else text


def unknown_key(what: str, key: str, known: Mapping[str, str]) -> str:
    return f"the rules have no {what} “{key}” (they have {', '.join(known) or 'none'})"


def _stored(value: Decimal | None) -> Decimal | None:
    """Round as the database will, so that a draft equals its stored copy."""
    return from_units(to_units(value)) if value and abs(value) <= LARGEST else value


def _normal(finish: FinishDraft, words: Vocabulary) -> FinishDraft:
    if finish.bounty_worn:
        finish = finish._replace(bounty_worn=match_key(finish.bounty_worn, words.bounties))
    if finish.disqualified:
        finish = finish._replace(place=None, points=None)
    if finish.earlier_busts:
        finish = finish._replace(earlier_busts=tuple(bust for bust in finish.earlier_busts if bust.by))
    if finish.spent or finish.prize or finish.adjustment or finish.points:
        finish = finish._replace(
            spent=_stored(finish.spent),
            prize=_stored(finish.prize) or Decimal(0),
            adjustment=_stored(finish.adjustment) or Decimal(0),
            points=_stored(finish.points),
        )
    return finish


def _place_by_points(finishes: list[FinishDraft]) -> list[FinishDraft]:
    given = sorted((finish.points for finish in finishes if finish.points is not None), reverse=True)
    if not given:
        return finishes
    places: dict[Decimal | None, int] = {}
    for place, points in enumerate(given, 1):
        places.setdefault(points, place)
    return [finish._replace(place=places.get(finish.points)) for finish in finishes]


def _close_up_ties(finishes: list[FinishDraft], name: Namer, warnings: list[Issue]) -> list[FinishDraft]:
    """Read 1, 2, 2, 3 as 1, 2, 2, 4."""
    sizes = Counter(finish.place for finish in finishes if finish.place is not None and finish.place > 0)
    moved: dict[int | None, int] = {}
    free = 1
    for place in sorted(sizes):
        if place < free:
            moved[place] = free
        free = max(place, free) + sizes[place]
    if not moved:
        return finishes
    index, first = next((i, f) for i, f in enumerate(finishes) if f.place == next(iter(moved)))
    message = f"{name(first.player)}'s place {first.place} follows a tie, so it is read as {moved[first.place]}"
    warnings.append(Issue(message + (", and later places move down too" if len(moved) > 1 else ""), "place", index))
    return [finish._replace(place=moved[finish.place]) if finish.place in moved else finish for finish in finishes]


def _game_problems(game: GameDraft, words: Vocabulary) -> Iterator[Issue]:
    if not game.finishes:
        yield Issue("the game has no players", "player")
    if not 1900 <= game.date.year <= 2200:
        yield Issue(f"the date {game.date} is not between the years 1900 and 2200", "date")
    if len(game.label) > LABEL_LENGTH:
        yield Issue(f"the game's label is longer than {LABEL_LENGTH} characters", "game")
    if game.kind not in words.kinds:
        yield Issue(unknown_key("game kind", game.kind, words.kinds), "kind")
    if game.final and game.final not in words.finals:
        yield Issue(unknown_key("final", game.final, words.finals), "final")
    for column, count in (("players", game.players), ("tables", game.tables), ("remaining", game.remaining)):
        if game.finishes and count is not None and not 1 <= count <= LARGEST_COUNT:
            yield Issue(f"{column} is {count}, but must be from 1 to {LARGEST_COUNT:,}", column)
    if game.buy_in is not None and not 0 <= game.buy_in <= LARGEST:
        yield Issue(f"the buy-in is {game.buy_in}, but must be from 0 to {LARGEST:,}", "buy_in")


def _field_problems(game: GameDraft, words: Vocabulary, name: Namer) -> Iterator[Issue]:
    field = game.players or 0
    seen: set[int] = set()
    for index, finish in enumerate(game.finishes):
        if finish.player in seen:
            yield Issue(f"{name(finish.player)} is listed twice in this game", "player", index)
        seen.add(finish.player)
        if finish.place is None:
            continue
        if not 1 <= finish.place <= LARGEST_COUNT:
            message = f"{name(finish.player)}'s place {finish.place} is not from 1 to {LARGEST_COUNT:,}"
            yield Issue(message, "place", index)
        elif finish.place > field:
            yield Issue(f"{name(finish.player)}'s place {finish.place} is beyond the field of {field}", "place", index)
    if len(seen) > field:
        yield Issue(f"{len(seen)} players are listed, but the field is {field}", "players")
    # A final is played by whoever qualified, however few.
    least = 0 if game.final else words.min_players.get(game.kind, 0)
    if seen and field < least:
        yield Issue(f"a field of {field} is too small: the rules ask for {least} or more (min_players)", "players")
    if (game.remaining or 0) > field:
        yield Issue(f"{game.remaining} remaining is more than the field of {field}", "remaining")


def _figure_problems(game: GameDraft, name: Namer) -> Iterator[Issue]:
    for index, f in enumerate(game.finishes):
        if not (f.knockouts or f.bounties or f.rebuys or f.addons or f.spent or f.prize or f.adjustment or f.points):
            continue
        for columns, low, high in (
            (("knockouts", "bounties", "rebuys", "addons"), 0, LARGEST_COUNT),
            (("spent", "prize"), 0, LARGEST),
            (("adjustment", "points"), -LARGEST, LARGEST),
        ):
            for column in columns:
                value = getattr(f, column)
                if value is not None and not low <= value <= high:
                    message = f"{name(f.player)}'s {column} is {value}, but must be from {low:,} to {high:,}"
                    yield Issue(message, column, index)


def _knockout_problems(game: GameDraft, name: Namer) -> Iterator[Issue]:
    listed = {finish.player for finish in game.finishes}
    for index, finish in enumerate(game.finishes):
        if not (finish.eliminated_by or finish.earlier_busts):
            continue
        for sharers in (finish.eliminated_by, *(bust.by for bust in finish.earlier_busts)):
            for player, times in Counter(sharers).items():
                if player == finish.player:
                    message = f"{name(player)} can't knock themselves out"
                elif player not in listed:
                    message = f"{name(finish.player)} was knocked out by {name(player)}, who is not in this game"
                elif times > 1:
                    message = f"{name(player)} is named twice as knocking out {name(finish.player)}"
                else:
                    continue
                yield Issue(message, "eliminated_by", index)


def _bounty_problems(game: GameDraft, words: Vocabulary, name: Namer) -> Iterator[Issue]:
    worn = counted = False
    for index, finish in enumerate(game.finishes):
        if not (finish.bounty_worn or finish.earlier_busts or finish.bounties):
            continue
        for key in filter(None, (finish.bounty_worn, *(bust.bounty for bust in finish.earlier_busts))):
            worn = True
            if key not in words.bounties:
                message = f"{name(finish.player)}: {unknown_key('bounty', key, words.bounties)}"
                yield Issue(message, "bounty_worn", index)
        if finish.bounties:
            counted = True
            if not words.bounties:
                yield Issue(f"{name(finish.player)} collected a bounty, but the rules have none", "bounties", index)
    if worn and counted:
        yield Issue("the game uses both bounty_worn and bounties, which could pay one bounty twice", "bounties")


def _doubts(game: GameDraft, name: Namer) -> Iterator[Issue]:
    sizes = Counter(finish.place for finish in game.finishes if finish.place is not None)
    gaps = []
    free = 1
    for place in sorted(sizes):
        if place > free:
            gaps.append(str(free) if place == free + 1 else f"{free} to {place - 1}")
        free = place + sizes[place]
    if gaps:
        yield Issue(f"nobody is listed in place {', '.join(gaps)}; the places are kept as given", "place")
    for index, finish in enumerate(game.finishes):
        if finish.bounty_worn and not finish.eliminated_by and finish.place != 1:
            message = f"{name(finish.player)} wore a bounty, but nobody is named as knocking them out"
            yield Issue(message, "eliminated_by", index)
        if finish.disqualified and (finish.prize or finish.adjustment):
            yield Issue(f"{name(finish.player)} is disqualified, so gets no prize or adjustment", "place", index)
