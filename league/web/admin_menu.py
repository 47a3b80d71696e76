"""The admin's menu, grouped by the operator's jobs. It names pages by address, so it imports none of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.contrib.admin import AdminSite
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst

from league.access.scope import current_scope


@dataclass(frozen=True)
class Entry:
    """Shown to whoever may do `needs` in the admin of `model`. It leads to that model's list, or to `page`."""

    model: str
    title: str = ""
    page: str = ""
    needs: str = "view"


@dataclass
class Link:
    title: str
    url: str
    current: bool = False


GROUPS = {
    "Results": [
        Entry("tournaments.game", "Enter a game", "admin:tournaments_game_add", "add"),
        Entry("tournaments.game", "Game night", "night:home", "add"),
        Entry("tournaments.game"),
        Entry("tournaments.import"),
        Entry("tournaments.award"),
        Entry("tournaments.adjustment"),
        Entry("tournaments.dispute"),
        Entry("tournaments.changerequest"),
    ],
    "The week": [
        Entry("tournaments.event"),
        Entry("tournaments.event", "Rota", "admin:tournaments_event_rota"),
        Entry("tournaments.schedule"),
        Entry("points.promotion"),
        Entry("tournaments.post", "News"),
        Entry("tournaments.event", "Attendance", "admin:tournaments_event_attendance"),
    ],
    "People and places": [
        Entry("league.player"),
        Entry("league.player", "Duplicates", "admin:league_player_duplicates", "change"),
        Entry("tournaments.signup"),
        Entry("tournaments.poster"),
        Entry("league.suspension"),
        Entry("league.host"),
        Entry("league.venue"),
        Entry("league.region"),
    ],
    "Rules and finals": [Entry("points.finalperiod"), Entry("points.ruleset"), Entry("league.season")],
    "Prize pools": [Entry("points.payment"), Entry("tournaments.poolentry")],
    "Bookkeeping": [
        Entry("tournaments.statement"),
        Entry("tournaments.statement", "Host pay", "admin:tournaments_statement_hosts"),
        Entry("tournaments.venuerate"),
        Entry("tournaments.hostrate"),
    ],
    "The league": [
        Entry("league.league", "Settings"),
        Entry("league.league", "TV links", "admin:league_league_tv_links", "change"),
        Entry("league.staff"),
        Entry("league.invitation"),
        Entry("league.user"),
        Entry("points.export", "Export"),
        Entry("league.email", "Outbox"),
        Entry("league.apikey"),
        Entry("league.job"),
        Entry("league.auditentry", "Change log"),
    ],
}


def menu(site: AdminSite, request: HttpRequest) -> list[tuple[str, list[Link]]]:
    """Each heading with the links that this person may open. A model that no group names comes last."""
    admins = {model._meta.label_lower: model_admin for model, model_admin in site._registry.items()}
    named = {entry.model for entries in GROUPS.values() for entry in entries}
    groups = {**GROUPS, "More": [Entry(model) for model in admins if model not in named]}
    found = [("", [Link("Desk", reverse("admin:index"))])]
    if current_scope(request) or request.user.is_superuser:
        found += [(heading, list(_links(entries, admins, request))) for heading, entries in groups.items()]
    desk, *others = (link for _, links in found for link in links)
    desk.current = request.path == desk.url
    if within := [link for link in others if request.path.startswith(link.url)]:
        max(within, key=lambda link: len(link.url)).current = True
    return [(heading, links) for heading, links in found if links]


def _links(entries: list[Entry], admins: dict[str, Any], request: HttpRequest) -> Iterator[Link]:
    for entry in entries:
        admin = admins.get(entry.model)
        if admin and admin.has_module_permission(request) and admin.get_model_perms(request).get(entry.needs):
            page = entry.page or f"admin:{entry.model.replace('.', '_')}_changelist"
            yield Link(entry.title or capfirst(admin.opts.verbose_name_plural), reverse(page))
