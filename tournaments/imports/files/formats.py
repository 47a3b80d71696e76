"""From a file's bytes to sheets of cells. The content decides the format, whatever the file is called."""

from dataclasses import replace

from tournaments.imports.files import archives, director_fields, limits, other_files
from tournaments.imports.files.delimited import delimited_sheet
from tournaments.imports.files.director_fields import is_director_save, read_tournament, write_tournament
from tournaments.imports.files.director_saves import director_game
from tournaments.imports.files.encodings import Encoding, find_encoding
from tournaments.imports.files.limits import Unreadable
from tournaments.imports.files.markdown import is_markdown, markdown_sheet
from tournaments.imports.files.pokerstars import is_pokerstars_summary, pokerstars_games
from tournaments.imports.files.saved_games import SavedGame
from tournaments.imports.files.sources import Sheet, Source
from tournaments.imports.files.web_pages import html_sheet, is_web_page
from tournaments.imports.files.workbooks import workbook_sheets

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# In place of a file that no answer could make readable, this is kept, followed by the reason.
_NOT_KEPT = b"This file was not kept, because "
_NO_SAVES = "the zip file holds no .tdt saves or PokerStars summaries; unpack it and import the files in it"


def read_sheets(source: Source, code_page: str = "", time_zone: str = "UTC") -> list[Sheet]:
    """`code_page` and `time_zone` are the league's."""
    data = source.data
    if source.failure or data.startswith(_NOT_KEPT):
        raise Unreadable(source.failure or data[len(_NOT_KEPT) : 500].decode(errors="replace"))
    limits.check_size(len(data))
    if archives.is_archive(data):
        return _archive_sheets(source, code_page, time_zone)
    if data.startswith(_WORKBOOKS):
        return workbook_sheets(data)
    kind, encoding = _recognise_text(source, code_page)
    if kind == "save":
        sheets = [_saved_sheet(director_game(read_tournament(encoding.open(data).read()), time_zone))]
    elif kind == "summary":
        games = pokerstars_games(encoding.open(data).read())
        sheets = [_saved_sheet(game, f"#{game.label}" if len(games) > 1 else "") for game in games]
    else:
        sheets = [{"page": html_sheet, "markdown": markdown_sheet, "rows": delimited_sheet}[kind](data, encoding)]
    for sheet in sheets[:1]:
        sheet.remark = encoding.doubt
    return sheets


def safe_to_keep(source: Source, code_page: str = "") -> bytes:
    """Bytes that import as the file does, without the addresses and phone numbers that a save holds.

    What can't be opened may hold them too, so of that only the reason is kept.
    """
    data = source.data
    try:
        if archives.is_archive(data):
            members = ((name, replace(source, data=content)) for name, content in archives.unpack(data))
            return archives.pack((name, _member_to_keep(member, code_page)) for name, member in members)
        if data.startswith((*_WORKBOOKS, _NOT_KEPT)):
            return data
        kind, encoding = _recognise_text(source, code_page)
        if kind != "save":
            return data
        # A guessed code page may yet be corrected, and Latin-1 passes every byte through as it is.
        as_bytes = encoding.errors == "replace" and encoding.name not in ("cp932", "cp936", "cp949")
        text = write_tournament(read_tournament(data.decode("latin-1") if as_bytes else encoding.open(data).read()))
        return text.encode("latin-1" if as_bytes else "utf-8", "backslashreplace")
    except Unreadable as error:
        return _NOT_KEPT + str(error).encode()


def _recognise_text(source: Source, code_page: str) -> tuple[str, Encoding]:
    other_files.refuse_known_binary(source.data)
    encoding = find_encoding(source.data, source.answers.encoding, code_page)
    start = encoding.open(source.data).read(20_000)
    if is_director_save(start, source.data):
        return "save", encoding
    other_files.refuse_unknown_binary(start[:4096])
    if is_markdown(start) and "<table" not in start.lower():
        return "markdown", encoding
    if is_web_page(start) and "MIME-Version: " not in start[:1000]:
        return "page", encoding
    if is_pokerstars_summary(start):
        return "summary", encoding
    other_files.refuse_other_text(start[:4096])
    return "rows", encoding


def _saved_sheet(game: SavedGame, tab: str = "") -> Sheet:
    """Its rows serve whatever looks for names, such as an import of players."""
    rows = [[finish.name, str(finish.place or ""), str(game.date or "")] for finish in game.finishes]
    return Sheet(list(enumerate([["player", "place", "date"], *rows], 1)).__iter__, tab, saved=game)


def _archive_sheets(source: Source, code_page: str, time_zone: str) -> list[Sheet]:
    """Each save is a sheet, so that one can be left out."""
    sheets: list[Sheet] = []
    for name, content in archives.unpack(source.data):
        member = replace(source, data=content)
        try:
            found = read_sheets(member, code_page, time_zone) if _is_saved_game(member, code_page) else []
        except Unreadable as error:
            found = [_saved_sheet(SavedGame(problem=str(error)))]
        if not found and name.lower().endswith(".tdt"):
            found = [_saved_sheet(SavedGame(problem=f"{director_fields.DAMAGED}; {director_fields.SAVE_AGAIN}"))]
        found = found or [_saved_sheet(SavedGame(warnings=["this file is not a saved game, and was left out"]))]
        sheets += [replace(sheet, tab=f"{name} {sheet.tab}".strip()) for sheet in found]
    if not any(sheet.saved and (sheet.saved.finishes or sheet.saved.problem) for sheet in sheets):
        raise Unreadable(_NO_SAVES)
    return sheets


def _is_saved_game(member: Source, code_page: str) -> bool:
    """An archive inside an archive is never opened."""
    try:
        return member.data.startswith(_NOT_KEPT) or (
            not member.data.startswith((b"PK", *_WORKBOOKS))
            and _recognise_text(member, code_page)[0] in ("save", "summary")
        )
    except Unreadable:
        return False


def _member_to_keep(member: Source, code_page: str) -> bytes:
    return safe_to_keep(member, code_page) if _is_saved_game(member, code_page) else b""
