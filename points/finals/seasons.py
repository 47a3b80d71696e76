"""Keeping a final's open periods with the seasons that they are."""

from league.changes.writing import Write
from league.core.errors import Refused
from league.rules.engine.stages import overlapping_seasons
from league.rules.versions import rulebook
from points.finals.games.links import unlink_games
from points.models import Credit, FinalPeriod


def seasons_changed(write: Write) -> None:
    """Call it after storing seasons or rules. What was decided about an open period moves with its season."""
    league = write.league
    write.rules_changed()
    if problems := list(overlapping_seasons(rulebook(league))):
        raise Refused(*problems)
    unlink_games(league)
    rows = league.final_periods.filter(heat_of=None).exclude(state=FinalPeriod.State.CLOSED).select_related("season")
    for row in rows:
        if row.season and (row.season.start, row.season.end) != row.period:
            start, end = row.season.start, row.season.end
            if league.final_periods.filter(final=row.final, heat_of=None, end=end).exclude(pk=row.pk).exists():
                raise Refused(f"{row.name} already has a period that ends on {end}, so “{row.season}” can't.")
            league.games.filter(final=row.final, final_period__range=row.period).update(final_period=end)
            credits = Credit.objects.filter(source__league=league, source__final=row.final, day__range=row.period)
            credits.update(day=start)
            FinalPeriod.objects.filter(pk__in=[row.pk, *row.heats.values_list("pk", flat=True)]).update(
                start=start, end=end
            )


def finals_follow_rules(write: Write) -> None:
    """After a change of rules, mark the finals' games that now score as a kind of game, and only those."""
    book = rulebook(write.league)
    for game in write.league.games.exclude(final="").select_related("event"):
        kind = book.kind_of_final(game.event.date, game.final)
        if (game.scores_as_kind, game.kind) != (bool(kind), kind or game.kind):
            game.scores_as_kind, game.kind = bool(kind), kind or game.kind
            game.save(update_fields=["scores_as_kind", "kind"])
