"""The admin's pages for merging, for likely duplicates and for anonymising. They are for managers only."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import messages
from django.db.models import Count, Max, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin, show_warnings
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.models import Player, Venue
from tournaments.identity.anonymise import anonymise
from tournaments.identity.duplicates import MOST_LISTED, likely_duplicates, restore_pair, tell_apart
from tournaments.identity.players import merge_players, merge_problems, numbered, undo_merge
from tournaments.identity.venues import merge_venues, venue_merge_problems
from tournaments.models import DistinctPair, Finish, Game, PlayerMerge

_SHOWN = 20
_QUEUE = "admin:league_player_duplicates"


def _attempt(request: HttpRequest, change: Callable[[Write], str]) -> bool:
    """Run a change that returns its own announcement. Says whether it was stored."""
    scope = require_scope(request)
    try:
        with writing(scope.league, scope.user) as write:
            announcement = change(write)
    except Refused as refusal:
        for problem in refusal.problems:
            messages.error(request, problem)
        return False
    messages.success(request, announcement)
    show_warnings(request, write.warnings)
    return True


def _id(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 18 else 0


def _kept_first(request: HttpRequest, pair: list[Any]) -> list[Any]:
    """Empty unless the form chose one of the two."""
    keep = _id(request.POST.get("keep"))
    return sorted(pair, key=lambda one: one.pk != keep) if any(one.pk == keep for one in pair) else []


def _add_records(players: Iterable[Any]) -> None:
    """Give each player a `record`: how many games, and the first and last day."""
    players = list(players)
    finishes = Finish.objects.filter(player__in=players, game__status=Game.Status.FINISHED).values("player")
    spans = finishes.annotate(games=Count("pk"), first=Min("game__event__date"), last=Max("game__event__date"))
    records = {row["player"]: row for row in spans}
    for player in players:
        player.record = records.get(player.pk)


class PlayerIdentityPages(ScopedAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("duplicates/", self.duplicates_view, "duplicates"),
            self.page("merges/<int:pk>/undo/", require_POST(self.unmerge_view), "unmerge"),
            self.page("<int:pk>/merge/", self.merge_view, "merge"),
            self.page("<int:pk>/anonymise/", self.anonymise_view, "anonymise"),
            *super().get_urls(),
        ]

    def duplicates_view(self, request: HttpRequest) -> HttpResponse:
        league = require_scope(request).league
        if request.method == "POST":
            one, other = (self._player(request, _id(request.POST.get(name))) for name in ("one", "other"))

            def decide(write: Write) -> str:
                if "restore" in request.POST:
                    restore_pair(write, one, other)
                    return f"{numbered(one)} and {numbered(other)} may be suggested again."
                tell_apart(write, one, other)
                return f"{numbered(one)} and {numbered(other)} won't be suggested again."

            _attempt(request, decide)
            return redirect(_QUEUE)
        found = likely_duplicates(league)
        players = Player.objects.in_bulk({pk for pair in found[:_SHOWN] for pk in pair})
        _add_records(players.values())
        return self.render(
            request,
            "admin/identity/duplicates.html",
            "Likely duplicates",
            pairs=[(players[one], players[other]) for one, other in found[:_SHOWN] if players.keys() >= {one, other}],
            waiting=len(found[_SHOWN:]),
            capped=len(found) == MOST_LISTED,
            merges=PlayerMerge.objects.filter(league=league).select_related("kept", "duplicate")[:_SHOWN],
            distinct=DistinctPair.objects.filter(league=league).select_related("one", "other").order_by("-pk")[:_SHOWN],
        )

    def merge_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        player = self._player(request, pk)
        if "with" not in request.GET:
            typed = request.GET.get("q", "").replace("\0", "")
            others = self.get_search_results(request, self.get_queryset(request).exclude(pk=pk), typed)[0]
            matches = list(others[:_SHOWN]) if typed.strip() else []
            _add_records(matches)
            context = {"player": player, "typed": typed, "matches": matches}
            return self.render(request, "admin/identity/find_duplicate.html", f"Merge {player}", **context)
        pair = [player, self._player(request, _id(request.GET["with"]))]
        problems = merge_problems(*pair)
        if not problems and (chosen := _kept_first(request, pair)):
            kept, duplicate = chosen

            def merge(write: Write) -> str:
                merge_players(write, kept, duplicate)
                return f"Merged {numbered(duplicate)} into {numbered(kept)}."

            if _attempt(request, merge):
                return redirect(_QUEUE) if "queue" in request.GET else redirect("admin:league_player_change", kept.pk)
        _add_records(pair)
        for one in pair:
            one.venues = Venue.objects.filter(events__games__finishes__player=one).distinct()
        context = {"pair": pair, "problems": problems}
        return self.render(request, "admin/identity/merge_players.html", "Merge two players", **context)

    def unmerge_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if PlayerMerge.objects.filter(pk=pk).exclude(league=require_scope(request).league).exists():
            raise Http404
        _attempt(request, lambda write: f"{numbered(undo_merge(write, pk))} is a separate player again.")
        return redirect(_QUEUE)

    def anonymise_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        player = self._player(request, pk)
        confirmed = request.method == "POST" and "sure" in request.POST
        if confirmed and _attempt(request, lambda write: f"Player {player.number} is now {anonymise(write, player)}."):
            return redirect("admin:league_player_change", pk)
        return self.render(request, "admin/identity/anonymise.html", f"Anonymise {player}", player=player)

    def _player(self, request: HttpRequest, pk: int) -> Any:
        return get_object_or_404(self.get_queryset(request), pk=pk)


class VenueIdentityPages(ScopedAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [self.page("<int:pk>/merge/", self.merge_view, "merge"), *super().get_urls()]

    def merge_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        venues = self.get_queryset(request)
        venue = get_object_or_404(venues, pk=pk)
        if "with" not in request.GET:
            others = venues.exclude(pk=pk).prefetch_related(None)
            return self.render(
                request, "admin/identity/merge_venues.html", f"Merge {venue}", venue=venue, others=others
            )
        pair = [venue, get_object_or_404(venues, pk=_id(request.GET["with"]))]
        problems = venue_merge_problems(*pair)
        if not problems and (chosen := _kept_first(request, pair)):
            kept, duplicate = chosen

            def merge(write: Write) -> str:
                merge_venues(write, kept, duplicate)
                return f"Merged {duplicate} into {kept}."

            if _attempt(request, merge):
                return redirect("admin:league_venue_change", kept.pk)
        for one in pair:
            games = Game.objects.finished().filter(event__venue=one)
            one.record = games.aggregate(games=Count("pk"), first=Min("event__date"), last=Max("event__date"))
        context = {"pair": pair, "problems": problems}
        return self.render(request, "admin/identity/merge_venues.html", "Merge two venues", **context)
