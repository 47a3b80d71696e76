"""Figures that each read well, but that no game could have. Whatever the layout, they are asked about."""

from decimal import Decimal

from league.core.fixed_point import plain
from league.rules.engine.facts import ZERO
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.parsing.headings import PAID
from tournaments.imports.parsing.reading import Reading

# The most that one player could take in one game.
_MOST = {"rebuys": 30, "addons": 9}


def check_plausibility(reading: Reading, games: list[SheetGame]) -> None:
    for column in PAID:
        if not _is_confirmed(reading, column):
            _check_purchases(reading, games, column)
    for column in ("knockouts", "bounties"):
        if not _is_confirmed(reading, column):
            _check_knockouts(reading, games, column)
    _check_money(reading, games)


def _is_confirmed(reading: Reading, column: str) -> bool:
    return column in reading.given_columns.values() or any(
        column in own.values() for own in reading.remembered.values()
    )


def _check_purchases(reading: Reading, games: list[SheetGame], column: str) -> None:
    """Real counts are mostly ones and twos."""
    counts = [count for game in games for count in game.finishes.column(column) if count]
    if not counts:
        return
    least, most = min(counts), max(counts)
    if least >= 10 or (len(counts) > 2 and least > 0 and not any(count % 5 for count in counts)):
        message = (
            f"nobody has fewer than {least} {column}, so this looks like money, which would make it {PAID[column]}"
        )
        flags = f"{reading.column_flag(column, PAID[column])} or, for a count, {reading.column_flag(column, column)}"
        reading.asks.add("as_written")
        reading.problem(message, column=column, ask="columns", flags=flags)
    elif most > _MOST[column]:
        game = next(game for game in games if most in game.finishes.column(column))
        row = game.rows[game.finishes.column(column).index(most)]
        reading.problem(f"{most} {column} are too many for one game", row, column, ask="as_written")


def _check_knockouts(reading: Reading, games: list[SheetGame], column: str) -> None:
    """Knockouts may be shared, rebuys may go unrecorded and only the best may be listed, so the limit is generous."""
    for game in games:
        if not (total := sum(filter(None, game.finishes.column(column)))):
            continue
        entries = _field(game) + sum(game.finishes.column("rebuys"))
        if total > (3 * entries + 2 if "players" in game.settings else max(4 * entries, 24)):
            message = f"{total} {column} are too many for one game of {_field(game)}, so they may be totals or money"
            reading.problem(message, game.rows[0], column, ask="as_written")
            return


def _field(game: SheetGame) -> int:
    worst = max(filter(None, game.finishes.places()), default=0)
    return max(game.settings.get("players", (0,))[0], len(game.finishes), worst)


def _check_money(reading: Reading, games: list[SheetGame]) -> None:
    """One game may have a pot of its own, as a final has. If most are far out, a column has been misread."""
    verdicts = [(game, verdict) for game in games if (verdict := _imbalance(game)) is not None]
    odd = [(game, verdict) for game, verdict in verdicts if verdict]
    if 2 * len(odd) > len(verdicts):
        reading.problem(f"{odd[0][1]}, so a column may have been misread", odd[0][0].rows[0], ask="as_written")
    else:
        for game, verdict in odd:
            reading.warn(verdict, game.rows[0])


def _imbalance(game: SheetGame) -> str | None:
    """ "" where the money roughly balances, and None where the sheet doesn't give both sides."""
    prizes: list[Decimal] = game.finishes.column("prize")
    if not any(prizes):
        return None
    buy_in, spent = game.settings.get("buy_in", (None,))[0], game.finishes.column("spent")
    if buy_in is None and None in spent:
        return None
    bought = zip(spent, game.finishes.column("rebuys"), game.finishes.column("addons"), strict=True)
    taken = sum((buy_in * (1 + rebuys + addons) if paid is None else paid for paid, rebuys, addons in bought), ZERO)
    taken += (_field(game) - len(spent)) * (taken / len(spent) if buy_in is None else buy_in)
    if taken <= 0:
        return None
    # A cash game pays back what it takes. A tournament may keep some, or list only those whom it paid.
    is_cash = not any(game.finishes.places()) and not any(game.finishes.column("points"))
    high = 2 if is_cash else 25 if all(prizes) and "players" not in game.settings else 5
    won = sum(prizes, ZERO)
    if won <= high * taken and taken <= (2 if is_cash else 10) * won:
        return ""
    return f"the game of {game.date} pays out {plain(won)}, but takes in {plain(taken)}"
