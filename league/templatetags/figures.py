from decimal import Decimal

from django import template

from league.core.fixed_point import grouped, money

register = template.Library()


@register.filter
def figure(value: Decimal | int) -> str:
    return grouped(value)


@register.filter
def in_currency(value: Decimal | int, currency: str) -> str:
    return money(value, currency)
