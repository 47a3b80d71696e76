"""Queries that are made for every request, player or game. Django takes ten times as long to build one as to run it."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Model, QuerySet

P = ParamSpec("P")
_Record = TypeVar("_Record", bound=Model)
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


def _prepared_records(build: Callable[..., QuerySet[_Record]]) -> Callable[..., list[_Record]]:
    """For a function that makes a queryset of one model's records from ids and texts, which it may only filter by.

    Calling it then gives the records. The SQL is built once, so it must depend on nothing else.
    """

    @cache
    def statement(*kinds: type) -> tuple[type[_Record], str, tuple[Any, ...], list[Any]]:
        stand_ins = [kind(_STAND_IN + position) for position, kind in enumerate(kinds)]
        queryset = build(*stand_ins)
        return queryset.model, *queryset.query.sql_with_params(), stand_ins

    def records(*values: int | str) -> list[_Record]:
        model, sql, parameters, stand_ins = statement(*(str if isinstance(one, str) else int for one in values))
        given = dict(zip(stand_ins, values, strict=True))
        return list(model._base_manager.raw(sql, [given.get(one, one) for one in parameters]))

    return records
