"""Filters and tags for the public pages."""

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from league.core.fixed_point import money
from league.core.phrases import ordinal
from points.site.presenters import formatting
from points.site.presenters.badges import avatar, movement, rank_badge
from points.site.requests.league_request import query_string
from points.site.views.results import label_name

register = template.Library()
register.filter("ordinal", ordinal)
register.filter("number", formatting.number)
register.filter("money", money)
register.filter("amount", formatting.amount)
register.filter("label_name", label_name)
register.filter("avatar", avatar)
register.filter("movement", movement)
register.filter("rank_badge", rank_badge)
register.simple_tag(query_string)


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("points/icons.svg"), name
    )
