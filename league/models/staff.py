from django.contrib.auth.models import AbstractUser
from django.db import models

from league.models.leagues import League
from league.models.venues import Region, Venue


class User(AbstractUser):
    """A login. A superuser owns the install; everyone else's rights come from their `Staff` rows alone."""

    class Meta:
        verbose_name = "login"


class Staff(models.Model):
    class Role(models.TextChoices):
        MANAGER = "manager", "Manager: runs the league"
        REGIONAL = "regional", "Regional manager: runs one region's venues, hosts, results and heats"
        HOST = "host", "Host: enters results for their own venues"
        MEMBER = "member", "Member: can see a private league"

    league = models.ForeignKey(League, models.CASCADE, related_name="staff")
    user = models.ForeignKey(User, models.CASCADE, related_name="roles")
    role = models.CharField(max_length=10, choices=Role.choices, default=Role.HOST)
    venues = models.ManyToManyField(Venue, blank=True, related_name="hosts", help_text="For a host.")
    region = models.ForeignKey(
        Region, models.RESTRICT, null=True, blank=True, related_name="managers", help_text="For a regional manager."
    )

    class Meta:
        verbose_name = "staff member"
        verbose_name_plural = "staff"
        constraints = [models.UniqueConstraint(fields=["league", "user"], name="one_role_per_league")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"


class Invitation(models.Model):
    """A one-time link that gives a role or, with `login`, lets that login choose a new password."""

    league = models.ForeignKey(League, models.CASCADE, related_name="invitations")
    name = models.CharField("for", max_length=150, help_text="Their name, to remind you whose link this is.")
    email = models.EmailField(blank=True, default="", help_text="The link is emailed here, if there is a mail server.")
    role = models.CharField(max_length=10, choices=Staff.Role.choices, default=Staff.Role.HOST)
    venues = models.ManyToManyField(Venue, blank=True, related_name="invitations", help_text="For a host.")
    region = models.ForeignKey(
        Region, models.CASCADE, null=True, blank=True, related_name="+", help_text="For a regional manager."
    )
    login = models.ForeignKey(User, models.CASCADE, null=True, editable=False, related_name="+")
    # Of the link's token, which is not kept: a copy of the database opens no door.
    digest = models.CharField(max_length=64, unique=True, editable=False)
    # None for a host whom a command invited.
    made_by = models.ForeignKey(User, models.CASCADE, null=True, editable=False, related_name="+")
    expires_at = models.DateTimeField("expires", editable=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"password link for {self.name}" if self.login_id else f"invitation for {self.name}"
