"""Short ways to set up a league, through the product's own write path."""

import csv
import datetime
import io
from decimal import Decimal

from django.core.management import call_command

from league.changes.writing import writing
from league.core.date_ranges import ALL_TIME
from league.models import League, Player, Staff, User
from league.roster.finding import players_named, venue_named
from league.roster.saving import add_players, add_venue
from league.rules.engine.facts import FinishDraft
from league.rules.files import presets, read_source, read_text
from points.rule_changes.applying import create_league
from points.standings.boards import find_board_filter, standings
from tournaments.models import Adjustment
from tournaments.results.adjustments import save_adjustment
from tournaments.results.awards import save_awards
from tournaments.results.drafts import AwardDraft, GameDraft
from tournaments.results.games import GameSave
from tournaments.results.submitting import save_game

PASSWORD = "a-long-test-password"
VENUE = "The Anchor"


def day(text):
    return datetime.date.fromisoformat(text) if isinstance(text, str) else text


def make_league(rules="points-league", slug=None, **details):
    """`rules` is a preset's name or the text of a rules file."""
    file = read_source(rules) if rules in presets() else read_text(rules)
    return create_league(slug or f"league-{League.objects.count() + 1}", file, **details)


def player(league, name, **details):
    """The player with this name, added if new."""
    if found := players_named(league, name):
        return found[0]
    new = Player(name=name, **details)
    with writing(league) as write:
        add_players(write, [new])
    return new


def venue(league, name=VENUE):
    with writing(league) as write:
        return venue_named(league, name) or add_venue(write, name)


def draft(league, date, *finishers, at=VENUE, **game):
    """Each finisher is a name, placed by its position, or a dict of `FinishDraft` fields with names for players."""
    finishes = []
    for place, finisher in enumerate(finishers, 1):
        fields = {"place": place, **({"player": finisher} if isinstance(finisher, str) else finisher)}
        fields["player"] = player(league, fields["player"]).pk
        fields["eliminated_by"] = tuple(player(league, name).pk for name in fields.get("eliminated_by", ()))
        finishes.append(FinishDraft(**fields))
    return GameDraft(day(date), venue(league, at).pk, tuple(finishes), **game)


def play(league, date, *finishers, **game):
    """Store a game, as in `play(league, "2026-03-03", "Ann", "Bob", players=9)`."""
    with writing(league) as write:
        return save_game(write, GameSave(draft(league, date, *finishers, **game)))


def give(league, date, name, award, at=VENUE, **details):
    """Store an award, and return the warnings."""
    with writing(league) as write:
        save_awards(write, [AwardDraft(day(date), venue(league, at).pk, player(league, name).pk, award, **details)])
    return write.warnings


def adjust(league, date, name, note="Brought forward", **figures):
    adjustment = Adjustment(date=day(date), player=player(league, name), note=note, **figures)
    with writing(league) as write:
        save_adjustment(write, adjustment)
    return adjustment


def figures(league, measure="points", board="", span=ALL_TIME) -> dict[str, Decimal]:
    league.refresh_from_db()
    return {row.name: row.totals.value(measure) for row in standings(league, find_board_filter(league, board, span))}


def staff(league, role="manager", venues=(), username=None, region=None):
    user = User.objects.create_user(username or f"{role}-{User.objects.count() + 1}", password=PASSWORD)
    Staff.objects.create(league=league, user=user, role=role, region=region).venues.set(venues)
    return user


def run(*words):
    """Run a command. Returns its standard output and standard error."""
    out, err = io.StringIO(), io.StringIO()
    call_command(*map(str, words), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def table(*words):
    """Run a command that prints a table, and return its rows."""
    return list(csv.DictReader(io.StringIO(run(*words, "--format", "csv")[0])))
