"""Points and money in the database: whole millionths, because SQLite would add decimals as floats."""

from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from typing import TYPE_CHECKING, Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models

DECIMALS = 6
LARGEST = Decimal(1_000_000_000)
_CENT = Decimal("0.01")


def to_units(value: Decimal | int) -> int:
    return int(Decimal(value).scaleb(DECIMALS).to_integral_value(ROUND_HALF_UP))


def from_units(units: int) -> Decimal:
    return Decimal(units) / 10**DECIMALS


def exact(value: Decimal | int) -> str:
    """Every decimal that the figure has, and no trailing zeros."""
    return f"{Decimal(value).normalize() + 0:f}"


def plain(value: Decimal | int) -> str:
    """A figure as files and commands give it: at most two decimals, rounded half up."""
    return exact(Decimal(value).quantize(_CENT, ROUND_HALF_UP))


def grouped(value: Decimal | int) -> str:
    """A figure as pages show it: `plain`, with thousands separators."""
    return f"{Decimal(plain(value)):,f}"


def money(value: Decimal | int, currency: str) -> str:
    text = grouped(abs(Decimal(value)))
    if "." in text:
        text = f"{Decimal(text.replace(',', '')):,.2f}"
    return f"{'−' if value < 0 and text != '0' else ''}{currency}{text}"


if TYPE_CHECKING:
    _Field = models.DecimalField[Any, Any]
else:
    _Field = models.Field


class FigureField(_Field):
    """A `Decimal` in Python and a scaled 64-bit integer in the database."""

    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "BigIntegerField"

    def from_db_value(self, value: int | None, expression: object, connection: object) -> Decimal | None:
        return None if value is None else from_units(value)

    def to_python(self, value: Any) -> Decimal | None:
        try:
            return None if value is None else Decimal(value)
        except InvalidOperation:
            raise ValidationError(f"{value} is not a number.") from None

    def get_prep_value(self, value: Any) -> int | None:
        return None if value is None else to_units(value)

    def formfield(self, *args: Any, **kwargs: Any) -> forms.Field | None:
        limits = {"decimal_places": DECIMALS, "min_value": -LARGEST, "max_value": LARGEST}
        return super().formfield(**{"form_class": forms.DecimalField, **limits, **kwargs})
