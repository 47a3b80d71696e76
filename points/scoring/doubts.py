"""Trying awards against their nights before they are stored, so that a preview can warn of their limits."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from league.bulk import batches
from points.engine.facts import Claim, Remark, ScoringError
from points.engine.night import Night, score_night
from points.engine.rules import Rulebook
from points.scoring.compute import EVENTS_PER_BATCH, stored_nights
from tournaments.drafts import AwardDraft
from tournaments.models import Event, Game


def award_doubts(book: Rulebook, awards: Sequence[AwardDraft]) -> Iterator[tuple[AwardDraft, str]]:
    by_night: dict[tuple[datetime.date, int], list[AwardDraft]] = defaultdict(list)
    for award in awards:
        by_night[award.date, award.venue].append(award)
    for batch in batches(by_night, EVENTS_PER_BATCH):
        nearby = Event.objects.filter(date__in={date for date, _ in batch}, venue__in={venue for _, venue in batch})
        events = [pk for pk, *night in nearby.values_list("pk", "date", "venue") if tuple(night) in by_night]
        stored = {(night.date, night.venue): night for _, night in stored_nights(events)}
        labels = dict(Game.objects.filter(event__in=events).values_list("pk", "label"))
        for key in batch:
            night = stored.get(key) or Night(*key, [])
            yield from _doubts(
                book, night, {labels[game.id].casefold(): game.id for game in night.games}, by_night[key]
            )


def _doubts(
    book: Rulebook, night: Night, games: dict[str, int], awards: list[AwardDraft]
) -> Iterator[tuple[AwardDraft, str]]:
    # A claim that is stored keeps its turn, and a new one comes after all that are.
    counts = {(claim.game, claim.player, claim.award, claim.hand): claim.count for claim in night.claims}
    drafts = {}
    for award in awards:
        if not award.game or award.game.casefold() in games:
            game = games.get(award.game.casefold())
            counts[game, award.player, award.award, award.hand] = award.count
            drafts[game, award.player, award.award] = award
    claims = [Claim(player, key, game, count, hand) for (game, player, key, hand), count in counts.items() if count]
    try:
        remarks: Sequence[Remark] = score_night(book, replace(night, claims=claims)).warnings
    except ScoringError as error:
        remarks = error.remarks
    for remark in remarks:
        if draft := drafts.get((remark.game, remark.player or 0, remark.award)):
            yield draft, remark.text
