"""Checking and storing adjustments."""

from league.changes.writing import Write, snapshot
from league.core.errors import Refused
from league.core.fixed_point import LARGEST
from league.core.names import tidy
from tournaments.models import Adjustment
from tournaments.models.awards import NOTE_LENGTH
from tournaments.results.checks.issues import Issue
from tournaments.results.checks.locks import limits_of, refuse
from tournaments.results.checks.whole_game import LARGEST_COUNT


def check_adjustment(adjustment: Adjustment) -> list[Issue]:
    problems = []
    if not adjustment.note.strip():
        problems.append(Issue.of("no_note"))
    if len(adjustment.note) > NOTE_LENGTH:
        problems.append(Issue.of("long_note", most=NOTE_LENGTH))
    for column in ("points", "games", "wins", "cards", "final_chips"):
        largest = LARGEST if column in ("points", "final_chips") else LARGEST_COUNT
        if abs(getattr(adjustment, column)) > largest:
            problems.append(Issue.of("bad_adjustment", column=column, what=column, least=-largest, most=largest))
    return problems


def save_adjustment(write: Write, adjustment: Adjustment) -> None:
    """Store a new or edited adjustment. Its date, venue, player and note must be no other's."""
    adjustment.league, adjustment.note = write.league, tidy(adjustment.note)
    problems = [issue.message for issue in check_adjustment(adjustment)]
    if any(owned and owned.league_id != write.league.pk for owned in (adjustment.player, adjustment.venue)):
        problems.append(f"the player or venue is not in {write.league}")
    twins = Adjustment.objects.filter(
        player=adjustment.player, date=adjustment.date, venue=adjustment.venue, note=adjustment.note
    )
    if twins.exclude(pk=adjustment.pk or 0).exists():
        problems.append("there is already an adjustment with this date, venue, player and note")
    if problems:
        raise Refused(*(f"{adjustment}: {problem}" for problem in problems))
    old = Adjustment.objects.filter(pk=adjustment.pk).first() if adjustment.pk else None
    for one in filter(None, (old, adjustment)):
        refuse(limits_of(write).on_night(one.date, one.venue_id))
    adjustment.save()
    write.log("changed" if old else "added", adjustment, snapshot(old) if old else None, snapshot(adjustment))
    write.touch_players([adjustment.player_id, old.player_id if old else None])


def remove_adjustment(write: Write, adjustment: Adjustment) -> None:
    refuse(limits_of(write).on_night(adjustment.date, adjustment.venue_id))
    write.log("removed", adjustment, snapshot(adjustment))
    write.touch_players([adjustment.player_id])
    adjustment.delete()
