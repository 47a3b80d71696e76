"""The admin's pages about a player's own login."""

from functools import partial

from django.contrib import messages
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from league.access.player_logins import code_from_staff, logins_of, sign_out_everywhere
from league.access.scope import require_scope
from league.admin.base import ScopedAdmin, attempt
from league.core.errors import Refused
from league.core.qr_code import qr_code
from league.mail.links import link_to_copy
from tournaments.identity.own_choices import drop_request


class PlayerLoginPages(ScopedAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            self.page("<int:pk>/sign-in/", self.sign_in_view, "sign_in", needs="view"),
            self.page("<int:pk>/sign-out/", require_POST(self.sign_out_view), "sign_out"),
            self.page("<int:pk>/anonymise/decline/", require_POST(self.decline_view), "decline_anonymising"),
            *super().get_urls(),
        ]

    def sign_in_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        player = self.object_or_404(request, pk)
        context = {"player": player, **logins_of(player).aggregate(last=Max("last_login"))}
        if request.method == "POST":
            try:
                path, lasts = code_from_staff(require_scope(request), player)
            except Refused as refusal:
                messages.error(request, str(refusal))
            else:
                link = link_to_copy(request, path)
                context |= {"link": link, "qr": qr_code(link), "lasts": lasts}
        return self.render(request, "admin/league/player/sign_in.html", f"Sign-in code for {player}", **context)

    def sign_out_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        player = self.object_or_404(request, pk)
        attempt(request, partial(sign_out_everywhere, player=player), f"{player} is signed out on every device.")
        return redirect("admin:league_player_sign_in", pk)

    def decline_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        player = self.object_or_404(request, pk)
        attempt(request, partial(drop_request, player=player), f"The request is declined. Tell {player} why.")
        return redirect("admin:index")
