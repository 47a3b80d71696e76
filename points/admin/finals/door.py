"""The door list of a final, for its managers and for the hosts of its venue."""

from collections import Counter

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.http import urlencode

from league.access.scope import Scope, require_scope
from league.changes.writing import writing
from league.core.downloads import FORMATS, download
from league.core.errors import Refused
from league.core.names import _as_id, fold
from league.core.tabular import Cell
from points.admin.finals.base import PeriodPages
from points.finals.door import check_in, door_list
from points.finals.lists import Qualifiers
from points.invitations.records import replies_of
from tournaments.results.checks.door_lists import DoorList


class DoorPages(PeriodPages):
    def door_urls(self) -> list[URLPattern]:
        return [
            self.period_page("door/", self.door, "door", needs="view"),
            self.period_page("door.<str:format>", self.door_file, "door_file", needs="view"),
        ]

    def door(self, request: HttpRequest, listing: Qualifiers) -> HttpResponse:
        scope = _at_the_door(request, listing)
        if request.method == "POST":
            return _check_in(request, scope, listing)
        door, search = door_list(scope.league, listing.key, listing.period.end), request.GET.get("q", "").strip()
        needed: Counter[int] = Counter()
        for seat in door.seats:
            needed.update(seat.chips)
        return self.show(
            request,
            "door",
            f"Door list: {listing.title}",
            listing,
            door=door,
            seats=[seat for seat in door.seats if fold(search) in fold(seat.name) or search == seat.number],
            search=search,
            replies=(replies := replies_of(scope.league, listing)),
            coming={player for player, reply in replies.items() if reply},
            arrived=sum(seat.checked_in for seat in door.seats),
            suspended=[seat for seat in door.seats if seat.suspended],
            needed=sorted(needed.items()),
            in_play=sum(seat.stack for seat in door.seats),
        )

    def door_file(self, request: HttpRequest, listing: Qualifiers, format: str) -> HttpResponse:
        scope = _at_the_door(request, listing)
        if format not in FORMATS:
            raise Http404
        door = door_list(scope.league, listing.key, listing.period.end)
        chips = [f"chips_{size}" for size in door.denominations]
        header = ["player", "number", "route", "stack", *chips, "left_over", "checked_in", "suspended", "reply"]
        return download(f"door list {listing.title}", header, _rows(door, replies_of(scope.league, listing)), format)


def _rows(door: DoorList, replies: dict[int, str]) -> list[list[Cell]]:
    return [
        [
            *(seat.name, seat.number, seat.route, seat.stack),
            *(seat.chips.get(size, 0) for size in door.denominations),
            *(seat.odd, "yes" * seat.checked_in, "yes" * seat.suspended, replies.get(seat.player, "")),
        ]
        for seat in door.seats
    ]


def _at_the_door(request: HttpRequest, listing: Qualifiers) -> Scope:
    scope = require_scope(request)
    if not (scope.covers(listing.venue.pk if listing.venue else None) or scope.manages_area(listing.area)):
        raise PermissionDenied("This final is not at one of your venues.")
    return scope


def _check_in(request: HttpRequest, scope: Scope, listing: Qualifiers) -> HttpResponse:
    asked = request.POST.get("arrived") or request.POST.get("absent", "")
    player = scope.players().filter(pk=_as_id(asked)).first()
    if player is None:
        raise Http404
    try:
        with writing(scope.league, scope.user) as write:
            check_in(write, listing.key, listing.period.end, player, arrived="arrived" in request.POST)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(request.path)
    search = request.GET.get("q", "")
    return redirect(f"{request.path}{'?' + urlencode({'q': search}) if search else ''}#seat-{player.pk}")
