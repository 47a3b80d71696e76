"""Keeps programs that were written against an earlier release working. No new code imports from here.

`aliases.toml` says where each old name went. A row's old name is a module, something in a module, or an attribute of a
class (written `module:Class.attribute`). Its new name is today's, or an adapter in this package. A row written
`module(argument)` renames an argument of the functions and constructors in an old module, or in all of an old package.
"""

import pkgutil
import sys
import tomllib
from collections.abc import Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

from league.old_names.arguments import with_old_arguments

_ROWS: dict[str, str] = tomllib.loads(Path(__file__).with_name("aliases.toml").read_text("utf-8"))
ALIASES = {old: new for old, new in _ROWS.items() if "(" not in old}
# In this order, a module's row overrides its package's.
_ARGUMENTS = sorted((*old.removesuffix(")").split("("), new) for old, new in _ROWS.items() if "(" in old)
_MODULES = {*ALIASES, *(old.partition(":")[0] if ":" in old else old.rpartition(".")[0] for old in ALIASES)}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    """Gives each module in the table its old names, and stands in for those that are gone."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name not in _MODULES:
            return None
        spec: Any = PathFinder.find_spec(name, path)
        # A folder with no __init__.py is only what an upgrade left behind.
        if spec and spec.origin:
            spec.loader.exec_module = partial(_execute, spec.loader.exec_module)
            return spec
        is_package = any(old.startswith(f"{name}.") for old in _MODULES)
        return ModuleSpec(name, self, is_package=is_package) if name in ALIASES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        _execute(lambda module: None, module)


class _OldAttribute:
    """Looked up when first used, since an adapter imports the class that it belongs to."""

    def __init__(self, new: str) -> None:
        self._new = new

    def __get__(self, instance: object, owner: type) -> Any:
        found = pkgutil.resolve_name(self._new)
        return found.__get__(instance, owner) if hasattr(found, "__get__") else found


def _execute(run: Any, module: ModuleType) -> None:
    run(module)
    vars(module)["__getattr__"] = partial(_look_up, module)
    for old, new in ALIASES.items():
        if old.startswith(f"{module.__name__}:"):
            owner, _, attribute = old.partition(":")[2].partition(".")
            setattr(getattr(module, owner), attribute, _OldAttribute(new))


def _look_up(module: ModuleType, name: str) -> Any:
    old_names = {new: old for within, old, new in _ARGUMENTS if f"{module.__name__}.".startswith(f"{within}.")}
    return with_old_arguments(_find(module, name), old_names) if old_names else _find(module, name)


def _find(module: ModuleType, name: str) -> Any:
    old = module.__name__
    if new := ALIASES.get(f"{old}.{name}"):
        found = pkgutil.resolve_name(new)
        # An old module keeps its own renamed members, so it is imported under its old name.
        return pkgutil.resolve_name(f"{old}.{name}:") if isinstance(found, ModuleType) else found
    if old in ALIASES and (name == "__all__" or not name.startswith("__")) and not _is_submodule(module, name):
        moved = pkgutil.resolve_name(f"{ALIASES[old]}:")
        if name == "__all__":
            renamed = (key.rpartition(".")[2] for key in ALIASES if key.rpartition(".")[0] == old and ":" not in key)
            return [each for each in (*vars(moved), *renamed) if not each.startswith("_")]
        if hasattr(moved, name):
            return getattr(moved, name)
    raise AttributeError(f"module {old!r} has no attribute {name!r}")


def _is_submodule(module: ModuleType, name: str) -> bool:
    """`league.jobs` was a module and is now a package, whose own modules come before the old module's names."""
    return bool(PathFinder.find_spec(name, vars(module).get("__path__", [])))
