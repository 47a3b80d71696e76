from django.db import models

from league.core.names import NAME_LENGTH
from league.models.leagues import League
from league.models.staff import User


class Host(models.Model):
    """Someone who hosts nights. They can be on the rota, and be owed pay, before they have a login and after it."""

    league = models.ForeignKey(League, models.CASCADE, related_name="hosts")
    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    # In lower case.
    email = models.EmailField(blank=True, help_text="For reminders and pay statements. Never public.")
    login = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["name", "email", "pk"]

    def __str__(self) -> str:
        return self.name or (self.login.username if self.login else self.email)

    @property
    def email_address(self) -> str:
        return self.email or (self.login.email if self.login else "")
