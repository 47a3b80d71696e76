"""Checking a rules document against its declared keys, with pydantic, and saying what is wrong in plain words.

pydantic loads its parts on first use. Name them as `pydantic.X` inside functions, so that only those commands that
check a file pay for loading it.
"""

import datetime
import difflib
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cache, partial
from typing import Annotated, Any

import pydantic

from league.rules.engine.formulas.compiler import Formula
from league.rules.engine.keys import LONGEST_KEY, LONGEST_TEXT, Document, Key, keys_of

_Location = tuple[str | int, ...]
_CONTAINERS = {"list_type": "a list", "dict_type": "a table of keys", "model_type": "a table of keys"}


def valid_part(cls: type, document: Mapping[str, Any], problems: list[str], **choices: Collection[str]) -> Document:
    """The document without the keys that are wrong, each of which is added to `problems`."""
    sections = {name: list(table) for name, table in document.items() if isinstance(table, Mapping)}
    context = sections | {name: list(dict.fromkeys([*own, *sections.get(name, ())])) for name, own in choices.items()}
    try:
        _model(cls).model_validate(document, context=context)
    except pydantic.ValidationError as error:
        problems += (f"{path_of(each['loc'])}: {_problem(cls, each)}" for each in error.errors())
        return dict(_without(document, {each["loc"] for each in error.errors()}))
    return dict(document)


def path_of(location: _Location) -> str:
    """Such as games.regular.tiers[2].rest. Rows count from 1."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in location if step not in ("[key]", ""))
    return "".join(steps).removeprefix(".")


@cache
def _model(cls: type) -> "type[pydantic.BaseModel]":
    fields: Any = {name: (_annotation(key), ... if key.required else None) for name, key in keys_of(cls).items()}
    return pydantic.create_model(cls.__name__, __config__={"extra": "forbid"}, **fields)


def _annotation(key: Key) -> Any:
    item: Any
    if key.holds_tables:
        item = _model(key.item)
    else:
        schema, wanted = _value_type(key)
        item = Annotated[schema, pydantic.WrapValidator(partial(_check_value, key, wanted))]
    name = Annotated[str, pydantic.AfterValidator(_check_name)]
    return {"list": Annotated[list[item], pydantic.Strict()], "named": dict[name, item]}.get(key.shape, item)


def _value_type(key: Key) -> tuple[Any, str]:
    """The type that pydantic checks, and the same in words."""
    decimal = Annotated[Decimal, pydantic.Strict(), pydantic.BeforeValidator(_whole_as_decimal)]
    if key.is_limit:
        plain, wanted = _value_type(replace(key, variables=()))
        name = _value_type(Key("", item=str))[0]
        by_name = dict[name, decimal | pydantic.StrictStr | pydantic.StrictBool]  # type: ignore[valid-type]
        return plain | pydantic.StrictStr | by_name, f"{wanted}, a formula, or a table of them by name"
    if key.item in (int, Decimal):
        limits = pydantic.Field(ge=key.least, le=key.most, decimal_places=0 if key.item is int else None)
        return Annotated[decimal, limits], f"a {'whole ' * (key.item is int)}number from {key.least:,} to {key.most:,}"
    if key.item is bool:
        return pydantic.StrictBool, "true or false"
    if key.item is Formula:
        return decimal | pydantic.StrictStr, "a number or a formula"
    if key.item is datetime.date:
        date = Annotated[datetime.date, pydantic.Strict(), pydantic.BeforeValidator(read_date)]
        return date, "a date such as 2026-03-31"
    if key.item is not str:
        return Any, "whatever the key's `read` accepts"
    text = pydantic.StringConstraints(strip_whitespace=True, max_length=LONGEST_TEXT, pattern=r"^[^\x00]+$")
    return Annotated[pydantic.StrictStr, text], f"text of 1 to {LONGEST_TEXT} characters"


def _whole_as_decimal(value: Any) -> Any:
    return Decimal(value) if type(value) is int else value


def read_date(value: Any) -> Any:
    return datetime.date.fromisoformat(value) if isinstance(value, str) else value


def _check_value(key: Key, wanted: str, value: Any, check: Callable[[Any], Any], info: Any) -> None:
    if key.choices:
        choices = info.context.get(key.choices, []) if isinstance(key.choices, str) else list(key.choices)
        if value not in choices and not (key.may_be_blank and value == ""):
            wanted = "a list drawn from" if key.shape == "list" else "one of"
            raise ValueError(f"must be {wanted} {', '.join(choices)}, not {_quoted(value)}")
        return
    try:
        check(value)
    except pydantic.ValidationError:
        raise ValueError(f"must be {wanted}, not {_quoted(value)}") from None
    if key.read and key.item is not Formula:
        key.read(value)


def _check_name(name: str) -> str:
    if not 0 < len(name) <= LONGEST_KEY or name != name.strip() or not name.isprintable() or "/" in name:
        raise ValueError(f"a key has 1 to {LONGEST_KEY} characters, no slash, and no space at either end")
    return name


def _problem(cls: type, error: Any) -> str:
    if error["type"] == "extra_forbidden":
        close = difflib.get_close_matches(error["loc"][-1], _keys_at(cls, error["loc"][:-1]), n=1)
        return f"unknown key; did you mean {close[0]}?" if close else "unknown key"
    if error["type"] in _CONTAINERS:
        return f"must be {_CONTAINERS[error['type']]}, not {_quoted(error['input'])}"
    return "is missing" if error["type"] == "missing" else str(error["msg"]).removeprefix("Value error, ")


def _keys_at(cls: type, location: _Location) -> Collection[str]:
    if not location:
        return keys_of(cls)
    key = keys_of(cls)[str(location[0])]
    return _keys_at(key.item, location[1 if key.shape == "one" else 2 :])


def _without(value: Any, wrong: Collection[_Location], at: _Location = ()) -> Any:
    if isinstance(value, Mapping):
        return {key: _without(item, wrong, (*at, key)) for key, item in value.items() if (*at, key) not in wrong}
    if isinstance(value, list):
        return [_without(item, wrong, (*at, row)) for row, item in enumerate(value) if (*at, row) not in wrong]
    return value


def _quoted(value: Any) -> str:
    if isinstance(value, Mapping | list):
        return "a list" if isinstance(value, list) else "a table"
    return f"“{value[:60]}”" if isinstance(value, str) else str(value).lower()
