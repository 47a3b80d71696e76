"""Between the rule models and rules documents."""

import datetime
from collections import defaultdict
from typing import Any

from league.core.errors import Refused
from league.core.fixed_point import exact
from league.core.revision_cache import RevisionCache
from league.models import League
from league.models.rules import AwardRule, BoardRule, BountyRule, FinalRule, GameKind, PointTier, Promotion, RuleSet
from league.rules.engine import rules as engine
from league.rules.engine.parse import parse_rules
from league.rules.files import Document, from_toml, to_toml

SECTIONS: dict[str, Any] = {
    "games": GameKind,
    "bounties": BountyRule,
    "awards": AwardRule,
    "boards": BoardRule,
    "finals": FinalRule,
}
_rulebooks: RevisionCache[engine.Rulebook] = RevisionCache(200)


def rulebook(league: League) -> engine.Rulebook:
    """The league's rules and promotions, parsed once for each of its stamps."""
    book = _rulebooks.get(league.rules_stamp)
    if book is None:
        versions = tuple((start, parse_rules(document)) for start, document in documents(league).items())
        if not versions:
            raise Refused(f"{league} has no rules yet. Load a preset first.")
        book = engine.Rulebook(versions, tuple(map(as_engine_promotion, league.promotions.all())))
        _rulebooks.put(league.rules_stamp, None, book)
    return book


def as_engine_promotion(promotion: Promotion) -> engine.Promotion:
    return engine.Promotion(promotion.start, promotion.end, promotion.venue_id, promotion.points, promotion.wins)


def documents(league: League) -> dict[datetime.date, Document]:
    """Each version by its first day, oldest first."""
    while True:
        rule_sets = list(RuleSet.objects.filter(league=league))
        found = {rule_set.pk: from_toml(rule_set.settings) for rule_set in rule_sets}
        tiers = defaultdict(list)
        for tier in PointTier.objects.filter(kind__rule_set__in=found):
            tiers[tier.kind_id].append({"from_players": tier.from_players, **from_toml(tier.settings)})
        for section, model in SECTIONS.items():
            for rule in model.objects.filter(rule_set__in=found):
                own_tiers = {"tiers": tiers[rule.pk]} if model is GameKind and rule.pk in tiers else {}
                found[rule.rule_set_id].setdefault(section, {})[rule.key] = from_toml(rule.settings) | own_tiers
        # Versions are replaced, never edited, so if these are all still there then each was read whole.
        if RuleSet.objects.filter(pk__in=found).count() == len(found):
            return {rule_set.start: found[rule_set.pk] for rule_set in rule_sets}


def document_on(league: League, day: datetime.date | None = None) -> Document:
    """The version in force on a day, or the newest."""
    return [document for start, document in documents(league).items() if day is None or start <= day][-1]


def store_version(league: League, start: datetime.date, document: Document) -> RuleSet:
    """Put a version in force from `start`, in place of any that begin then or later."""
    RuleSet.objects.filter(league=league, start__gte=start).delete()
    rule_set = RuleSet.objects.create(league=league, start=start, settings=to_toml(_without(document, *SECTIONS)))
    for section, model in SECTIONS.items():
        for key, table in document.get(section, {}).items():
            rule = model.objects.create(rule_set=rule_set, key=key, settings=to_toml(_without(table, "tiers")))
            for tier in table.get("tiers", ()):
                settings = to_toml(_without(tier, "from_players"))
                PointTier.objects.create(kind=rule, from_players=tier.get("from_players", 1), settings=settings)
    return rule_set


def dump_rules(league: League, day: datetime.date | None = None) -> str:
    """A complete rules file: one version, with the league's name, seasons and promotions."""
    document = {"name": league.name, **document_on(league, day)}
    if seasons := {season.name: {"from": season.start, "to": season.end} for season in league.seasons.reverse()}:
        document["seasons"] = seasons
    if promotions := [_promotion_table(one) for one in league.promotions.select_related("venue").reverse()]:
        document["promotions"] = promotions
    return to_toml(document)


def _promotion_table(promotion: Promotion) -> Document:
    table = {
        "name": promotion.name or None,
        "from": promotion.start,
        "to": promotion.end,
        "venue": promotion.venue.name if promotion.venue else None,
        "points": None if promotion.points is None else from_toml(f"n = {exact(promotion.points)}")["n"],
        "wins": promotion.wins,
    }
    return {key: value for key, value in table.items() if value is not None}


def _without(table: Document, *keys: str) -> Document:
    return {key: value for key, value in table.items() if key not in keys}
