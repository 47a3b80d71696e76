"""Where each of a player's figures came from."""

import datetime
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import QuerySet

from league.access.privacy import Privacy
from league.core.database.prepared import prepared
from league.core.names import natural_order
from league.models import League, Player
from league.roster.finding import player_names
from league.rules.engine.facts import Line, reason_of
from league.rules.engine.numbers import UNIT, cents
from points.engine.boards import dropped
from points.models import Score
from points.scores.rows import board_points, read_lines
from points.standings.boards import BoardFilter
from points.standings.season_prizes import SeasonPrize, season_prizes
from tournaments.models import Game


@dataclass(frozen=True)
class LedgerEntry:
    """One game, or one thing outside any game, with its lines as a board counts them."""

    date: datetime.date
    venue_id: int | None
    venue: str
    game_id: int | None
    game: str
    place: int | None
    field: int | None
    lines: list[Line]
    dropped: bool
    # A pool's payout, or a final's prize.
    season_prize: bool = False

    @property
    def points(self) -> int:
        return sum(line.points for line in self.lines)


class _OwnScore(NamedTuple):
    pk: int
    date: datetime.date
    venue_id: int | None
    game_id: int | None
    place: int | None
    board_points: str
    lines: str
    venue: str | None


@prepared
def _scores_of(player: int, league: League, board_filter: BoardFilter) -> QuerySet[Any, Any]:
    return board_filter.scores(league).filter(player=player).values_list(*_OwnScore._fields[:-1], "venue__name")


@prepared
def _games_of(player: int) -> QuerySet[Any, Any]:
    return Game.objects.filter(finishes__player=player).values_list("pk", "label", "players")


@prepared
def _lines_at(event: int, league: League) -> QuerySet[Any, Any]:
    return Score.objects.live(league).filter(event=event).values_list("game", "player", "lines")


def ledger(
    league: League,
    player: Player,
    board_filter: BoardFilter,
    public_name: Callable[[str], str] = str,
    money: bool = True,
    display_names: Mapping[int, str] | None = None,
) -> list[LedgerEntry]:
    """Oldest first. The entries that are not dropped add up to the player's points on the filter's board.

    `public_name` turns the name of another player, where a reason has one, into the form to show. Without `money`,
    season prizes are left out.
    """
    scores = list(map(_OwnScore._make, _scores_of(player.pk, league, board_filter.rolled(league))))
    games = {pk: (label, field) for pk, label, field in _games_of(player.pk)}
    about = {score.pk: games.get(score.game_id or 0, ("", None)) for score in scores}
    scores.sort(key=lambda s: (s.date, s.game_id is None, str(s.venue), natural_order(about[s.pk][0]), s.pk))

    lines = {score.pk: read_lines(score.lines) for score in scores}
    played = [score for score in scores if score.game_id is not None]
    if formula := board_filter.board.formula:
        for score in played:
            worth = Line(f"On this board: {formula.text}", board_points(score.board_points, formula.text))
            besides = (line._replace(points=0) for line in lines[score.pk])
            lines[score.pk] = [worth, *(line for line in besides if not line.is_blank)]
    points = [sum(line.points for line in lines[score.pk]) for score in played]
    uncounted = {played[position].pk for position in dropped(points, board_filter.games_counted(league))}
    names = player_names(line.about for own in lines.values() for line in own if line.about)
    names[player.pk] = player.name
    names = {pk: (display_names or {}).get(pk) or public_name(name) for pk, name in names.items()}
    entries = [
        LedgerEntry(
            date=score.date,
            venue_id=score.venue_id,
            venue=score.venue or "",
            game_id=score.game_id,
            game=about[score.pk][0],
            place=score.place,
            field=about[score.pk][1],
            lines=[_named(line, names, player.name, names[player.pk]) for line in lines[score.pk]],
            dropped=score.pk in uncounted,
        )
        for score in scores
    ]
    prizes = season_prizes(league, board_filter.dates, board_filter.area, player) if money else []
    return sorted([*entries, *map(_prize_entry, prizes)], key=lambda entry: entry.date)


def public_ledger(privacy: Privacy, player: Player, board_filter: BoardFilter) -> list[LedgerEntry]:
    return ledger(privacy.league, player, board_filter, privacy.name, privacy.shows_money, privacy.display_names)


def _prize_entry(prize: SeasonPrize) -> LedgerEntry:
    game, venue = prize.game, prize.venue
    where = (venue.pk if venue else None, venue.name if venue else "", None, game.label if game else "")
    return LedgerEntry(prize.date, *where, None, None, [Line(prize.reason, prizes=prize.amount)], False, True)


def _named(line: Line, names: Mapping[int, str], full_name: str = "", public_name: str = "") -> Line:
    if line.about:
        return line._replace(reason=reason_of(line, names), about=0)
    # The note of an adjustment is typed by hand, and may name the player in full.
    text = line.reason.replace(full_name, public_name)
    return line if text == line.reason else line._replace(reason=text)


def game_lines(league: League, game: Game, names: Mapping[int, str]) -> dict[int, list[Line]]:
    """Each player's lines in one game."""
    scores = ((player, text) for pk, player, text in _lines_at(game.event_id, league) if pk == game.pk)
    return {player: [_named(line, names) for line in read_lines(text)] for player, text in scores}


def with_rounding(lines: list[Line]) -> list[Line]:
    """So that their points, each at two decimals, add up to their total at two decimals."""
    difference = rounding(line.points for line in lines)
    return [*lines, Line("Rounding", difference)] if difference else lines


def rounding(amounts: Iterable[int]) -> int:
    """What to add to amounts shown at two decimals so that they come to their total as it is shown. In units."""
    each = list(amounts)
    return (cents(sum(each)) - sum(map(cents, each))) * (UNIT // 100)
