"""How much one import may hold. docs/files/file-formats.md states the same figures."""

MEGABYTE = 1024 * 1024
FILE_BYTES = 200 * MEGABYTE
UNPACKED_BYTES = 600 * MEGABYTE
FILES = 500
ROWS = 2_000_000
COLUMNS = 1_000
CELL_LENGTH = 10_000
ROW_LENGTH = 1_000_000
# A workbook's sheet is held whole while it is read, blank cells and all.
WORKBOOK_CELLS = 12_000_000


class Unreadable(Exception):
    """A file that can't be turned into cells. The text gives the cause and a way out, without the file's name."""


def check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise Unreadable(f"the file is larger than the limit of {FILE_BYTES // MEGABYTE} MB; split it")


def check_shape(rows: int, columns: int) -> None:
    if rows > ROWS:
        raise Unreadable(f"there are more rows than the limit of {ROWS:,}; split the file")
    if columns > COLUMNS:
        raise Unreadable(f"there are more columns than the limit of {COLUMNS:,}; delete those that hold no results")


def row_too_long(number: int) -> Unreadable:
    return Unreadable(f"row {number} is longer than the limit of {ROW_LENGTH:,} characters; shorten it")


def check_row(number: int, cells: list[str]) -> None:
    if len(cells) > COLUMNS and any(cells[COLUMNS:]):
        raise Unreadable(f"row {number} has more columns than the limit of {COLUMNS:,}; delete the extra ones")
    if max(map(len, cells)) > CELL_LENGTH:
        raise Unreadable(f"row {number} has a cell longer than the limit of {CELL_LENGTH:,} characters; shorten it")
    if number > ROWS:
        check_shape(number, 0)
