"""The link at the foot of an optional email, which is also its one-click address (RFC 8058)."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from league.changes.writing import writing
from league.mail.topics import _email_with_token, set_topic, turned_off
from league.models import Topic


# A mail provider posts with no cookies, and must not be redirected. The token is what proves the right to post.
@csrf_exempt
@never_cache
def _unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    email = _email_with_token(token)
    if email is None or email.league is None:
        return render(request, "league/mail/unsubscribe.html", {"title": "This link no longer works"}, status=404)
    recipient = email.player or email.address
    is_off = email.topic in turned_off(email.league, recipient)
    if request.method == "POST" and is_off == (wanted := "subscribe" in request.POST):
        with writing(email.league) as write:
            set_topic(write, recipient, email.topic, wanted)
        is_off = not wanted
    title = "You are unsubscribed" if is_off else "Stop these emails?"
    context = {"title": title, "sender": email.league, "topic": Topic(email.topic).label, "is_off": is_off}
    return render(request, "league/mail/unsubscribe.html", context)
