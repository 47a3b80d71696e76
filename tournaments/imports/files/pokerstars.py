"""PokerStars tournament summaries. One file may hold several."""

import datetime
import re
from decimal import Decimal

from tournaments.imports.files.saved_games import SavedFinish, SavedGame

_TITLE = re.compile(r"^PokerStars (?:Home Game )?Tournament #(\d{1,20})", re.MULTILINE)
_STARTED = re.compile(r"^Tournament started (\d{4})[/-](\d\d?)[/-](\d\d?)\b", re.MULTILINE)
_FIELD = re.compile(r"^(\d{1,6}) players", re.MULTILINE)
_FINISH = re.compile(r"(\d{1,6}): (.*)")
# A re-entry has its number after the name. A country may hold a comma, and a name may hold brackets.
_PLAYER = re.compile(r"(?P<name>.+?)(?: \[\d+\])? \((?![^()]*%)[^()]*\)(?:,|\Z) ?(?P<won>.*)")
_AMOUNT = re.compile(r"(?:[A-Z]{0,3} ?[$€£₹]?) ?(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(\.\d\d?)?(?: ?[A-Z]{3}| ?[$€£])?")
_SHARE = re.compile(r" ?\([\d.,]+ ?%\)\Z")
_ASK_AGAIN = "request the summary again in English, or enter the game by hand"


def is_pokerstars_summary(start: str) -> bool:
    return bool(_TITLE.search(_plain(start)))


def pokerstars_games(text: str) -> list[SavedGame]:
    _, *parts = _TITLE.split(_plain(text))
    return [_game(number, summary) for number, summary in zip(parts[::2], parts[1::2], strict=True)]


def _plain(text: str) -> str:
    """Text that is copied from an e-mail has other spaces and line ends."""
    return "\n".join(" ".join(line.split()) for line in text.replace("\ufeff", "").splitlines())


def _game(number: str, summary: str) -> SavedGame:
    game = SavedGame(label=number)
    try:
        entries = _read_finishes(game, summary, _buy_in(summary))
    except ValueError as error:
        game.problem = f"{error}; {_ASK_AGAIN}"
        return game
    try:
        game.date = datetime.date(*map(int, started.groups())) if (started := _STARTED.search(summary)) else None
    except ValueError:
        game.problem = f"the tournament's start is not a date that exists; {_ASK_AGAIN}"
    if still_in := [finish.name for finish in game.finishes if finish.place is None]:
        names = ", ".join(still_in[:12]) + " and others" * (len(still_in) > 12)
        game.problem = f"the tournament is not over (still in: {names}); request its summary once it has finished"
    elif not game.finishes:
        game.problem = f"the summary lists no players; {_ASK_AGAIN}"
    elif (field := _FIELD.search(summary)) and int(field[1]) > entries:
        game.players = int(field[1])
        game.warnings.append(f"the summary counts {game.players} players, but lists only {entries}")
    if game.finishes and re.search(r"\b(re-?buys?|add-?ons?)\b", summary, re.IGNORECASE):
        game.warnings.append("a summary doesn't say who rebought or added on, so each player has spent one buy-in")
    return game


def _amount(text: str) -> Decimal:
    if not (match := _AMOUNT.fullmatch(text.strip())):
        raise ValueError(f"“{text.strip()[:60]}” is not an amount")
    return Decimal(match[1].replace(",", "") + (match[2] or ""))


def _buy_in(summary: str) -> Decimal | None:
    """As in `Buy-In: $4.50/$0.50 USD`, which is the prize money and the fee."""
    line = re.search(r"^Buy-In: ?(.*)", summary, re.MULTILINE)
    return sum(map(_amount, re.split("[/+]", line[1])), Decimal(0)) if line and "free" not in line[1].lower() else None


def _read_finishes(game: SavedGame, summary: str, buy_in: Decimal | None) -> int:
    """Returns the number of entries. Someone who entered again keeps their best place."""
    lines = [line for text in summary.split("\n") if (line := _FINISH.fullmatch(text.strip()))]
    finishes: dict[str, SavedFinish] = {}
    # The place among players, by the place among entries.
    places: dict[int, int] = {}
    for earlier, line in enumerate(sorted(lines, key=lambda line: int(line[1]))):
        if not (player := _PLAYER.fullmatch(line[2][:300])):
            raise ValueError(f"“{line[0][:60]}” is not a place, a name and a country")
        name, won = player["name"], _SHARE.sub("", player["won"])
        if finish := finishes.get(name):
            finish.rebuys += 1
        else:
            place = int(line[1]) - (earlier - len(finishes))
            finish = finishes[name] = SavedFinish(name, places.setdefault(int(line[1]), place))
        finish.spent = buy_in and buy_in * (finish.rebuys + 1)
        if "still playing" in won:
            finish.place = None
        elif won.startswith("(") or "ticket" in won.lower():
            game.warnings.append(f"{name}'s prize “{won[:60]}” is not money, and was left out")
        elif won:
            finish.prize += _amount(won)
    game.finishes = list(finishes.values())
    return len(lines)
