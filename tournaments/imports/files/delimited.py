"""CSV, TSV and rows pasted from a spreadsheet."""

import csv
import re
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from django.utils.module_loading import import_string

from tournaments.imports.columns import is_heading
from tournaments.imports.files import limits
from tournaments.imports.files.encodings import Encoding
from tournaments.imports.files.limits import Unreadable
from tournaments.imports.files.sources import HEAD_ROWS, Row, Sheet

_SEPARATORS = "\t;,|"
_SAMPLE = 20_000
_DITTO = re.compile(r'(?<![^\t;,| ])"(?![^\t;,|\r\n])')
_DECLARED = re.compile(r'"?sep=(.)"?[\s,;]*\Z', re.IGNORECASE)


def delimited_sheet(data: bytes, encoding: Encoding) -> Sheet:
    limits.check_shape(max(data.count(b"\n"), data.count(b"\r")) - 1, 0)
    text = _Text(data, encoding)
    return Sheet(text.rows, separator=text.separator)


class _Text:
    def __init__(self, data: bytes, encoding: Encoding) -> None:
        self.data, self.encoding = data, encoding
        declared = _DECLARED.match(encoding.open(data).readline(200))
        self.declared = bool(declared)
        self.separator = declared[1] if declared and declared[1] not in '"\r ' else self._likeliest_separator()

    def rows(self) -> Iterator[Row]:
        for number, cells, lines in self._records(self.separator):
            if stray := number if lines < 0 else lines > 1 and self._stray_quote:
                raise Unreadable(f'row {stray} has a quotation mark (") that is not closed; close or remove it')
            if "".join(cells).strip(" \t\r\n\xa0,;"):
                limits.check_row(number, cells)
                yield number, cells

    def _records(self, separator: str, strict: bool = False) -> Iterator[tuple[int, list[str], int]]:
        """Each record's number and cells, and how many lines it took: -1 if a quotation in it is left open."""
        stream = self.encoding.open(self.data)
        if self.declared:
            # A spreadsheet hides this line, so it takes no row number.
            stream.readline()
        number = length = lines = 0

        def limited() -> Iterator[str]:
            nonlocal length, lines
            while line := stream.readline(limits.ROW_LENGTH + 1):
                length, lines = length + len(line), lines + 1
                if length > limits.ROW_LENGTH:
                    raise limits.row_too_long(number + 1)
                # Joined files carry a byte-order mark at each join, and old programs pad the end.
                yield line.lstrip("\ufeff").rstrip("\x1a\x00")
            # Only an open quotation makes the reader go past the last line before it gives a record.
            lines = -1

        try:
            reader = csv.reader(
                limited(), delimiter=separator, skipinitialspace=True, strict=strict, quoting=self._quoting
            )
            for cells in reader:
                number += 1
                yield number, cells, lines
                length = lines = 0
        except csv.Error:
            if not strict:
                raise Unreadable(
                    f"row {number + 1} has a cell longer than the limit of {limits.CELL_LENGTH:,} characters, "
                    'or a quotation mark (") that is not closed; shorten the cell or close the quotation'
                ) from None
            yield number + 1, [], -1

    @cached_property
    def _quoting(self) -> Any:
        """Where every quotation mark is a cell of its own they are dittos, and two of them enclose nothing."""
        if b'"' not in self.data:
            return csv.QUOTE_MINIMAL
        lines = iter(partial(self.encoding.open(self.data).readline, limits.ROW_LENGTH), "")
        return csv.QUOTE_MINIMAL if any('"' in _DITTO.sub("", line) for line in lines) else csv.QUOTE_NONE

    @cached_property
    def _stray_quote(self) -> int:
        """The row of a quotation mark that swallows the rows after it, or 0."""
        return next((number for number, _, lines in self._records(self.separator, strict=True) if lines < 0), 0)

    def _likeliest_separator(self) -> str:
        lines = self.encoding.open(self.data).read(_SAMPLE).splitlines()[:HEAD_ROWS]
        sample = "\n".join(lines)
        headings = {mark: max(sum(map(is_heading, line.split(mark))) for line in lines or [""]) for mark in _SEPARATORS}
        marks = [mark for mark in _SEPARATORS if mark in sample and headings[mark] == max(headings.values())]
        # In a single column of names, a comma is part of the name.
        if "," in marks and headings[","] == 1 and "," not in lines[0] and is_heading(lines[0]):
            marks.remove(",")
        # Loading clevercsv takes half a second, so that waits for a file whose headings leave a choice.
        dialect = import_string("clevercsv.Sniffer")().sniff(sample, marks) if len(marks) > 1 else None
        return (dialect and dialect.delimiter) or max(marks, key=sample.count, default="\t")
