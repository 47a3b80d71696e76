"""The admin's pages for merging, for likely duplicates and for anonymising. They are for managers only."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.db.models import Count, Max, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from league.access.scope import require_scope
from league.admin.base import ScopedAdmin, attempt
from league.core.names import _as_id
from league.models import Player, Venue
from tournaments.identity.anonymise import anonymise
from tournaments.identity.duplicates import MOST_LISTED, likely_duplicates, restore_pair, tell_apart
from tournaments.identity.players import merge_players, merge_problems, numbered, undo_merge
from tournaments.identity.venues import merge_venues, venue_merge_problems
from tournaments.models import DistinctPair, Finish, Game, PlayerMerge

_LISTED = 20
_QUEUE = "admin:league_player_duplicates"


def _merged(request: HttpRequest, pair: list[Any], merge: Callable[..., object], name: Callable[[Any], str]) -> int:
    """Merge the two if the form chose one to keep. Returns that one's id, or 0."""
    kept, duplicate = sorted(pair, key=lambda one: one.pk != _as_id(request.POST.get("keep")))
    if kept.pk != _as_id(request.POST.get("keep")):
        return 0
    done = attempt(request, lambda write: merge(write, kept, duplicate), f"Merged {name(duplicate)} into {name(kept)}.")
    return int(kept.pk) if done else 0


def _add_records(players: Iterable[Any]) -> None:
    """Give each player a `record`: how many games, and the first and last day."""
    players = list(players)
    finishes = Finish.objects.filter(player__in=players, game__status=Game.Status.FINISHED).values("player")
    totals = finishes.annotate(games=Count("pk"), first=Min("game__event__date"), last=Max("game__event__date"))
    records = {row["player"]: row for row in totals}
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
            one, other = (self.object_or_404(request, _as_id(request.POST.get(name))) for name in ("one", "other"))
            decide, outcome = (restore_pair, "may") if "restore" in request.POST else (tell_apart, "won't")
            announcement = f"{numbered(one)} and {numbered(other)} {outcome} be suggested again."
            attempt(request, lambda write: decide(write, one, other), announcement)
            return redirect(_QUEUE)
        found = likely_duplicates(league)
        players = Player.objects.in_bulk({pk for pair in found[:_LISTED] for pk in pair})
        _add_records(players.values())
        return self.render(
            request,
            "admin/identity/duplicates.html",
            "Likely duplicates",
            pairs=[(players[one], players[other]) for one, other in found[:_LISTED] if players.keys() >= {one, other}],
            waiting=len(found[_LISTED:]),
            capped=len(found) == MOST_LISTED,
            merges=PlayerMerge.objects.filter(league=league).select_related("kept", "duplicate")[:_LISTED],
            distinct=DistinctPair.objects.filter(league=league)
            .select_related("one", "other")
            .order_by("-pk")[:_LISTED],
        )

    def merge_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        player = self.object_or_404(request, pk)
        if "with" not in request.GET:
            typed = request.GET.get("q", "").replace("\0", "")
            others = self.get_search_results(request, self.get_queryset(request).exclude(pk=pk), typed)[0]
            matches = list(others[:_LISTED]) if typed.strip() else []
            _add_records(matches)
            context = {"player": player, "typed": typed, "matches": matches}
            return self.render(request, "admin/identity/find_duplicate.html", f"Merge {player}", **context)
        pair = [player, self.object_or_404(request, _as_id(request.GET["with"]))]
        problems = merge_problems(*pair)
        if not problems and (kept := _merged(request, pair, merge_players, numbered)):
            return redirect(_QUEUE) if "queue" in request.GET else redirect("admin:league_player_change", kept)
        _add_records(pair)
        for one in pair:
            one.venues = Venue.objects.filter(events__games__finishes__player=one).distinct()
        context = {"pair": pair, "problems": problems}
        return self.render(request, "admin/identity/merge_players.html", "Merge two players", **context)

    def unmerge_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if PlayerMerge.objects.filter(pk=pk).exclude(league=require_scope(request).league).exists():
            raise Http404
        attempt(request, partial(undo_merge, merge_id=pk), lambda one: f"{numbered(one)} is a separate player again.")
        return redirect(_QUEUE)

    def anonymise_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        player = self.object_or_404(request, pk)
        change = partial(anonymise, player=player)
        if "sure" in request.POST and attempt(request, change, lambda now: f"Player {player.number} is now {now}."):
            return redirect("admin:league_player_change", pk)
        return self.render(request, "admin/identity/anonymise.html", f"Anonymise {player}", player=player)


class VenueIdentityPages(ScopedAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [self.page("<int:pk>/merge/", self.merge_view, "merge"), *super().get_urls()]

    def merge_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        venue = self.object_or_404(request, pk)
        if "with" not in request.GET:
            context: dict[str, Any] = {"venue": venue, "others": self.get_queryset(request).exclude(pk=pk)}
            return self.render(request, "admin/identity/merge_venues.html", f"Merge {venue}", **context)
        pair = [venue, self.object_or_404(request, _as_id(request.GET["with"]))]
        problems = venue_merge_problems(*pair)
        if not problems and (kept := _merged(request, pair, merge_venues, str)):
            return redirect("admin:league_venue_change", kept)
        for one in pair:
            games = Game.objects.finished().filter(event__venue=one)
            one.record = games.aggregate(games=Count("pk"), first=Min("event__date"), last=Max("event__date"))
        context = {"pair": pair, "problems": problems}
        return self.render(request, "admin/identity/merge_venues.html", "Merge two venues", **context)
