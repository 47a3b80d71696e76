import datetime
from typing import Any

from django import template
from django.template.backends.utils import csrf_input
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from league.core.revision_cache import RevisionCache
from league.models import League
from tournaments.models import Game
from tournaments.night.web import offline
from tournaments.night.web.view_models import Timer

register = template.Library()
_hosting: RevisionCache[bool] = RevisionCache(200)


@register.simple_tag(takes_context=True)
def action_fields(
    context: template.RequestContext, do: str, more: dict[str, Any] | None = None, **values: Any
) -> SafeString:
    """The hidden fields of a form that records an action."""
    fields = {"token": context["token"], "do": do, **(more or {}), **values}
    if "hosted" in context:
        fields["seen"] = len(context["hosted"].steps)
    hidden = format_html_join("", '<input type="hidden" name="{}" value="{}">', fields.items())
    return format_html("{}{}", csrf_input(context.request), hidden)


@register.simple_tag(takes_context=True)
def box(context: template.Context, name: str, player: int) -> SafeString:
    """The name of one player's box, with what was typed in it if the tap was refused."""
    key = f"{name}-{player}"
    return format_html('name="{}" value="{}"', key, context["typed"].get(key, ""))


@register.simple_tag(takes_context=True)
def marked(context: template.Context, name: str, value: object, player: int | None = None) -> str:
    """Whether this was chosen in a tap that was refused."""
    return "yes" if str(value) in context["typed"].getlist(f"{name}-{player}" if player else name) else ""


@register.simple_tag(takes_context=True)
def screen_url(context: template.Context, name: str, player: int | None = None) -> str:
    return reverse(f"night:{name}", args=[context["game"].pk]) + (f"?id={player}" if player else "")


@register.simple_tag(takes_context=True)
def login_id(context: template.Context) -> str:
    return offline.login_id(context["request"]) if "request" in context else ""


@register.simple_tag
def hosting_now(league: League) -> bool:
    """Whether a game is running, and so whether a scanned card should offer its holder's check-in."""
    version = league.rules_stamp, league.revision, league.today()
    if (known := _hosting.get(league.pk, version)) is not None:
        return known
    recent = league.events.filter(date__gte=league.today() - datetime.timedelta(days=1))
    return _hosting.put(league.pk, version, Game.objects.filter(event__in=recent, status=Game.Status.RUNNING).exists())


@register.filter
def ticking(timer: Timer) -> SafeString:
    running = format_html(' data-seconds="{}"', f"{timer.seconds:.2f}") if timer.running else ""
    return format_html('<span class="timer" role="timer"{}>{}</span>', running, str(timer))
