"""An import's files and answers, to and from the database."""

import datetime
import zlib
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from league.core.names import fold, tidy
from league.models import League
from tournaments.imports.files.formats import read_sheets, safe_to_keep
from tournaments.imports.files.limits import Unreadable
from tournaments.imports.files.sources import Answers, Options, Source
from tournaments.models import Import, ImportFile


def pack_answers(answers: Answers) -> dict[str, Any]:
    return {name: str(value) if name == "date" else value for name, value in asdict(answers).items() if value}


def unpack_answers(packed: dict[str, Any]) -> Answers:
    return replace(Answers(**packed), date=datetime.date.fromisoformat(packed["date"]) if "date" in packed else None)


def keep_files(record: Import, sources: Sequence[Source]) -> None:
    names = [tidy(PurePath(source.name).name.encode(errors="replace").decode())[-200:] for source in sources]
    for name, source in zip(names, sources, strict=True):
        data = safe_to_keep(source, record.league.code_page)
        packed, answers = zlib.compress(data, 1), pack_answers(source.answers)
        ImportFile.objects.create(record=record, name=name, size=len(data), packed=packed, answers=answers)
    record.title = names[0] + (f" and {len(names) - 1} more" if len(names) > 1 else "")
    record.save(update_fields=["title"])


def sources_of(record: Import) -> list[Source]:
    return [Source(file.name, file.content(), unpack_answers(file.answers)) for file in record.files.order_by("pk")]


def options_of(record: Import) -> Options:
    return Options(**record.options, in_admin=True)


def forget_files(league: League, names: Collection[str]) -> None:
    """Remove the kept files in which any of these names is written, since a file can't be edited in place."""
    wanted = [set(fold(name).split()) for name in names]
    for file in ImportFile.objects.filter(record__league=league).iterator(chunk_size=1):
        if _holds(Source(file.name, file.content(), unpack_answers(file.answers)), wanted, league.code_page):
            Import.objects.filter(pk=file.record_id, state=Import.State.DRAFT).delete()
            ImportFile.objects.filter(pk=file.pk).delete()


def _holds(source: Source, wanted: list[set[str]], code_page: str) -> bool:
    """Words are looked for across a row, as a name may be split over two columns."""
    words_of = lru_cache(100_000)(lambda cell: fold(cell.replace(",", " ").replace(";", " ")).split())
    try:
        rows = (cells for sheet in read_sheets(source, code_page) for _, cells in sheet.rows())
        return any(any(map({word for cell in cells for word in words_of(cell)}.issuperset, wanted)) for cells in rows)
    except Unreadable:
        return True
