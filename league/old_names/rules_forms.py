"""Parts of the first release's rules editor that the ModelForms made needless."""

from typing import Any

from django import forms

from league.rules.engine.keys import keys_of
from league.rules.engine.rules import MEASURES, Board
from league.rules.models import BountyRule, RuleSet
from points.admin.rules.fields import YesOrNo
from points.admin.rules.forms import BountyForm

SECTIONS = {relation.name: relation.related_model for relation in RuleSet._meta.related_objects}
_LABELS: Any = keys_of(Board)["rank_by"].choices
MEASURE_CHOICES = [(measure, _LABELS[measure]) for measure in MEASURES]
WorthForm = forms.modelform_factory(BountyRule, BountyForm, exclude=["winner_keeps"])


class YesUnlessNo(YesOrNo):
    def __init__(self, label: str) -> None:
        super().__init__(label)
        self.choices = [("", "Yes"), ("no", "No")]
