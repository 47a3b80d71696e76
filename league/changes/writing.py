"""The one write path: lock the league, change facts, rescore what changed and log it, all or nothing."""

import datetime
import json
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.db import connection, models, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from league.changes.actors import Actor
from league.core.database.bulk import insert_rows
from league.core.errors import Refused
from league.models import AuditEntry, League, User

_LOG_COLUMNS = [column.attname for column in AuditEntry._meta.fields if not column.primary_key]
_BOOKKEEPING = ["revision", "standings_revision", "standings_changed_at", "rules_stamp", "last_provisional_number"]
_open_write: ContextVar["Write | None"] = ContextVar("open_write", default=None)


@dataclass
class Write:
    """An open change to one league. Whatever alters facts takes one, and tells it what it touched."""

    league: League
    user: User | None
    # Events whose games or awards changed. Each is rescored whole.
    events: set[int] = field(default_factory=set)
    # Players whose name, number, adjustments or referrals changed.
    players: set[int] = field(default_factory=set)
    # Players who became, or stopped being, guests. All their events are rescored.
    regraded: set[int] = field(default_factory=set)
    standings_changed: bool = False
    warnings: list[str] = field(default_factory=list)
    # Plain rows of `_LOG_COLUMNS`, because an import logs each of its games and players.
    _entries: list[tuple[object, ...]] = field(default_factory=list)
    # Finals' games that were saved, whose heats are checked once the rest is stored.
    finals: set[int] = field(default_factory=set)
    # Those of `events` that have been rescored early, as a later game needed to know who led.
    rescored: set[int] = field(default_factory=set)
    # Where bounties place themselves, a `GameChange` for each game that was saved, voided or removed.
    game_changes: list[Any] = field(default_factory=list)
    has_new_rules: bool = False
    # Each action that was logged, with its subject's model, as in ("voided", "tournaments.game").
    logged: set[tuple[str, str]] = field(default_factory=set)
    # The dates of the events that were rescored. One that has a final counts as the first of all days.
    days: set[datetime.date] = field(default_factory=set)
    # Whoever opened it with `acting`.
    actor: Actor | None = None
    # The `Limits` on whoever opened it, once a result has been checked against them.
    limits: Any = None

    def touch_events(self, ids: Iterable[int]) -> None:
        touched = set(ids)
        self.events |= touched
        self.rescored -= touched

    def touch_players(self, ids: Iterable[int | None]) -> None:
        self.players.update(pk for pk in ids if pk is not None)

    def rules_changed(self) -> None:
        """Drop everything cached about the league. Call it after changing rules or promotions."""
        self.league.rules_stamp = uuid.uuid4()
        self.league.save(update_fields=["rules_stamp"])
        self.standings_changed = self.has_new_rules = True

    def log(
        self,
        action: str,
        subject: models.Model,
        before: Mapping[str, str] | None = None,
        after: Mapping[str, str] | None = None,
        *,
        reason: str = "",
        title: str = "",
    ) -> None:
        """Record a change. `action` is a past tense, such as "voided"; `title` stands in for `str(subject)`."""
        user, kind = self.user, subject._meta.label_lower
        who = user.pk if user else None, user.get_username() if user else str(self.actor or "system")
        at = connection.ops.adapt_datetimefield_value(timezone.now())
        # As `FactsField` stores them.
        facts = (json.dumps(list((side or {}).items())) for side in (before, after))
        what = action, kind, subject.pk, title or str(subject)
        self._entries.append((self.league.pk, at, *who, *what, *facts, reason))
        self.logged.add((action, kind))
        if len(self._entries) >= 500:
            self._store_log()

    def settle(self) -> None:
        """Bring the scores up to date now. The end of the write does so by itself."""
        if self.events or self.players or self.regraded:
            for hook in settings.AFTER_WRITE:
                import_string(hook)(self)
            self.events, self.players, self.regraded, self.finals = set(), set(), set(), set()

    def _store_log(self) -> None:
        if self._entries:
            insert_rows(AuditEntry, _LOG_COLUMNS, self._entries)
        self._entries.clear()

    def _finish(self) -> None:
        self.settle()
        for hook in settings.BEFORE_COMMIT if self.standings_changed else ():
            import_string(hook)(self)
        self._store_log()
        if self.standings_changed:
            self.league.standings_revision = self.league.revision
            self.league.standings_changed_at = timezone.now()
        self.league.save(update_fields=_BOOKKEEPING)


@contextmanager
def writing(league: League, user: User | None = None) -> Iterator[Write]:
    """Open a write, or join the one that is already open on this league. An exception undoes all of it."""
    outer = _open_write.get()
    if outer and outer.league.pk == league.pk:
        yield outer
        return
    write = Write(league, user)
    token = _open_write.set(write)
    try:
        with transaction.atomic():
            # The update takes the row lock on PostgreSQL. SQLite has locked the file as the transaction began.
            if not League.objects.filter(pk=league.pk).update(revision=models.F("revision") + 1):
                raise Refused(f"{league} has been deleted.")
            league.refresh_from_db(fields=_BOOKKEEPING)
            kept = {name: getattr(league, name) for name in _BOOKKEEPING}
            try:
                yield write
                write._finish()
            except BaseException:
                vars(league).update(kept)
                raise
            finally:
                # Before the commit hooks run, so that a job started by one opens a write of its own.
                _open_write.set(outer)
    finally:
        _open_write.reset(token)


@contextmanager
def acting(actor: Actor) -> Iterator[Write]:
    """As `writing`, for someone who may have no login. A write that is already open stays its opener's."""
    outer = _open_write.get()
    with writing(actor.league, actor.user) as write:
        if write is not outer:
            write.actor = actor
        yield write


def is_writing() -> bool:
    """Whether what this thread reads might yet be rolled back, and so must not be cached."""
    return _open_write.get() is not None


def snapshot(instance: models.Model) -> dict[str, str]:
    """A record's editable fields as text, for the log."""
    fields = (f for f in instance._meta.fields if f.editable and not f.primary_key and f.name != "league")
    values = ((str(f.verbose_name), getattr(instance, f.name)) for f in fields)
    return {label: str(value) for label, value in values if value not in (None, "")}
