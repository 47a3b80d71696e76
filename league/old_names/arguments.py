"""Lets a function or class be called with the names that its arguments had in a release."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from operator import attrgetter
from typing import Any


def with_old_arguments(thing: Any, old_names: Mapping[str, str]) -> Any:
    """`old_names` is keyed by today's names. A class is changed in place, so that `isinstance` still knows it."""
    if inspect.isfunction(thing):
        return _adapted(thing, old_names)
    constructor = vars(thing).get("__init__") if inspect.isclass(thing) else None
    if inspect.isfunction(constructor) and not hasattr(constructor, "__signature__"):
        # What a constructor is given, it keeps under the same name.
        for new in old_names.keys() & inspect.signature(constructor).parameters.keys():
            setattr(thing, old_names[new], property(attrgetter(new)))
        thing.__init__ = _adapted(constructor, old_names)
    return thing


def _adapted(function: Callable[..., Any], old_names: Mapping[str, str]) -> Callable[..., Any]:
    signature = inspect.signature(function)
    new_names = {old: new for new, old in old_names.items() if new in signature.parameters}
    if not new_names:
        return function

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        renamed = {new: kwargs.pop(old) for old, new in new_names.items() if old in kwargs}
        return function(*args, **kwargs | renamed)

    parameters = [each.replace(name=old_names.get(name, name)) for name, each in signature.parameters.items()]
    vars(call)["__signature__"] = signature.replace(parameters=parameters)
    return call
