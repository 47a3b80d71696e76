"""Inviting a final's seats, counting heads, and recording the replies that are given in person."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern

from league.access.scope import require_scope
from league.admin.base import DATE_INPUT, attempt
from league.changes.writing import Write
from league.core.downloads import FORMATS, download
from league.core.names import _as_id, fold
from league.core.phrases import counted
from league.jobs.runner import enqueue
from league.mail.outbox import sends_email
from league.models import League
from league.roster.finding import player_names
from points.admin.finals.decisions import DecisionPages
from points.finals.lists import Qualifiers, heat_lists
from points.finals.series import Series
from points.invitations import inviting
from points.invitations.messages import _group_text, _is_called_off, _when, _where
from points.invitations.records import _why_over, head_count, invitations_of
from points.invitations.replying import record_reply
from points.tasks import invite_seats

_SEATS_A_PAGE = 100


class _DeadlineForm(forms.Form):
    reply_by = forms.DateField(label="Last day to reply", required=False, widget=DATE_INPUT)


class _InvitationPages(DecisionPages):
    def invitation_urls(self) -> list[URLPattern]:
        return [
            self.period_page("invitations/", self.invitations, "invitations", needs="run"),
            self.period_page("invitations.<str:format>", self.mail_merge, "mail_merge", needs="run"),
        ]

    def invitations(self, request: HttpRequest, listing: Qualifiers) -> HttpResponse:
        if request.method == "POST":
            return self._act(request, listing)
        league = require_scope(request).league
        context = {"sends_email": sends_email(), "link_start": settings.SITE_URL}
        context["links_elsewhere"] = not settings.SITE_URL_IS_SET and request.build_absolute_uri("/") != (
            f"{settings.SITE_URL}/"
        )
        if listing.has_heats:
            heats = heat_lists(league, listing.key, listing.period.end)
            context["heats"] = [(heat, head_count(heat, invitations_of(league, heat))) for heat in heats]
        else:
            context |= _one_list(request, league, listing)
        template = f"invitations/{'heats' if listing.has_heats else 'list'}"
        return self.show(request, template, f"Invitations: {listing.title}", listing, **context)

    def _act(self, request: HttpRequest, listing: Qualifiers) -> HttpResponse:
        scope, key, day, posted = require_scope(request), listing.key, listing.period.end, request.POST
        form = _DeadlineForm(posted)
        if not form.is_valid():
            messages.error(request, "The last day to reply is not a date.")
        elif "invite" in posted:
            # The box holds the usual deadline unless it was changed, and emptying it asks for none.
            deadline = str(form.cleaned_data["reply_by"] or "") if "reply_by" in posted else None
            arguments = {"key": key, "day": day.isoformat(), "reply_by": deadline}
            job = enqueue(invite_seats, scope.league, f"Invite the seats of {listing.title}", scope.user, **arguments)
            return self.after_job(request, job, request.path)
        elif "deadline" in posted:
            reply_by = form.cleaned_data["reply_by"]
            attempt(request, lambda write: inviting.set_deadline(write, key, day, reply_by), _deadline_saved)
        elif "changed" in posted:
            attempt(request, lambda write: inviting.email_again(write, key, day), _emailed)
        elif action := next((name for name in ("yes", "no", "again") if name in posted), None):
            self._act_for_player(request, listing, action)
        return redirect(request.get_full_path())

    def _act_for_player(self, request: HttpRequest, listing: Qualifiers, action: str) -> None:
        pk, key, day = _as_id(request.POST[action]), listing.key, listing.period.end
        if (player := require_scope(request).players().filter(pk=pk).first()) is None:
            raise Http404

        def reply(write: Write) -> str:
            moved_up = record_reply(write, key, day, player, action, in_person=True)
            return f"{player} said {action}." + "".join(f" {name} moves up." for name in moved_up)

        if action == "again":
            attempt(request, lambda write: inviting.email_again(write, key, day, [pk]), _emailed)
        else:
            attempt(request, reply, str)

    def mail_merge(self, request: HttpRequest, listing: Qualifiers, format: str) -> HttpResponse:
        if format not in FORMATS:
            raise Http404
        league, rows = require_scope(request).league, []
        for heat in heat_lists(league, listing.key, listing.period.end) if listing.has_heats else [listing]:
            for line in inviting._lines(heat, invitations_of(league, heat)):
                if line.invitation:
                    about = [line.seat.route, line.seat.reason, _when(heat), _where(heat)]
                    reply = [str(line.invitation.reply_by or ""), "yes" * line.is_coming]
                    rows.append([*line.cells(heat.heat), *about, *reply])
        header = (*inviting.INVITATION_COLUMNS, "route", "reason", "when", "where", "reply_by", "reply")
        return download(f"invitations {listing.title}", header, rows, format)


def _emailed(count: int) -> str:
    return f"Emailed {counted(count, 'player')}."


def _deadline_saved(emailed: int) -> str:
    return f"Saved the deadline. {_emailed(emailed) if emailed else ''}".strip()


def _one_list(request: HttpRequest, league: League, listing: Qualifiers) -> dict[str, Any]:
    series, invitations = Series(league, listing.key), invitations_of(league, listing)
    search, lines = request.GET.get("q", "").strip(), inviting._lines(listing, invitations)
    found = [line for line in lines if fold(search) in fold(line.seat.name) or search == line.seat.number]
    found.sort(key=lambda line: (line.urgency, line.seat.name.casefold()))
    gone = {pk: one for pk, one in invitations.items() if one.withdrawal_id and not listing.seat_of(pk)}
    waiting = (line.invitation for line in lines if line.invitation and not line.invitation.reply)
    return {
        "count": head_count(listing, invitations),
        "page": Paginator(found, _SEATS_A_PAGE).get_page(request.GET.get("page")),
        "search": search,
        "over": _why_over(series, listing),
        "called_off": _is_called_off(league, listing),
        "when": _when(listing),
        "where": _where(listing),
        "usual_deadline": inviting._usual_deadline(series, listing),
        "deadline": (deadline := min((one.reply_by for one in waiting if one.reply_by), default=None)),
        "misinformed": len(inviting._misinformed(listing, invitations)),
        "gone": sorted((name, pk, gone[pk]) for pk, name in player_names(gone).items()),
        "group_text": _group_text(league, listing, deadline),
    }
