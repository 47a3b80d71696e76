"""The page that an invitation links to. It is one player's own, so it never enters the shared cache."""

import datetime

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from league.access.throttling import throttle
from league.changes.writing import writing
from league.core.errors import Refused
from league.models import League, Player
from points.finals.lists import Qualifiers, qualifiers
from points.finals.qualifying.inputs import survivors
from points.finals.series import Series
from points.invitations.messages import _calendar_file, _when, _where
from points.invitations.records import Reply, _why_over, _with_token, invitations_of
from points.invitations.replying import ANSWERS, _lapses, record_reply
from points.models import SeatInvitation
from points.site.requests.league_request import LeagueRequest


# The token is what proves the right to post, and a mail app's browser may keep no cookies.
@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def _reply(http: HttpRequest, token: str) -> HttpResponse:
    league, listing, player, invitation = _find(token)
    problems, status = [], 200
    if http.method == "POST":
        throttle("reply", invitation.pk, limit=60, per=datetime.timedelta(hours=1))
        answer = " ".join(http.POST.getlist("answer"))
        try:
            with writing(league) as write:
                record_reply(write, listing.key, listing.period.end, player, answer)
        except Refused as refusal:
            problems, status = refusal.problems, 409 if answer in ANSWERS else 400
            league, listing, player, invitation = _find(token)
        else:
            return redirect(http.path)
    series, seat = Series(league, listing.key), listing.admitted.seat_of(player.pk)
    over = _why_over(series, listing)
    late = seat and not over and _lapses(series, listing, invitation)
    gave_up = not seat and invitation.withdrawal_id
    context = {
        **{"listing": listing, "player": player, "invitation": invitation, "seat": None if late else seat},
        **{"when": _when(listing), "where": _where(listing), "over": over, "notices": problems},
        "deadline": not invitation.reply and (day := invitation.reply_by) and day >= league.today() and day,
        "coming": seat and invitation.reply == Reply.YES,
        "declined": gave_up and invitation.reply == Reply.NO,
        "missed": late or (gave_up and invitation.reply == Reply.MISSED),
        "has_calendar": bool(_calendar_file(league, listing, invitation)),
    }
    response = LeagueRequest(http, league).render("finals/reply", context, status)
    response["X-Robots-Tag"] = "noindex"
    return response


@never_cache
@require_safe
def _calendar(http: HttpRequest, token: str) -> HttpResponse:
    league, listing, _, invitation = _find(token)
    if not (text := _calendar_file(league, listing, invitation)):
        raise Http404
    return HttpResponse(text, content_type="text/calendar; charset=utf-8")


def _find(token: str) -> tuple[League, Qualifiers, Player, SeatInvitation]:
    if (found := _with_token(token)) is None:
        raise Http404
    league = found.period.league
    try:
        listing = qualifiers(league, found.period.key, found.period.end)
    except Refused:
        raise Http404 from None
    player = Player.objects.get(pk=survivors([found.player_id])[found.player_id])
    return league, listing, player, invitations_of(league, listing).get(player.pk, found)


app_name = "replies"
urlpatterns = [
    path("<slug:token>/", _reply, name="reply"),
    path("<slug:token>/final.ics", _calendar, name="calendar"),
]
