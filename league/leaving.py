"""Deleting a league, with a last backup of it."""

import logging
from pathlib import Path

from django.db import transaction

from league.backups.automatic import backups_folder, dated_name
from league.backups.backup import back_up
from league.backups.league_rows import _LeagueRows
from league.changes.writing import writing
from league.core.database import job_locks
from league.core.errors import Refused
from league.jobs.built_files import _forget_built_files
from league.jobs.runner import unclaimed
from league.models import Job, League, User

log = logging.getLogger("chipleader.backups")


def delete_league(league: League, user: User | None = None, *, keep_backup: bool = True) -> Path | None:
    """Remove all of it, with its uploads and the logins that were only for it. Returns the backup that was kept."""
    pk, path = league.pk, None
    _refuse_while_working(league)
    seen = League.objects.filter(pk=pk).values_list("revision", flat=True).first()
    if keep_backup:
        # Before the lock, which on SQLite would hold up every league.
        path = backups_folder() / dated_name(f"league-{league.slug}")
        back_up(path, league)
    try:
        with transaction.atomic():
            # The lock lasts until the outer transaction ends.
            with writing(league, user):
                if keep_backup and league.revision - 1 != seen:
                    raise Refused(f"Someone changed {league} during its backup, so it was not deleted. Try again.")
                _refuse_while_working(league)
            rows = _LeagueRows(pk)
            logins, jobs = (
                list(rows.own_logins().values_list("pk", flat=True)),
                list(league.jobs.values_list("pk", flat=True)),
            )
            rows.delete()
            User.objects.filter(pk__in=logins).delete()
    except Refused:
        if path:
            path.unlink()
        raise
    _forget_built_files(pk)
    for job in jobs:
        job_locks.remove_files(job)
    # Its own change log has gone with it.
    log.warning("%s deleted the league %s. Backup kept: %s", user or "A command", league.slug, path or "none")
    return path


def _refuse_while_working(league: League) -> None:
    running = league.jobs.filter(state=Job.State.RUNNING).exclude(pk__in=[job.pk for job in unclaimed()])
    if job := running.first():
        raise Refused(f"The job “{job.title}” is still running. Delete {league} once it has finished.")
