from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.access.privacy import visible_leagues
from league.models import League


@require_safe
@never_cache
def front(request: HttpRequest) -> HttpResponse:
    """The only league that this person can see, or else a list. A private league is never named to others."""
    leagues = list(visible_leagues(request.user))
    if len(leagues) == 1:
        return redirect(leagues[0])
    offer_login = not request.user.is_authenticated and League.objects.filter(private=True).exists()
    return render(request, "points/site/front.html", {"leagues": leagues, "offer_login": offer_login})
