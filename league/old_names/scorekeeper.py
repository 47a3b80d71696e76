"""`league.seam` and `points.keeper`, whose calls are now ordinary functions."""

import datetime
from collections.abc import Callable, Sequence

from league.changes.writing import Write
from league.models import League
from league.rules.engine.event import score_event
from league.rules.engine.facts import Line
from league.rules.engine.rulebook import Rulebook
from league.rules.versions import rulebook
from league.rules.vocabulary import Vocabulary, vocabulary
from tournaments.night.game_settings import award_judge, game_settings
from tournaments.night.state.settings import AwardJudge, GameSettings
from tournaments.results import scoring
from tournaments.results.award_warnings import award_warnings
from tournaments.results.checks.door_lists import DoorList, door_list_for
from tournaments.results.drafts import AwardDraft, GameDraft
from tournaments.results.scoring import Earned


class Keeper:
    def vocabulary(self, league: League, day: datetime.date | None = None) -> Vocabulary:
        return vocabulary(league, day)

    def preview(self, league: League, game: GameDraft, name: Callable[[int], str] | None = None) -> dict[int, Earned]:
        return scoring.preview_game(league, game, name)

    def earned(self, league: League, game_id: int) -> dict[int, Earned]:
        return scoring.earned_in_game(league, game_id)

    def door_list(self, league: League, final: str, played_on: datetime.date) -> DoorList:
        return door_list_for(league, final, played_on)

    def terms(self, league: League, game: GameDraft) -> GameSettings:
        return game_settings(league, rulebook(league).on(game.date), game.kind, game.final)

    def award_judge(self, league: League, game: GameDraft) -> AwardJudge:
        return award_judge(rulebook(league).on(game.date), game)

    def preview_night(self, league: League, game: GameDraft, awards: Sequence[AwardDraft]) -> dict[int, Earned]:
        return scoring.preview_with_awards(league, game, awards)

    def award_doubts(self, league: League, awards: Sequence[AwardDraft]) -> list[tuple[AwardDraft, str]]:
        return list(award_warnings(rulebook(league), awards))

    def settle(self, write: Write) -> None:
        write.settle()


_keepers = [Keeper()]


def fill(keeper: Keeper) -> None:
    _keepers[:] = [keeper]


def scorekeeper() -> Keeper:
    return _keepers[0]


def lines_with_awards(book: Rulebook, game: GameDraft, awards: Sequence[AwardDraft]) -> dict[int, list[Line]]:
    scores = score_event(book, scoring.event_with(game, awards)).scores
    return {score.player: score.lines for score in scores if score.game == scoring.UNSAVED}
