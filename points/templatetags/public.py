"""Filters and tags for the public pages."""

from collections.abc import Iterable
from functools import lru_cache

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from league.core.fixed_point import money
from league.core.phrases import ordinal
from points.site.presenters import formatting
from points.site.presenters.badges import avatar, movement, rank_badge
from points.site.presenters.score_lines import PublicLine, lines_html
from points.site.requests.league_request import frame_links, query_string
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
register.simple_tag(frame_links)


@register.filter
def explained(lines: Iterable[PublicLine], scores_points: bool) -> str:
    return lines_html(tuple(lines), scores_points)


@register.simple_tag
@lru_cache(maxsize=100)
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("points/icons.svg"), name
    )
