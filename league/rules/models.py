"""The dated rule models. `league.rules.versions` writes them, always a whole version at a time.

Their columns are the keys that `league.rules.engine.rules` and `night_rules` declare. They carry the label `points`,
which names their tables, their migrations and their addresses in the admin.
"""

from decimal import Decimal
from typing import Any

from django.db import models

from league.models import League
from league.models.rules import FROM_THE_START
from league.rules.columns import ExactDecimalField, RulesTable, as_written, columns_for
from league.rules.engine import night_rules, pools
from league.rules.engine import rules as engine
from league.rules.engine.keys import LONGEST_KEY, Key


@columns_for(engine.Rules)
class RuleSet(RulesTable):
    """One version of a league's rules, in force from its date until the next version's."""

    league = models.ForeignKey(League, models.CASCADE, related_name="rule_sets")
    start = models.DateField("in force from", default=FROM_THE_START)
    created_at = models.DateTimeField("saved", auto_now_add=True)
    _outside_settings = ("games", "bounties", "awards", "boards", "finals", "pools")

    class Meta(RulesTable.Meta):
        verbose_name = "rules"
        verbose_name_plural = "rules"
        ordering = ["start"]
        constraints = [models.UniqueConstraint(fields=["league", "start"], name="one_rule_set_per_day")]

    def __str__(self) -> str:
        return "Rules from the start" if self.start == FROM_THE_START else f"Rules from {self.start}"


class Rule(RulesTable):
    """One keyed section of the rules."""

    rule_set = models.ForeignKey(RuleSet, models.CASCADE)
    key = models.CharField(max_length=LONGEST_KEY)

    class Meta(RulesTable.Meta):
        abstract = True
        constraints = [models.UniqueConstraint(fields=["rule_set", "key"], name="one_%(class)s_per_key")]

    def __str__(self) -> str:
        return self.key


@columns_for(engine.Kind)
class GameKind(Rule):
    rule_set = models.ForeignKey(RuleSet, models.CASCADE, related_name="games")
    _outside_settings = ("tiers",)


@columns_for(engine.Bounty)
class BountyRule(Rule):
    rule_set = models.ForeignKey(RuleSet, models.CASCADE, related_name="bounties")


@columns_for(engine.Award)
class AwardRule(Rule):
    rule_set = models.ForeignKey(RuleSet, models.CASCADE, related_name="awards")


@columns_for(engine.Board)
class BoardRule(Rule):
    rule_set = models.ForeignKey(RuleSet, models.CASCADE, related_name="boards")


@columns_for(engine.Final)
class FinalRule(Rule):
    rule_set = models.ForeignKey(RuleSet, models.CASCADE, related_name="finals")


@columns_for(pools.Pool)
class PoolRule(Rule):
    rule_set = models.ForeignKey(RuleSet, models.CASCADE, related_name="pools")


@columns_for(pools.Payout)
class PayoutRule(RulesTable):
    pool = models.ForeignKey(PoolRule, models.CASCADE, related_name="payouts")


@columns_for(engine.Tier, rows=("places",))
class PointTier(RulesTable):
    """The point table of one kind of game, from one size of field."""

    kind = models.ForeignKey(GameKind, models.CASCADE, related_name="tiers")
    from_players = models.PositiveIntegerField(default=1)
    _outside_settings = ("from_players",)

    class Meta(RulesTable.Meta):
        ordering = ["from_players"]
        constraints = [models.UniqueConstraint(fields=["kind", "from_players"], name="one_tier_per_field_size")]

    def __str__(self) -> str:
        return f"{self.kind} from {self.from_players} players"


class TierPlace(models.Model):
    """What one place is worth in one point table."""

    tier = models.ForeignKey(PointTier, models.CASCADE, related_name="places")
    place = models.PositiveIntegerField()
    points = ExactDecimalField()

    class Meta:
        app_label = "points"
        ordering = ["place"]
        constraints = [
            models.UniqueConstraint(fields=["tier", "place"], name="one_figure_per_place"),
            models.CheckConstraint(condition=models.Q(place__gte=1), name="places_start_at_first"),
        ]

    def __str__(self) -> str:
        return f"{self.tier}, place {self.place}"

    @classmethod
    def create_rows(cls, key: Key, written: list[Any], tier: PointTier) -> None:
        TierPlace.objects.bulk_create(cls(tier=tier, place=n, points=points) for n, points in enumerate(written, 1))

    def table(self) -> Decimal | int:
        return as_written(self.points)


@columns_for(engine.WinnerBand)
class WinnersRule(RulesTable):
    kind = models.ForeignKey(GameKind, models.CASCADE, related_name="winners")


@columns_for(engine.Route)
class RouteRule(RulesTable):
    final_rule = models.ForeignKey(FinalRule, models.CASCADE, related_name="routes")


@columns_for(night_rules.NightRules)
class NightRule(RulesTable):
    """How a kind of game is run, or what differs at a final."""

    kind = models.OneToOneField(GameKind, models.CASCADE, null=True, related_name="night")
    final = models.OneToOneField(FinalRule, models.CASCADE, null=True, related_name="night")

    class Meta(RulesTable.Meta):
        constraints = [
            models.CheckConstraint(condition=models.Q(kind=None) ^ models.Q(final=None), name="night_has_one_owner")
        ]


@columns_for(night_rules.PrizeBand)
class PrizeRule(RulesTable):
    night = models.ForeignKey(NightRule, models.CASCADE, related_name="prizes")
