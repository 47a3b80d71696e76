"""Checking and storing awards."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from django.db.models import QuerySet

from league.changes.writing import Write
from league.core.database.bulk import batches
from league.core.errors import Refused
from league.core.names import tidy
from league.models import Player, Venue
from league.rules.engine.rules import REFERRAL
from league.rules.vocabulary import Vocabulary, vocabulary
from tournaments.models import Award, Correction, Finish, Game
from tournaments.models.awards import NOTE_LENGTH
from tournaments.models.corrections import REASON_LENGTH
from tournaments.results.checks.issues import Issue
from tournaments.results.checks.locks import Locked, limits_of
from tournaments.results.checks.whole_game import LARGEST_COUNT, match_key, unknown_key
from tournaments.results.drafts import AwardDraft
from tournaments.results.games import events_for

RANKS = "23456789TJQKA"


def read_hand(text: str) -> str | None:
    """Five ranks in their usual order (`QQQ44`), or None if the text is not a hand."""
    ranks = re.sub(r"[\s,\-]", "", text.upper()).replace("10", "T")
    counts = Counter(ranks)
    if len(ranks) != 5 or not set(ranks) <= set(RANKS) or len(counts) == 1:
        return None
    return "".join(sorted(ranks, key=lambda rank: (counts[rank], RANKS.index(rank)), reverse=True))


def check_award(draft: AwardDraft, vocabulary: Vocabulary) -> tuple[AwardDraft, list[Issue]]:
    """The award as it would be stored, and what is wrong with it, short of looking up its game."""
    key, hand = match_key(draft.award, vocabulary.awards), read_hand(draft.hand)
    problems = []
    if key not in vocabulary.awards:
        problems.append(Issue.of("unknown_key", column="award", refusal=unknown_key("award", key, vocabulary.awards)))
    if draft.hand and hand is None:
        problems.append(Issue.of("bad_hand", hand=draft.hand))
    elif key in vocabulary.awards_with_hand and not hand and draft.count:
        problems.append(Issue.of("no_hand", award=key))
    if not 0 <= draft.count <= LARGEST_COUNT:
        values = {"what": "the count", "value": draft.count, "least": 0, "most": LARGEST_COUNT}
        problems.append(Issue.of("out_of_range", None, "count", **values))
    if len(draft.note) > NOTE_LENGTH:
        problems.append(Issue.of("long_note", most=NOTE_LENGTH))
    return replace(draft, award=key, hand=hand or "", game=tidy(draft.game), note=tidy(draft.note)), problems


def load_awards(awards: QuerySet[Award]) -> dict[int, AwardDraft]:
    """Each award by id, in the order recorded."""
    columns = ("pk", "event__date", "event__venue_id", "player_id", "award", "game__label", "count", "hand", "note")
    return {
        pk: AwardDraft(date, venue, player, award, label or "", count, hand, note)
        for pk, date, venue, player, award, label, count, hand, note in awards.order_by("pk").values_list(*columns)
    }


def awards_of(game: Game | None) -> list[AwardDraft]:
    return list(load_awards(game.awards.all()).values()) if game else []


def referral_warnings(newcomer: Player) -> list[str]:
    """A referral award typed at the newcomer's first event counts as theirs. One at another event may be for anyone."""
    played = Game.objects.scoring().filter(finishes__player=newcomer).order_by("event__date", "event__venue__key")
    first = played.select_related("event").first()
    typed = Award.objects.filter(player=newcomer.referred_by_id or 0, award=REFERRAL)
    others = typed.filter(event__date__gte=first.event.date).exclude(event=first.event) if first else typed
    return [
        f"{award.player} was also given a referral award for {award.event}. If it was for {newcomer}, remove it."
        for award in others.order_by("-event__date")[:3]
    ]


def save_awards(write: Write, drafts: Iterable[AwardDraft], *, reason: str = "", part_of_game: bool = False) -> None:
    """Set each award to its draft's count and note. Of two drafts for one award, the later stands.

    A game whose awards are altered, or added to for a `reason`, is marked as corrected. With `part_of_game`, the
    game's own save does that.
    """
    corrected = {game for batch in batches(drafts) for game in _save_awards(write, batch, reason)}
    if not part_of_game:
        today, reason = write.league.today(), reason[:REASON_LENGTH]
        Correction.objects.bulk_create(Correction(game_id=pk, date=today, reason=reason) for pk in sorted(corrected))


def _save_awards(write: Write, drafts: list[AwardDraft], reason: str) -> set[int]:
    """Returns the games that it corrected."""
    league = write.league
    players = Player.objects.filter(league=league).in_bulk({draft.player for draft in drafts})
    venues = Venue.objects.filter(league=league).in_bulk({draft.venue for draft in drafts})
    if any(draft.player not in players or draft.venue not in venues for draft in drafts):
        raise Refused(f"A player or venue is not in {league}.")
    events = events_for(write, ((draft.date, draft.venue) for draft in drafts))
    stored = Game.objects.filter(event_id__in=events.values()).select_related("event").in_bulk()
    games = {(game.event_id, game.label.casefold()): pk for pk, game in stored.items()}
    finishes = Finish.objects.filter(game__event_id__in=events.values())
    played = set(finishes.values_list("game_id", "player_id"))
    known = {
        old.identity: (pk, old) for pk, old in load_awards(Award.objects.filter(event__in=events.values())).items()
    }

    checked = [check_award(draft, vocabulary(league, draft.date)) for draft in drafts]
    problems, new, logged = [], [], []
    limits, locks, corrected = limits_of(write), set(), set()
    for draft, issues in {draft.identity: (draft, issues) for draft, issues in checked}.values():
        event = events[draft.date, draft.venue]
        game = games.get((event, draft.game.casefold()))
        title = f"{draft.award} for {players[draft.player]}, {draft.date} at {venues[draft.venue]}"
        if draft.game and draft.count and (game, draft.player) not in played:
            issues.append(Issue.of("did_not_play", game=draft.game))
        problems += [f"{title}: {issue.message}" for issue in issues]
        pk, old = known.get(draft.identity, (None, replace(draft, count=0)))
        if issues or (old.count, old.note) == (draft.count, draft.note):
            continue
        if lock := limits.on_game(stored[game]) if game else limits.on_award(draft.date, draft.venue):
            locks.add(lock.message)
        if game and stored[game].status == Game.Status.FINISHED and old.count != draft.count and (pk or reason):
            corrected.add(game)
        award = Award(pk=pk, league=league, event_id=event, game_id=game, player_id=draft.player, award=draft.award)
        award.count, award.hand, award.note = draft.count, draft.hand, draft.note
        if pk is None:
            new.append(award)
        elif draft.count:
            award.save()
        else:
            Award.objects.filter(pk=pk).delete()
        action = "added" if pk is None else "changed" if draft.count else "removed"
        logged.append((action, award, _describe(old), _describe(draft), title))
        write.touch_events([event])
    if problems:
        raise Refused(*problems)
    if locks:
        raise Locked(*sorted(locks), awards=[draft for draft, _ in checked])
    Award.objects.bulk_create(new)
    for action, award, before, after, title in logged:
        write.log(action, award, before, after, title=title, reason=reason)
    return corrected


def _describe(award: AwardDraft) -> dict[str, str]:
    facts = {"game": award.game, "count": str(award.count), "hand": award.hand, "note": award.note}
    return {label: text for label, text in facts.items() if text} if award.count else {}
