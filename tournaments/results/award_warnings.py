"""Trying awards against their events before they are stored, so that a preview can warn of their limits."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from league.core.database.bulk import batches
from league.rules.engine.event import PlayedEvent, score_event
from league.rules.engine.facts import Claim, Remark, ScoringError
from league.rules.engine.rulebook import Rulebook
from tournaments.models import Event, Game
from tournaments.results.drafts import AwardDraft
from tournaments.results.scoring import EVENTS_PER_BATCH, stored_events


def award_warnings(book: Rulebook, awards: Sequence[AwardDraft]) -> Iterator[tuple[AwardDraft, str]]:
    by_event: dict[tuple[datetime.date, int], list[AwardDraft]] = defaultdict(list)
    for award in awards:
        by_event[award.date, award.venue].append(award)
    for batch in batches(by_event, EVENTS_PER_BATCH):
        nearby = Event.objects.filter(date__in={date for date, _ in batch}, venue__in={venue for _, venue in batch})
        events = [pk for pk, *event in nearby.values_list("pk", "date", "venue") if tuple(event) in by_event]
        played = {(event.date, event.venue): event for _, event in stored_events(events)}
        labels = dict(Game.objects.filter(event__in=events).values_list("pk", "label"))
        for key in batch:
            event = played.get(key) or PlayedEvent(*key, [])
            yield from _warnings(
                book, event, {labels[game.id].casefold(): game.id for game in event.games}, by_event[key]
            )


def _warnings(
    book: Rulebook, event: PlayedEvent, games: dict[str, int], awards: list[AwardDraft]
) -> Iterator[tuple[AwardDraft, str]]:
    # A claim that is stored keeps its turn, and a new one comes after all that are.
    counts = {(claim.game, claim.player, claim.award, claim.hand): claim.count for claim in event.claims}
    drafts = {}
    for award in awards:
        if not award.game or award.game.casefold() in games:
            game = games.get(award.game.casefold())
            counts[game, award.player, award.award, award.hand] = award.count
            drafts[game, award.player, award.award] = award
    claims = [Claim(player, key, game, count, hand) for (game, player, key, hand), count in counts.items() if count]
    try:
        remarks: Sequence[Remark] = score_event(book, replace(event, claims=claims)).warnings
    except ScoringError as error:
        remarks = error.remarks
    for remark in remarks:
        if draft := drafts.get((remark.game, remark.player or 0, remark.award)):
            yield draft, remark.text
