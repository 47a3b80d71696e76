"""A process runs one thread's Python at a time, so a save among four pages being built takes five times as long.

Pages therefore hold back, briefly, while a save in their process is at work. One that is waiting for a lock makes no
queries, and so holds nothing back.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection

# All in seconds.
_QUIET, _LONGEST, _BETWEEN_LOOKS = 0.15, 0.5, 0.01
# When each save last made a query.
_last_queries: dict[object, float] = {}


@contextmanager
def saving() -> Iterator[None]:
    save = object()

    def noted(execute: Callable[..., Any], *arguments: Any) -> Any:
        _last_queries[save] = time.monotonic()
        return execute(*arguments)

    try:
        with connection.execute_wrapper(noted):
            yield
    finally:
        _last_queries.pop(save, None)


def give_way() -> None:
    """Call it before work that can wait a moment."""
    latest = time.monotonic() + _LONGEST
    while time.monotonic() < min(latest, max(_last_queries.copy().values(), default=-math.inf) + _QUIET):
        time.sleep(_BETWEEN_LOOKS)
