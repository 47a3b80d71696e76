"""Parts of the first release's rules editor that the ModelForms made needless."""

from django import forms

from league.rules.engine.keys import title
from league.rules.engine.rules import MEASURES
from league.rules.models import BountyRule, RuleSet
from points.admin.rules.fields import YesOrNo
from points.admin.rules.forms import BountyForm

SECTIONS = {relation.name: relation.related_model for relation in RuleSet._meta.related_objects}
MEASURE_CHOICES = [(measure, title(measure)) for measure in MEASURES]
WorthForm = forms.modelform_factory(BountyRule, BountyForm, exclude=["winner_keeps"])


class YesUnlessNo(YesOrNo):
    def __init__(self, label: str) -> None:
        super().__init__(label)
        self.choices = [("", "Yes"), ("no", "No")]
