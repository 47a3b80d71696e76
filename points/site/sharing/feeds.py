"""The coming games and finals as an iCalendar feed."""

import datetime

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from icalendar import Calendar, Event, Timezone

from league.models import Venue
from points.site.presenters.coming_games import ComingGame, coming_games
from points.site.requests.league_request import LeagueRequest, public

_DAYS_AHEAD = 91
# Schedules give no end, and a calendar needs one.
_LENGTH = datetime.timedelta(hours=3)
_DAY = datetime.timedelta(days=1)


@public()
def calendar(request: LeagueRequest, pk: int | None = None) -> HttpResponse:
    league = request.league
    venue = None if pk is None else get_object_or_404(Venue, league=league, pk=pk)
    feed = Calendar()
    feed.add("prodid", "-//Chip Leader//Games//EN")
    feed.add("version", "2.0")
    feed.add("x-wr-calname", f"{league.name} at {venue.name}" if venue else league.name)
    feed.add("refresh-interval", datetime.timedelta(hours=6), parameters={"VALUE": "DURATION"})
    # The same, as Outlook reads it.
    feed.add("x-published-ttl", "PT6H")
    for game in coming_games(request, None, venue, _DAYS_AHEAD):
        feed.add_component(_event(request, game))
    if not feed.subcomponents:
        # The standard has no empty calendar, so this one holds a time zone.
        feed.add_component(Timezone.from_tzid("UTC", first_date=request.today, last_date=request.today + _DAY))
    return HttpResponse(feed.to_ical(), content_type="text/calendar; charset=utf-8")


def _event(request: LeagueRequest, game: ComingGame) -> Event:
    league, event = request.league, Event()
    event.add("uid", f"{league.slug}-{game.key}@chipleader")
    event.add("dtstamp", datetime.datetime.combine(request.today, datetime.time(), datetime.UTC))
    # Of two copies of an event, an app keeps the one with the higher number.
    event.add("sequence", league.revision)
    start = game.starts_at.astimezone(datetime.UTC) if game.starts_at else game.date
    event.add("dtstart", start)
    event.add("dtend", start + (_LENGTH if game.starts_at else _DAY))
    event.add("summary", f"{league.name} at {game.title}" if game.starts_at else f"{league.name}: {game.title}")
    if game.venue:
        event.add("location", ", ".join(filter(None, (game.venue.name, game.venue.address))))
    event.add("url", request.origin + game.address)
    if details := "\n".join(filter(None, (*game.offers, game.note))):
        event.add("description", details)
    return event
