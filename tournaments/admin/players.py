"""The admin's list and form of players."""

import re
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Case, Q, QuerySet, When
from django.http import HttpRequest
from django.utils import timezone

from league.access.scope import require_scope
from league.changes.writing import Write, snapshot, writing
from league.core.errors import Refused
from league.core.names import fold, fold_number
from league.models import Email, Player, PlayerAlias
from league.roster.aliases import alias_names, alias_numbers, set_player_aliases, warn_of_namesakes
from league.roster.saving import save_player
from league.roster.standing_facts import standing_awards, wearable_bounties
from league.rules.versions import rulebook
from tournaments.admin.identity import PlayerIdentityPages
from tournaments.admin.player_logins import PlayerLoginPages
from tournaments.identity.players import games_of
from tournaments.imports.parsing.birthdays import read_birthday, written_birthday
from tournaments.imports.parsing.dates import Dates
from tournaments.imports.parsing.values import BadValue
from tournaments.results.awards import referral_warnings

_MOST_WORDS = 8


class AliasesField(forms.CharField):
    """Names, one to a line."""

    def __init__(self) -> None:
        help_text = "Other spellings that sheets use, one on each line."
        widget = forms.Textarea({"rows": 3, "cols": 30})
        super().__init__(label="Aliases", required=False, widget=widget, help_text=help_text)


class _BirthdayField(forms.CharField):
    def to_python(self, value: Any) -> str:
        text = super().to_python(value)
        try:
            return (text and read_birthday(text, Dates(list, "", set(), "", ""), timezone.localdate())) or ""
        except BadValue as error:
            raise forms.ValidationError(f"{error}. Write it as 14 March, or 14 March 1990.") from None


class _StandingAwardsField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def clean(self, value: Any) -> str:
        return "/".join(sorted(set(super().clean(value))))


class PlayerForm(forms.ModelForm):
    other_names = AliasesField()
    other_numbers = forms.CharField(
        required=False, help_text="Such as the number on a lost card. Separate with commas."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["other_names"] = "\n".join(alias_names(self.instance))
            self.initial["birthday"] = written_birthday(self.instance.birthday)
            self.initial["other_numbers"] = ", ".join(alias_numbers(self.instance))
            self.initial["standing_awards"] = self.instance.standing_award_keys
        if self.instance.provisional and "number" in self.fields:
            self.fields["number"].help_text = "Provisional: it gives way if a sheet brings their real number."


class KindFilter(admin.SimpleListFilter):
    title = parameter_name = "kind"
    # But for the last, by the field that is true of them.
    kinds = {"guest": "Guests", "provisional": "Provisional numbers", "standing": "With standing facts"}

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(self.kinds.items())

    def queryset(self, request: HttpRequest, queryset: QuerySet[Player]) -> QuerySet[Player]:
        kind = self.value() or ""
        if kind == "standing":
            return queryset.exclude(wears_bounty="", standing_awards="")
        return queryset.filter(**{kind: True}) if kind in self.kinds else queryset


def described(player: Player) -> dict[str, str]:
    aliases = [*alias_names(player), *(f"#{number}" for number in alias_numbers(player))]
    return snapshot(player) | ({"aliases": "; ".join(aliases)} if aliases else {})


@admin.register(Player)
class PlayerAdmin(PlayerLoginPages, PlayerIdentityPages):
    hosts_may = ("view", "add")
    form = PlayerForm
    ordering = ("key", "pk")
    list_display = ("player", "league_number", "also_known_as", "status")
    list_filter = (KindFilter,)
    # Django allows a filter on any field, by which a host could spell out an email address.
    lookups = (KindFilter.parameter_name,)
    search_fields = ("name", "number")
    search_help_text = "By name, alias or number."
    autocomplete_fields = ("referred_by",)
    readonly_fields = ("also_known_as",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return super().get_queryset(request).filter(merged_into=None).prefetch_related("aliases")

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        key, number = fold(search_term), fold_number(search_term)
        if not key:
            return queryset, False
        named = Q(*(Q(key__contains=word) for word in key.split()[:_MOST_WORDS]))
        numbered = Q(number=number) if number else Q(pk=0)
        aliases = PlayerAlias.objects.filter(named | numbered, league=require_scope(request).league)
        found = queryset.filter(named | numbered | Q(pk__in=aliases.values("player")))
        if "o" in request.GET:
            return found, False
        closeness = Case(When(numbered | Q(key=key), then=0), When(key__startswith=key, then=1), default=2)
        return found.order_by(closeness, "key", "pk"), False

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "birthday":
            return _BirthdayField(required=False, help_text="Such as 14 March, with or without the year.")
        if db_field.name == "wears_bounty":
            choices = [("", "None"), *wearable_bounties(rulebook(require_scope(request).league).on()).items()]
            return forms.ChoiceField(choices=choices, required=False, help_text="As a dealer, owner or official may.")
        if db_field.name == "standing_awards":
            choices = [*standing_awards(rulebook(require_scope(request).league).on()).items()]
            return _StandingAwardsField(
                choices=choices, required=False, help_text="Given at every game that they play."
            )
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if not require_scope(request).is_manager:
            aliases = ("also_known_as",) if obj else ()
            return [(None, {"fields": ("name", "number", "guest", "referred_by", *aliases)})]
        rules = rulebook(require_scope(request).league).on()
        offered = {"wears_bounty": wearable_bounties(rules), "standing_awards": standing_awards(rules)}
        facts = [name for name, choices in offered.items() if choices]
        return [
            (None, {"fields": ("name", "display_name", "number", "guest", "referred_by", "birthday", "home_venue")}),
            ("Also known as", {"fields": ("other_names", "other_numbers")}),
            ("Contact details", {"fields": ("email", "phone")}),
            *[("Standing facts", {"fields": facts})] * bool(facts),
        ]

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        scope = require_scope(request)
        with writing(scope.league, scope.user) as write:
            old = Player.objects.get(pk=obj.pk) if change else None
            before = described(old) if old else None
            save_player(write, obj)
            if old is None or old.key != obj.key:
                warn_of_namesakes(write, obj, obj.name)
            if obj.referred_by_id != (old and old.referred_by_id):
                write.warnings += referral_warnings(obj)
            if scope.is_manager:
                names, numbers = form.cleaned_data["other_names"], form.cleaned_data["other_numbers"]
                set_player_aliases(write, obj, names.splitlines(), re.split(r"[,;]", numbers))
            after = described(Player.objects.get(pk=obj.pk))
            # A new player's own entry has only the name and number.
            before = before or {"name": obj.name, "number": obj.number, "guest": "False"}
            if before != after:
                write.log("changed", obj, before, after)
            write.settle()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Nobody may delete an email by itself, but a player's go with them."""
        listed, counts, forbidden, protected = super().get_deleted_objects(objs, request)
        return listed, counts, forbidden - {Email._meta.verbose_name}, protected

    def remove(self, write: Write, obj: Player) -> None:
        if games_of(obj):
            raise Refused(f"{obj} is in a game that is being played, and so can't be deleted.")
        # A referrer can be on a board without a result, and a cached board can't learn that their row is gone.
        write.touch_players([obj.pk])
        write.rules_changed()
        super().remove(write, obj)

    @admin.display(ordering="key")
    def player(self, player: Player) -> str:
        return player.name

    @admin.display(description="Number")
    def league_number(self, player: Player) -> str:
        return player.number

    @admin.display(description="Aliases")
    def also_known_as(self, player: Player) -> str:
        return ", ".join([*alias_names(player), *(f"#{number}" for number in alias_numbers(player))])

    @admin.display(description="Notes")
    def status(self, player: Player) -> str:
        facts = [f"{player.wears_bounty} bounty"] * bool(player.wears_bounty) + player.standing_award_keys
        return ", ".join(["guest"] * player.guest + ["provisional number"] * player.provisional + facts).capitalize()
