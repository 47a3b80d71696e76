"""The part of a league that a race, a heat or a pool is for."""

from typing import NamedTuple


class Area(NamedTuple):
    """A region, a venue, or a venue and a weekday (0 for Monday). With none of them, the whole league."""

    region: int | None = None
    venue: int | None = None
    weekday: int | None = None

    @property
    def per(self) -> str:
        """As the rules' `per` calls it."""
        if self.venue is None:
            return "league" if self.region is None else "region"
        return "venue" if self.weekday is None else "night"

    def key_of(self, final: str) -> str:
        """The name of a final's heat here, as `points.finals.keys` reads it."""
        if self.venue is None:
            return final if self.region is None else f"{final}/r{self.region}"
        return f"{final}/v{self.venue}" if self.weekday is None else f"{final}/v{self.venue}-{self.weekday}"


WHOLE_LEAGUE = Area()
