"""Reading and writing rules files."""

import codecs
import datetime
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

import tomli_w
from django.conf import settings

from league.core.errors import Refused
from league.rules.engine.parse import read_rules
from league.rules.engine.reader import Reader
from league.rules.engine.rules import Rules
from league.rules.night import night_problems

Document = dict[str, Any]
LARGEST_FILE = 1_000_000


@dataclass(frozen=True)
class SeasonSpec:
    name: str
    start: datetime.date
    end: datetime.date


@dataclass(frozen=True)
class PromotionSpec:
    name: str
    start: datetime.date
    end: datetime.date
    venue: str
    points: Decimal | None
    wins: int | None


@dataclass(frozen=True)
class RulesFile:
    """A checked file with its preset filled in. `document` is the part that is stored as a version."""

    document: Document
    rules: Rules
    name: str
    seasons: tuple[SeasonSpec, ...]
    promotions: tuple[PromotionSpec, ...]


def presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted((settings.FIXTURES / "presets").glob("*.toml"))}


def preset_summary(name: str) -> str:
    """The first line of a preset, which says what kind of league it is for."""
    return presets()[name].read_text("utf-8").partition("\n")[0].removeprefix("# ")


def from_toml(text: str) -> Document:
    return tomllib.loads(text, parse_float=Decimal)


def to_toml(document: Mapping[str, Any]) -> str:
    return tomli_w.dumps(document, indent=2)


def read_source(source: str) -> RulesFile:
    """A preset by name, or a file by path."""
    path = presets().get(source, Path(source))
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise Refused(f"{source}: {error.strerror}. It is not a preset either ({', '.join(presets())}).") from None
    return read_text(decode(content, source), source)


def decode(content: bytes, source: str) -> str:
    if len(content) > LARGEST_FILE:
        raise Refused(f"{source}: a rules file can't be larger than {LARGEST_FILE:,} bytes")
    try:
        return content.decode("utf-16" if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except UnicodeDecodeError:
        raise Refused(f"{source}: not UTF-8 text. Save it again with the encoding UTF-8.") from None


def read_text(text: str, source: str = "rules") -> RulesFile:
    try:
        document = from_toml(text)
    except (ValueError, RecursionError, ArithmeticError) as error:
        raise Refused(f"{source}: not valid TOML: {error}") from None
    try:
        return read_document(document)
    except Refused as refusal:
        raise Refused(*(f"{source}: {problem}" for problem in refusal.problems)) from None


def read_document(document: Document) -> RulesFile:
    problems: list[str] = []
    if preset := Reader(document, "", problems).choice("extends", presets()):
        document = merged(from_toml(presets()[preset].read_text("utf-8")), document)
    if problems:
        raise Refused(*problems)
    top = Reader(document, "", problems)
    top.raw("extends")
    name = top.text("name")
    seasons = [SeasonSpec(key, *_days(section, open_ended=False)) for key, section in top.sections("seasons")]
    promotions = [_promotion(row) for row in top.rows("promotions")]
    rules = read_rules(top)
    problems += night_problems(rules)
    top.finish()
    if problems:
        raise Refused(*problems)
    versioned = {
        key: value for key, value in document.items() if key not in ("extends", "name", "seasons", "promotions")
    }
    return RulesFile(versioned, rules, name, tuple(seasons), tuple(promotions))


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Document:
    """Tables merge key by key; anything else is replaced."""
    result = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], value) if both_tables else value
    return result


def _days(section: Reader, open_ended: bool) -> tuple[datetime.date, datetime.date]:
    start = section.date("from", required=True) or datetime.date.min
    end = section.date("to", required=not open_ended) or start
    if end < start:
        section.complain("to", f"{end} is before {start}")
    return start, end


def _promotion(row: Reader) -> PromotionSpec:
    if not row.table.keys() & {"points", "wins"}:
        row.complain("", "needs a multiplier for points, for wins or for both")
    start, end = _days(row, open_ended=True)
    return PromotionSpec(
        row.text("name"), start, end, row.text("venue"), row.number("points", 0, 1000), row.whole("wins", 0, 1000)
    )
