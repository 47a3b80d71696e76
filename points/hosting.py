"""What the host's screen needs from the rules, for a game that is not stored yet."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from league.models import League
from league.names import natural_order
from league.refusal import Refused
from points.engine.facts import Claim, Entry, Line
from points.engine.night import Night, objection, score_night
from points.engine.rules import Rulebook, Rules
from points.engine.seats import break_into_chips
from points.privacy import Privacy
from points.rules.night import night_rules
from points.scoring.compute import REFERRAL, as_played, stored_nights
from tournaments.drafts import AwardDraft, GameDraft
from tournaments.models import Event, Game
from tournaments.night.rules import AwardJudge, AwardTerms, Terms

# Stands for the running game, among the ids of the night's stored ones.
_RUNNING = -1


def terms(league: League, rules: Rules, kind_key: str, final: str) -> Terms:
    if kind_key not in rules.kinds or (final and final not in rules.finals):
        raise Refused(f"The rules have no “{final if kind_key in rules.kinds else kind_key}” on this date.")
    kind, night = rules.kinds[kind_key], night_rules(rules, kind_key, final)
    awards = {
        key: AwardTerms(award.name, award.worth.chips, bool(award.best_hand_from))
        for key, award in rules.awards.items()
        if key not in (REFERRAL, night.no_game_award)
    }
    return Terms(
        name=rules.finals[final].name if final else kind.name,
        rules=replace(night, no_game_award="") if final else night,
        denominations=rules.denominations,
        min_players=0 if final else kind.min_players,
        buy_in=kind.buy_in,
        rebuy=kind.buy_in if kind.rebuy is None else kind.rebuy,
        addon=kind.buy_in if kind.addon is None else kind.addon,
        awards={} if final else awards,
        bounties={} if final else {key: bounty.name for key, bounty in rules.bounties.items()},
        winning_places=kind.winning_places,
        in_chips=lambda stack: break_into_chips(stack, rules.denominations),
        public_name=Privacy(league).name,
    )


def award_judge(rules: Rules, game: GameDraft) -> AwardJudge:
    stored = cache(lambda: _night_with(game, ()))

    def judge(player: int, held: Sequence[str], award: str, hand: str) -> str:
        night = stored()
        games = [replace(one, entries=[Entry(player)]) if one.id == _RUNNING else one for one in night.games]
        claims = [*night.claims, *(Claim(player, key, _RUNNING) for key in held)]
        return objection(rules, replace(night, games=games, claims=claims), Claim(player, award, _RUNNING, hand=hand))

    return judge


def lines_with_awards(book: Rulebook, game: GameDraft, awards: Sequence[AwardDraft]) -> dict[int, list[Line]]:
    """Raises `ScoringError`."""
    scores = score_night(book, _night_with(game, awards)).scores
    return {score.player: score.lines for score in scores if score.game == _RUNNING}


def _night_with(game: GameDraft, awards: Sequence[AwardDraft]) -> Night:
    events = list(Event.objects.filter(date=game.date, venue=game.venue).values_list("pk", flat=True))
    night = next((night for _, night in stored_nights(events)), Night(game.date, game.venue, []))
    labels = dict(Game.objects.filter(event__in=events).values_list("pk", "label"))
    games = sorted([*night.games, as_played(_RUNNING, game)], key=lambda g: natural_order(labels.get(g.id, game.label)))
    claims = [Claim(award.player, award.award, _RUNNING, award.count, award.hand) for award in awards]
    return replace(night, games=games, claims=[*night.claims, *claims])
