"""The coming games as an iCalendar feed."""

import datetime

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from icalendar import Calendar, Event

from league.models import Venue
from points.site.requests.league_request import LeagueRequest, public
from points.site.views.venues import offers
from tournaments.calendar.schedules import next_games

_DAYS_AHEAD = 91
# Schedules give no end, and a calendar needs one.
_LENGTH = datetime.timedelta(hours=3)


@public()
def calendar(request: LeagueRequest, pk: int | None = None) -> HttpResponse:
    league = request.league
    venue = None if pk is None else get_object_or_404(Venue, league=league, pk=pk)
    feed = Calendar()
    feed.add("prodid", "-//Chip Leader//Games//EN")
    feed.add("version", "2.0")
    feed.add("x-wr-calname", f"{league.name} at {venue.name}" if venue else league.name)
    for game in next_games(league, venue, days=_DAYS_AHEAD, first=request.today):
        start = game.starts_at.astimezone(datetime.UTC)
        event = Event()
        event.add("uid", f"{league.slug}-{game.venue.pk}-{game.starts_at:%Y%m%dT%H%M}@chipleader")
        event.add("dtstamp", datetime.datetime.combine(request.today, datetime.time(), datetime.UTC))
        event.add("dtstart", start)
        event.add("dtend", start + _LENGTH)
        event.add("summary", f"{league.name} at {game.venue.name}")
        event.add("location", ", ".join(filter(None, (game.venue.name, game.venue.address))))
        event.add("url", request.origin + request.url("venue", game.venue.pk))
        if details := "\n".join(filter(None, (*offers(request, game), game.note))):
            event.add("description", details)
        feed.add_component(event)
    return HttpResponse(feed.to_ical(), content_type="text/calendar; charset=utf-8")
