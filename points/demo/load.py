"""Builds the demo leagues through the product's own write path."""

import datetime
import random
from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from typing import Any

from django.conf import settings
from django.db import transaction

from league.changes.writing import Write, snapshot, writing
from league.models import League, Player, Region, Season, Suspension, Venue
from league.models.rules import Promotion
from league.roster.hosts import host_with_name
from league.roster.saving import add_players
from league.rules.files import from_toml, read_text
from league.rules.versions import rulebook
from points.demo.finals import hold_finals, pay_old_prizes
from points.demo.results import Inventor, Regular
from points.rule_changes.applying import create_league
from tournaments.calendar.schedules import save_schedule
from tournaments.models import HostRate, Schedule, VenueRate
from tournaments.results.awards import save_awards
from tournaments.results.drafts import GameDraft
from tournaments.results.games import GameSave
from tournaments.results.submitting import save_games
from tournaments.statements.issuing import issue_statements, set_paid
from tournaments.statements.rates import save_rate

YEAR = datetime.timedelta(days=364)


def load_demo() -> Iterator[League]:
    """Make each demo league that is not there, with up to a year of games, up to yesterday."""
    demo = from_toml((settings.FIXTURES / "demo" / "demo.toml").read_text("utf-8"))
    names = [" ".join(name) for name in product(demo["first_names"].split(), demo["surnames"].split())]
    for slug, spec in demo["leagues"].items():
        if not League.objects.filter(slug=slug).exists():
            with transaction.atomic():
                league = _build(slug, spec, names)
            yield league


def _build(slug: str, spec: dict[str, Any], names: list[str]) -> League:
    dice = random.Random(slug)
    looks = {key: spec[key].strip() for key in ("colour", "tagline", "house_rules")}
    league = create_league(slug, read_text(spec["rules"]), **looks)
    today, weeks = league.today(), spec.get("weeks", 52)
    with writing(league) as write:
        venues = [_add_venue(write, venue, weeks) for venue in spec["venues"]]
        if not any(final.weeks for final in rulebook(league).on().finals.values()):
            _add_seasons(league, today)
        _add_promotions(write, venues[0], _nights(today, spec["venues"][0]["weekday"]))
        inventor = _recruit(write, dice, dice.sample(names, spec["players"] + 1), venues)
        games = [
            game
            for venue, usual in zip(venues, spec["venues"], strict=True)
            for day in _nights(today, usual["weekday"])[-weeks:]
            for game in inventor.night(day, venue.pk, usual["field"], spec["games_per_night"])
        ]
        # One night's sheet has not come in.
        late = (_nights(today, spec["venues"][-1]["weekday"])[-2], venues[-1].pk)
        games = sorted((game for game in games if (game.date, game.venue) != late), key=lambda game: game.identity)
        save_games(write, map(GameSave, games))
        save_awards(write, (award for game in games for award in inventor.awards(game)))
        _leave_work_for_the_desk(write, inventor, games[-1])
        write.settle()
        hold_finals(write, inventor, venues[0])
        pay_old_prizes(write)
        _keep_the_books(write, today)
    return league


def _nights(today: datetime.date, weekday: int) -> list[datetime.date]:
    days = (today - datetime.timedelta(days=ago) for ago in range(YEAR.days, 0, -1))
    return [day for day in days if day.weekday() == weekday]


def _add_venue(write: Write, spec: dict[str, Any], weeks: int) -> Venue:
    league = write.league
    region = Region.objects.get_or_create(league=league, name=spec["region"])[0] if spec["region"] else None
    tables = 1 + (spec["field"] - 1) // 12
    venue = Venue.objects.create(
        league=league, name=spec["name"], address=spec["address"], region=region, tables=tables
    )
    start = league.today() - datetime.timedelta(weeks=weeks)
    weekly = Schedule(venue=venue, weekday=spec["weekday"], time=datetime.time(19, 30), start=start)
    if "host" in spec:
        weekly.host = league.hosts.filter(name=spec["host"]).first() or host_with_name(write, spec["host"])
    if "fees" in spec:
        save_rate(write, VenueRate(venue=venue, fee_per_night=spec["fees"][0], fee_per_player=spec["fees"][1]))
    save_schedule(write, weekly)
    return venue


def _keep_the_books(write: Write, today: datetime.date) -> None:
    """Last month's statements are still to be issued, and one of the month before is unpaid."""
    if write.league.venuerates.exists():
        save_rate(write, HostRate(pay_per_night=30))
        month = today.replace(day=1) - datetime.timedelta(days=40)
        for statement in [*issue_statements(write, month), *issue_statements(write, month, hosts=True)][1:]:
            set_paid(write, statement, today)


def _leave_work_for_the_desk(write: Write, inventor: Inventor, latest: GameDraft) -> None:
    """A suspension, and a second spelling of a player's name."""
    last = Player.objects.get(pk=next(f.player for f in latest.finishes[::-1] if f.player != inventor.official))
    days = {"start": latest.date + datetime.timedelta(days=1), "end": latest.date + datetime.timedelta(days=7)}
    suspension = Suspension.objects.create(player=last, reason="Invented for the demo.", **days)
    write.log("suspended", suspension, after=snapshot(suspension))
    add_players(write, [Player(name=last.name[:-2] + last.name[-1])])


def _add_seasons(league: League, today: datetime.date) -> None:
    for year, (quarter, name) in product(
        (today.year - 1, today.year), enumerate(("Winter", "Spring", "Summer", "Autumn"))
    ):
        start = datetime.date(year, 3 * quarter + 1, 1)
        end = (start + datetime.timedelta(days=95)).replace(day=1) - datetime.timedelta(days=1)
        if today - YEAR <= end and start <= today:
            Season.objects.create(league=league, name=f"{name} {year}", start=start, end=end)


def _add_promotions(write: Write, venue: Venue, nights: list[datetime.date]) -> None:
    counts_wins = rulebook(write.league).on().default_board == "wins"
    offer: dict[str, Any] = (
        {"name": "Double wins", "wins": 2} if counts_wins else {"name": "Double points", "points": Decimal(2)}
    )
    for day in (*nights[3::8], nights[-1] + datetime.timedelta(weeks=2)):
        Promotion.objects.create(league=write.league, venue=venue, start=day, end=day, **offer)
    write.rules_changed()


def _recruit(write: Write, dice: random.Random, names: list[str], venues: list[Venue]) -> Inventor:
    official, *players = (Player(name=name, number=str(100 + position)) for position, name in enumerate(names))
    official.guest = True
    founders, newcomers = players[: len(players) * 2 // 3], players[len(players) * 2 // 3 :]
    add_players(write, [official, *founders])
    for newcomer in newcomers[::2]:
        newcomer.referred_by = dice.choice(founders)
    add_players(write, newcomers)

    opening = write.league.today() - YEAR
    regulars = []
    for player in players:
        late = dice.randrange(YEAR.days) if player in newcomers else 0
        keenness, locals_ = dice.uniform(0.3, 2) ** 2, dice.sample(venues, dice.choice((1, 1, 2)))
        habits = {venue.pk: keenness * (1 if venue in locals_ else 0.04) for venue in venues}
        regulars.append(Regular(player.pk, dice.gauss(0, 0.35), opening + datetime.timedelta(days=late), habits))
    return Inventor(dice, rulebook(write.league).on(), regulars, official.pk)
