"""An import's files and answers, to and from the database."""

import datetime
import zlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import PurePath
from typing import Any

from league.names import tidy
from tournaments.models import Import, ImportFile
from tournaments.sheets.sources import Answers, Options, Source


def pack_answers(answers: Answers) -> dict[str, Any]:
    return {name: str(value) if name == "date" else value for name, value in asdict(answers).items() if value}


def unpack_answers(packed: dict[str, Any]) -> Answers:
    return replace(Answers(**packed), date=datetime.date.fromisoformat(packed["date"]) if "date" in packed else None)


def keep_files(record: Import, sources: Sequence[Source]) -> None:
    names = [tidy(PurePath(source.name).name.encode(errors="replace").decode())[-200:] for source in sources]
    for name, source in zip(names, sources, strict=True):
        packed, answers = zlib.compress(source.data, 1), pack_answers(source.answers)
        ImportFile.objects.create(record=record, name=name, size=len(source.data), packed=packed, answers=answers)
    record.title = names[0] + (f" and {len(names) - 1} more" if len(names) > 1 else "")
    record.save(update_fields=["title"])


def sources_of(record: Import) -> list[Source]:
    return [Source(file.name, file.content(), unpack_answers(file.answers)) for file in record.files.order_by("pk")]


def options_of(record: Import) -> Options:
    return Options(**record.options, in_admin=True)
