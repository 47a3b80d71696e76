"""Making an edit of one version of the rules in another, without bringing along what else differs between them."""

from league.core.errors import Refused
from league.rules.engine.keys import Document
from league.rules.engine.rules import STANDARD_BOARDS


def with_same_edit(before: Document, after: Document, other: Document, path: tuple[str, ...] = ()) -> Document:
    """`other`, with each key that differs from `before` to `after` as `after` has it. A list is one key."""
    if other == before:
        return after
    edited = dict(other)
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if old == new:
            continue
        is_entry = len(path) == 1
        if new is None and (is_entry or not isinstance(old, dict)):
            edited.pop(key, None)
        elif not isinstance(new, dict | None):
            edited[key] = new
        elif is_entry and old is not None and key not in other and not (path[0] == "boards" and key in STANDARD_BOARDS):
            raise Refused(f"there is no “{key}” among its {path[0]}")
        else:
            edited[key] = with_same_edit(old or {}, new or {}, other.get(key, {}), (*path, key))
    return edited
