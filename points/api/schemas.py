"""The shapes of the answers. Only what is named here can leave, and the OpenAPI description is made from it."""

import datetime
from typing import Annotated, Generic, TypeVar

from ninja import Field
from pydantic import BaseModel

Row = TypeVar("Row")
Money = Annotated[float | None, Field(description="Null where the league hides money.")]


class Page(BaseModel, Generic[Row]):
    count: int = Field(description="On all pages together.")
    next: str | None
    previous: str | None
    results: list[Row]


class Problem(BaseModel):
    detail: str


class League(BaseModel):
    slug: str
    name: str
    time_zone: str
    currency: str
    standings_changed_at: datetime.datetime | None


class Board(BaseModel):
    key: str
    name: str
    rank_by: str
    tiebreaks: list[str]
    best: int | None
    drop: int | None
    min_games: int
    last_days: int | None = None
    last_months: int | None = None
    limits: dict[str, dict[str, str]] = Field(
        {}, description="Formulas for `best` and `min_games` that follow the venue, by name or as `default`."
    )


class Season(BaseModel):
    name: str
    start: datetime.date
    end: datetime.date


class Final(BaseModel):
    key: str
    name: str


class LeagueDetail(League):
    boards: list[Board] = Field(description="The default one first.")
    seasons: list[Season]
    finals: list[Final]


class VenueName(BaseModel):
    id: int
    name: str


class Venue(VenueName):
    region: str | None
    address: str


class Player(BaseModel):
    id: int
    name: str = Field(description="First name and initial, where the league shortens names.")
    number: str


class Measures(BaseModel):
    points: float
    all_points: float
    average: float
    games: int
    wins: int
    knockouts: int
    bounties: int
    cards: int
    final_chips: int
    spent: Money = None
    prizes: Money = None
    profit: Money = None
    bounty_money: Money = None
    season_prizes: Money = None
    score: float | None = Field(None, description="What the board ranks by. Null if its formula has no result.")


class Standing(BaseModel):
    rank: int
    player: Player
    measures: Measures


class Standings(Page[Standing]):
    board: Board
    start: datetime.date | None
    end: datetime.date | None


class PlayerDetail(Player):
    guest: bool
    board: Board
    rank: int | None = Field(description="Null if the board doesn't list them.")
    measures: Measures


class Line(BaseModel):
    reason: str
    points: float
    wins: int
    cards: int
    chips: int
    final_chips: int
    money: Money


class Earned(BaseModel):
    points: float
    lines: list[Line] = Field(description="Their points add up to `points`.")


class LedgerEntry(Earned):
    date: datetime.date
    venue: VenueName | None
    game: int | None = Field(description="The game's id. Null for something outside any game.")
    place: int | None
    field: int | None
    dropped: bool = Field(description="Whether the board leaves these points out.")


class Ledger(Page[LedgerEntry]):
    points: float = Field(description="The points of all entries that are not dropped, plus `rounding`.")
    rounding: float


class Game(BaseModel):
    id: int
    date: datetime.date
    venue: VenueName
    label: str
    kind: str
    final: str | None = Field(
        description="The final that this game was. It earns nothing unless the rules give the final a kind."
    )
    field: int
    tables: int


class Finish(Earned):
    player: Player
    place: int | None
    disqualified: bool
    guest: bool
    knockouts: int
    eliminated_by: list[int] = Field(description="Players' ids.")
    bounties_worn: list[str] = Field([], description="The names of the bounties that were on this player.")
    prize: Money


class GameDetail(Game):
    finishes: list[Finish]


class Seat(BaseModel):
    player: Player
    route: str
    heat: str = Field("", description="Blank for a league-wide final.")
    where: str = Field(description="The venue or region, for a route that has a race at each.")
    reason: str | None = Field(description="Null where it would give away money that the league hides.")
    wins: int
    carried_in: int
    carried_out: int
    stack: float | None
    working: str | None


class Qualifiers(Page[Seat]):
    final: Final
    start: datetime.date
    end: datetime.date
    closed: bool
    held_on: datetime.date | None
    venue: VenueName | None
