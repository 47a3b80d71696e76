"""Queries that a page makes for every player or game. Django takes ten times as long to build one as to run it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Concatenate, ParamSpec

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet

P = ParamSpec("P")
# Marks the number's places among the statement's parameters.
_STAND_IN = 2**62 + 1


def prepared(build: Callable[Concatenate[int, P], QuerySet[Any, Any]]) -> Callable[Concatenate[int, P], list[Any]]:
    """For a function that makes a `values_list` from a number, such as an id, and any further hashable arguments.

    Calling it then gives the rows, unconverted as from `raw_rows`. The SQL is built once for each set of the further
    arguments, so it must depend on nothing else, such as the date.
    """

    @lru_cache(maxsize=200)
    def statement(*arguments: Any) -> tuple[str, tuple[Any, ...]]:
        unchecked: Any = build
        try:
            return unchecked(_STAND_IN, *arguments).query.sql_with_params()
        except EmptyResultSet:
            return "", ()

    def rows(number: int, /, *arguments: P.args, **named: P.kwargs) -> list[Any]:
        sql, parameters = statement(*arguments, **named)  # type: ignore[arg-type]
        if not sql:
            return []
        with connection.cursor() as cursor:
            cursor.execute(sql, [number if one == _STAND_IN else one for one in parameters])
            return list(cursor.fetchall())

    return rows
