from typing import Any

from django.db import models

from league.core.names import NAME_LENGTH, fold, tidy
from league.models.leagues import League


class Named(models.Model):
    """Something in a league that is found by its folded name. Bulk inserts must call `set_keys` themselves."""

    league = models.ForeignKey(League, models.CASCADE)
    name = models.CharField(max_length=NAME_LENGTH)
    key = models.TextField(editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.set_keys()
        super().save(*args, **kwargs)

    def set_keys(self) -> None:
        self.name = tidy(self.name)
        self.key = fold(self.name)
