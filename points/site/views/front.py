from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.access.player_logins import signed_in_leagues
from league.access.privacy import leagues_open_to
from league.models import League


@require_safe
@never_cache
def front(request: HttpRequest) -> HttpResponse:
    """A player's own page, the only league that this person can see, or a list that names no other private one."""
    if len(own := signed_in_leagues(request)) == 1 and not request.user.is_authenticated:
        return redirect("site:me", own[0].slug)
    leagues = list(leagues_open_to(request))
    if len(leagues) == 1:
        return redirect(leagues[0])
    offer_login = not request.user.is_authenticated and League.objects.filter(private=True).exists()
    return render(request, "points/site/front.html", {"leagues": leagues, "offer_login": offer_login})
