"""Between the rule models and rules documents."""

import datetime

from league.core.errors import Refused
from league.core.fixed_point import exact
from league.core.revision_cache import RevisionCache
from league.models import League
from league.models.rules import Promotion
from league.rules.columns import as_written
from league.rules.engine import rulebook as engine
from league.rules.engine.keys import Document
from league.rules.engine.parse import build_rules
from league.rules.files import to_toml
from league.rules.models import RuleSet

_rulebooks: RevisionCache[engine.Rulebook] = RevisionCache(200)
# What each of those was parsed from.
_sources: RevisionCache[dict[datetime.date, Document]] = RevisionCache(200)


def rulebook(league: League) -> engine.Rulebook:
    """The league's rules and promotions, parsed once for each of its stamps."""
    book = _rulebooks.get(league.rules_stamp)
    if book is None:
        sources = _sources.put(league.rules_stamp, None, documents(league))
        versions = tuple((start, build_rules(document)) for start, document in sources.items())
        if not versions:
            raise Refused(f"{league} has no rules yet. Load a preset first.")
        seasons = tuple(engine.Season(row.start, row.end, row.name, row.pk) for row in league.seasons.all())
        book = engine.Rulebook(versions, tuple(map(as_engine_promotion, league.promotions.all())), seasons)
        _rulebooks.put(league.rules_stamp, None, book)
    return book


def as_engine_promotion(promotion: Promotion) -> engine.Promotion:
    offer = promotion.points, promotion.wins, promotion.weekday_numbers
    return engine.Promotion(promotion.start, promotion.end, promotion.venue_id, *offer)


def documents(league: League) -> dict[datetime.date, Document]:
    """Each version by its first day, oldest first."""
    while True:
        rule_sets = RuleSet.objects.filter(league=league).prefetch_related(*RuleSet.row_lookups())
        found = {rule_set.start: rule_set.table() for rule_set in rule_sets}
        # Versions are replaced, never edited, so if these are all still there then each was read whole.
        if RuleSet.objects.filter(pk__in=[rule_set.pk for rule_set in rule_sets]).count() == len(found):
            return found


def document_on(league: League, day: datetime.date | None = None) -> Document:
    """The version in force on a day, or the newest."""
    return [document for start, document in documents(league).items() if day is None or start <= day][-1]


def rules_text(league: League, day: datetime.date) -> str:
    """The version in force on a day, as TOML."""
    start = version_start(league, day)
    return to_toml((_sources.get(league.rules_stamp) or documents(league))[start])


def version_start(league: League, day: datetime.date | None = None) -> datetime.date:
    """The first day of the version in force on a day, or of the newest."""
    return max(start for start, _ in rulebook(league).versions if day is None or start <= day)


def store_version(league: League, start: datetime.date, document: Document, keep_later: bool = False) -> RuleSet:
    """Put a version in force from `start`, in place of any that begins then or, unless they are kept, later."""
    RuleSet.objects.filter(league=league, start__range=(start, start if keep_later else datetime.date.max)).delete()
    rule_set = RuleSet(league=league, start=start)
    rule_set.fill(document)
    rule_set.save()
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
        "weekdays": promotion.weekdays.split() or None,
        "venue": promotion.venue.name if promotion.venue else None,
        "points": None if promotion.points is None else as_written(exact(promotion.points)),
        "wins": promotion.wins,
    }
    return {key: value for key, value in table.items() if value is not None}
