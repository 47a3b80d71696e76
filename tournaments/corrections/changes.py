"""A change to the results as a value, so that it can be kept, shown, tried out and made later."""

import datetime
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from league.access.scope import Scope
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.models import League, Player
from league.roster.finding import player_names
from league.rules.vocabulary import vocabulary
from tournaments.imports.plans.journal import pack_game, unpack_game, with_players
from tournaments.models import Award, Game
from tournaments.results.awards import awards_of, load_awards, save_awards
from tournaments.results.checks.issues import fingerprint
from tournaments.results.drafts import AwardDraft, GameDraft
from tournaments.results.games import GameSave, set_status
from tournaments.results.loading import describe, load_draft
from tournaments.results.submitting import submit_all


@dataclass(frozen=True)
class Change:
    """One of: a game's new result with all its awards; a game's new status; or some awards."""

    game: Game | None = None
    draft: GameDraft | None = None
    status: str = ""
    awards: tuple[AwardDraft, ...] = ()
    final_period: datetime.date | None = None

    @property
    def nights(self) -> list[tuple[datetime.date, int]]:
        """The date and venue of each event that it touches, ending with the one that it leads to."""
        stored = [(self.game.event.date, self.game.event.venue_id)] if self.game else []
        return stored + [(one.date, one.venue) for one in ((self.draft,) if self.draft else self.awards)]

    def pack(self) -> dict[str, Any]:
        return {
            "draft": self.draft and pack_game(replace(self.draft, wearers=None)),
            "status": self.status,
            "awards": [asdict(award) | {"date": award.date.isoformat()} for award in self.awards],
            "final_period": self.final_period and self.final_period.isoformat(),
            "version": self.game and self.game.version,
        }

    def make(self, write: Write, scope: Scope, reason: str = "") -> None:
        if self.draft:
            save = GameSave(
                self.draft, self.game.pk if self.game else None, awards=self.awards, final_period=self.final_period
            )
            submit_all(scope, [replace(save, reason=reason)], by_hand=True)
        elif self.game and self.status:
            set_status(write, self.game, Game.Status(self.status), reason, public=True)
        else:
            save_awards(write, self.awards, reason=reason)

    def differences(self, league: League) -> list[tuple[str, str, str]]:
        """(label, now, afterward) for each fact that it would change."""
        before = {"status": self.game.status} if self.game else {}
        after = (
            {"status": self.status or (Game.Status.FINISHED.value if self.draft else before["status"])}
            if before
            else {}
        )
        if self.draft:
            before |= _facts(league, load_draft(self.game) if self.game else None, awards_of(self.game))
            after |= _facts(league, self.draft, self.awards)
        elif self.awards:
            wanted = {award.identity for award in self.awards}
            near = Award.objects.filter(league=league, event__date__in=[award.date for award in self.awards])
            before |= _facts(league, None, [one for one in load_awards(near).values() if one.identity in wanted])
            after |= _facts(league, None, {award.identity: award for award in self.awards}.values())
        rows = ((label, before.get(label, ""), after.get(label, "")) for label in after | before)
        return [row for row in rows if row[1] != row[2]]


def unpack_change(packed: dict[str, Any], league: League, game: Game | None, venue: int) -> Change:
    """With players who were merged since as those who were kept, and `venue` for one that was merged away."""
    kept = dict(Player.objects.filter(league=league, merged_into__isnull=False).values_list("pk", "merged_into"))
    venues = set(league.venue_set.values_list("pk", flat=True))

    def player(pk: int) -> int:
        return kept.get(pk, pk)

    def award(values: dict[str, Any]) -> AwardDraft:
        one = replace(AwardDraft(**values), date=datetime.date.fromisoformat(values["date"]))
        return replace(one, player=player(one.player), venue=one.venue if one.venue in venues else venue)

    if draft := packed["draft"] and unpack_game(packed["draft"]):
        draft = replace(
            draft, venue=venue, finishes=tuple(with_players(f, player(f.player), player) for f in draft.finishes)
        )
    period = packed["final_period"] and datetime.date.fromisoformat(packed["final_period"])
    return Change(game, draft, packed["status"], tuple(map(award, packed["awards"])), period)


def as_seen(game: Game | None) -> str:
    """Goes into a form, so that a manager approves only the game that they were shown."""
    return fingerprint((game.version, awards_of(game))) if game else ""


def effects_of(write: Write, days: list[datetime.date], change: Callable[[], object]) -> Any:
    """Make a change, and say what it did to the ranks and seats of the periods that hold these days."""
    return import_string(settings.EFFECTS)(write, days, change)


class _Rehearsed(Exception):
    """Rolls the change back."""


def rehearse(scope: Scope, change: Change) -> tuple[Any, list[str]]:
    """What making a change would do to ranks and seats, or else its problems. Nothing is stored."""
    status = change.game and change.game.status
    try:
        with suppress(_Rehearsed), writing(scope.league, scope.user) as write:
            effects = effects_of(write, [date for date, _ in change.nights], lambda: change.make(write, scope))
            raise _Rehearsed
    except Refused as refusal:
        return None, refusal.problems
    finally:
        if change.game and change.status and change.game.status != status:
            change.game.refresh_from_db()
    return effects, []


def _facts(league: League, draft: GameDraft | None, awards: Any) -> dict[str, str]:
    awards = [award for award in awards if award.count]
    names = player_names(one.player for one in (*awards, *(draft.finishes if draft else ())))
    venues = dict(league.venue_set.values_list("pk", "name"))

    def name(pk: int) -> str:
        return names.get(pk, "someone who was removed")

    facts = describe(replace(draft, wearers=None), venues[draft.venue], name) if draft else {}
    for award in awards:
        title = f"{vocabulary(league, award.date).awards.get(award.award, award.award)} for {name(award.player)}"
        where = () if draft else (str(award.date), venues[award.venue], award.game and f"game {award.game}")
        label = ", ".join(filter(None, (title, award.hand, *where)))
        facts[label] = ", ".join(filter(None, (f"count {award.count}", award.note)))
    return facts
