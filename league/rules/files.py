"""Reading and writing rules files."""

import calendar
import codecs
import datetime
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import tomli_w
from django.conf import settings

from league.core.errors import Refused
from league.models.rules import WEEKDAYS
from league.rules.engine.keys import Document, Key, keys_of
from league.rules.engine.parse import Builder, RulesError, build_rules
from league.rules.engine.rules import STANDARD_BOARDS, Rules
from league.rules.engine.stages import without_replaced_lengths
from league.rules.engine.validation import read_date, valid_part

LARGEST_FILE = 1_000_000
_FirstDay = Annotated[datetime.date, Key("First day", name="from", read=read_date, required=True)]


def _weekday(written: str) -> int:
    for day, names in enumerate(zip(WEEKDAYS, calendar.day_name, strict=True)):
        if written.strip().casefold() in map(str.casefold, names):
            return day
    raise ValueError(f"must be a list drawn from {', '.join(WEEKDAYS)}, not “{written}”")


@dataclass(frozen=True)
class SeasonSpec:
    name: str
    start: _FirstDay = datetime.date.min
    end: Annotated[datetime.date, Key("Last day", name="to", read=read_date, required=True)] = datetime.date.max

    def problems(self) -> Iterator[tuple[str, str]]:
        if self.end < self.start:
            yield "to", f"{self.end} is before {self.start}"


@dataclass(frozen=True)
class PromotionSpec(SeasonSpec):
    name: Annotated[str, Key("Name")] = ""
    end: Annotated[datetime.date, Key("Last day", name="to", read=read_date)] = datetime.date.max
    venue: Annotated[str, Key("Venue")] = ""
    points: Annotated[Decimal | None, Key("Points times", most=1000)] = None
    wins: Annotated[int | None, Key("Wins times", most=1000)] = None
    weekdays: Annotated[tuple[int, ...] | None, Key("Only on", item=str, shape="list", read=_weekday)] = None

    def problems(self) -> Iterator[tuple[str, str]]:
        yield from super().problems()
        if self.points is None and self.wins is None:
            yield "", "needs a multiplier for points, for wins or for both"
        if self.weekdays == ():
            yield "weekdays", "needs at least one day; leave it out for every day"


@dataclass(frozen=True)
class RulesFile:
    """A checked file with its preset filled in. `document` is the part that is stored as a version."""

    document: Document
    rules: Annotated[Rules, Key("Rules", shape="inline")]
    name: Annotated[str, Key("League's name")]
    seasons: Annotated[tuple[SeasonSpec, ...], Key("Seasons", shape="named")]
    promotions: Annotated[tuple[PromotionSpec, ...], Key("Promotions")]
    extends: Annotated[str, Key("Preset", choices="presets")] = field(default="", compare=False)


def presets() -> dict[str, Path]:
    return {path.stem: path for path in sorted((settings.FIXTURES / "presets").glob("*.toml"))}


def preset_summary(name: str) -> str:
    """The first line of a preset, which says what kind of league it is for."""
    return presets()[name].read_text("utf-8").partition("\n")[0].removeprefix("# ")


def from_toml(text: str) -> Document:
    return tomllib.loads(text, parse_float=Decimal)


def to_toml(document: Mapping[str, Any]) -> str:
    return tomli_w.dumps(document, indent=2)


def number_or_text(text: str) -> int | Decimal | str:
    """Text that is no plain number is left to be read as a formula, or refused."""
    if not re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", text):
        return text
    return Decimal(text) if "." in text else int(text)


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
    if "extends" in document:
        if not valid_part(RulesFile, {"extends": document["extends"]}, problems, presets=presets()):
            raise Refused(*problems)
        preset = from_toml(presets()[document["extends"]].read_text("utf-8"))
        document = merged(without_replaced_lengths(preset, document), document)
    document = valid_part(RulesFile, document, problems, presets=presets(), boards=STANDARD_BOARDS)
    builder = Builder(problems)
    seasons = tuple(
        builder.at("seasons", name).build(SeasonSpec, table, name=name)
        for name, table in document.get("seasons", {}).items()
    )
    promotions = tuple(
        builder.at("promotions", row).build(PromotionSpec, {"to": table["from"], **table} if "from" in table else table)
        for row, table in enumerate(document.get("promotions", ()))
    )
    versioned = {key: value for key, value in document.items() if key in keys_of(Rules)}
    try:
        rules = build_rules(versioned, problems)
    except RulesError as error:
        raise Refused(*error.problems) from None
    return RulesFile(
        versioned, rules, document.get("name", "").strip(), seasons, promotions, document.get("extends", "")
    )


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Document:
    """Tables merge key by key; anything else is replaced."""
    result = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, Mapping) and isinstance(result.get(key), Mapping)
        result[key] = merged(result[key], value) if both_tables else value
    return result
