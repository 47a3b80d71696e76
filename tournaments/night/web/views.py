"""The host's screens. Every screen takes every tap by POST, so that a refused one keeps what was typed."""

import contextlib
import datetime
import json
import uuid

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from league.access.scope import Scope, choose_league, current_scope, require_scope, scope_in, working_leagues
from league.changes.writing import writing
from league.core.errors import Refused
from league.models import Player, Venue
from league.rules.vocabulary import vocabulary
from tournaments.calendar.schedules import usual_kind
from tournaments.models import Game
from tournaments.models.games import GameQuerySet
from tournaments.night import recording
from tournaments.night.actions.action_input import Question
from tournaments.night.checking_in import suspended
from tournaments.night.hosted_game import HostedGame
from tournaments.night.web import offline, tv
from tournaments.night.web.screens import SCREENS, Context
from tournaments.night.web.view_models import GameViewModel
from tournaments.results.checks.locks import Limits
from tournaments.results.drafts import GameDraft
from tournaments.results.games import call_off

_FINISHED_SHOWN = 5
# These can differ between two copies of one action.
_NOT_PART_OF_AN_ACTION = ("csrfmiddlewaretoken", "token", "answer", "drop", "made", "sent")
# Where a tap leads, if not back to the screen that it was made on.
_LEADS_TO = {
    **dict.fromkeys(("start", "bust", "stop", "chop", "confirm", "reopen", "call-off", "disqualify", "remove"), "game"),
    **dict.fromkeys(("seat", "merge", "break"), "seats"),
}


class OpenForm(forms.Form):
    venue = forms.ModelChoiceField(Venue.objects.none(), empty_label=None)
    game = forms.ChoiceField()
    date = forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    heat = forms.CharField(required=False, max_length=200)
    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)
    another = forms.BooleanField(label="A second game at the same time", required=False)

    def __init__(self, scope: Scope, data: QueryDict | None) -> None:
        today, names = scope.league.today(), vocabulary(scope.league, scope.league.today())
        tonight = scope.venues().filter(events__date=today, events__cancelled=False).first()
        usual = f"kind/{usual_kind(tonight.pk, today)}" if tonight else None
        super().__init__(data, initial={"date": today, "venue": tonight, "game": usual}, label_suffix="")
        if not names.has_heats:
            del self.fields["heat"]
        self.today, self.first_kind = today, next(iter(names.kinds))
        self.fields["venue"].queryset = scope.venues()  # type: ignore[attr-defined]
        self.fields["game"].choices = [  # type: ignore[attr-defined]
            *((f"kind/{key}", name) for key, name in names.kinds.items()),
            *((f"final/{key}", f"Final: {name}") for key, name in names.finals.items()),
        ]

    def clean_date(self) -> datetime.date:
        day: datetime.date = self.cleaned_data["date"]
        if abs((day - self.today).days) > 366:
            raise forms.ValidationError("The date is more than a year from today.")
        return day

    def draft(self) -> GameDraft:
        chosen = self.cleaned_data
        sort, _, key = chosen["game"].partition("/")
        kind, final = (key, "") if sort == "kind" else (self.first_kind, key)
        return GameDraft(
            chosen["date"], chosen["venue"].pk, (), kind=kind, final=final, heat=chosen.get("heat", "") if final else ""
        )


def _hosted_games(scope: Scope) -> GameQuerySet:
    games = scope.limit(Game.objects.filter(steps__number=1), venue="event__venue")
    return games.select_related("league", "event__venue").order_by("-event__date", "-pk")


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    leagues = working_leagues(request.user)
    if slug := request.GET.get("league", "").replace("\0", ""):
        choose_league(request, get_object_or_404(leagues, slug=slug))
    scope, problems = require_scope(request), []
    form = OpenForm(scope, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            token, another = form.cleaned_data["token"], form.cleaned_data["another"]
            game = recording.open_hosted_game(scope.league, scope.user, form.draft(), token, another)
            return redirect("night:game", game.pk)
        except Refused as refusal:
            problems = refusal.problems
    context = {
        "league": scope.league,
        "scope": scope,
        "form": form,
        "problems": problems + [f"{form[name].label}: {errors[0]!s}" for name, errors in form.errors.items()],
        "has_venues": scope.venues().exists(),
        "running": _hosted_games(scope).filter(status=Game.Status.RUNNING),
        "finished": _hosted_games(scope).confirmed()[:_FINISHED_SHOWN],
        "other_leagues": leagues.exclude(pk=scope.league.pk),
    }
    return render(request, "tournaments/night/home.html", context)


@never_cache
@login_required
@require_safe
def card(request: HttpRequest, pk: int) -> HttpResponse:
    """Where a player's card leads a host who scanned it with the phone's own camera."""
    player = get_object_or_404(Player.objects.filter(league__in=working_leagues(request.user)), pk=pk)
    player, scope = player.merged_into or player, scope_in(request.user, player.league)
    if scope is None:
        raise PermissionDenied
    open_games = []
    for game in _hosted_games(scope).filter(status=Game.Status.RUNNING):
        with contextlib.suppress(Refused):
            hosted = HostedGame(game, timezone.now())
            entry = hosted.state.entries.get(player.pk)
            open_games.append((GameViewModel(hosted), entry, suspended(hosted, [player.pk])))
    context = {"league": scope.league, "player": player, "open_games": open_games, "token": uuid.uuid4()}
    return render(request, "tournaments/night/card.html", context)


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def screen(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    # A page that was left open must not send one user's taps in the name of the next.
    if request.headers.get("X-Login") not in (None, offline.login_id(request)):
        return HttpResponse(status=401)
    response = _screen(request, pk, name)
    # The phone dates its taps by this.
    response["X-Now"] = round(timezone.now().timestamp() * 1000)
    return response


def _screen(request: HttpRequest, pk: int, name: str) -> HttpResponse:
    game, scope = _game(request, pk)
    context: Context = {}
    if request.method == "POST":
        try:
            return _take_action(request, game, scope)
        except Question as question:
            context["question"] = {"text": str(question), "choices": question.choices, "decline": question.decline}
        except Refused as refusal:
            context["problems"] = refusal.problems
        if "X-Tap" in request.headers:
            return JsonResponse(context)
        game, scope = _game(request, pk)
    context |= {"league": game.league, "game": game}
    try:
        hosted = HostedGame(game, timezone.now())
        if name == "tv":
            # Nobody has to touch the TV between games.
            following = recording.game_on_tv(hosted)
            return redirect("night:tv", following.pk) if following else tv.show_game(request, hosted)
        view_model = GameViewModel(hosted)
        if request.headers.get("X-Stamp") == view_model.stamp:
            return HttpResponse(status=204)
        if not hosted.is_running and name not in ("game", "log"):
            return redirect("night:game", pk)
        context |= {"template": name.replace("-", "_"), **SCREENS[name](view_model, request.GET)}
    except Http404:
        # The player was taken off the list, perhaps by the other host.
        return redirect("night:players", pk)
    except Refused as refusal:
        return render(request, "tournaments/night/stuck.html", context | {"problems": refusal.problems})
    context |= {"hosted": hosted, "state": hosted.state, "rules": hosted.state.rules, "view_model": view_model}
    context |= {"screen": name, "token": uuid.uuid4(), "typed": request.POST}
    context["lock"] = Limits(game.league, scope).on_game(game)
    context["saved_game"] = offline.saved_game(view_model)
    return render(request, f"tournaments/night/screens/{context['template']}.html", context)


def _game(request: HttpRequest, pk: int) -> tuple[Game, Scope]:
    if current_scope(request) is None:
        raise PermissionDenied("You don't work in any league.")
    games = Game.objects.filter(league__in=working_leagues(request.user), steps__number=1)
    game = get_object_or_404(games.select_related("league", "event__venue"), pk=pk)
    scope = scope_in(request.user, game.league)
    if scope is None or not scope.covers(game.event.venue_id):
        raise Http404
    return game, scope


def _take_action(request: HttpRequest, game: Game, scope: Scope) -> HttpResponse:
    values = dict(request.POST.lists())
    kind = request.POST.get("do", "")
    if kind == "discard":
        return _discard(game, scope)
    try:
        token = uuid.UUID(request.POST.get("token", ""))
    except ValueError:
        raise Refused("That tap was not understood. Reload the page.") from None
    if "phone" not in values:
        # Script gives each tap a token. Plain forms share their page's, and what was tapped tells them apart.
        tapped = {key: sent for key, sent in values.items() if key not in _NOT_PART_OF_AN_ACTION}
        token = uuid.uuid5(token, json.dumps(tapped, sort_keys=True))
    hosted = recording.record(game, scope.user, kind, values, token)
    for warning in hosted.warnings:
        messages.warning(request, warning)
    return redirect(_after(hosted, "" if "drop" in values else kind, request.get_full_path()))


def _discard(game: Game, scope: Scope) -> HttpResponse:
    """The way out for a game whose rules are gone, and which so can't be opened."""
    with writing(game.league, scope.user) as write:
        game.refresh_from_db()
        if game.status == Game.Status.RUNNING:
            call_off(write, game)
    return redirect("night:home")


def _after(hosted: HostedGame, kind: str, here: str) -> str:
    if kind == "next" and (following := recording.next_game(hosted)):
        return reverse("night:game", args=[following.pk])
    if kind == "check-in":
        entry = hosted.state.entries.get(hosted.steps[-1].data.get("player", 0))
        # Only where there is something to tap or to hand over that differs from one player to the next.
        varies = hosted.game.final or hosted.state.started or any(a.chips for a in hosted.settings.awards.values())
        if entry and varies and entry.status in ("in", "waiting"):
            return f"{reverse('night:player', args=[hosted.game.pk])}?id={entry.player}"
        return reverse("night:check-in", args=[hosted.game.pk])
    return reverse(f"night:{_LEADS_TO[kind]}", args=[hosted.game.pk]) if kind in _LEADS_TO else here
