"""The league's notices and recaps, as pages and as an Atom feed."""

import datetime

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.feedgenerator import Atom1Feed
from django.utils.text import Truncator

from league.core.names import tidy
from league.models import Venue
from points.site.requests.league_request import LeagueRequest, public
from points.site.views.results import finished_games, with_winners
from tournaments.models import Post

_PER_PAGE, _IN_FEED, _ON_A_CARD = 15, 30, 3
_FRESH = datetime.timedelta(days=30)


def _posts(request: LeagueRequest) -> QuerySet[Post]:
    return request.league.posts.select_related("venue")


def _pinned(request: LeagueRequest) -> QuerySet[Post]:
    return _posts(request).filter(pinned_until__gte=request.today)


def _latest(request: LeagueRequest, venue: Venue | None = None) -> list[Post]:
    """For the home, without what is pinned above it, or for a venue's page. Old news leaves both."""
    since = datetime.datetime.combine(request.today - _FRESH, datetime.time(), datetime.UTC)
    fresh, pinned = Q(posted_at__gte=since), Q(pinned_until__gte=request.today)
    return list(_posts(request).filter((fresh | pinned) & Q(venue=venue) if venue else fresh & ~pinned)[:_ON_A_CARD])


@public()
def news(request: LeagueRequest) -> HttpResponse:
    return request.render("news/news", {"page": request.page(_posts(request), _PER_PAGE)})


@public()
def post(request: LeagueRequest, pk: int) -> HttpResponse:
    post = get_object_or_404(_posts(request), pk=pk)
    games = finished_games(request).filter(event__venue=post.venue, event__date=post.night) if post.night else None
    results = with_winners(request, games.reverse()) if games is not None else []
    return request.render("news/post", {"post": post, "results": results, "summary": Truncator(post.text).chars(160)})


@public()
def feed(request: LeagueRequest) -> HttpResponse:
    name, origin = tidy(request.league.name), request.origin
    page, own = origin + request.url("news"), origin + request.url("news-feed")
    atom = Atom1Feed(title=f"{name} news", description="", author_name=name, link=page, feed_url=own)
    for post in _posts(request)[:_IN_FEED]:
        link = origin + request.url("post", post.pk)
        text = render_to_string("points/site/news/text.html", {"post": post}).strip()
        atom.add_item(post.title, link, text, unique_id=link, pubdate=post.posted_at, updateddate=post.updated_at)
    return HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)
