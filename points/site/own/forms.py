from typing import Any

from django import forms

from league.core.names import NAME_LENGTH, tidy
from league.models import Topic
from league.models.players import DISPLAY_NAME_LENGTH

TOPICS = {
    Topic.RESULTS: "Last night's result, with the points explained and the change in rank",
    Topic.SEATS: "A seat won or lost",
    Topic.CANCELLATIONS: "A cancelled game at your bar",
}


class _NameField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")

    def validate(self, value: str) -> None:
        super().validate(value)
        if value and not any(map(str.isalpha, value)):
            raise forms.ValidationError("A name needs at least one letter.")
        if "://" in value:
            raise forms.ValidationError("A name can't hold a web address.")


class EmailForm(forms.Form):
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "email"}))


class SignUpForm(EmailForm):
    name = _NameField(label="Full name", max_length=NAME_LENGTH, widget=forms.TextInput({"autocomplete": "name"}))
    referred_by = forms.CharField(
        label="Who told you about the league?",
        help_text="The name or number of a player, if one did.",
        max_length=NAME_LENGTH,
        required=False,
    )
    house_rules = forms.BooleanField(
        label="I accept the house rules", error_messages={"required": "To play, you must accept the house rules."}
    )
    age = forms.BooleanField(error_messages={"required": "To play, you must confirm your age."})
    field_order = ["name", "email"]

    def __init__(self, data: Any, minimum_age: int) -> None:
        super().__init__(data)
        self.fields["age"].label = f"I am {minimum_age} or over" if minimum_age else "I am old enough to play here"
        self.fields["email"].help_text = "For signing in and for your results. It is never public."


class SettingsForm(forms.Form):
    display_name = _NameField(
        max_length=DISPLAY_NAME_LENGTH,
        required=False,
        help_text="Rankings and results show it in place of your name. Leave it blank to go by your name.",
    )
    messages = forms.MultipleChoiceField(choices=TOPICS, required=False, widget=forms.CheckboxSelectMultiple)
