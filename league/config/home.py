"""Where an install keeps its files."""

import os
import secrets
import tempfile
from pathlib import Path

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
    if not path.exists():
        # Written aside and then linked, so that processes starting together all read one whole key.
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        try:
            os.link(draft.name, path)
        except FileExistsError:
            pass
        except OSError:  # A file system without links.
            os.replace(draft.name, path)
        Path(draft.name).unlink(missing_ok=True)
    return path.read_text().strip()
