"""A board's contenders in columns: about 50 bytes a player, and quick to store and to load.

A column holds each of its different values once, and for each player a small number that says which is theirs.
"""

import json
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from decimal import Decimal
from itertools import accumulate, chain, count
from typing import Any, NamedTuple

from league.rules.engine.rules import MEASURES, Board
from points.engine.boards import Contender, Contenders, ScoredTotals, Totals, is_listed, level, name_order

# What Python takes for one value of a column, and for one contender that is not packed.
_VALUE_BYTES, _CONTENDER_BYTES = 40, 600
_SUMS = len(MEASURES)


class _Column(NamedTuple):
    values: list[Any]
    codes: "array[int]"

    @classmethod
    def of(cls, cells: Sequence[Any]) -> "_Column":
        if cells and cells.count(cells[0]) == len(cells):
            return cls([cells[0]], array("B", bytes(len(cells))))
        codes = dict(zip(dict.fromkeys(cells), count()))
        return cls(list(codes), _narrowest(map(codes.__getitem__, cells), len(codes)))


def _narrowest(numbers: Iterable[int], most: int) -> "array[int]":
    return array("B" if most < 2**8 else "H" if most < 2**16 else "I" if most < 2**32 else "q", list(numbers))


class Packed(Contenders):
    """Rows are in order of id. Players who were replaced since the packing are held beside the columns."""

    def __init__(self, board: Board, values: list[list[Any]], arrays: list["array[int]"]) -> None:
        """Use `of` or `from_bytes`."""
        self._board = board
        self._ids, self._by_name, self._ends, self._text, *codes = self._arrays = arrays
        self._in_order = list(map(_Column, values, codes))
        self._columns = dict(zip((*MEASURES, *board.formulas), self._in_order, strict=True))
        # None for a player who has left the board.
        self._replaced: dict[int, Contender | None] = {}
        self._length = len(self._ids)
        # For each measure, how many players have a figure in it.
        self._holders = [
            self._length - (own.codes.count(own.values.index(0)) if 0 in own.values else 0)
            for own in self._in_order[:_SUMS]
        ]

    @classmethod
    def of(cls, contenders: Mapping[int, Contender], board: Board) -> "Packed":
        ids = sorted(contenders)
        names, numbers, totals = zip(*map(contenders.__getitem__, ids), strict=True) if ids else ((), (), ())
        cells: list[tuple[Any, ...]] = list(zip(*totals, strict=True)) if ids else [()] * _SUMS
        for text in board.formulas:
            cells.append(tuple(None if own.figures[text] is None else str(own.figures[text]) for own in totals))
        columns = list(map(_Column.of, cells))
        # Each player's name and then their number.
        texts = list(map(str.encode, chain.from_iterable(zip(names, numbers, strict=True))))
        ends = list(accumulate(map(len, texts), initial=0))
        by_name = sorted(range(len(ids)), key=list(map(name_order, ids, names)).__getitem__)
        arrays = [_narrowest(ids, max(ids, default=0)), _narrowest(by_name, len(ids)), _narrowest(ends, ends[-1])]
        arrays += [array("B", b"".join(texts)), *(column.codes for column in columns)]
        return cls(board, [column.values for column in columns], arrays)

    def to_bytes(self) -> bytes:
        if self._replaced:
            raise ValueError("Pack them again first.")
        shapes = [(one.typecode, len(one) * one.itemsize) for one in self._arrays]
        header = json.dumps([[column.values for column in self._in_order], shapes])
        return zlib.compress(b"".join([header.encode(), b"\n", *self._arrays]), 1)

    @classmethod
    def from_bytes(cls, stored: bytes, board: Board) -> "Packed":
        header, _, body = zlib.decompress(stored).partition(b"\n")
        values, shapes = json.loads(header)
        starts = accumulate((size for _, size in shapes), initial=0)
        arrays = [array(code, body[start : start + size]) for (code, size), start in zip(shapes, starts, strict=False)]
        return cls(board, values, arrays)

    @property
    def size(self) -> int:
        """Roughly the bytes of memory that it takes."""
        values = sum(len(column.values) for column in self._in_order)
        return (
            sum(len(one) * one.itemsize for one in self._arrays) + values * _VALUE_BYTES + self.loose * _CONTENDER_BYTES
        )

    @property
    def loose(self) -> int:
        """How many players were replaced since the packing."""
        return len(self._replaced)

    @property
    def in_use(self) -> list[str]:
        """The measures in which someone has a figure."""
        return [measure for measure, holders in zip(MEASURES, self._holders, strict=True) if holders]

    def listed(self, board: Board) -> Iterable[tuple[tuple[int, ...], int]]:
        if self._replaced:
            return super().listed(board)
        keys, examples = self._alike([board.rank_by, *board.tiebreaks, *["games"] * bool(board.min_games)])
        levels = {key: level(board, totals) for key, totals in examples if is_listed(board, totals)}
        return ((own, self._ids[row]) for row in self._by_name if (own := levels.get(keys[row])))

    def compared(self, measure: str) -> dict[int, int]:
        """Each player's `Totals.compared`, of a measure or of a formula by its text."""
        keys, examples = self._alike([measure])
        figures = {key: totals.compared(measure) for key, totals in examples}
        found = dict(zip(self._ids, map(figures.__getitem__, keys), strict=True))
        for player, one in self._replaced.items():
            found.pop(player, None)
            if one:
                found[player] = one.totals.compared(measure)
        return found

    def name(self, player: int) -> str:
        row = None if player in self._replaced else self._row(player)
        return self[player].name if row is None else self._text_at(2 * row)

    def replaced(self, players: Iterable[int], fresh: Mapping[int, Contender]) -> "Packed":
        new = copy(self)
        new._replaced = dict(self._replaced)
        for player in players:
            for sign, one in ((-1, new.get(player)), (1, fresh.get(player))):
                if one:
                    new._length += sign
                    new._holders = [n + sign * bool(own) for n, own in zip(new._holders, one.totals, strict=True)]
            new._replaced[player] = fresh.get(player)
        return new

    def _alike(self, headings: list[str]) -> tuple[Sequence[Any], Iterator[tuple[Any, Totals]]]:
        """A key for each row, equal where these columns are, and the totals of one row for each key."""
        codes = [self._columns[heading].codes for heading in headings]
        keys: Sequence[Any] = list(zip(*codes, strict=True)) if len(codes) > 1 else codes[0]
        return keys, ((key, self._totals(row)) for key, row in dict(zip(keys, count())).items())

    def _row(self, player: int) -> int | None:
        row = bisect_left(self._ids, player)
        return row if row < len(self._ids) and self._ids[row] == player else None

    def _text_at(self, position: int) -> str:
        return str(self._text[self._ends[position] : self._ends[position + 1]], "utf-8")

    def _totals(self, row: int) -> Totals:
        cells = [values[codes[row]] for values, codes in self._in_order]
        if len(cells) == _SUMS:
            return Totals._make(cells)
        figures = (None if cell is None else Decimal(cell) for cell in cells[_SUMS:])
        by_text = dict(zip(self._board.formulas, figures, strict=True))
        return ScoredTotals.of(Totals._make(cells[:_SUMS]), self._board, by_text)

    def __getitem__(self, player: int) -> Contender:
        if player in self._replaced:
            if one := self._replaced[player]:
                return one
        elif (row := self._row(player)) is not None:
            return Contender(self._text_at(2 * row), self._text_at(2 * row + 1), self._totals(row))
        raise KeyError(player)

    def __iter__(self) -> Iterator[int]:
        yield from (player for player in self._ids if player not in self._replaced)
        yield from (player for player, one in self._replaced.items() if one)

    def __len__(self) -> int:
        return self._length
