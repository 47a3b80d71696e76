"""Short lists of a board's first players, as parts/leaders.html shows them."""

from typing import NamedTuple

from points.engine.boards import Standing
from points.site.requests.board_selection import BoardSelection


class Leader(NamedTuple):
    rank: int
    player: int
    name: str
    figure: str
    movement: int | str | None = None
    # Such as "Won a game", for a player who has a seat.
    note: str = ""
    # The words on a cut line that runs below this player.
    cut: str = ""
    # How many players are left out below this one.
    gap: int = 0


def leader(choice: BoardSelection, row: Standing) -> Leader:
    return Leader(row.rank, row.player, choice.visit.privacy.name(row.name), choice.figure(row), choice.movement(row))


def leaders(choice: BoardSelection, top: int) -> list[Leader]:
    return [leader(choice, row) for row in choice.ranking[:top]]
