"""From a filled-in game screen to a stored game, or to what is wrong with it."""

import uuid
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from django import forms

from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.core.names import tidy
from league.models import Player
from league.rules.engine.facts import Bust, FinishDraft
from tournaments.admin.game_screen.forms import FinishForm, FinishPosition
from tournaments.admin.game_screen.people import People
from tournaments.admin.game_screen.screen import Screen
from tournaments.corrections.approvals import ask_for_change
from tournaments.corrections.changes import Change, effects_of
from tournaments.corrections.disputes import settle_dispute
from tournaments.identity.search import lookalikes, search_players
from tournaments.models import ChangeRequest, Dispute, Game
from tournaments.results import submitting
from tournaments.results.awards import check_award
from tournaments.results.checks.issues import Issue, fingerprint
from tournaments.results.drafts import AwardDraft, GameDraft
from tournaments.results.games import GameSave
from tournaments.results.loading import GAME_COLUMNS, load_draft


@dataclass
class Outcome:
    game: Game | None = None
    problems: list[str] = field(default_factory=list)
    # What may be a slip. The game is stored once the person confirms exactly these.
    questions: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    stale: bool = False
    # Whether a place is repeated or missing, as after a player is added or removed.
    may_renumber: bool = False
    # Why only a manager can save it, and the request that a host made instead.
    lock: str = ""
    request: ChangeRequest | None = None
    # What saving would do to ranks and seats, and the value that goes on to save exactly that.
    effects: Any = None
    previewed: str = ""

    @property
    def confirmation(self) -> str:
        return " ".join(map(fingerprint, self.questions))


def submit(screen: Screen, confirmed: str, preview: bool = False, dispute: Dispute | None = None) -> Outcome:
    """Problems with one box are added to that box's form. A correction that answers a dispute is previewed first."""
    outcome = Outcome()
    try:
        if not screen.is_valid():
            raise Refused(*map(str, [*screen.finishes.non_form_errors(), *screen.awards.non_form_errors()]))
        with writing(screen.scope.league, screen.scope.user) as write:
            stored = _Submission(screen, write, outcome).store(confirmed.split(), preview, dispute)
        outcome.game, outcome.request = (stored, None) if isinstance(stored, Game) else (None, stored)
        outcome.warnings = write.warnings
    except Refused as refusal:
        outcome.problems += refusal.problems
        if not screen.is_valid():
            outcome.problems.append("Correct the boxes marked below.")
    return outcome


class _Submission:
    def __init__(self, screen: Screen, write: Write, outcome: Outcome) -> None:
        self.screen, self.write, self.outcome = screen, write, outcome
        self.head = screen.form.cleaned_data
        self.places = screen.positions()
        self.rows = list(self.places)
        self.claims = [form for form in screen.awards if form.cleaned_data.get("award")]
        self.people = People(write, (row.cleaned_data["chosen"] for row in self.rows if row.cleaned_data["chosen"]))

    def store(self, confirmed: list[str], preview: bool, dispute: Dispute | None) -> Game | ChangeRequest:
        # The same form with other content, as after the Back button, is not a repeat and must not pass for one.
        typed = [form.cleaned_data for form in (self.screen.form, *self.rows, *self.claims)]
        token = uuid.uuid5(self.head["token"], fingerprint(typed))
        if repeated := Game.objects.filter(league=self.write.league, token=token).first():
            return repeated
        if asked := self.write.league.change_requests.filter(token=token).first():
            return asked
        head, old, outcome = self.head, self.screen.game, self.outcome
        details = {name: head[name] for name in (*GAME_COLUMNS, "heat")} | {
            "tables": head["tables"] or head["venue"].tables
        }
        draft = GameDraft(head["date"], head["venue"].pk, tuple(self._finishes(old)), **details)
        awards = self._awards(draft)
        save = GameSave(draft, old.pk if old else None, head["version"] or 0, token, awards, head["awards_seen"])
        save = replace(save, final_period=head["final_period"], reason=head["reason"])
        if dispute and not save.reason:
            self.screen.form.add_error("reason", "Say what was wrong. It is also your answer to the dispute.")
        preview = preview or (dispute is not None and token.hex not in confirmed)
        ties, slips = list(self._unmarked_ties()), list(self._likely_slips())
        ready = self.screen.is_valid() and all(fingerprint(question) in confirmed for question in (*ties, *slips))
        [verdict] = submitting.submit(self.screen.scope, [save], confirmed, dry_run=preview or not ready)
        problems = [issue for issue in verdict.problems if issue is not verdict.lock]
        for issue in problems:
            self._show(issue)
        if verdict.lock:
            outcome.lock = verdict.lock.message
            if not save.reason:
                self.screen.form.add_error(
                    "reason", "Give a reason, and a manager will be asked to approve the change."
                )
        outcome.questions = [*ties, *slips, *(question.message for question in verdict.questions)]
        outcome.may_renumber = bool(ties) or any(question.code == "missing_places" for question in verdict.questions)
        if self.people.new:
            self.write.warnings.append(f"Added as new players: {', '.join(player.name for player in self.people.new)}.")
        change, scope = (
            Change(old, verdict.game, awards=tuple(awards), final_period=save.final_period),
            self.screen.scope,
        )
        if not problems and self.screen.is_valid():
            if verdict.lock and all(fingerprint(question) in confirmed for question in outcome.questions):
                return ask_for_change(self.write, scope, change, save.reason, token)
            if preview and not verdict.lock:
                days = [date for date, _ in change.nights]
                outcome.effects = effects_of(self.write, days, lambda: change.make(self.write, scope))
                outcome.previewed = f"{token.hex} {outcome.confirmation}"
        if verdict.game_id is None:
            # So that the new players are not kept either, nor what was previewed.
            raise Refused
        self.write.warnings += [notice.message for notice in verdict.notices]
        if dispute:
            self.write.warnings.append(settle_dispute(self.write, dispute, True, save.reason))
        return Game.objects.get(pk=verdict.game_id)

    def _finishes(self, old: Game | None) -> Iterator[FinishDraft]:
        players = []
        for row in self.rows:
            try:
                players.append(self.people.enter(row.cleaned_data["player"], row.cleaned_data["chosen"]).pk)
            except Refused as refusal:
                row.add_error("player", str(refusal))
        if len(players) < len(self.rows):
            raise Refused
        earlier = {finish.player: finish.earlier_busts for finish in load_draft(old).finishes} if old else {}
        by_points = any(row.cleaned_data["points"] is not None for row in self.rows)
        for row, player in zip(self.rows, players, strict=True):
            typed, place = row.cleaned_data, self.places[row]
            self._note_referrer(row, self.people.listed[player])
            if by_points and place.number is not None:
                row.add_error(None, "With points as given, leave every place blank: the points decide the order.")
            busts = (
                Bust(tuple(pk for pk in bust.by if pk in players), bust.bounty) for bust in earlier.get(player, ())
            )
            yield _finish(player, place, typed)._replace(eliminated_by=self._sharers(row), earlier_busts=tuple(busts))

    def _note_referrer(self, row: forms.Form, player: Player) -> None:
        try:
            if text := tidy(row.cleaned_data["referred_by"]):
                self.people.refer(player, text)
        except Refused as refusal:
            row.add_error("referred_by", str(refusal))

    def _sharers(self, row: forms.Form) -> tuple[int, ...]:
        text = row.cleaned_data["eliminated_by"]
        listed = {f"{player.name} #{player.number}" for player in self.people.listed.values()}
        names = [text] if text in listed else [name.strip() for name in text.split(";") if name.strip()]
        try:
            return tuple(self.people.among_listed(name).pk for name in names)
        except Refused as refusal:
            row.add_error("eliminated_by", str(refusal))
            return ()

    def _unmarked_ties(self) -> Iterator[str]:
        holders = defaultdict(list)
        for row, place in self.places.items():
            if place.number is not None:
                holders[place.number].append((row["player"].value(), place.tied))
        for number, sharing in holders.items():
            if not all(tied for _, tied in sharing[1:]):
                yield f"{' and '.join(name for name, _ in sharing)} have the same place, {number}: this makes them tied"

    def _likely_slips(self) -> Iterator[str]:
        for new in self.people.new:
            # Part of a name may be a listed player's too, entered for a second time.
            begun = (match.player for match in search_players(self.write.league, new.name, self.head["venue"].pk))
            alike = (player for player in lookalikes(new) if player.pk not in self.people.listed)
            if known := list({player.name: None for player in (*alike, *begun) if player not in self.people.new}):
                yield f"{new.name} would be a new player, but the league already has {' and '.join(known[:3])}"

    def _awards(self, game: GameDraft) -> list[AwardDraft]:
        awards: dict[tuple[Any, ...], AwardDraft] = {}
        for form in self.claims:
            typed = form.cleaned_data
            try:
                player = self.people.among_listed(typed["player"]).pk
            except Refused as refusal:
                form.add_error("player", str(refusal))
                continue
            count = 1 if typed["count"] is None else typed["count"]
            draft = AwardDraft(
                game.date, game.venue, player, typed["award"], game.label, count, typed["hand"], typed["note"]
            )
            award, issues = check_award(draft, self.screen.vocabulary)
            for issue in issues:
                form.add_error(issue.column, issue.sentence)
            same = awards.get(award.identity)
            if same:
                notes = dict.fromkeys(filter(None, (same.note, award.note)))
                award = replace(same, count=same.count + count, note="; ".join(notes))
            awards[award.identity] = award
        return list(awards.values())

    def _show(self, issue: Issue) -> None:
        form = self.screen.form if issue.index is None else self.rows[issue.index]
        if issue.code == "stale":
            self.outcome.stale = True
            self.outcome.problems.append("Someone else changed this game after you opened it.")
        elif issue.column:
            form.add_error(issue.column if issue.column in form.fields else None, issue.sentence)
        else:
            self.outcome.problems.append(issue.message)


def _finish(player: int, place: FinishPosition, typed: dict[str, Any]) -> FinishDraft:
    # A blank box leaves the draft's default.
    boxes = (name for names in FinishForm.GROUPS.values() for name in names if name != "eliminated_by")
    given = {name: typed[name] for name in boxes if typed[name] is not None}
    return FinishDraft(player, place.number, place.disqualified, **given)
