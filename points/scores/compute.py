"""Reading facts, and having the engine score them. Nothing here writes."""

import datetime
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef, Q

from league.core.database.bulk import batches
from league.models import League, Player
from league.roster.finding import player_names
from league.rules.engine.event import score_event
from league.rules.engine.facts import Line, Remark, Score, ScoringError, award_line
from league.rules.engine.numbers import units
from league.rules.engine.reasons import line_reason
from league.rules.engine.rulebook import Rulebook
from league.rules.engine.rules import REFERRAL
from points.scores.rows import Row, ScoreRow, as_row
from tournaments.models import Adjustment, Award, Event, Finish, Game
from tournaments.results.scoring import EVENTS_PER_BATCH, stored_events

# Work on this many can change which query plans are best.
MANY_EVENTS = 400
_MOST_REMARKS = 200
# The first and the last.
Days = tuple[datetime.date, datetime.date]
_ALWAYS = (datetime.date.min, datetime.date.max)


@dataclass
class Computed:
    rows: list[Row] = field(default_factory=list)
    # Both by event.
    problems: dict[int, list[Remark]] = field(default_factory=dict)
    warnings: dict[int, list[Remark]] = field(default_factory=dict)


def score_events(book: Rulebook, event_ids: list[int]) -> Computed:
    """Score one batch of events."""
    computed = Computed()
    for event, played in stored_events(event_ids, book):
        try:
            scored = score_event(book, played)
        except ScoringError as error:
            computed.problems[event] = error.remarks
            continue
        computed.rows += [as_row(score, event) for score in scored.scores]
        if scored.warnings:
            computed.warnings[event] = scored.warnings
    return computed


def score_players(book: Rulebook, player_ids: list[int]) -> list[Row]:
    """The scores of one batch of players that belong to no event: their adjustments and referrals."""
    scores = list(_referrals(book, player_ids))
    for one in Adjustment.objects.filter(player_id__in=player_ids, player__guest=False).order_by("pk"):
        line = Line(line_reason("note", one.note), units(one.points), one.wins, one.cards, final_chips=one.final_chips)
        scores.append(Score(one.player_id, one.date, one.venue_id, [line], games=one.games))
    return [as_row(score, None) for score in scores]


def _referrals(book: Rulebook, referrer_ids: list[int]) -> Iterator[Score]:
    newcomers = dict(
        Player.objects.current()
        .filter(referred_by__in=referrer_ids, referred_by__guest=False)
        .values_list("pk", "referred_by")
    )
    if not newcomers:
        return
    # A referral that someone also entered as an award is the same referral, wherever that award counts.
    played = Finish.objects.filter(game=OuterRef("game"), player=OuterRef("player"), disqualified=False, guest=False)
    counts = Q(game=None) | Q(Exists(played), game__status=Game.Status.FINISHED)
    typed = Award.objects.filter(counts, player_id__in=referrer_ids, award=REFERRAL)
    covered: Counter[tuple[int, int]] = Counter()
    for event, player, count, date, final in typed.values_list(
        "event", "player", "count", "event__date", "game__final"
    ):
        if not final or book.kind_of_final(date, final):
            covered[event, player] += count
    given = covered.copy()
    for batch in batches(sorted(newcomers)):
        finishes = Finish.objects.filter(player_id__in=batch, game__status=Game.Status.FINISHED)
        finishes = finishes.order_by("player_id", "game__event__date", "game__event__venue__key")
        seen = set()
        for newcomer, event, date, venue, final in finishes.values_list(
            "player", "game__event", "game__event__date", "game__event__venue", "game__final"
        ):
            if newcomer in seen or (final and not book.kind_of_final(date, final)):
                continue
            seen.add(newcomer)
            referrer, award = newcomers[newcomer], book.on(date).awards.get(REFERRAL)
            if covered[event, referrer]:
                covered[event, referrer] -= 1
            elif award and (award.max_per_night is None or given[event, referrer] < award.max_per_night):
                given[event, referrer] += 1
                line = award_line(line_reason("referral", award.name), award.worth, about=newcomer)
                yield Score(referrer, date, venue, [line])


def with_referrers(player_ids: Collection[int]) -> set[int]:
    """These players and those who referred them: everyone whose `score_players` their facts can change."""
    owners = set(player_ids)
    for batch in batches(player_ids):
        referred = Player.objects.filter(pk__in=batch, referred_by__isnull=False)
        owners.update(referred.values_list("referred_by", flat=True))
    return owners


def event_ids(league: League, days: Days = _ALWAYS) -> list[int]:
    return list(league.events.filter(date__range=days).order_by("date", "pk").values_list("pk", flat=True))


def player_ids(league: League) -> list[int]:
    return list(Player.objects.filter(league=league).order_by("pk").values_list("pk", flat=True))


def all_rows(league: League, book: Rulebook, problems: dict[int, list[Remark]], days: Days = _ALWAYS) -> Iterator[Row]:
    """Every score that the league's facts give under a rulebook, adding to `problems` as it goes."""
    first, last = days
    for batch in batches(event_ids(league, days), EVENTS_PER_BATCH):
        computed = score_events(book, batch)
        problems.update(computed.problems)
        yield from computed.rows
    for batch in batches(player_ids(league)):
        yield from (row for row in score_players(book, batch) if first <= ScoreRow(*row).date <= last)


def in_words(remarks: dict[int, list[Remark]]) -> list[str]:
    """Each remark with the event, game and player that it is about."""
    every = [(event, remark) for event, own in remarks.items() for remark in own]
    listed = every[:_MOST_REMARKS]
    events = Event.objects.select_related("venue").in_bulk({event for event, _ in listed})
    labels = dict(Game.objects.filter(pk__in={r.game for _, r in listed if r.game}).values_list("pk", "label"))
    names = player_names(remark.player for _, remark in listed if remark.player)
    texts = []
    for event, remark in listed:
        parts = [events.get(event), remark.game in labels and f"game {labels[remark.game or 0]}"]
        texts.append(f"{', '.join(map(str, filter(None, [*parts, names.get(remark.player or 0)])))}: {remark.text}")
    return texts + [f"and {len(every) - len(listed):,} more like these"] * (len(every) > len(listed))
