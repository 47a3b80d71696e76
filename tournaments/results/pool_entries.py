"""Checking and storing what is put into a pool, or taken out, by hand."""

import datetime

from django.conf import settings
from django.utils.module_loading import import_string

from league.changes.writing import Write, snapshot
from league.core.errors import Refused
from league.core.fixed_point import LARGEST
from league.core.names import tidy
from league.models import League
from league.models.areas import WHOLE_LEAGUE, Area
from league.roster.areas import Areas
from tournaments.models import PoolEntry
from tournaments.models.awards import NOTE_LENGTH


def pool_is_per(league: League, pool: str, day: datetime.date) -> str:
    """What the heats of a pool are on a day: "league", "region", "venue" or "night". `Refused` if it isn't running."""
    per: str = import_string(settings.POOL_IS_PER)(league, pool, day)
    return per


def find_pool_heat(areas: Areas, per: str, name: str) -> Area:
    if per == "league" and name:
        raise Refused(f"this pool is for the whole league, so leave the heat blank, not “{name}”")
    if per != "league" and not name:
        raise Refused(f"there is a pool for each {'venue night' if per == 'night' else per}, so name the heat")
    return areas.find(per, name) if name else WHOLE_LEAGUE


def entry_problems(entry: PoolEntry) -> dict[str, str]:
    """By column."""
    problems = {}
    if not 0 < len(entry.note.strip()) <= NOTE_LENGTH:
        problems["note"] = f"an entry needs a note, of at most {NOTE_LENGTH} characters, that says what it is for"
    if abs(entry.amount) > LARGEST:
        problems["amount"] = f"the amount is beyond {LARGEST:,}"
    return problems


def save_pool_entry(write: Write, entry: PoolEntry) -> None:
    """Store a new or edited entry. Its date, pool, heat and note must be no other's."""
    entry.league, entry.note = write.league, tidy(entry.note)
    problems = list(entry_problems(entry).values())
    if any(owned and owned.league_id != write.league.pk for owned in (entry.region, entry.venue)):
        problems.append(f"the heat is not in {write.league}")
    same_day = write.league.pool_entries.filter(date=entry.date, pool=entry.pool, **entry.area._asdict())
    if entry.note.casefold() in (other.note.casefold() for other in same_day if other.pk != entry.pk):
        problems.append("there is already an entry with this date, pool, heat and note")
    if problems:
        raise Refused(*(f"{entry}: {problem}" for problem in problems))
    old = PoolEntry.objects.filter(pk=entry.pk).first() if entry.pk else None
    entry.save()
    write.log("changed" if old else "added", entry, snapshot(old) if old else None, snapshot(entry))
    write.standings_changed = True


def remove_pool_entry(write: Write, entry: PoolEntry) -> None:
    write.log("removed", entry, snapshot(entry))
    entry.delete()
    write.standings_changed = True
