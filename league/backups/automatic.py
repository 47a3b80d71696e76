"""The backups that nobody has to ask for: one each day, and one before each upgrade."""

import datetime
import logging
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo

from django.conf import settings
from django.utils import timezone
from filelock import FileLock, Timeout

from league.backups.backup import back_up
from league.core.errors import Refused
from league.models import League

DAILY, BEFORE_UPGRADE, BY_HAND = "daily", "before-upgrade", "chipleader"
# For each kind, how many days, weeks or months keep their newest backup. Only those that have one count, so a laptop
# that was off for a year loses nothing.
_KEPT = {DAILY: {"%Y-%m-%d": 7, "%G-%V": 5, "%Y-%m": 12}, BEFORE_UPGRADE: {"%Y%m%d-%H%M%S": 3}}
_TAKEN_AT = "%Y%m%d-%H%M%S"
# By then the night's games are over.
_DAY_STARTS = datetime.timedelta(hours=4)
_RETRY_AFTER = datetime.timedelta(hours=1)
_OVERDUE_AFTER = datetime.timedelta(days=2)
log = logging.getLogger("chipleader.backups")


@dataclass(frozen=True, order=True)
class Backup:
    taken_at: datetime.datetime
    path: Path

    @property
    def is_overdue(self) -> bool:
        return timezone.now() - self.taken_at > _OVERDUE_AFTER


@dataclass(frozen=True)
class Failure:
    at: datetime.datetime
    cause: str


def dated_name(kind: str) -> str:
    return f"{kind}-{timezone.now():{_TAKEN_AT}}.zip"


def backups_folder() -> Path:
    """Only the default one is made here: a backup disk that isn't mounted must be noticed."""
    if settings.BACKUPS == settings.HOME / "backups":
        settings.BACKUPS.mkdir(exist_ok=True)
    return Path(settings.BACKUPS)


def backups(*kinds: str) -> list[Backup]:
    """Newest first. A file gets such a name only after it has been read back whole."""
    found = []
    for kind in kinds:
        for path in settings.BACKUPS.glob(f"{kind}-*.zip"):
            with suppress(ValueError):
                taken_at = datetime.datetime.strptime(path.name, f"{kind}-{_TAKEN_AT}.zip")
                found.append(Backup(taken_at.replace(tzinfo=datetime.UTC), path))
    return sorted(found, reverse=True)


def last_good_backup() -> Backup | None:
    return next(iter(backups(DAILY, BEFORE_UPGRADE, BY_HAND)), None)


def last_failure() -> Failure | None:
    """Why the daily backup failed, unless one has been taken since."""
    if not (file := _failure_file()).exists():
        return None
    at = datetime.datetime.fromtimestamp(file.stat().st_mtime, datetime.UTC)
    return Failure(at, file.read_text() or "The disk may be full.")


def back_up_daily() -> None:
    """Take today's backup, unless it is there already or another process is taking it."""
    with suppress(Timeout), FileLock(settings.HOME / "daily-backup.lock", blocking=False):
        if not settings.DAILY_BACKUP or not _is_due():
            return
        try:
            _take(DAILY)
        except Refused as refusal:
            log.error("The daily backup failed. %s", refusal)
            _failure_file().write_text(str(refusal))
        else:
            _failure_file().unlink(missing_ok=True)


def back_up_before_upgrade() -> Path:
    try:
        return _take(BEFORE_UPGRADE)
    except Refused as refusal:
        raise Refused(
            f"The database was not upgraded, because it could not be backed up first. {refusal} "
            "Put that right, or run migrate --no-backup to upgrade without one."
        ) from None


def _is_due() -> bool:
    zone = League.objects.order_by("pk").values_list("time_zone", flat=True).first()
    failure, now = last_failure(), timezone.now()
    if zone is None or (failure and now - failure.at < _RETRY_AFTER):
        return False

    def day(moment: datetime.datetime) -> datetime.date:
        return (moment.astimezone(ZoneInfo(zone)) - _DAY_STARTS).date()

    return all(day(backup.taken_at) != day(now) for backup in backups(DAILY))


def _take(kind: str) -> Path:
    path = backups_folder() / dated_name(kind)
    # What a backup that was cut off left behind.
    for draft in path.parent.glob(f".{kind}-*.zip.*"):
        shutil.rmtree(draft, ignore_errors=True)
    for warning in back_up(path)[1]:
        log.warning("In the backup %s, %s", path.name, warning)
    _thin(kind, path)
    return path


def _thin(kind: str, newest: Path) -> None:
    # The clock may once have been wrong, so the one just taken is kept whatever the others' dates.
    found, kept = backups(kind), {newest}
    for period, count in _KEPT[kind].items():
        newest_of: dict[str, Path] = {}
        for backup in found:
            newest_of.setdefault(f"{backup.taken_at:{period}}", backup.path)
        kept.update(list(newest_of.values())[:count])
    for backup in found:
        if backup.path not in kept:
            backup.path.unlink(missing_ok=True)


def _failure_file() -> Path:
    return Path(settings.HOME, "daily-backup-failed.txt")
