"""Files and folders that are named on the command line."""

from pathlib import Path

from tournaments.imports.files import archives, limits
from tournaments.imports.files.limits import Unreadable
from tournaments.imports.files.sources import Answers, Source


def open_sources(name: str, answers: Answers) -> list[Source]:
    """A folder of .tdt saves is one source, as a zip file of them is. Any other folder gives each file in it."""
    path = Path(name)
    try:
        if not path.is_dir():
            return [Source(name, _content(path), answers)]
        names = (file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file())
        files = sorted(file for file in names if not archives.is_hidden(file))
        if not 0 < len(files) <= limits.FILES:
            amount = f"more than the limit of {limits.FILES}" if files else "no"
            raise Unreadable(f"the folder holds {amount} files; name the files to import")
        if not any(file.lower().endswith(".tdt") for file in files):
            return [source for file in files for source in open_sources(str(path / file), answers)]
        saves = {file for file in files if file.lower().endswith(archives.SAVE_SUFFIXES)}
        limits.check_size(sum((path / file).stat().st_size for file in saves))
        members = (
            (file.encode(errors="replace").decode(), _content(path / file) if file in saves else b"") for file in files
        )
        return [Source(str(path), archives.pack(members), answers)]
    except Unreadable as error:
        return [Source(name, b"", answers, str(error))]
    except OSError as error:
        return [
            Source(name, b"", answers, f"the file can't be opened ({error.strerror}); check its name and permissions")
        ]


def _content(path: Path) -> bytes:
    limits.check_size(path.stat().st_size)
    with path.open("rb") as file:
        return file.read(limits.FILE_BYTES + 1)
