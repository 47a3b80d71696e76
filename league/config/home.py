"""Where an install keeps its files."""

import os
import secrets
from pathlib import Path

from filelock import FileLock

PACKAGE = Path(__file__).resolve().parent.parent
INSTALLED = (PACKAGE / "bundled").is_dir()
# A wheel carries templates/ and fixtures/ inside the package.
ASSETS = PACKAGE / "bundled" if INSTALLED else PACKAGE.parent


def home_folder() -> Path:
    default = Path.home() / ".chipleader" if INSTALLED else PACKAGE.parent / "data"
    folder = Path(os.environ.get("CHIPLEADER_HOME") or default).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """Read the install's key, making it on first use."""
    path = folder / "secret-key"
    # Under a lock, so that processes starting together all read one whole key.
    with FileLock(folder / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()
