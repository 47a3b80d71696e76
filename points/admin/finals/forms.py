from typing import Any

from django import forms

from league.access.scope import Scope
from league.core.errors import Refused
from league.core.fixed_point import LARGEST
from league.models import League, Player, Venue
from league.roster.finding import find_player
from tournaments.identity.search import search_players


class ReasonForm(forms.Form):
    reason = forms.CharField(
        max_length=500, widget=forms.Textarea({"rows": 2}), help_text="It goes in the change log and is never public."
    )


class PlayerForm(ReasonForm):
    """A player is typed, not chosen from a list, as a league may have 50,000."""

    player = forms.CharField(max_length=200, help_text="A name or a number.")
    field_order = ["player", "stack", "move_up", "reason"]

    def __init__(self, league: League, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.league = league

    def clean_player(self) -> Player:
        text = self.cleaned_data["player"]
        try:
            return find_player(self.league, text)
        except Refused as refusal:
            near = [f"{match.player} ({match.player.number})" for match in search_players(self.league, text, limit=5)]
            raise forms.ValidationError(
                f"{refusal}{' Did you mean ' + ' or '.join(near) + '?' if near else ''}"
            ) from None


class WithdrawForm(PlayerForm):
    move_up = forms.BooleanField(label="The next alternate moves up", required=False, initial=True)


class StackForm(PlayerForm):
    stack = forms.IntegerField(label="New stack", min_value=0, max_value=int(LARGEST))


class ScheduleForm(forms.Form):
    held_on = forms.DateField(label="Date", required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    venue = forms.ModelChoiceField(Venue.objects.none(), required=False, empty_label="Not set")
    time = forms.TimeField(label="Start time", required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    seat_limit = forms.IntegerField(
        required=False, min_value=1, max_value=100_000, help_text="The door checks in no more than this."
    )
    not_played = forms.BooleanField(
        label="It will not be played", required=False, help_text="Later finals then close without its result."
    )

    def __init__(self, scope: Scope, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        venue: Any = self.fields["venue"]
        venue.queryset = scope.venues()
