"""Data that is written as JavaScript. It is rewritten as JSON and parsed, so nothing in it is ever run."""

import json
import re
from decimal import Decimal
from typing import Any

_TOKEN = re.compile(
    r'(?P<text>"(?:[^"\\]++|\\.)*+"?)|(?P<call>new\s++[\w.]++\s*+\(|Map\.from\()|(?P<end>\))|(?P<last_comma>,(?=\s*+[]})]))'
    r"|(?P<key>[\w$]++(?=\s*+:))|[\w$]++",
    re.DOTALL,
)
_ESCAPE = re.compile(r'(\\["\\/bfnrtu])|\\(.)', re.DOTALL)
# No name in the data is written with a bracket.
_NEW, _PAIRS = "new(", "Map.from("


def read_script_value(text: str) -> Any:
    """`new X(value)` gives its value, and `Map.from(pairs)` a dictionary. Anything else raises `ValueError`."""
    try:
        source = _TOKEN.sub(_as_json, text).strip(" \t\r\n;\x1a\x00")
        return json.loads(source, strict=False, parse_float=Decimal, object_hook=_unwrap)
    except (RecursionError, TypeError, LookupError, ArithmeticError) as error:
        raise ValueError("nested too deeply, or not data") from error


def _as_json(token: re.Match[str]) -> str:
    word = token[0]
    match token.lastgroup:
        case "text":
            return _ESCAPE.sub(lambda escape: escape[1] or escape[2], word) if "\\" in word else word
        case "key":
            return f'"{word}"'
        case "call":
            return f'{{"{_PAIRS if word == _PAIRS else _NEW}":['
        case "end":
            return "]}"
        case "last_comma":
            return ""
    return "null" if word == "undefined" else word


def _unwrap(value: dict[str, Any]) -> Any:
    if _PAIRS in value:
        return {str(key): item for key, item in value[_PAIRS][0]}
    if _NEW in value:
        return value[_NEW][0] if value[_NEW] else None
    return value
