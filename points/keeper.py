"""Fills in `league.seam`."""

import datetime
from collections.abc import Callable, Sequence

from league.models import League
from league.refusal import Refused
from league.roster import player_names
from league.seam import DoorList, Earned, Vocabulary
from league.writing import Write
from points import hosting
from points.engine.facts import Line, ScoringError
from points.engine.game import score_game
from points.engine.numbers import decimal
from points.finals.door import door_list_for_game
from points.finals.review import note_corrections
from points.ledger import reason_of
from points.models import Score
from points.rules.store import rulebook
from points.scoring.compute import as_played
from points.scoring.doubts import award_doubts
from points.scoring.rows import read_lines
from points.scoring.settle import settle
from tournaments.drafts import AwardDraft, GameDraft
from tournaments.models import Game
from tournaments.night.rules import AwardJudge, Terms


class Keeper:
    def vocabulary(self, league: League, day: datetime.date | None = None) -> Vocabulary:
        rules = rulebook(league).on(day)
        return Vocabulary(
            kinds={key: kind.name for key, kind in rules.kinds.items()},
            bounties={key: bounty.name for key, bounty in rules.bounties.items()},
            awards={key: award.name for key, award in rules.awards.items()},
            finals={key: final.name for key, final in rules.finals.items()},
            min_players={key: kind.min_players for key, kind in rules.kinds.items()},
            awards_with_hand=frozenset(key for key, award in rules.awards.items() if award.best_hand_from),
            date_order=rules.date_order,
            uses_money=rules.uses_money,
        )

    def preview(self, league: League, game: GameDraft, name: Callable[[int], str] | None = None) -> dict[int, Earned]:
        if game.final:
            return {}
        try:
            scores = score_game(rulebook(league), as_played(0, game))
        except ScoringError as error:
            raise _refusal(error, name) from None
        return _earned({score.player: score.lines for score in scores})

    def earned(self, league: League, game_id: int) -> dict[int, Earned]:
        event = Game.objects.filter(pk=game_id).values("event_id")
        scores = Score.objects.live(league).filter(event_id__in=event, game_id=game_id)
        return _earned({player: read_lines(lines) for player, lines in scores.values_list("player_id", "lines")})

    def door_list(self, league: League, final: str, played_on: datetime.date) -> DoorList:
        return door_list_for_game(league, final, played_on)

    def terms(self, league: League, game: GameDraft) -> Terms:
        return hosting.terms(league, rulebook(league).on(game.date), game.kind, game.final)

    def award_judge(self, league: League, game: GameDraft) -> AwardJudge:
        return hosting.award_judge(rulebook(league).on(game.date), game)

    def preview_night(self, league: League, game: GameDraft, awards: Sequence[AwardDraft]) -> dict[int, Earned]:
        try:
            return {} if game.final else _earned(hosting.lines_with_awards(rulebook(league), game, awards))
        except ScoringError as error:
            raise _refusal(error) from None

    def award_doubts(self, league: League, awards: Sequence[AwardDraft]) -> list[tuple[AwardDraft, str]]:
        return list(award_doubts(rulebook(league), awards))

    def settle(self, write: Write) -> None:
        settle(write)
        note_corrections(write)


def _refusal(error: ScoringError, name: Callable[[int], str] | None = None) -> Refused:
    named = [remark.player for remark in error.remarks if remark.player]
    names = {pk: name(pk) for pk in named} if name else player_names(named)
    return Refused(*(f"{names.get(r.player, 'a new player')}: {r.text}" if r.player else r.text for r in error.remarks))


def _earned(lines: dict[int, list[Line]]) -> dict[int, Earned]:
    names = player_names(line.about for own in lines.values() for line in own if line.about)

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

    return {player: earned(own) for player, own in lines.items()}
