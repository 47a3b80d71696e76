"""What every public view shares: finding the league, letting people in, and the cache of rendered pages.

A page is the same for everyone who is let in. It never shows who is logged in, so one copy serves them all, and
access is checked before the cache is.
"""

import datetime
import hashlib
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.cache import add_never_cache_headers, get_conditional_response
from django.views.decorators.http import require_safe

from league.access.privacy import Privacy
from league.access.tv_links import BRANDING, REPLACED, tv_token, tv_token_opens
from league.core.database.saves_first import give_way
from league.core.database.waiting import in_turn
from league.core.names import tidy
from league.core.revision_cache import RevisionCache
from league.models import League
from league.roster.finding import _leagues_at
from league.rules.engine.rulebook import Rulebook
from league.rules.engine.rules import Final, Rules
from league.rules.versions import rulebook
from points.site.branding.theme import _chip, _stylesheet
from points.site.requests.catalogue import Catalogue, catalogue

# Any other parameter, such as a chat app's tracking code, neither changes a page nor makes another copy of it.
PARAMETERS = (
    *("board", "period", "month", "season", "venue", "region", "q", "sort", "page", "top", "theme"),
    # These name the job that makes a download.
    *("job", "file"),
)
_LONGEST_VALUE = 120
_SETTINGS = [field.attname for field in League._meta.fields if field.editable]
# In bytes.
_ROOM = 6_000_000
# The addresses that every page's frame has.
_IN_THE_FRAME = "home me rankings results venues scoring search champions news tv preview theme icon".split()  # noqa: SIM905


@dataclass
class LeagueRequest:
    """One request for one league's page."""

    http: HttpRequest
    league: League

    @cached_property
    def query(self) -> dict[str, str]:
        values = ((name, tidy(self.http.GET.get(name, "")[:_LONGEST_VALUE])) for name in PARAMETERS)
        return {name: value for name, value in values if value}

    @cached_property
    def today(self) -> datetime.date:
        return self.league.today()

    @cached_property
    def privacy(self) -> Privacy:
        return Privacy(self.league)

    @cached_property
    def catalogue(self) -> Catalogue:
        return catalogue(self.league)

    @cached_property
    def book(self) -> Rulebook:
        return rulebook(self.league)

    @cached_property
    def rules(self) -> Rules:
        return self.book.on(self.today)

    @cached_property
    def final(self) -> Final | None:
        """The final that the league's pages lead with."""
        return next(iter(self.rules.finals.values()), None) if self.catalogue.has_rules else None

    @cached_property
    def origin(self) -> str:
        return f"{self.http.scheme}://{self.http.get_host()}"

    @property
    def brand_query(self) -> str:
        """For the addresses of the colours and the logo: a browser keeps them until `v` changes."""
        colour = self.league.colour
        version = digest(f"{_stylesheet(colour)} {_chip(colour)} {self.league.logo.name}".encode())
        # A page that was opened by a TV link has no login to load them with.
        by_link = self.http.resolver_match and "token" in self.http.resolver_match.kwargs
        return query_string({"v": version, "token": by_link and tv_token(self.league, BRANDING)})

    def url(self, name: str, *args: object) -> str:
        return reverse(f"site:{name}", args=[self.league.slug, *args])

    def whole(self, name: str, default: int = 1) -> int:
        """A parameter that counts from 1."""
        text = self.query.get(name, "")
        return max(1, int(text)) if text.isascii() and text.isdecimal() else default

    def page(self, rows: Any, per_page: int) -> "Page[Any]":
        """The page that was asked for, or the last."""
        return Paginator(rows, per_page).get_page(self.whole("page"))

    def render(self, template: str, context: Mapping[str, Any] | None = None, status: int = 200) -> HttpResponse:
        """Without the HTTP request, so that nothing of one person's can get into a page that others are served."""
        shared = {"site": self, "league": self.league, "slug": self.league.slug, "path": self.http.path}
        return HttpResponse(
            render_to_string(f"points/site/{template}.html", {**shared, **(context or {})}), status=status
        )


@lru_cache(maxsize=200)
def frame_links(slug: str) -> dict[str, str]:
    return {name: reverse(f"site:{name}", args=[slug]) for name in _IN_THE_FRAME}


def query_string(parameters: Mapping[str, object], **changes: object) -> str:
    """With its question mark, or empty."""
    text = urlencode({name: value for name, value in {**parameters, **changes}.items() if value})
    return f"?{text}" if text else ""


def digest(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=8).hexdigest()


View = Callable[..., HttpResponse]
_pages: RevisionCache[tuple[bytes, dict[str, str]]] = RevisionCache(_ROOM)


def public(*, standings_only: bool = False, tv_screen: str = "") -> Callable[[View], View]:
    """Turn `view(request, ...)` into a Django view. A `standings_only` page outlives writes that move no board.

    A TV link for `tv_screen` opens the page without a login.
    """

    def decorate(view: View) -> View:
        @require_safe
        @wraps(view)
        def serve(http: HttpRequest, slug: str, token: str = "", **arguments: Any) -> HttpResponse:
            league = league_or_404(slug)
            request = LeagueRequest(http, league)
            if tv_screen and (token := token or http.GET.get("token", "")):
                if not tv_token_opens(league, tv_screen, token):
                    raise PermissionDenied(REPLACED)
            elif not request.privacy.lets_in(http):
                return turn_away(http)
            response = _cached(request, standings_only, lambda: view(request, **arguments))
            # A browser asks each time, and is told when its copy is still good.
            keep = response.headers.get("Cache-Control", "no-cache")
            response["Cache-Control"] = f"private, {keep}" if league.private else keep
            if response.status_code != 200:
                return response
            return get_conditional_response(http, etag=response["ETag"], response=response) or response

        return serve

    return decorate


def league_or_404(slug: str) -> League:
    for league in _leagues_at(slug):
        return league
    raise Http404


def turn_away(http: HttpRequest) -> HttpResponse:
    """The answer for someone whom a private league doesn't let in."""
    if http.user.is_authenticated:
        raise PermissionDenied("This league is private, and your login is not one of its members.")
    to_login = redirect_to_login(http.get_full_path(), reverse("site:login"))
    add_never_cache_headers(to_login)
    return to_login


def _cached(request: LeagueRequest, standings_only: bool, view: Callable[[], HttpResponse]) -> HttpResponse:
    league = request.league
    key = (request.origin, request.http.path, *request.query.items())
    # The league was read first, so a page may be newer than its version but never older.
    facts = (league.standings_revision, request.catalogue) if standings_only else league.revision
    version = (league.rules_stamp, facts, request.today, [str(getattr(league, name)) for name in _SETTINGS])
    if (kept := _pages.get(key, version)) is None:
        with in_turn(key):
            if (kept := _pages.get(key, version)) is None:
                return _built(request, view, key, version)
    return HttpResponse(kept[0], headers=kept[1])


def _built(request: LeagueRequest, view: Callable[[], HttpResponse], key: Hashable, version: object) -> HttpResponse:
    if not request.catalogue.has_rules:
        raise Http404
    give_way()
    response = view()
    if response.status_code == 200:
        response["ETag"] = f'"{digest(response.content)}"'
        _pages.put(key, version, (response.content, dict(response.headers)), len(response.content) + 2000)
    return response
