"""A page can't hold a file, so the files of a form that has to be sent again wait on the server."""

import json
import re
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest

_FIELD = "_kept_uploads"
_SECONDS_KEPT = 3600


def _root() -> Path:
    return Path(settings.HOME) / "waiting"


def _keep(request: HttpRequest) -> list[tuple[str, str]]:
    """The field that brings them back, or none if there is no room for them. Only staff have forms that take files."""
    if not (request.FILES and request.user.is_authenticated):
        return []
    _forget_old()
    folder = _root() / uuid.uuid4().hex
    files = [(field, file) for field, own in request.FILES.lists() for file in own]
    try:
        folder.mkdir(parents=True)
        for number, (_, file) in enumerate(files):
            with (folder / str(number)).open("wb") as kept:
                kept.writelines(file.chunks())
        (folder / "names").write_text(json.dumps([(field, file.name, file.content_type) for field, file in files]))
    except OSError:
        shutil.rmtree(folder, ignore_errors=True)
        return []
    return [(_FIELD, folder.name)]


def _restore(request: HttpRequest) -> None:
    if not (name := request.POST.get(_FIELD, "")):
        return
    folder = _root() / name
    if not (re.fullmatch("[0-9a-f]{32}", name) and folder.is_dir()):
        # The form then asks for its file.
        return
    for number, (field, file_name, kind) in enumerate(json.loads((folder / "names").read_text())):
        request.FILES.appendlist(field, SimpleUploadedFile(file_name, (folder / str(number)).read_bytes(), kind))
    shutil.rmtree(folder)


def _forget_old() -> None:
    for folder in _root().glob("*"):
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < time.time() - _SECONDS_KEPT:
                shutil.rmtree(folder)
