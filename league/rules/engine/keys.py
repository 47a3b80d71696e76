"""How a key of the rules is declared, once, on the frozen value that the engine reads.

    min_players: Annotated[int, Key("Fewest players", most=MOST)] = 0

The rules file's checks, the database column, the box in the editor and the wording of a review all follow from that.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, get_args, get_origin

from league.rules.engine.formulas.compiler import Formula
from league.rules.engine.numbers import LARGEST

LONGEST_KEY = 60
LONGEST_TEXT = 100
Document = dict[str, Any]
# One value, a list, a table of named items, or keys that are written among those of the table that holds them.
Shape = Literal["one", "list", "named", "inline"]
_SHAPES: dict[Any, Shape] = {tuple: "list", frozenset: "list", Mapping: "named"}


@dataclass(frozen=True)
class Key:
    label: str
    help: str = ""
    least: int = 0
    most: int = LARGEST
    # Each value with its label, or the section whose keys are the values, such as "boards".
    choices: Mapping[str, str] | str = ""
    # Whether "" is allowed, which turns off what a preset, or the kind under a final, turned on.
    may_be_blank: bool = False
    required: bool = False
    # What a formula may read. A number or a flag that has some is a limit: a formula, or a table of them, will do.
    variables: tuple[str, ...] = ()
    # From what is written to the engine's value. It raises `ValueError` to refuse it.
    read: Callable[[Any], Any] | None = None
    # The editor starts a group of boxes at this key.
    heading: str = ""
    # Its name in the file, where that is not the attribute's.
    name: str = ""
    # Of inline keys, those that are not offered here.
    without: tuple[str, ...] = ()
    # The rest are taken from the annotation. `item` is the type of the value, or of each item.
    shape: Shape = "one"
    item: Any = None
    attribute: str = ""
    default: Any = None

    @property
    def is_limit(self) -> bool:
        return bool(self.variables) and self.item is not Formula

    @property
    def holds_tables(self) -> bool:
        return bool(declared_keys(self.item))


@cache
def declared_keys(cls: type) -> tuple[Key, ...]:
    if not hasattr(cls, "__annotations__"):
        return ()
    parameters = inspect.signature(cls).parameters.values()
    return tuple(_filled_in(each) for each in parameters if get_origin(each.annotation) is Annotated)


@cache
def keys_of(cls: type) -> dict[str, Key]:
    """Every key that a table of this class may have, by its name in the file."""
    keys: dict[str, Key] = {}
    for key in declared_keys(cls):
        own = keys_of(key.item) if key.shape == "inline" else {key.name: key}
        keys |= {name: each for name, each in own.items() if name not in key.without}
    return keys


def _filled_in(parameter: inspect.Parameter) -> Key:
    hint, key = get_args(parameter.annotation)
    if isinstance(hint, UnionType):
        hint = get_args(hint)[0]
    if key.item is None:
        shape = _SHAPES.get(get_origin(hint), "one")
        item = hint if shape == "one" else get_args(hint)[shape == "named"]
        key = replace(key, item=item, shape=shape if key.shape == "one" else key.shape)
    default = None if parameter.default is parameter.empty else parameter.default
    return replace(key, name=key.name or parameter.name, attribute=parameter.name, default=default)


def title(key: str) -> str:
    spaced = key.replace("-", " ").replace("_", " ")
    return spaced[:1].upper() + spaced[1:]
