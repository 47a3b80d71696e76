"""A kind's point tables as one grid: a column for each size of field, and a row for each place."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from django.http import QueryDict

from league.core.errors import Refused
from league.core.phrases import ordinal
from league.rules.engine.facts import FinishDraft, Played, ScoringError
from league.rules.engine.game import score_game
from league.rules.engine.numbers import decimal
from league.rules.engine.rulebook import Rulebook
from league.rules.engine.rules import Rules
from league.rules.files import number_or_text
from points.admin.rules.forms import TierForm

_SPARE_ROWS = 2
_FEWEST_ROWS = 5
_MORE_ROWS = 10


@dataclass
class Column:
    """The text of one tier's boxes."""

    from_players: str = ""
    places: list[str] = field(default_factory=list)
    rest: str = ""
    formula: str = ""

    @property
    def is_blank(self) -> bool:
        return not (self.from_players or self.rest or self.formula or any(self.places))


class Grid:
    def __init__(self, columns: list[Column], rows: int = 0) -> None:
        self.columns = [*(column for column in columns if not column.is_blank), Column()]
        filled = (place for column in columns for place, text in enumerate(column.places, 1) if text)
        self.size = max(rows, _FEWEST_ROWS, max(filled, default=0) + _SPARE_ROWS)

    @classmethod
    def of_tiers(cls, tiers: list[dict[str, Any]]) -> "Grid":
        return cls(
            [
                Column(
                    str(tier.get("from_players", 1)),
                    [str(points) for points in tier.get("places", ())],
                    str(tier.get("rest", "")),
                    str(tier.get("formula", "")),
                )
                for tier in tiers
            ]
        )

    @classmethod
    def of_post(cls, data: QueryDict) -> "Grid":
        def boxes(name: str) -> list[str]:
            return [text.replace("\0", "").strip() for text in data.getlist(name)]

        heads = zip(boxes("tier-from"), boxes("tier-rest"), boxes("tier-formula"), strict=False)
        columns = [
            Column(size, boxes(f"tier-{i}-place"), rest, formula) for i, (size, rest, formula) in enumerate(heads)
        ]
        rows = max((len(column.places) for column in columns), default=0)
        return cls(columns, rows + _MORE_ROWS * (data.get("step") == "more"))

    def rows(self) -> list[tuple[str, list[str]]]:
        return [
            (ordinal(row + 1), [column.places[row] if row < len(column.places) else "" for column in self.columns])
            for row in range(self.size)
        ]

    def tiers(self) -> list[dict[str, Any]]:
        problems: list[str] = []
        tiers = []
        for position, column in enumerate(self.columns[:-1], 1):
            places = list(column.places)
            while places and not places[-1]:
                places.pop()
            form = TierForm(vars(column), rules=Rules())
            problems += (f"Column {position}, {box.label.lower()}: {error}" for box in form for error in box.errors)
            if "" in places:
                problems.append(
                    f"Column {position} has a gap at {ordinal(places.index('') + 1)}. Type 0 for no points."
                )
            tiers.append(form.table({"places": [number_or_text(text) for text in places] or None}))
        if problems:
            raise Refused(*problems)
        return sorted(tiers, key=lambda tier: tier["from_players"])


@dataclass(frozen=True)
class PlaceWorth:
    first: str
    last: str
    points: Decimal
    wins: int
    cards: int


def place_worths(rules: Rules, kind: str, players: int, tables: int) -> list[PlaceWorth]:
    """What each place earns, as the engine scores a plain game of this size. Equal neighbours share a row."""
    entries = [FinishDraft(place, place) for place in range(1, players + 1)]
    game = Played(0, datetime.date.min, 0, kind, players, entries, tables)
    try:
        scores = score_game(Rulebook(((datetime.date.min, rules),)), game)
    except ScoringError as error:
        raise Refused(*(f"{ordinal(r.player or 0)} of {players}: {r.text}" for r in error.remarks[:3])) from None
    worths: list[PlaceWorth] = []
    for score in scores:
        points, wins, cards = score.sums()[:3]
        earned, place = (decimal(points), wins, cards), ordinal(score.player)
        if worths and (worths[-1].points, worths[-1].wins, worths[-1].cards) == earned:
            worths[-1] = PlaceWorth(worths[-1].first, place, *earned)
        else:
            worths.append(PlaceWorth(place, "", *earned))
    return worths
