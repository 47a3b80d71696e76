"""One game that a program posts as JSON. Its fields are read as the results sheet's cells, and stored by `submit`.

A sheet's guesses about titles, totals and layouts are left out: here every field is named, and every result is data.
"""

import datetime
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, NamedTuple

from league.changes.actors import Actor
from league.changes.writing import Write, acting
from league.core.errors import Refused
from tournaments.imports.columns import RESULTS
from tournaments.imports.files.sources import Options, Sheet, Source
from tournaments.imports.layouts.finish_cells import NO_SHOW, add_finish, check_absence, finish_parsers, settle_money
from tournaments.imports.layouts.sheet_games import GAME_WIDE, SheetGame, game_parsers
from tournaments.imports.parsing.dates import Dates
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import BAD, Table, Values
from tournaments.imports.parsing.values import ABSENT, BadValue, Numbers, clean, quoted, read_league_number, read_name
from tournaments.imports.plans.base import CHANGED, NEW, SAME
from tournaments.imports.plans.create_players import create_players
from tournaments.imports.plans.journal import Journal
from tournaments.imports.plans.planning import _usual_buy_in, no_progress
from tournaments.imports.plans.results import ResultsPlan, _SavedGame, _saves
from tournaments.models import Game
from tournaments.results.checks.issues import Issue
from tournaments.results.drafts import GameDraft
from tournaments.results.submitting import EVERYTHING, submit

_IDENTITY = ("date", "venue", "game")
GAME_FIELDS = (*_IDENTITY, *sorted(GAME_WIDE))
RESULT_FIELDS = tuple(name for name in RESULTS.columns if name not in _IDENTITY)
# Stands for a venue that could not be told, so that the rest can still be checked.
_NO_VENUE = -1


class Remark(NamedTuple):
    # The position in `results`, from 0. None for the game as a whole.
    result: int | None
    field: str | None
    message: str


@dataclass
class Posted:
    game: Game
    is_new: bool
    new_players: list[str] = field(default_factory=list)
    warnings: list[Remark] = field(default_factory=list)


class Invalid(Refused):
    def __init__(self, remarks: Iterable[Remark]) -> None:
        self.remarks = sorted(dict.fromkeys(remarks), key=lambda remark: -1 if remark.result is None else remark.result)
        super().__init__(*(remark.message for remark in self.remarks))


class OtherVenue(Refused):
    """The game is at a venue that the actor doesn't cover."""


class Conflict(Refused):
    """The game is stored with another result."""

    def __init__(self, game: Game, differences: list[str]) -> None:
        state = "is still being played" if game.status == Game.Status.RUNNING else "is stored with another result"
        super().__init__(f"{game} {state}, so nothing was changed.")
        self.game, self.differences = game, differences


class _Repeat(Exception):
    """Ends the write, so that a game which is sent again leaves no trace."""


def post_game(actor: Actor, body: object) -> Posted:
    """Raises `Invalid`, `OtherVenue` or `Conflict`. It never changes a game that is stored."""
    try:
        with acting(actor) as write:
            posted = _post(write, actor, body)
            if not posted.is_new:
                raise _Repeat
    except _Repeat:
        return posted
    except (Invalid, OtherVenue, Conflict):
        raise
    except Refused as refusal:
        raise Invalid(Remark(None, None, problem) for problem in refusal.problems) from None
    posted.warnings += [Remark(None, None, warning) for warning in write.warnings]
    return posted


def _post(write: Write, actor: Actor, body: object) -> Posted:
    if not isinstance(body, dict):
        raise Invalid([Remark(None, None, "the body must be an object with date, venue and results")])
    plan = _Plan(write.league, Options(), None)
    reading = _Reading(plan)
    plan.written.append(_read(plan, reading, actor, body))
    plan.check(True, no_progress)
    if reading.problems:
        raise Invalid(reading.problems)
    if plan.stored:
        game = Game.objects.select_related("event__venue").get(pk=plan.stored.pk)
        if plan.saves:
            raise Conflict(game, plan.differences)
        return Posted(game, False)
    ids = create_players(write, plan, Journal())
    saves = list(_saves(plan.saves, ids, []))
    # What the game screen would ask about. A program can't answer, so it is told.
    [asked] = submit(actor, saves, dry_run=True)
    [verdict] = submit(actor, saves, EVERYTHING, by_hand=False)
    if verdict.game_id is None:
        raise Invalid(Remark(None, issue.column or None, issue.message) for issue in verdict.problems)
    said = {remark.message for remark in reading.warnings}
    more = [Remark(None, one.column or None, one.message) for one in (*asked.questions, *asked.notices)]
    warnings = reading.warnings + [remark for remark in more if remark.message not in said]
    new_players = [plan.players.name(pk) for pk in plan.players.new]
    return Posted(Game.objects.select_related("event__venue").get(pk=verdict.game_id), True, new_players, warnings)


def _read(plan: "_Plan", reading: "_Reading", actor: Actor, body: dict[str, Any]) -> SheetGame:
    results = body.get("results")
    if not (isinstance(results, list) and results):
        reading.problem("give a list with one object for each player", 0, "results")
        results = []
    cells = _Cells(reading, (name for result in results if isinstance(result, dict) for name in result))
    head = cells.read({name: value for name, value in body.items() if name != "results"}, 0, GAME_FIELDS)
    if "date" not in head:
        reading.problem("give the game's date, such as 2026-03-31", 0, "date")
    venue = _venue(plan, reading, actor, head.get("venue", ""))
    game = SheetGame(reading, head.get("date") or plan.league.today(), venue, head.get("game") or "1")
    for row, result in enumerate(results, 1):
        if not isinstance(result, dict):
            reading.problem("each result must be an object, with a player and a place", row)
            continue
        values = cells.read(result, row, RESULT_FIELDS)
        game.note_settings(values, row)
        if values.get("place") == ABSENT or values.get("points") is NO_SHOW:
            check_absence(reading, values, row)
        elif (mention := plan.players.mention_in(values, reading, row)) is not None:
            add_finish(game, row, mention, values)
    game.note_settings(head, 0)
    settle_money(game)
    if not game.finishes:
        raise Invalid(reading.problems or [Remark(None, "results", "the game has no players")])
    return game


def _venue(plan: "_Plan", reading: "_Reading", actor: Actor, name: Any) -> int:
    """As on the game screen it must be known, unless the league has none yet."""
    venues = plan.venues
    own = [venue.name for pk, venue in venues.existing.items() if actor.covers(pk)]
    if name == "":
        name = own[0] if len(own) == 1 else venues.only_name()
    if name and not venues.existing:
        return venues.id_of(name, reading, 0)
    if pk := name and venues.known(name):
        if not actor.covers(pk):
            raise OtherVenue(f"This key can't post the results of {venues.names[pk]}.")
        return int(pk)
    if name is not BAD:
        cause = f"there is no venue {quoted(name)}" if name else "give the venue, as the league has several"
        reading.problem(f"{cause}. Venues: {', '.join(sorted(own))}", 0, "venue")
    venues.names[_NO_VENUE] = "an unknown venue"
    return _NO_VENUE


class _Plan(ResultsPlan):
    stored: _SavedGame | None = None
    differences: list[str]

    def _compare(self, game: SheetGame, draft: GameDraft, old: _SavedGame | None) -> str:
        self.stored = old
        if old is None:
            return NEW
        if old.status != Game.Status.RUNNING and old.matches(draft):
            return SAME
        self.differences = [] if old.matches(draft) else self._differences(old.draft, draft)
        return CHANGED

    def _located(self, issue: Issue, game: SheetGame, draft: GameDraft) -> tuple[str, int, str]:
        return issue.message, 0 if issue.index is None else game.rows[issue.index], issue.column


class _Reading(Reading):
    """Keeps what is said as values. A row is a position in `results`, from 1."""

    def __init__(self, plan: ResultsPlan) -> None:
        dates = Dates(list[Any]().__iter__, "", set(), "", "")
        super().__init__(Source("", b""), Sheet(list[Any]().__iter__), dates, plan.venues, plan.findings, {})
        self.usual_buy_in = lambda day, kind: _usual_buy_in(plan, day, kind)
        self.problems: list[Remark] = []
        self.warnings: list[Remark] = []

    def problem(
        self, message: str, row: int = 0, column: str = "", player: str = "", ask: str = "", flags: str = ""
    ) -> None:
        self.findings.problems.add(message)
        self.problems.append(Remark(row - 1 if row else None, column or None, message))

    def warn(self, message: str, row: int = 0, column: str = "", player: str = "", ask: str = "") -> None:
        self.warnings.append(Remark(row - 1 if row else None, column or None, message))


class _Cells(Table):
    """A table's ways of reading cells, with no sheet under it."""

    def __init__(self, reading: Reading, columns: Iterable[str]) -> None:
        self.reading, self.index, self.numbers = reading, dict.fromkeys(columns, 0), Numbers(tuple, "point")
        names = dict.fromkeys(("player", "first_name", "last_name"), read_name)
        self._parsers = {**names, "number": read_league_number, **game_parsers(self), **finish_parsers(self)}

    def date(self, text: str) -> datetime.date:
        try:
            if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
                return datetime.date.fromisoformat(text)
        except ValueError:
            pass
        raise BadValue(f"{quoted(text)} is not a date such as 2026-03-31")

    def read(self, given: Mapping[str, Any], row: int, known: tuple[str, ...]) -> Values:
        values: Values = {}
        errors: list[tuple[str, BadValue]] = []
        for name, value in given.items():
            try:
                if name not in known:
                    raise BadValue(f"there is no field {quoted(name)} here. Fields: {', '.join(known)}")
                if (text := _as_cell(name, value)) and (parsed := self._parsers[name](text)) is not None:
                    values[name] = parsed
            except BadValue as error:
                values |= {name: BAD} if name in known else {}
                errors.append((name, error))
        if "first_name" in values or "last_name" in values:
            self._join_names(values, errors)
        for name, problem in errors:
            self.reading.problem(str(problem), row, name)
        return values


def _as_cell(name: str, value: Any) -> str:
    if name == "eliminated_by" and isinstance(value, list) and all(isinstance(one, str) for one in value):
        value = ";".join(value)
    if isinstance(value, bool) and name in ("guest", "rebuys", "addons"):
        value = "yes" if value else "no"
    if isinstance(value, bool) or not isinstance(value, str | int | Decimal | None):
        raise BadValue("the value must be text or a number")
    return "" if value is None else clean(str(value))
