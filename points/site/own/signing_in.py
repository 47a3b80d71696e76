"""The pages for signing in and out, and for signing up from a poster."""

import datetime
import re

from django.conf import settings
from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from league.access import player_logins
from league.access.throttling import throttle
from league.changes.writing import writing
from league.core.names import tidy
from league.core.qr_code import qr_code
from league.mail.links import link_to_copy
from league.mail.outbox import sends_email
from league.models import League
from league.web.security import client_address
from points.site.own.forms import EmailForm, SignUpForm
from points.site.own.requests import personal, show
from points.site.requests.league_request import LeagueRequest
from tournaments.calendar.schedules import current_schedules
from tournaments.identity import sign_ups
from tournaments.models import Poster

_HOUR = datetime.timedelta(hours=1)
# The page that someone was on when they were asked to sign in.
_NEXT = "after_signing_in"
# Everyone on a bar's Wi-Fi has one address.
_TRIES_FROM_ONE_ADDRESS = 40
_SIGN_UPS_FROM_ONE_POSTER = 100


@personal
def sign_in(request: LeagueRequest) -> HttpResponse:
    http = request.http
    form = EmailForm(http.POST if http.method == "POST" else None)
    if sends_email() and form.is_valid():
        throttle("sign in", client_address(http), limit=_TRIES_FROM_ONE_ADDRESS, per=_HOUR)
        player_logins.email_links(request.league, form.cleaned_data["email"])
        return redirect(f"{http.path}?sent")
    sent = "sent" in http.GET
    response = show(request, "sign_in", league=_if_open(request), form=form, sent=sent, sends_email=sends_email())
    if heading_for := _own_path(request, http.GET.get("next", "")):
        # In a cookie, as the link comes by another road: an email, or a host's code.
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(_NEXT, heading_for, _HOUR, secure=secure, httponly=True, samesite="Lax")
    return response


@personal
def follow_link(request: LeagueRequest, token: str) -> HttpResponse:
    """Only the button uses the link up."""
    link = player_logins.find_link(request.league, token)
    if link and request.http.method != "POST":
        return show(request, "link", player=link.player)
    if link and player_logins.sign_in(request.http, link):
        response = redirect(_own_path(request, request.http.COOKIES.get(_NEXT, "")) or request.url("me"))
        response.delete_cookie(_NEXT, samesite="Lax")
        return response
    already = player_logins.signed_in_player(request.http, request.league)
    return show(request, "dead_link", 404, league=_if_open(request), already=already)


@personal
def sign_up(request: LeagueRequest, token: str) -> HttpResponse:
    http, found = request.http, _find_poster(request, token)
    form = SignUpForm(http.POST if http.method == "POST" else None, sign_ups.minimum_age(request.league, found.venue))
    if form.is_valid():
        typed = form.cleaned_data
        throttle("sign up", client_address(http), limit=_TRIES_FROM_ONE_ADDRESS, per=_HOUR)
        throttle("poster", found.pk, limit=_SIGN_UPS_FROM_ONE_POSTER, per=24 * _HOUR)
        player_logins.throttle_emails(request.league, typed["email"])
        with writing(request.league) as write:
            sign_ups.sign_up(write, found, typed["name"], typed["email"], tidy(typed["referred_by"]))
        return redirect(f"{http.path}?sent")
    return show(request, "sign_up", form=form, venue=found.venue, sent="sent" in http.GET, sends_email=sends_email())


@personal
def poster(request: LeagueRequest, token: str) -> HttpResponse:
    venue, link = _find_poster(request, token).venue, link_to_copy(request.http, request.url("sign-up", token))
    schedules = current_schedules(request.league).filter(venue=venue)
    return show(request, "poster", venue=venue, link=link, qr=qr_code(link), schedules=schedules)


def _find_poster(request: LeagueRequest, token: str) -> Poster:
    found = request.league.posters.filter(token=token).select_related("venue").first()
    if found is None:
        raise Http404
    return found


def _own_path(request: LeagueRequest, path: str) -> str:
    """The path, if it is a plain one within this league's site."""
    return path if re.fullmatch(rf"{re.escape(request.url('home'))}[\w/-]{{0,200}}", path, re.ASCII) else ""


def _if_open(request: LeagueRequest) -> League | None:
    return request.league if request.privacy.lets_in(request.http) else None
