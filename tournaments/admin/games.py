"""Games in the admin: the list, the entry screen, a saved game's points, voiding and restoring."""

import datetime
from typing import Any

from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import URLPattern, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from league.access.scope import Scope, require_scope
from league.admin.base import ScopedAdmin, ScopedFilter, attempt, show_warnings
from league.core.names import _as_id, tidy
from league.models import Player
from league.roster.standing_facts import standing_facts
from league.rules.engine.rules import Rules, Worth
from league.rules.versions import rulebook
from tournaments.admin.corrections import ask_page
from tournaments.admin.game_screen.screen import Screen, read_day, renumbered, wearers_in_words, with_more_rows
from tournaments.admin.game_screen.submit import Outcome, submit
from tournaments.calendar.schedules import usual_kind
from tournaments.corrections.approvals import approve_game
from tournaments.corrections.changes import Change, as_seen, rehearse
from tournaments.identity.search import search_players
from tournaments.models import Dispute, Finish, Game
from tournaments.models.corrections import REASON_LENGTH
from tournaments.results.checks.locks import Limits
from tournaments.results.games import set_status
from tournaments.results.scoring import bounties_worn, earned_in_game

RESULT = "admin:tournaments_game_result"


@admin.register(Game)
class GameAdmin(ScopedAdmin):
    venue_path = "event__venue"
    hosts_may = managers_may = ("view", "add", "change")
    list_display = ("day", "venue", "label", "players", "winner")
    list_display_links = None
    list_filter = ("status", ("event__venue", ScopedFilter))
    list_select_related = ("event__venue",)
    date_hierarchy = "event__date"
    ordering = ("-event__date", "-pk")

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("players/", self.find_players, "players", needs="add"),
            self.page("wearers/", self.find_wearers, "wearers", needs="add"),
            self.page("<int:pk>/result/", self.result, "result", needs="view"),
            self.page("<int:pk>/status/", require_POST(self.change_status), "status"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        winners = Finish.objects.filter(game=OuterRef("pk"), place=1).values("player__name")[:1]
        return super().get_queryset(request).annotate(winner_name=Subquery(winners))

    @admin.display(description="date", ordering="event__date")
    def day(self, game: Game) -> str:
        return format_html('<a href="{}">{}</a>', reverse(RESULT, args=[game.pk]), f"{game.event.date:%a %d %b %Y}")

    @admin.display(ordering="event__venue__key")
    def venue(self, game: Game) -> str:
        return game.event.venue.name

    def winner(self, game: Any) -> str | None:
        if game.status != Game.Status.FINISHED:
            return format_html('<span class="badge warn">{}</span>', game.status)
        name: str | None = game.winner_name
        return name

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        scope = require_scope(request)
        game = self.object_or_404(request, object_id) if object_id else None
        data, outcome = request.POST if request.method == "POST" else None, Outcome()
        if game and not game.is_confirmed and data is None:
            return redirect(RESULT, game.pk)
        dispute = _asked_dispute(request, scope, game)
        if data and "more" in data:
            screen = Screen(scope, game, with_more_rows(data), {})
        elif data and "renumber" in data:
            screen = Screen(scope, game, renumbered(data, Screen(scope, game, data, {})), {})
            outcome.warnings.append("The places are renumbered. Check them, and save.")
        else:
            screen = Screen(scope, game, data, _starting_point(request, scope))
            if data:
                preview = "preview" in data and scope.manages_venues
                outcome = submit(screen, data.get("confirm", ""), preview, dispute)
        if saved := _announce(request, outcome):
            # The page's script sends the form itself. If it followed a redirect, the messages would be used up.
            return JsonResponse({"saved": saved}) if "X-Game-Screen" in request.headers else redirect(saved)
        title = f"Edit {_heading(game)}" if game else "Enter a game"
        context = {
            "has_venues": scope.venues().exists(),
            "dispute": dispute,
            "lock": outcome.lock or _lock(scope, game),
        }
        return self.render(request, "tournaments/games/entry.html", title, screen=screen, outcome=outcome, **context)

    def find_players(self, request: HttpRequest) -> HttpResponse:
        scope = require_scope(request)
        matches = search_players(scope.league, request.GET.get("q", "")[:200], _asked_venue(request, scope), limit=12)
        day = read_day(request.GET.get("date")) or scope.league.today()
        rules = rulebook(scope.league).on(day)
        found = [
            {
                "id": m.player.pk,
                "name": m.player.name,
                "number": m.player.number,
                "regular": m.regular,
                "exact": m.exact,
                **_filled_in(m.player, rules, day),
            }
            for m in matches
        ]
        return JsonResponse({"players": found})

    def find_wearers(self, request: HttpRequest) -> HttpResponse:
        return JsonResponse({"sentences": wearers_in_words(require_scope(request), None, request.GET)})

    def result(self, request: HttpRequest, pk: int) -> HttpResponse:
        game, league = self.object_or_404(request, pk), require_scope(request).league
        earned = earned_in_game(league, game.pk)
        finishes = sorted(game.finishes.select_related("player"), key=lambda f: (f.disqualified, not f.place, f.place))
        worn = bounties_worn(league, game)
        labels = set(game.event.games.values_list("label", flat=True))
        return self.render(
            request,
            "tournaments/games/result.html",
            _heading(game),
            game=game,
            lock=_lock(require_scope(request), game),
            seen=as_seen(game),
            requests=game.change_requests.filter(state="open"),
            disputes=game.disputes.filter(state="open"),
            rows=[(finish, earned.get(finish.player_id), worn.get(finish.player_id)) for finish in finishes],
            used={name: any(getattr(own, name) for own in earned.values()) for name in ("points", "wins", "cards")},
            has_money=any(own.spent or own.prizes or own.bounty_money for own in earned.values()),
            spent=sum(own.spent for own in earned.values()),
            prizes=sum(own.prizes for own in earned.values()),
            next_label=next(str(number) for number in range(1, len(labels) + 2) if str(number) not in labels),
        )

    def change_status(self, request: HttpRequest, pk: int) -> HttpResponse:
        game, reason = self.object_or_404(request, pk), tidy(request.POST.get("reason", ""))[:REASON_LENGTH]
        scope, approving = require_scope(request), "approve" in request.POST
        status = Game.Status.FINISHED if approving or "restore" in request.POST else Game.Status.VOID
        change = Change(game, status=status.value)
        if status != game.status and (lock := Limits(scope.league, scope).on_status(game, status)):
            return ask_page(request, self, change, [lock.message], reason)
        if "preview" in request.GET and scope.manages_venues:
            effects, problems = rehearse(scope, change)
            action = "approve" if approving else "restore" if "restore" in request.POST else "void"
            context = {"game": game, "action": action, "reason": reason, "effects": effects, "problems": problems}
            title = f"{action.capitalize()} {_heading(game)}"
            return self.render(request, "tournaments/corrections/status.html", title, seen=as_seen(game), **context)
        if approving:
            seen = request.POST.get("seen", "")
            attempt(request, lambda write: approve_game(write, game, seen), "Approved. The standings are up to date.")
            return redirect(RESULT, game.pk)
        announcement = "Voided: it no longer counts." if status == Game.Status.VOID else "Restored."
        attempt(request, lambda write: set_status(write, game, status, reason, public=True), announcement)
        return redirect(RESULT, game.pk)


def _announce(request: HttpRequest, outcome: Outcome) -> str:
    """Say what was stored, and return the address of its page. Blank if nothing was."""
    if outcome.request:
        messages.success(request, "Sent to a manager. Nothing changes until they approve it.")
        address = reverse("admin:tournaments_changerequest_change", args=[outcome.request.pk])
    elif outcome.game:
        waits = outcome.game.status == Game.Status.WAITING
        messages.success(request, "Saved." if waits else "Saved. The standings are up to date.")
        address = reverse(RESULT, args=[outcome.game.pk])
    else:
        return ""
    show_warnings(request, outcome.warnings)
    return address


def _lock(scope: Scope, game: Game | None) -> str:
    lock = game and Limits(scope.league, scope).on_game(game)
    return lock.message if lock else ""


def _asked_dispute(request: HttpRequest, scope: Scope, game: Game | None) -> Dispute | None:
    """The open dispute that a manager came from."""
    pk = _as_id(request.GET.get("dispute"))
    if not (pk and game and scope.manages(game.event.venue_id)):
        return None
    return game.disputes.filter(pk=pk, state=Dispute.State.OPEN).first()


def _heading(game: Game) -> str:
    day = game.event.date
    label = f"game {game.label}" if game.label.isdecimal() else game.label
    return f"{game.event.venue}, {day:%a} {day.day} {day:%b %Y}, {label}"


def _asked_venue(request: HttpRequest, scope: Scope) -> int | None:
    pk = _as_id(request.GET.get("venue"))
    return pk if pk and scope.venues().filter(pk=pk).exists() else None


def _starting_point(request: HttpRequest, scope: Scope) -> dict[str, Any]:
    venues = list(scope.venues().values_list("pk", flat=True)[:2])
    venue = venues[0] if len(venues) == 1 else _asked_venue(request, scope)
    date = read_day(request.GET.get("date")) or scope.league.today()
    return {
        "venue": venue,
        "date": date,
        **({"kind": kind} if (kind := usual_kind(venue, date)) else {}),
        "label": request.GET.get("game", "1"),
        "final": request.GET.get("final", ""),
        "heat": request.GET.get("heat", ""),
        "final_period": read_day(request.GET.get("final_period")),
    }


def _filled_in(player: Player, rules: Rules, day: datetime.date) -> dict[str, Any]:
    """Their standing facts, if any. Once a game is over, an award of nothing but chips is of no account."""
    facts = standing_facts(player, rules, day)
    awards = [key for key in facts.awards if (worth := rules.awards[key].worth) != Worth(chips=worth.chips)]
    return {"bounty": facts.bounty, "awards": awards} if facts.bounty or awards else {}
