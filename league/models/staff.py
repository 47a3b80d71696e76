from django.contrib.auth.models import AbstractUser
from django.db import models

from league.models.leagues import League
from league.models.venues import Venue


class User(AbstractUser):
    """A login. A superuser owns the install; everyone else's rights come from their `Staff` rows alone."""


class Staff(models.Model):
    class Role(models.TextChoices):
        MANAGER = "manager", "Manager: runs the league"
        HOST = "host", "Host: enters results for their own venues"
        MEMBER = "member", "Member: can see a private league"

    league = models.ForeignKey(League, models.CASCADE, related_name="staff")
    user = models.ForeignKey(User, models.CASCADE, related_name="roles")
    role = models.CharField(max_length=10, choices=Role.choices, default=Role.HOST)
    venues = models.ManyToManyField(Venue, blank=True, related_name="hosts", help_text="For a host.")

    class Meta:
        verbose_name = "staff member"
        verbose_name_plural = "staff"
        constraints = [models.UniqueConstraint(fields=["league", "user"], name="one_role_per_league")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"
