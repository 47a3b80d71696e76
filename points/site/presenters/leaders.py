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


def leader(selection: BoardSelection, row: Standing) -> Leader:
    return Leader(
        row.rank,
        row.player,
        selection.request.privacy.name(row.name, row.player),
        selection.figure(row),
        selection.movement(row),
    )


def leaders(selection: BoardSelection, top: int) -> list[Leader]:
    return [leader(selection, row) for row in selection.ranking[:top]]
