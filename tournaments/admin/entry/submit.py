"""From a filled-in game screen to a stored game, or to what is wrong with it."""

import uuid
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from django import forms

from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.models import Suspension
from tournaments.admin.entry.forms import FinishForm, FinishPosition
from tournaments.admin.entry.people import People
from tournaments.admin.entry.screen import Screen, awards_of, fingerprint
from tournaments.identity.search import lookalikes, search_players
from tournaments.models import Game
from tournaments.results.awards import check_award, save_awards
from tournaments.results.checks import Issue, check_game
from tournaments.results.door_lists import door_list_for
from tournaments.results.drafts import AwardDraft, Bust, FinishDraft, GameDraft
from tournaments.results.games import GameSave, Stale, save_game
from tournaments.results.loading import load_draft


@dataclass
class Outcome:
    game: Game | None = None
    problems: list[str] = field(default_factory=list)
    # What may be a slip. The game is stored once the person confirms exactly these.
    doubts: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    stale: bool = False
    # Whether a place is repeated or missing, as after a player is added or removed.
    may_renumber: bool = False

    @property
    def confirmation(self) -> str:
        return fingerprint(self.doubts)


def submit(screen: Screen, confirmed: str) -> Outcome:
    """Problems with one box are added to that box's form."""
    outcome = Outcome()
    try:
        if not screen.is_valid():
            raise Refused(*map(str, [*screen.finishes.non_form_errors(), *screen.awards.non_form_errors()]))
        with writing(screen.scope.league, screen.scope.user) as write:
            game = _Submission(screen, write, outcome).store(confirmed)
        outcome.game, outcome.warnings = game, write.warnings
    except Refused as refusal:
        outcome.problems, outcome.stale = refusal.problems, isinstance(refusal, Stale)
        if not screen.is_valid():
            outcome.problems.append("Correct the boxes marked below.")
    return outcome


class _Submission:
    def __init__(self, screen: Screen, write: Write, outcome: Outcome) -> None:
        self.screen, self.write, self.outcome = screen, write, outcome
        self.head = screen.form.cleaned_data
        self.rows = [row for row in screen.finishes if row.cleaned_data.get("player")]
        self.claims = [form for form in screen.awards if form.cleaned_data.get("award")]
        self.people = People(write, (row.cleaned_data["chosen"] for row in self.rows if row.cleaned_data["chosen"]))

    def store(self, confirmed: str) -> Game:
        # The same form with other content, as after the Back button, is not a repeat and must not pass for one.
        typed = [form.cleaned_data for form in (self.screen.form, *self.rows, *self.claims)]
        token = uuid.uuid5(self.head["token"], fingerprint(typed))
        if repeated := Game.objects.filter(league=self.write.league, token=token).first():
            return repeated
        old = self._unchanged_game()
        draft = self._checked_draft(old)
        awards = self._awards(draft)
        if not self.screen.is_valid():
            raise Refused
        if self.outcome.doubts and confirmed != self.outcome.confirmation:
            raise Refused
        game = save_game(self.write, GameSave(draft, old.pk if old else None, self.head["version"], token))
        removed = [replace(award, count=0) for award in awards_of(game) if award.identity not in awards]
        save_awards(self.write, [*removed, *awards.values()])
        self._remark(draft)
        return game

    def _unchanged_game(self) -> Game | None:
        if self.screen.game is None:
            return None
        game = Game.objects.filter(pk=self.screen.game.pk).first()
        if not game or (game.version, fingerprint(awards_of(game))) != (self.head["version"], self.head["awards_seen"]):
            raise Stale("Someone else changed this game after you opened it.")
        return game

    def _checked_draft(self, old: Game | None) -> GameDraft:
        head = self.head
        details = {name: head[name] for name in ("label", "kind", "final", "players", "tables", "remaining", "buy_in")}
        draft = GameDraft(head["date"], head["venue"].pk, tuple(self._finishes(old)), **details)
        checked = check_game(draft, self.screen.words, lambda pk: self.people.listed[pk].name, head["venue"].tables)
        for issue in checked.problems:
            self._show(issue)
        places = {finish.place for finish in checked.game.finishes}
        # Gaps that the stored game already had were accepted when it was entered.
        known_gaps = old is not None and places == set(old.finishes.values_list("place", flat=True))
        doubts = [issue.message for issue in checked.warnings if not (known_gaps and issue.index is None)]
        ties = list(self._unmarked_ties())
        self.outcome.doubts = [*ties, *doubts, *self._likely_slips(), *self._backward_knockouts(checked.game)]
        self.outcome.may_renumber = bool(ties) or any(i.column == "place" and i.index is None for i in checked.warnings)
        if draft.date > self.write.league.today():
            self.outcome.doubts.append(f"{draft.date} is in the future")
        return checked.game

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
        above = FinishPosition()
        for row, player in zip(self.rows, players, strict=True):
            typed = row.cleaned_data
            if typed["tie"] and above.number and not typed["place"].disqualified:
                typed["place"] = FinishPosition(above.number, tied=True)
            place = above = typed["place"]
            if by_points and place.number is not None:
                row.add_error(None, "With points as given, leave every place blank: the points decide the order.")
            busts = (
                Bust(tuple(pk for pk in bust.by if pk in players), bust.bounty) for bust in earlier.get(player, ())
            )
            yield _finish(player, place, typed)._replace(eliminated_by=self._sharers(row), earlier_busts=tuple(busts))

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
        for row in self.rows:
            if (place := row.cleaned_data.get("place")) and place.number is not None:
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

    def _backward_knockouts(self, game: GameDraft) -> Iterator[str]:
        places = {finish.player: finish.place for finish in game.finishes}
        for finish in game.finishes:
            for by in finish.eliminated_by:
                if finish.place and (places.get(by) or 0) > finish.place:
                    loser, winner = (self.people.listed[pk].name for pk in (finish.player, by))
                    yield f"{loser} is knocked out by {winner}, who finished lower"

    def _awards(self, game: GameDraft) -> dict[tuple[Any, ...], AwardDraft]:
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
            award, issues = check_award(draft, self.screen.words)
            for issue in issues:
                form.add_error(issue.column, _sentence(issue.message))
            same = awards.get(award.identity)
            awards[award.identity] = replace(same, count=same.count + count) if same else award
        return awards

    def _show(self, issue: Issue) -> None:
        form = self.screen.form if issue.index is None else self.rows[issue.index]
        form.add_error(issue.column if issue.column in form.fields else None, _sentence(issue.message))

    def _remark(self, draft: GameDraft) -> None:
        suspended = Suspension.objects.covering(draft.date).filter(player__in=self.people.listed)
        names = sorted(set(suspended.values_list("player__name", flat=True)))
        self.write.warnings += [f"{name} was suspended on {draft.date}." for name in names]
        if draft.final:
            self._remark_on_seats(draft)
        if self.people.new:
            self.write.warnings.append(f"Added as new players: {', '.join(player.name for player in self.people.new)}.")

    def _remark_on_seats(self, draft: GameDraft) -> None:
        try:
            door = door_list_for(self.write.league, draft.final, draft.date)
        except Refused as refusal:
            self.write.warnings += refusal.problems
            return
        seated = {seat.player for seat in door.seats}
        if others := [player.name for pk, player in self.people.listed.items() if pk not in seated]:
            self.write.warnings.append(f"Listed, but with no seat in {door.title}: {', '.join(others)}.")


def _finish(player: int, place: FinishPosition, typed: dict[str, Any]) -> FinishDraft:
    # A blank box leaves the draft's default.
    boxes = (name for names in FinishForm.GROUPS.values() for name in names if name != "eliminated_by")
    given = {name: typed[name] for name in boxes if typed[name] is not None}
    return FinishDraft(player, place.number, place.disqualified, **given)


def _sentence(message: str) -> str:
    return f"{message[0].upper()}{message[1:]}."
