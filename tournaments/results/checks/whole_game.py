"""Checks on a whole game, one small function for each concern. Nothing here touches the database."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from league.core.fixed_point import LARGEST, from_units, to_units
from league.core.names import fold, tidy
from league.rules.engine.facts import FinishDraft
from league.rules.vocabulary import Vocabulary
from tournaments.models.games import LABEL_LENGTH
from tournaments.results.checks.issues import Issue
from tournaments.results.drafts import GameDraft, finishing_order

LARGEST_COUNT = 100_000
Namer = Callable[[int], str]
_RANGES = {
    **dict.fromkeys(("knockouts", "bounties", "rebuys", "addons"), (0, LARGEST_COUNT)),
    **dict.fromkeys(("spent", "prize"), (0, LARGEST)),
    **dict.fromkeys(("adjustment", "points"), (-LARGEST, LARGEST)),
}


@dataclass(frozen=True)
class Checked:
    """With no problems, `game` is complete and in finishing order. Issues point into the draft as it was given."""

    game: GameDraft
    problems: list[Issue]
    warnings: list[Issue]


def check_game(draft: GameDraft, vocabulary: Vocabulary, name: Namer, usual_tables: int = 1) -> Checked:
    """`name` gives a player's name for messages; `usual_tables` applies where the draft gives none."""
    warnings: list[Issue] = []
    finishes = [_normal(finish, vocabulary) for finish in draft.finishes]
    finishes = _close_up_ties(_place_by_points(finishes), name, warnings)
    worst = max((finish.place or 0 for finish in finishes), default=0)
    final = match_key(draft.final, vocabulary.finals)
    game = replace(
        draft,
        finishes=tuple(finishes),
        label=tidy(draft.label) or "1",
        kind=vocabulary.final_kinds.get(final)
        or match_key(draft.kind, vocabulary.kinds)
        or next(iter(vocabulary.kinds)),
        final=final,
        heat=tidy(draft.heat),
        players=max(len(finishes), worst) if draft.players is None else draft.players,
        tables=usual_tables if draft.tables is None else draft.tables,
        buy_in=_rounded(draft.buy_in),
    )
    problems = [
        *_game_problems(game, vocabulary),
        *_field_problems(game, vocabulary, name),
        *_figure_problems(game, name),
        *_knockout_problems(game, name),
        *_bounty_problems(game, vocabulary, name),
    ]
    if not problems:
        warnings += _warnings(game, name)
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


def _rounded(value: Decimal | None) -> Decimal | None:
    """Round as the database will, so that a draft equals its stored copy."""
    return from_units(to_units(value)) if value and abs(value) <= LARGEST else value


def _normal(finish: FinishDraft, vocabulary: Vocabulary) -> FinishDraft:
    if finish.bounty_worn:
        finish = finish._replace(bounty_worn=match_key(finish.bounty_worn, vocabulary.bounties))
    if finish.disqualified:
        finish = finish._replace(place=None, points=None)
    if finish.earlier_busts:
        finish = finish._replace(earlier_busts=tuple(bust for bust in finish.earlier_busts if bust.by))
    if finish.spent or finish.prize or finish.adjustment or finish.points:
        finish = finish._replace(
            spent=_rounded(finish.spent),
            prize=_rounded(finish.prize) or Decimal(0),
            adjustment=_rounded(finish.adjustment) or Decimal(0),
            points=_rounded(finish.points),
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
    later = ", and later places move down too" if len(moved) > 1 else ""
    values = {"player": name(first.player), "place": first.place, "read_as": moved[first.place], "later": later}
    warnings.append(Issue.of("place_after_tie", index, "place", **values))
    return [finish._replace(place=moved[finish.place]) if finish.place in moved else finish for finish in finishes]


def _game_problems(game: GameDraft, vocabulary: Vocabulary) -> Iterator[Issue]:
    if not game.finishes:
        yield Issue.of("no_players")
    if not 1900 <= game.date.year <= 2200:
        yield Issue.of("bad_date", date=game.date)
    if len(game.label) > LABEL_LENGTH:
        yield Issue.of("long_label", most=LABEL_LENGTH)
    if game.kind not in vocabulary.kinds:
        yield Issue.of("unknown_key", column="kind", refusal=unknown_key("game kind", game.kind, vocabulary.kinds))
    if game.final_period and not game.final:
        yield Issue.of("period_without_final")
    if game.heat and not game.final:
        yield Issue.of("heat_without_final")
    if game.final and game.final not in vocabulary.finals:
        yield Issue.of("unknown_key", column="final", refusal=unknown_key("final", game.final, vocabulary.finals))
    for column, count in (("players", game.players), ("tables", game.tables), ("remaining", game.remaining)):
        if game.finishes and count is not None and not 1 <= count <= LARGEST_COUNT:
            yield Issue.of("out_of_range", column=column, what=column, value=count, least=1, most=LARGEST_COUNT)
    if game.buy_in is not None and not 0 <= game.buy_in <= LARGEST:
        yield Issue.of("out_of_range", column="buy_in", what="the buy-in", value=game.buy_in, least=0, most=LARGEST)


def _field_problems(game: GameDraft, vocabulary: Vocabulary, name: Namer) -> Iterator[Issue]:
    field = game.players or 0
    seen: set[int] = set()
    for index, finish in enumerate(game.finishes):
        if finish.player in seen:
            yield Issue.of("listed_twice", index, player=name(finish.player))
        seen.add(finish.player)
        if finish.place is not None and not 1 <= finish.place <= LARGEST_COUNT:
            yield Issue.of("bad_place", index, player=name(finish.player), place=finish.place, most=LARGEST_COUNT)
        elif finish.place is not None and finish.place > field:
            yield Issue.of("place_beyond_field", index, player=name(finish.player), place=finish.place, field=field)
    if len(seen) > field:
        yield Issue.of("more_than_field", listed=len(seen), field=field)
    # A final is played by whoever qualified, however few.
    least = 0 if game.final else vocabulary.min_players.get(game.kind, 0)
    if seen and field < least:
        yield Issue.of("field_too_small", field=field, least=least)
    if (game.remaining or 0) > field:
        yield Issue.of("too_many_remaining", remaining=game.remaining, field=field)


def _figure_problems(game: GameDraft, name: Namer) -> Iterator[Issue]:
    for index, f in enumerate(game.finishes):
        if not (f.knockouts or f.bounties or f.rebuys or f.addons or f.spent or f.prize or f.adjustment or f.points):
            continue
        for column, (least, most) in _RANGES.items():
            if (value := getattr(f, column)) and not least <= value <= most:
                what = f"{name(f.player)}'s {column}"
                yield Issue.of("out_of_range", index, column, what=what, value=value, least=least, most=most)


def _knockout_problems(game: GameDraft, name: Namer) -> Iterator[Issue]:
    listed = {finish.player for finish in game.finishes}
    for index, finish in enumerate(game.finishes):
        if not (finish.eliminated_by or finish.earlier_busts):
            continue
        for sharers in (finish.eliminated_by, *(bust.by for bust in finish.earlier_busts)):
            for by, times in Counter(sharers).items():
                if by == finish.player:
                    yield Issue.of("own_knockout", index, by=name(by))
                elif by not in listed or times > 1:
                    code = "knockout_twice" if by in listed else "knockout_by_outsider"
                    yield Issue.of(code, index, player=name(finish.player), by=name(by))


def _bounty_problems(game: GameDraft, vocabulary: Vocabulary, name: Namer) -> Iterator[Issue]:
    worn = counted = False
    for index, finish in enumerate(game.finishes):
        if not (finish.bounty_worn or finish.earlier_busts or finish.bounties):
            continue
        for key in filter(None, (finish.bounty_worn, *(bust.bounty for bust in finish.earlier_busts))):
            worn = True
            if key not in vocabulary.bounties:
                refusal = f"{name(finish.player)}: {unknown_key('bounty', key, vocabulary.bounties)}"
                yield Issue.of("unknown_key", index, "bounty_worn", refusal=refusal)
        if finish.bounties:
            counted = True
            if not vocabulary.bounties:
                yield Issue.of("no_bounties", index, player=name(finish.player))
    if worn and counted:
        yield Issue.of("bounty_twice")


def _warnings(game: GameDraft, name: Namer) -> Iterator[Issue]:
    sizes = Counter(finish.place for finish in game.finishes if finish.place is not None)
    gaps = []
    free = 1
    for place in sorted(sizes):
        if place > free:
            gaps.append(str(free) if place == free + 1 else f"{free} to {place - 1}")
        free = place + sizes[place]
    if gaps:
        yield Issue.of("missing_places", places=", ".join(gaps))
    for index, finish in enumerate(game.finishes):
        if finish.bounty_worn and not finish.eliminated_by and finish.place != 1:
            yield Issue.of("bounty_not_collected", index, player=name(finish.player))
        if finish.disqualified and (finish.prize or finish.adjustment):
            yield Issue.of("disqualified_prize", index, player=name(finish.player))
