from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from league.models.leagues import League


class FactsField(models.JSONField):
    """A mapping that is stored as pairs, because PostgreSQL doesn't keep the order of an object's keys."""

    def get_prep_value(self, value: dict[str, str]) -> list[tuple[str, str]]:
        return list(value.items())

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> dict[str, str]:
        return dict(super().from_db_value(value, expression, connection))


class AuditEntry(models.Model):
    """One change: who, when, and the facts before and after, each as a mapping of label to text."""

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    at = models.DateTimeField("when", default=timezone.now)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    # Kept as text, so that it outlives the login.
    who = models.CharField(max_length=150)
    action = models.CharField(max_length=40)
    subject_type = models.CharField(max_length=60)
    subject_id = models.BigIntegerField(null=True)
    subject = models.TextField()
    before = FactsField(default=dict)
    after = FactsField(default=dict)
    reason = models.TextField(blank=True)

    class Meta:
        verbose_name = "change"
        verbose_name_plural = "changes"
        ordering = ["-id"]
        indexes = [models.Index(fields=["subject_type", "subject_id"])]

    def __str__(self) -> str:
        return f"{self.who} {self.action} {self.subject}"

    def differences(self) -> list[tuple[str, str, str]]:
        """(label, before, after) for each fact that changed."""
        rows = ((label, self.before.get(label, ""), self.after.get(label, "")) for label in self.before | self.after)
        return [row for row in rows if row[1] != row[2]]
