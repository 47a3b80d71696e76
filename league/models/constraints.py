"""Constraints that several models have, with the words that a form shows for them."""

from django.db import models


def unique_in_league(field: str, name: str, thing: str) -> models.UniqueConstraint:
    message = f"There is already a {thing} with this name."
    return models.UniqueConstraint(fields=["league", field], name=name, violation_error_message=message)


def runs_forward(name: str, may_be_endless: bool = False) -> models.CheckConstraint:
    forward = models.Q(end__gte=models.F("start"))
    condition = models.Q(end__isnull=True) | forward if may_be_endless else forward
    message = "The last day is before the first."
    return models.CheckConstraint(condition=condition, name=name, violation_error_message=message)
