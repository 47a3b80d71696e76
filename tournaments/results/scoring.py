"""Handing games to the engine, to show what they are worth. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from league.core.errors import Refused
from league.core.names import natural_order
from league.models import League
from league.roster.finding import player_names
from league.rules.engine.event import PlayedEvent, score_event
from league.rules.engine.facts import ZERO, Claim, Line, Played, Score, ScoringError, reason_of
from league.rules.engine.game import placed_bounties, score_game
from league.rules.engine.numbers import decimal
from league.rules.engine.rulebook import Rulebook
from league.rules.versions import rulebook
from tournaments.models import Award, Event, Finish, Game
from tournaments.results.drafts import AwardDraft, GameDraft
from tournaments.results.loading import load_draft, load_drafts

EVENTS_PER_BATCH = 200
# Stands for a game that is not stored, among the ids of its event's stored ones.
UNSAVED = -1


def as_played(game_id: int, draft: GameDraft, guests: Collection[int] = ()) -> Played:
    entries = list(draft.finishes)
    if guests:
        entries = [entry._replace(guest=True) if entry.player in guests else entry for entry in entries]
    if draft.final:
        # A final's prize is a season prize, which is in no game's profit.
        entries = [entry._replace(prize=ZERO) for entry in entries]
    players, tables = draft.players or len(entries), draft.tables or 1
    details = draft.remaining, draft.buy_in, draft.wearers or ()
    return Played(game_id, draft.date, draft.venue, draft.kind, players, entries, tables, *details)


def stored_events(event_ids: list[int], book: Rulebook | None = None) -> Iterator[tuple[int, PlayedEvent]]:
    """`book` decides which finals score, for rules that are not stored yet."""
    games = (Game.objects.finished() if book else Game.objects.scoring()).filter(event_id__in=event_ids)
    events_of = dict(games.values_list("pk", "event_id"))
    drafts = load_drafts(games)
    for pk, draft in [pair for pair in drafts.items() if pair[1].final] if book else ():
        if book and (kind := book.kind_of_final(draft.date, draft.final)):
            drafts[pk] = replace(draft, kind=kind)
        else:
            del drafts[pk]
    finishes = Finish.objects.filter(game__event_id__in=event_ids)
    guests = set(finishes.filter(player__guest=True).values_list("player_id", flat=True))
    played = defaultdict(list)
    for pk in sorted(
        drafts.keys() & events_of.keys(), key=lambda pk: (natural_order(drafts[pk].label), drafts[pk].label)
    ):
        played[events_of[pk]].append(as_played(pk, drafts[pk], guests))
    claims = defaultdict(list)
    awards = Award.objects.filter(event_id__in=event_ids, player__guest=False).order_by("pk")
    for event, player, key, game, count, hand in awards.values_list(
        "event", "player", "award", "game", "count", "hand"
    ):
        if game is None or game in drafts:
            claims[event].append(Claim(player, key, game, count, hand))
    for event, date, venue in (
        Event.objects.filter(pk__in=event_ids).order_by("date").values_list("pk", "date", "venue")
    ):
        yield event, PlayedEvent(date, venue, played[event], claims[event])


@dataclass(frozen=True)
class Earned:
    """What one player gets from one game."""

    points: Decimal
    wins: int
    cards: int
    # Each reason in words, with its points.
    lines: tuple[tuple[str, Decimal], ...]
    spent: Decimal
    prizes: Decimal
    bounty_money: Decimal


def preview_game(league: League, game: GameDraft, name: Callable[[int], str] | None = None) -> dict[int, Earned]:
    """What a checked game would give each player, awards aside, storing nothing. Raises `Refused`.

    The draft's own `guest` fields decide who is a guest, and its players need not exist yet: `name` then gives
    their names for a refusal.
    """
    try:
        return {} if _earns_nothing(league, game) else _earned(score_game(rulebook(league), as_played(0, game)))
    except ScoringError as error:
        raise _refusal(error, name) from None


def preview_with_awards(league: League, game: GameDraft, awards: Sequence[AwardDraft]) -> dict[int, Earned]:
    """As `preview_game`, but with the game's awards, judged beside the rest of its event."""
    return {} if _earns_nothing(league, game) else _earned_in(league, event_with(game, awards), UNSAVED)


def earned_in_game(league: League, game_id: int) -> dict[int, Earned]:
    """What a stored game gives each player."""
    ids = list(Game.objects.scoring().filter(pk=game_id, league=league).values_list("event_id", flat=True))
    return next((_earned_in(league, event, game_id) for _, event in stored_events(ids)), {})


def bounties_worn(league: League, game: Game) -> dict[int, list[str]]:
    """By player, the names of the bounties that they wore at the end of a stored game, named or self-placed."""
    rules = rulebook(league).on(game.event.date)
    if not rules.bounties:
        return {}
    worn = {pk: [key] for pk, key in game.finishes.exclude(bounty_worn="").values_list("player", "bounty_worn")}
    if game.has_wearers:
        guests = set(game.finishes.filter(player__guest=True).values_list("player", flat=True))
        for player, keys in placed_bounties(rules, as_played(game.pk, load_draft(game), guests)).items():
            worn.setdefault(player, []).extend(keys)
    return {pk: [rules.bounties[key].name for key in keys if key in rules.bounties] for pk, keys in worn.items()}


def event_with(game: GameDraft, awards: Sequence[AwardDraft] = ()) -> PlayedEvent:
    """The stored event of a game that is not stored yet, with that game added under the id `UNSAVED`."""
    ids = list(Event.objects.filter(date=game.date, venue=game.venue).values_list("pk", flat=True))
    event = next((event for _, event in stored_events(ids)), PlayedEvent(game.date, game.venue, []))
    labels = dict(Game.objects.filter(event__in=ids).values_list("pk", "label"))
    games = sorted([*event.games, as_played(UNSAVED, game)], key=lambda g: natural_order(labels.get(g.id, game.label)))
    claims = [Claim(award.player, award.award, UNSAVED, award.count, award.hand) for award in awards]
    return replace(event, games=games, claims=[*event.claims, *claims])


def _earns_nothing(league: League, game: GameDraft) -> bool:
    return bool(game.final) and not rulebook(league).kind_of_final(game.date, game.final)


def _earned_in(league: League, event: PlayedEvent, game_id: int) -> dict[int, Earned]:
    try:
        return _earned([score for score in score_event(rulebook(league), event).scores if score.game == game_id])
    except ScoringError as error:
        raise _refusal(error) from None


def _refusal(error: ScoringError, name: Callable[[int], str] | None = None) -> Refused:
    named = [remark.player for remark in error.remarks if remark.player]
    names = {pk: name(pk) for pk in named} if name else player_names(named)
    return Refused(*(f"{names.get(r.player, 'a new player')}: {r.text}" if r.player else r.text for r in error.remarks))


def _earned(scores: Sequence[Score]) -> dict[int, Earned]:
    names = player_names(line.about for score in scores for line in score.lines if line.about)

    def earned(own: Sequence[Line]) -> Earned:
        return Earned(
            points=decimal(sum(line.points for line in own)),
            wins=sum(line.wins for line in own),
            cards=sum(line.cards for line in own),
            lines=tuple((reason_of(line, names), decimal(line.points)) for line in own),
            spent=decimal(sum(line.spent for line in own)),
            prizes=decimal(sum(line.prizes for line in own)),
            bounty_money=decimal(sum(line.bounty_money for line in own)),
        )

    return {score.player: earned(score.lines) for score in scores}
