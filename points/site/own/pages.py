"""A signed-in player's own page, their settings and their data."""

from functools import partial

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header

from league.access import player_logins
from league.access.player_logins import SignIn
from league.changes.writing import writing
from league.core.errors import Refused
from league.core.qr_code import qr_code
from league.mail.outbox import sends_email
from league.mail.topics import set_topic, turned_off
from league.models import Player
from points.site.own.data import own_data
from points.site.own.forms import TOPICS, EmailForm, SettingsForm
from points.site.own.night_results import latest_night
from points.site.own.requests import attempt, for_the_player, show
from points.site.presenters.coming_games import ComingGame, coming_games
from points.site.presenters.qualification_status import qualification_status
from points.site.requests.board_selection import current
from points.site.requests.league_request import LeagueRequest
from points.site.views.players.player import MOST_FOR_INLINE_CHANCES
from tournaments.calendar.promises import own_venues
from tournaments.identity import own_choices

_GAMES_SHOWN = 5


@for_the_player
def own_page(request: LeagueRequest, who: SignIn) -> HttpResponse:
    player, selection = who.player, current(request)
    standing, racing = selection.ranking.of(player.pk), request.final is not None and not player.guest
    crowded = len(selection.ranking.contenders) > MOST_FOR_INLINE_CHANCES
    venues = own_venues([player], request.today)[player.pk]
    cancelled = request.league.events.filter(venue__in=venues, cancelled=True, date__gte=request.today)
    return show(
        request,
        "me",
        player=player,
        name=request.privacy.name(player.name, player.pk),
        qr=qr_code(request.origin + request.url("player", player.pk)),
        selection=selection,
        standing=standing,
        movement=standing and selection.movement(standing),
        chances=qualification_status(request, player.pk) if racing and not crowded else [],
        chances_apart=racing and crowded,
        night=latest_night(request, player),
        coming=_coming(request, player, venues),
        cancelled=cancelled.select_related("venue").order_by("date")[:_GAMES_SHOWN],
    )


def _coming(request: LeagueRequest, player: Player, venues: set[int]) -> list[tuple[ComingGame, bool]]:
    """The next nights at their own venues, or at any if they have none, each with whether they said they'd come."""
    promised = set(player.promises.filter(date__gte=request.today).values_list("venue", "date"))
    nights: dict[str, tuple[ComingGame, bool]] = {}
    for game in coming_games(request, None, days=22):
        if game.venue and game.night_address:
            is_promised = (game.venue.pk, game.date) in promised
            if is_promised or (len(nights) < _GAMES_SHOWN and (game.venue.pk in venues or not venues)):
                nights.setdefault(game.night_address, (game, is_promised))
    return list(nights.values())


@for_the_player
def settings(request: LeagueRequest, who: SignIn) -> HttpResponse:
    http, player = request.http, who.player
    initial = {
        "display_name": player.display_name,
        "messages": list(TOPICS.keys() - turned_off(request.league, player)),
    }
    form = SettingsForm(http.POST if http.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            with writing(request.league) as write:
                own_choices.set_display_name(write, player, form.cleaned_data["display_name"])
                # With no mail server the form has no boxes, and that is no choice to turn them off.
                for topic in TOPICS if sends_email() else ():
                    set_topic(write, player, topic, topic in form.cleaned_data["messages"])
        except Refused as refusal:
            form.add_error("display_name", refusal.problems)
        else:
            messages.success(http, "Your settings are saved.")
            return redirect(http.path)
    return show(
        request,
        "settings",
        who=who,
        player=player,
        form=form,
        sends_email=sends_email(),
        email_form=player_logins.may_add_email(who) and EmailForm(),
        has_asked=own_choices.has_asked(player),
    )


@for_the_player
def add_email(request: LeagueRequest, who: SignIn) -> HttpResponse:
    form = EmailForm(request.http.POST)
    if form.is_valid():
        try:
            player_logins.add_email(who, form.cleaned_data["email"])
        except Refused as refusal:
            messages.error(request.http, str(refusal))
        else:
            messages.success(request.http, "We have sent a link to that address. Use it to confirm that it is yours.")
    elif request.http.method == "POST":
        messages.error(request.http, "That is not an email address.")
    return redirect(request.url("my-settings"))


@for_the_player
def data(request: LeagueRequest, who: SignIn) -> HttpResponse:
    name = f"{request.league.slug}-player-{who.player.pk}.json"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return JsonResponse(own_data(request, who), json_dumps_params={"indent": 2, "ensure_ascii": False}, headers=headers)


@for_the_player
def anonymise(request: LeagueRequest, who: SignIn) -> HttpResponse:
    if "withdraw" in request.http.POST:
        attempt(request, partial(own_choices.drop_request, player=who.player), "Your request is withdrawn.")
    elif "sure" in request.http.POST:
        ask = partial(own_choices.ask_to_be_anonymised, player=who.player)
        attempt(request, ask, "Your request has gone to the league's managers.")
    return redirect(request.url("my-settings"))


@for_the_player
def sign_out(request: LeagueRequest, who: SignIn) -> HttpResponse:
    if request.http.method != "POST":
        return redirect(request.url("my-settings") + "#sign-out")
    if "everywhere" in request.http.POST:
        with writing(request.league) as write:
            player_logins.sign_out_everywhere(write, who.player)
    player_logins.sign_out(request.http, request.league)
    messages.success(request.http, "You are signed out.")
    return redirect(request.url("sign-in"))
