"""The form holds a visitor's own details and a CSRF token, so neither page goes through the page cache."""

import datetime
import uuid
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from league.access.player_logins import signed_in
from league.access.throttling import Throttled, throttle
from league.core.names import tidy
from league.mail.outbox import sends_email
from league.models import Player
from league.web.security import client_address
from points.site.requests.league_request import LeagueRequest, league_or_404, turn_away
from points.site.views.results import game_name
from tournaments.corrections.disputes import raise_dispute, recipient
from tournaments.models import Dispute

# For one network address, which a whole bar may share.
_DISPUTES_PER_HOUR = 10


class _About(forms.Form):
    """What the link that led here says."""

    game = forms.IntegerField(required=False)
    player = forms.IntegerField(required=False)
    venue = forms.IntegerField(required=False)
    date = forms.DateField(required=False, input_formats=["%Y-%m-%d"])


class _DisputeForm(forms.ModelForm):
    token = forms.UUIDField(widget=forms.HiddenInput, required=False)

    class Meta:
        model = Dispute
        fields = ["message", "name", "email"]
        labels = {"message": "What is wrong?", "name": "Your name", "email": "Your email, if you want the answer sent"}
        widgets = {"message": forms.Textarea({"rows": 5}), "name": forms.TextInput({"autocomplete": "name"})}

    def clean_name(self) -> str:
        return tidy(self.cleaned_data["name"])[:100]


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def dispute(http: HttpRequest, slug: str) -> HttpResponse:
    request = LeagueRequest(http, league_or_404(slug))
    if not request.privacy.lets_in(http):
        return turn_away(http)
    about, sender = _about(request), signed_in(http, request.league)
    initial = {
        "token": uuid.uuid4(),
        "name": sender.player.name if sender else "",
        "email": sender.player.email if sender and sender.sees_contact_details else "",
    }
    form, wait = _DisputeForm(http.POST if http.method == "POST" else None, instance=about, initial=initial), {}
    if form.is_valid():
        # The same form with other words, as after the Back button, is another dispute.
        about.token = uuid.uuid5(form.cleaned_data["token"] or uuid.uuid4(), f"{slug} {about.game_id} {about.message}")
        try:
            if not Dispute.objects.filter(token=about.token).exists():
                throttle("dispute", client_address(http), limit=_DISPUTES_PER_HOUR, per=datetime.timedelta(hours=1))
                raise_dispute(about)
            return redirect(request.url("dispute-answer", about.token))
        except Throttled as throttled:
            form.add_error(None, str(throttled))
            wait = throttled.headers
    context = _context(request, about) | {"form": form, "csrf_token": get_token(http), "sends_email": sends_email()}
    response = request.render("disputes/form", context, 429 if wait else 200)
    for name, value in wait.items():
        response[name] = value
    return response


@never_cache
@require_safe
def answer(http: HttpRequest, slug: str, token: str) -> HttpResponse:
    """It shows neither the message nor its sender, as the link may be emailed to the player whom it is about."""
    try:
        dispute = get_object_or_404(Dispute, league__slug=slug, token=uuid.UUID(token))
    except ValueError:
        raise Http404 from None
    request = LeagueRequest(http, dispute.league)
    by_email = sends_email() and bool(dispute.email and recipient(dispute))
    return request.render("disputes/answer", _context(request, dispute) | {"by_email": by_email})


def _about(request: LeagueRequest) -> Dispute:
    league, asked = request.league, _About(request.http.GET)
    if not asked.is_valid():
        raise Http404
    rows: dict[str, Any] = {
        "game": league.games,
        "player": Player.objects.filter(league=league),
        "venue": league.venue_set,
    }
    found = {name: get_object_or_404(rows[name].all(), pk=pk) for name in rows if (pk := asked.cleaned_data[name])}
    dispute = Dispute(league=league, date=asked.cleaned_data["date"] or request.today, **found)
    if dispute.player and dispute.player.merged_into:
        dispute.player = dispute.player.merged_into
    if dispute.game:
        dispute.date, dispute.venue = dispute.game.event.date, dispute.game.event.venue
    return dispute


def _context(request: LeagueRequest, dispute: Dispute) -> dict[str, object]:
    game, player = dispute.game, dispute.player
    return {
        "section": "results",
        "dispute": dispute,
        "game_name": game and game_name(request, game),
        "player_name": player and request.privacy.name(player.name, player.pk),
    }
