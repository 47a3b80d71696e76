"""Disputes and approvals in the admin."""

import uuid
from typing import Any

from django.contrib import admin, messages
from django.core import signing
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Case, OuterRef, Subquery, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from league.access.scope import Scope, require_scope
from league.admin.base import ScopedAdmin, attempt
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.core.phrases import counted
from league.mail.outbox import sends_email
from tournaments.corrections import approvals
from tournaments.corrections.changes import Change, as_seen, rehearse, unpack_change
from tournaments.corrections.disputes import answer_link, recipient, settle_dispute
from tournaments.models import Award, ChangeRequest, Dispute, Finish, Game
from tournaments.results.scoring import earned_in_game

_OPEN_FIRST = Case(When(state="open", then=0), default=1)
_PER_PAGE = 50


def ask_page(
    request: HttpRequest, model_admin: ScopedAdmin, change: Change, locks: list[str], reason: str = ""
) -> HttpResponse:
    """Shown in place of a change that a host may not make. Its form carries the change, signed, to `ask`."""
    scope = require_scope(request)
    asked = [change.pack(), change.game and change.game.pk, change.nights[-1][1], uuid.uuid4().hex, locks]
    context = {"rows": change.differences(scope.league), "asked": signing.dumps(asked, salt=_salt(scope))}
    template = "tournaments/corrections/ask.html"
    return model_admin.render(request, template, "Ask for a change", locks=locks, reason=reason, **context)


def _salt(scope: Scope) -> str:
    return f"change request {scope.league.pk} {scope.user.pk}"


@admin.register(ChangeRequest)
class ChangeRequestAdmin(ScopedAdmin):
    """With the results that wait for approval. A host sees those of their own venues."""

    venue_path = "venue"
    hosts_may = ("view",)
    regional_may = ("approve",)
    managers_may = ("view", "approve")

    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("ask/", require_POST(self.ask), "ask", needs="view"),
            self.page("approve-results/", require_POST(self.approve_results), "approve_results", needs="approve"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        winners = Finish.objects.filter(game=OuterRef("pk"), place=1).values("player__name")[:1]
        games = approvals.waiting_games(require_scope(request)).annotate(winner=Subquery(winners))
        requests = self.get_queryset(request).select_related("venue", "asked_by").defer("change")
        context = {
            "games": [(game, as_seen(game)) for game in games[:_PER_PAGE]],
            "waiting": games.count(),
            "page": Paginator(requests.order_by(_OPEN_FIRST, "-pk"), _PER_PAGE).get_page(request.GET.get("p")),
        }
        return self.render(request, "tournaments/corrections/approvals.html", "Approvals", opts=None, **context)

    def approve_results(self, request: HttpRequest) -> HttpResponse:
        ticked = dict(value.partition(":")[::2] for value in request.POST.getlist("result"))

        def approve(write: Write) -> int:
            games = [game for game in approvals.waiting_games(require_scope(request)) if str(game.pk) in ticked]
            if not games:
                raise Refused("Tick at least one result that is still waiting.")
            for game in games:
                approvals.approve_game(write, game, ticked[str(game.pk)])
            return len(games)

        attempt(request, approve, lambda count: f"Approved {counted(count, 'result')}. The standings are up to date.")
        return redirect("admin:tournaments_changerequest_changelist")

    def ask(self, request: HttpRequest) -> HttpResponse:
        scope, reason = require_scope(request), request.POST.get("reason", "")
        try:
            packed, game_id, venue, token, locks = signing.loads(request.POST.get("asked", ""), salt=_salt(scope))
        except signing.BadSignature:
            messages.error(request, "That form is not one of yours. Try the change again.")
            return redirect("admin:tournaments_changerequest_changelist")
        game = game_id and get_object_or_404(scope.limit(Game.objects.all(), venue="event__venue"), pk=game_id)
        change = unpack_change(packed, scope.league, game, get_object_or_404(scope.venues(), pk=venue).pk)
        try:
            with writing(scope.league, scope.user) as write:
                asked = approvals.ask_for_change(write, scope, change, reason, uuid.UUID(token))
        except Refused as refusal:
            messages.error(request, str(refusal))
            return ask_page(request, self, change, locks, reason)
        messages.success(request, "Sent to a manager. Nothing changes until they approve it.")
        return redirect("admin:tournaments_changerequest_change", asked.pk)

    def change_view(self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None) -> Any:
        scope, asked = require_scope(request), self.object_or_404(request, object_id)
        if request.method == "POST":
            self._decide(request, scope, asked)
            return redirect(request.path)
        context: dict[str, Any] = {"asked": asked}
        if asked.is_open:
            change = approvals.change_of(asked)
            context |= {"rows": change.differences(scope.league), "seen": as_seen(asked.game)}
            context["changed_since"] = asked.game and asked.game.version != asked.change["version"]
            if scope.manages_venues:
                context["effects"], context["problems"] = rehearse(scope, change)
        title = f"Change at {asked.venue}, {asked.date.day} {asked.date:%b %Y}"
        return self.render(request, "tournaments/corrections/request.html", title, **context)

    def _decide(self, request: HttpRequest, scope: Scope, asked: ChangeRequest) -> None:
        seen, reason, answer = (request.POST.get(name, "") for name in ("seen", "reason", "answer"))
        if "approve" in request.POST:
            done = "Approved. The standings are up to date."
            attempt(request, lambda write: approvals.approve_request(write, scope, asked, seen, reason), done)
        elif "decline" in request.POST:
            attempt(request, lambda write: approvals.decline_request(write, scope, asked, answer), "Declined.")
        elif "withdraw" in request.POST:
            attempt(request, lambda write: approvals.withdraw_request(write, asked), "Withdrawn.")


@admin.register(Dispute)
class DisputeAdmin(ScopedAdmin):
    venue_path = "venue"
    managers_may = regional_may = ("view", "change")
    list_display = ("about", "name", "summary", "made_at", "status")
    list_filter = ("state",)
    list_select_related = ("venue",)
    lookups = ("state__exact",)
    ordering = (_OPEN_FIRST.asc(), "-pk")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Disputes"})

    @admin.display(ordering="date")
    def about(self, dispute: Dispute) -> str:
        return f"{dispute.venue or 'Points'}, {dispute.date.day} {dispute.date:%b %Y}"

    @admin.display(description="What they say")
    def summary(self, dispute: Dispute) -> str:
        return Truncator(dispute.message).chars(80)

    @admin.display(description="State")
    def status(self, dispute: Dispute) -> str:
        tone = {"open": "warn", "accepted": "good"}.get(dispute.state, "")
        return format_html('<span class="badge {}">{}</span>', tone, dispute.get_state_display())

    def change_view(self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None) -> Any:
        if not self.has_change_permission(request):
            raise PermissionDenied
        scope, dispute = require_scope(request), self.object_or_404(request, object_id)
        if request.method == "POST":
            corrected, answer = "corrected" in request.POST, request.POST.get("answer", "")
            attempt(request, lambda write: settle_dispute(write, dispute, corrected, answer), str)
            return redirect(request.path)
        game, player = dispute.game, dispute.player
        # It may have been moved to another region since.
        game = game if game and scope.covers(game.event.venue_id) else None
        earned = earned_in_game(scope.league, game.pk) if game else {}
        finishes = game.finishes.select_related("player") if game else Finish.objects.none()
        finishes_in_order = sorted(finishes, key=lambda one: (one.disqualified, not one.place, one.place or 0))
        awards = Award.objects.filter(player=player, event__date=dispute.date, game=None)
        context = {
            "dispute": dispute,
            "game": game,
            "rows": [(finish, earned.get(finish.player_id)) for finish in finishes_in_order],
            "awards": scope.limit(awards, venue="event__venue") if player else (),
            "adjustments": scope.limit(player.adjustments.filter(date=dispute.date), venue="venue") if player else (),
            "by_email": sends_email() and bool(recipient(dispute)),
            "link": answer_link(dispute),
        }
        return self.render(
            request, "tournaments/corrections/dispute.html", f"Dispute: {self.about(dispute)}", **context
        )
