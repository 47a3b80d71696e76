"""The rows that make up one league. They are found by following the models' keys, so a new model needs no mention."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import partial, reduce
from operator import or_
from typing import Any

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import models, transaction
from django.db.models import Q, QuerySet

from league.backups.tables import Model

_LEAGUE, _LOGIN = "league.league", "league.user"


def _keys(model: Model) -> list[Any]:
    return [field for field in model._meta.local_concrete_fields if field.is_relation]


def _current_models() -> list[Model]:
    return [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]


class _LeagueRows:
    """Over today's models, or over those that a backup's migrations describe."""

    def __init__(self, league_id: int, among: Collection[Model] = ()) -> None:
        self.league_id, self._models = league_id, among or _current_models()
        named = {model._meta.label_lower: model for model in self._models}
        self._login = named[_LOGIN]
        # Each model comes after those through which its rows are found.
        self.own: dict[Model, QuerySet[Any]] = {named[_LEAGUE]: named[_LEAGUE]._base_manager.filter(pk=league_id)}
        while found := self._next_level(optional=False) or self._next_level(optional=True):
            self.own |= found

    def _next_level(self, optional: bool) -> dict[Model, QuerySet[Any]]:
        """One required key says whose a row is. Where a model has none, any of its optional keys does."""
        found = {}
        for model in (model for model in self._models if model not in self.own):
            keys = [key for key in _keys(model) if key.related_model in self.own and key.null == optional]
            if keys:
                reached = (
                    Q((f"{key.name}__in", self.own[key.related_model])) for key in keys[: None if optional else 1]
                )
                found[model] = model._base_manager.filter(reduce(or_, reached))
        return found

    def login_keys(self) -> Iterator[tuple[QuerySet[Any], str]]:
        """Logins belong to the install, and are all that a league's rows point at outside it."""
        return (
            (rows, key.attname)
            for model, rows in self.own.items()
            for key in _keys(model)
            if key.related_model is self._login
        )

    def logins(self) -> QuerySet[Any]:
        """All that the league's rows name."""
        ids = {pk for rows, key in self.login_keys() for pk in rows.order_by().values_list(key, flat=True).distinct()}
        return self._login._base_manager.filter(pk__in=ids - {None}).order_by("pk")

    def own_logins(self) -> QuerySet[Any]:
        """Those that the install has no other use for."""
        named, shared = self.logins(), set()
        for rows, key in self.login_keys():
            others = rows.model._base_manager.filter(**{f"{key}__in": named}).exclude(pk__in=rows)
            shared.update(others.order_by().values_list(key, flat=True).distinct())
        return named.filter(is_superuser=False).exclude(pk__in=shared)

    def files(self) -> Iterator[tuple[QuerySet[Any], str, str]]:
        """Each upload's name, after the rows and the column that hold it."""
        for model, rows in self.own.items():
            for column in (field.name for field in model._meta.fields if isinstance(field, models.FileField)):
                for name in set(filter(None, rows.values_list(column, flat=True))):
                    yield rows.filter(**{column: name}), column, name

    def backed_up(self) -> dict[Model, Any]:
        """By model, what goes into the league's backup."""
        return defaultdict(tuple, {**self.own, self._login: list(self._logins_to_hand_over())})

    def _logins_to_hand_over(self) -> Iterator[Any]:
        """The file may go to whoever takes the league on, so it must open nothing that stays behind."""
        own = set(self.own_logins().values_list("pk", flat=True))
        staff = set(self.logins().filter(roles__league=self.league_id).values_list("pk", flat=True))
        for login in self.logins():
            if login.pk not in own:
                # Django's mark of a password that nothing matches.
                login.password = "!"
            if login.pk not in own | staff:
                login.is_active, login.email = False, ""
            if login.is_superuser:
                login.username, login.is_superuser, login.is_staff = f"former-owner-{login.pk}", False, False
            yield login

    def delete(self) -> None:
        """Inside a transaction. Django's own deletion would load every row, and stop at the keys that guard results."""
        for _, _, name in self.files():
            transaction.on_commit(partial(default_storage.delete, name), robust=True)
        for rows in reversed(self.own.values()):
            rows._raw_delete(rows.db)
