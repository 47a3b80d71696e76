"""The boxes of the game screen."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from django import forms

from league.access.scope import Scope
from league.admin.base import DATE_INPUT
from league.core.fixed_point import DECIMALS, LARGEST
from league.core.names import NAME_LENGTH, tidy
from league.rules.engine.rules import REFERRAL
from league.rules.vocabulary import Vocabulary
from tournaments.models.corrections import REASON_LENGTH
from tournaments.models.games import LABEL_LENGTH
from tournaments.results.checks.whole_game import LARGEST_COUNT

MOST_ROWS = 1000
_WRITTEN_AS_MONEY = re.compile(r"[$£€] ?(\d+(?:\.\d\d?)?)|[$£](\d{1,3}(?:,\d{3})+(?:\.\d\d?)?)")
_NAME_BOX = {"autocapitalize": "words", "spellcheck": "false"}


def _count(label: str, least: int = 0, help_text: str = "") -> forms.IntegerField:
    widget = forms.TextInput({"inputmode": "numeric"})
    return forms.IntegerField(
        label=label, required=False, min_value=least, max_value=LARGEST_COUNT, widget=widget, help_text=help_text
    )


class _FigureField(forms.DecimalField):
    """Takes "$1,200.50" too. "1,200" alone is refused, as it is 1.2 to much of the world."""

    def to_python(self, value: Any) -> Any:
        found = _WRITTEN_AS_MONEY.fullmatch(str(value).strip())
        return super().to_python((found[1] or found[2]).replace(",", "") if found else value)


def _figure(label: str, signed: bool = False, help_text: str = "") -> forms.DecimalField:
    return _FigureField(
        error_messages={"invalid": "Give a number such as 1200 or 62.50."},
        label=label,
        required=False,
        min_value=-LARGEST if signed else 0,
        max_value=LARGEST,
        decimal_places=DECIMALS,
        # A phone's decimal keypad has no minus sign.
        widget=forms.TextInput({} if signed else {"inputmode": "decimal"}),
        help_text=help_text,
    )


def _offer(field: Any, titles: Mapping[str, str], blank: str | None = None) -> None:
    field.choices = [*([] if blank is None else [("", blank)]), *titles.items()]


class GameForm(forms.Form):
    venue: Any = forms.ModelChoiceField(None, empty_label="Choose…")
    date = forms.DateField(widget=DATE_INPUT)
    players = _count("Field size", 1, "If not everyone is listed.")
    label = forms.CharField(label="Game", max_length=LABEL_LENGTH, initial="1", help_text="Of that night.")
    kind = forms.ChoiceField(required=False)
    tables = _count("Tables", 1, "Default: the venue's.")
    remaining = _count("Closed early with", 1, "So many still in.")
    buy_in = _figure("Buy-in", help_text="Default: the rules'.")
    final = forms.ChoiceField(label="This game is a final", required=False, help_text="Most earn nothing.")
    heat = forms.CharField(required=False, max_length=200, help_text="Default: the one that holds this venue.")
    reason = forms.CharField(
        label="Reason for the change",
        required=False,
        max_length=REASON_LENGTH,
        help_text="Players see it on the game's page.",
    )
    final_period = forms.DateField(widget=forms.HiddenInput, required=False)
    token = forms.UUIDField(widget=forms.HiddenInput)
    # The stored game, and its awards, as they were when the screen was opened.
    version = forms.IntegerField(widget=forms.HiddenInput, required=False)
    awards_seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, scope: Scope, vocabulary: Vocabulary, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        venues: Any = self.fields["venue"]
        venues.queryset = scope.venues()
        _offer(self.fields["kind"], vocabulary.kinds)
        _offer(self.fields["final"], vocabulary.finals, "No")
        self.has_heats = vocabulary.has_heats
        self.has_kinds, self.has_finals = len(vocabulary.kinds) > 1, bool(vocabulary.finals)

    def clean_reason(self) -> str:
        return tidy(self.cleaned_data["reason"])

    def reason_fields(self) -> list[forms.BoundField]:
        return [self["reason"]]

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("venue", "date", "players", "label", *["kind"] * self.has_kinds)]

    def rare_fields(self) -> list[forms.BoundField]:
        finals = [*["final"] * self.has_finals, *["heat"] * self.has_heats]
        return [self[name] for name in ("tables", "remaining", "buy_in", *finals)]

    def shows_rare_fields(self) -> bool:
        return any(field.errors or (field.value() and field.name != "tables") for field in self.rare_fields())


class FinishPosition(NamedTuple):
    number: int | None = None
    tied: bool = False
    disqualified: bool = False


class FinishForm(forms.Form):
    # The columns that can be shown or hidden together.
    GROUPS = {
        "knockouts": ("eliminated_by", "knockouts"),
        "bounties": ("bounty_worn", "bounties"),
        "money": ("rebuys", "addons", "spent", "prize"),
        "more": ("adjustment", "points", "guest"),
    }

    place = forms.CharField(required=False, max_length=12)
    player = forms.CharField(required=False, max_length=NAME_LENGTH + 25, widget=forms.TextInput(_NAME_BOX))
    # Set by the type-ahead, which tells namesakes apart.
    chosen = forms.IntegerField(required=False, widget=forms.HiddenInput)
    tie = forms.BooleanField(required=False)
    # What the place box held when the row was drawn with Tie unticked. The script blanks it: see `Screen.positions`.
    offered = forms.CharField(required=False, widget=forms.HiddenInput)
    referred_by = forms.CharField(
        label="Referred by", required=False, widget=forms.TextInput({**_NAME_BOX, "list": "listed"})
    )
    eliminated_by = forms.CharField(
        label="Knocked out by", required=False, widget=forms.TextInput({**_NAME_BOX, "list": "listed"})
    )
    knockouts = _count("Or total KOs")
    bounty_worn = forms.ChoiceField(label="Wore bounty", required=False)
    bounties = _count("Or collected")
    rebuys = _count("Rebuys")
    addons = _count("Add-ons")
    spent = _figure("Or total paid")
    prize = _figure("Prize")
    adjustment = _figure("Adjustment", signed=True)
    points = _figure("Points as given", signed=True)
    guest = forms.BooleanField(label="Guest", required=False)

    def __init__(self, *args: Any, vocabulary: Vocabulary, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _offer(self.fields["bounty_worn"], vocabulary.bounties, "None")
        self.has_bounties, self.has_referrals = bool(vocabulary.bounties), REFERRAL in vocabulary.awards

    def details(self) -> list[tuple[str, forms.BoundField]]:
        groups = (item for item in self.GROUPS.items() if self.has_bounties or item[0] != "bounties")
        referrer = [("more", self["referred_by"])] if self.has_referrals or self["referred_by"].value() else []
        return [(group, self[name]) for group, names in groups for name in names] + referrer

    def clean_place(self) -> FinishPosition:
        text = self.cleaned_data["place"].replace(" ", "").upper()
        if text in ("", "-", "DQ"):
            return FinishPosition(disqualified=text == "DQ")
        found = re.fullmatch(r"([T=]?)([0-9]+)(?:ST|ND|RD|TH|\.)?([T=]?)", text)
        if found is None:
            raise forms.ValidationError("A place is a whole number, DQ, or blank for a player with no place.")
        return FinishPosition(int(found[2]), tied=bool(found[1] or found[3]))

    def clean_player(self) -> str:
        return tidy(self.cleaned_data["player"])

    def clean(self) -> dict[str, Any] | None:
        typed = any(self.cleaned_data.get(field.name) for _, field in self.details())
        if typed and self.cleaned_data.get("player") == "":
            self.add_error("player", "This row has figures but no player.")
        return self.cleaned_data


class AwardForm(forms.Form):
    player = forms.CharField(required=False, widget=forms.TextInput({**_NAME_BOX, "list": "listed"}))
    award = forms.ChoiceField(required=False)
    count = _count("Count")
    hand = forms.CharField(required=False, widget=forms.TextInput({"placeholder": "QQQ44"}))
    note = forms.CharField(required=False)

    def __init__(self, *args: Any, vocabulary: Vocabulary, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _offer(self.fields["award"], vocabulary.awards, "None")
        self.fields["count"].widget.attrs["placeholder"] = "1"
        if not vocabulary.awards_with_hand:
            self.fields["hand"].widget = forms.HiddenInput()

    def clean(self) -> dict[str, Any] | None:
        if bool(self.cleaned_data.get("player")) != bool(self.cleaned_data.get("award")):
            self.add_error("player", "An award needs both a player and an award. Clear both to remove it.")
        return self.cleaned_data


FinishFormSet = forms.formset_factory(FinishForm, extra=0, max_num=MOST_ROWS, validate_max=True)
AwardFormSet = forms.formset_factory(AwardForm, extra=0, max_num=MOST_ROWS, validate_max=True)
