"""A zip file of saved games, and what tells it from a workbook, which is a zip file too."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from tournaments.imports.files import limits
from tournaments.imports.files.limits import MEGABYTE, Unreadable

# A file's name in the archive, and its bytes.
Member = tuple[str, bytes]
SAVE_SUFFIXES = (".tdt", ".txt")
_COPY_TABLE = "copy its table into a spreadsheet and import that"
_DOCUMENTS = {
    "word/document.xml": f"a Word document; {_COPY_TABLE}",
    "ppt/presentation.xml": f"a presentation; {_COPY_TABLE}",
    "Index/Document.iwa": "a Numbers or Pages document; export it for Excel and import that",
}


@contextmanager
def _opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError):
        raise Unreadable("the workbook or zip file is damaged or cut short; save or download it again") from None


def is_archive(data: bytes) -> bool:
    """Whether it is a zip file of other files. A document that is no workbook is refused."""
    if not data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return False
    with _opened(data) as archive:
        names = archive.namelist()
    if what := next((what for name, what in _DOCUMENTS.items() if name in names), ""):
        raise Unreadable(f"the file is {what}")
    if b"opendocument.text" in data[:100] or b"opendocument.presentation" in data[:100]:
        raise Unreadable(f"the file is a text document or a presentation; {_COPY_TABLE}")
    return not any(name.startswith("xl/") or name == "content.xml" for name in names)


def is_hidden(name: str) -> bool:
    """Systems leave files of their own in a folder."""
    parts = PurePosixPath(name).parts
    return any(part.startswith((".", "__MACOSX")) or part.lower() in ("thumbs.db", "desktop.ini") for part in parts)


def unpack(data: bytes) -> Iterator[Member]:
    """A file that can't be a save is named but not unpacked. Nothing is written to disk."""
    with _opened(data) as archive:
        listed = [
            part for part in archive.infolist() if not part.filename.endswith("/") and not is_hidden(part.filename)
        ]
        saves = [part for part in listed if part.filename.lower().endswith(SAVE_SUFFIXES)]
        if len(listed) > limits.FILES or sum(part.file_size for part in saves) > limits.FILE_BYTES:
            limit = f"{limits.FILES} files or {limits.FILE_BYTES // MEGABYTE} MB"
            raise Unreadable(f"the zip file holds more than the limit of {limit}; split it")
        # Other ways of packing can't be stopped at the size that a file declares.
        if any(part.flag_bits & 1 or part.compress_type not in (0, zipfile.ZIP_DEFLATED) for part in saves):
            raise Unreadable("the zip file has a password or unusual packing; unpack it and import the files in it")
        for part in sorted(listed, key=lambda part: part.filename):
            if part in saves:
                with archive.open(part) as stream:
                    yield part.filename, stream.read(part.file_size + 1)
            else:
                yield part.filename, b""


def pack(members: Iterable[Member]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in dict(members).items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()
