"""Reading the several tables of one sheet: which hold games, what their titles give, and which games are one."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from tournaments.imports.columns import RESULTS
from tournaments.imports.layouts.cutting import Block
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.titles import game_label, name_in, week_label
from tournaments.imports.parsing.values import quoted
from tournaments.models.games import LABEL_LENGTH

Part = tuple[Block, Reading]


def parts_of(whole: Reading, blocks: list[Block]) -> list[Part]:
    """A reading for each table. The titles above it, or above a table to its left, hold for it too."""
    titles = [
        (row, block, text)
        for block in blocks
        for (row, _), text in zip(block.rows[: block.header][::-1], block.titles(), strict=True)
    ]
    titles.sort(key=lambda title: (-title[0], -title[1].left))
    is_dated = any(whole.title_dates(text) for block in blocks[1:] for text in block.titles())
    parts = []
    for block in blocks:
        top = block.rows[block.header][0]
        outer = [text for row, other, text in titles if other is not block and row < top and other.left <= block.left]
        sheet = replace(whole.sheet, rows=block.rows.__iter__)
        own = block.rows[: block.header]
        parts.append(
            (
                block,
                replace(
                    whole, sheet=sheet, titles=own, outer_titles=outer[:20] + outer[20:][-5:], dated_by_titles=is_dated
                ),
            )
        )
    return parts


def read_parts(whole: Reading, parts: list[Part], read: Callable[[Reading], list[SheetGame]]) -> list[SheetGame]:
    _give_venues(whole, parts)
    games: list[tuple[SheetGame, Block]] = []
    for block, part in parts:
        if part is not parts[0][1] and not any(map(game_label, block.titles())):
            part.default_label = next(filter(None, map(week_label, block.titles())), part.default_label)
        games += [(game, block) for game in read(part)]
        part.release()
    readings = [part for _, part in parts]
    whole.columns = list({column[0]: column for part in readings[::-1] for column in part.columns}.values())
    whole.choices = tuple(dict.fromkeys(choice for part in readings for choice in part.choices))
    whole.layout, whole.heading_row = readings[0].layout, readings[0].heading_row
    whole.borrowed_date = all(part.borrowed_date for part in readings)
    whole.venue_from_tab = any(part.venue_from_tab for part in readings)
    same_game = defaultdict(list)
    for game, block in _without_sums(games):
        same_game[game.date, game.venue, game.label.casefold()].append((game, block))
    return [game for alike in same_game.values() for game in _tell_apart(alike)]


def _give_venues(whole: Reading, parts: list[Part]) -> None:
    """Where one table's title names its venue, a name in the same line of another's is a venue too, or a question."""
    titles = [block.titles() for block, _ in parts]
    named = [[whole.venue_in_title(text) for text in own] for own in titles]
    lines = {
        line
        for own, venues in zip(titles, named, strict=True)
        for line, (text, venue) in enumerate(zip(own, venues, strict=True))
        if venue or ((name := name_in(text)) and whole.is_close_to_venue(name))
    }
    unsure = [
        ""
        if any(venues) or _has_venue_column(block)
        else next((name for at, text in enumerate(own) if at in lines and (name := name_in(text))), "")
        for (block, _), own, venues in zip(parts, titles, named, strict=True)
    ]
    given, names = whole.source.answers.venue, set(unsure) - {""}
    if given and not (names or any(map(any, named[1:]))):
        return
    above = ""
    for (block, part), venues, name in zip(parts, named, unsure, strict=True):
        if name and not (given and len(names) == 1):
            message = f"{quoted(name)} in the title may be a venue, but is not a known one"
            part.problem(message, block.rows[block.header - 1][0], ask="venue" if len(names) == 1 else "same_venue")
        elif name:
            name = given
        inherited = (whole.venue_in_title(text) for text in part.outer_titles)
        above = next(filter(None, venues), name) or (above if names else next(filter(None, inherited), above))
        if above:
            part.named_venue = above


def _has_venue_column(block: Block) -> bool:
    return any(RESULTS.claim(cell)[0] == "venue" for cell in block.rows[block.header][1])


def _without_sums(games: list[tuple[SheetGame, Block]]) -> list[tuple[SheetGame, Block]]:
    """Whatever its title, a table whose points are the sums of all the others' is no game."""
    scores = [dict(zip(game.finishes.players(), game.finishes.column("points"), strict=True)) for game, _ in games]
    totals: dict[int, Decimal] = defaultdict(Decimal)
    for player, points in (score for own in scores for score in own.items()):
        totals[player] += points or 0
    for at, own in enumerate(scores if len(games) > 2 else ()):
        matches = Counter(
            bool(points) and totals[player] == 2 * points for player, points in own.items() if totals[player]
        )
        if matches[True] > max(4 * matches[False], 1) and all(own != other for other in scores[:at] + scores[at + 1 :]):
            game = games[at][0]
            game.reading.warn("this table adds up the points of the others, and was left out", game.rows[0])
            return games[:at] + games[at + 1 :]
    return games


def _tell_apart(alike: list[tuple[SheetGame, Block]]) -> list[SheetGame]:
    """Tables with one date, venue and label are one game in several parts, a game repeated, or games with names."""
    games: list[tuple[SheetGame, str]] = []
    for game, block in alike:
        name = next(filter(None, map(name_in, block.titles()[:1])), "")
        if games and _continues(games[-1][0], game):
            for row, finish in zip(game.rows, game.finishes, strict=True):
                games[-1][0].add(row, finish)
            for column, (value, row) in game.settings.items():
                games[-1][0].note_settings({column: value}, row)
        elif not any(name == known and list(game.finishes) == list(other.finishes) for other, known in games):
            games.append((game, name))
    if len(games) == 1:
        return [games[0][0]]
    labels: set[str] = set()
    for game, name in games:
        game.label = name[:LABEL_LENGTH].strip() or game.label
        if game.label.casefold() in labels:
            message = "a new table starts here with another winner, but has the same date, venue and game as one before"
            game.reading.problem(f"{message}; add a game column, or a title such as “Game 2”", game.rows[0])
            return []
        labels.add(game.label.casefold())
    return [game for game, _ in games]


def _continues(game: SheetGame, other: SheetGame) -> bool:
    has_two_winners = 1 in game.finishes.places() and 1 in other.finishes.places()
    return not has_two_winners and set(game.finishes.players()).isdisjoint(other.finishes.players())
