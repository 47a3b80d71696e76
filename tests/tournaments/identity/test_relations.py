from django.db.models import UniqueConstraint

from league.models import Host, Player, Venue
from tournaments.identity.relations import TREATMENTS, Move, relations
from tournaments.models import Event

FOUND = {label: field for model in (Player, Venue, Host, Event) for label, field in relations(model)}
# `merge_venues` refuses or relabels games with one label before it moves any.
SETTLED_BEFOREHAND = {"tournaments.Game.event"}


def test_every_key_to_a_player_venue_host_or_night_has_a_stated_treatment():
    assert sorted(FOUND) == sorted(TREATMENTS)


def test_a_move_that_could_break_a_unique_constraint_says_which_rows_are_the_same():
    unsettled = []
    for label, field in FOUND.items():
        treatment, meta = TREATMENTS.get(label), field.model._meta
        unique = [*meta.unique_together, *(c.fields for c in meta.constraints if isinstance(c, UniqueConstraint))]
        for columns in [*unique, *[(field.name,)] * field.unique]:
            if isinstance(treatment, Move) and field.name in columns and {*columns} != {field.name, *treatment.same}:
                unsettled.append(label)
    assert set(unsettled) == SETTLED_BEFOREHAND
