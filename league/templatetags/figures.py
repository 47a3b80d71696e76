from decimal import Decimal

from django import template

from league.figures import grouped

register = template.Library()


@register.filter
def figure(value: Decimal | int) -> str:
    return grouped(value)
