"""Telling a full disk from other faults, whichever database or library met it."""

import errno
import sqlite3

_DISK_IS_FULL = "The server's disk is full. Ask whoever runs the site to make room."
_POSTGRESQL_DISK_FULL = "53100"
# The second is SQLite's answer when it can't grow the index of its log.
_SQLITE_FULL = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)


def _is_full_disk(error: BaseException | None) -> bool:
    """Django and the libraries raise errors of their own, with the first one behind them."""
    while error is not None:
        if (
            getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
            or getattr(error, "sqlite_errorcode", None) in _SQLITE_FULL
            or getattr(error, "sqlstate", None) == _POSTGRESQL_DISK_FULL
        ):
            return True
        error = error.__cause__ or error.__context__
    return False
