"""The game screen's forms as one whole, blank or filled from a stored game."""

import datetime
import uuid
from collections import Counter, defaultdict
from collections.abc import Mapping
from decimal import Decimal
from itertools import pairwise
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.dateparse import parse_date

from league.access.scope import Scope
from league.core.fixed_point import exact
from league.core.phrases import listed
from league.models import Player
from league.rules.engine.facts import FinishDraft
from league.rules.versions import rulebook
from league.rules.vocabulary import vocabulary
from tournaments.admin.game_screen.forms import (
    MOST_ROWS,
    AwardFormSet,
    FinishForm,
    FinishFormSet,
    FinishPosition,
    GameForm,
)
from tournaments.models import Game, Knockout
from tournaments.results.awards import awards_of
from tournaments.results.bounties.wearers import Placer
from tournaments.results.checks.issues import fingerprint
from tournaments.results.drafts import GameDraft
from tournaments.results.loading import load_draft

_BLANK_ROWS = 10
_BLANK_AWARDS = 1


def read_day(text: str | None) -> datetime.date | None:
    try:
        return parse_date(text or "")
    except ValueError:
        return None


class Screen:
    def __init__(self, scope: Scope, game: Game | None, data: QueryDict | None, start: dict[str, Any]) -> None:
        """`start` holds what a link asked for: venue, date and label."""
        self.scope, self.game = scope, game
        head, finishes, awards = ({}, [], []) if data else _from_game(game) if game else (start, [], [])
        day = read_day(data.get("date")) if data else head.get("date")
        self.vocabulary = vocabulary(scope.league, day or scope.league.today())
        shared = {"vocabulary": self.vocabulary}
        self.form = GameForm(data, initial={**head, "token": uuid.uuid4()}, scope=scope, **shared)
        if not data:
            finishes += _blank_rows(finishes, 2 if game else _BLANK_ROWS)
            for row in finishes:
                row["offered"] = "" if row.get("tie") else row["place"] or "-"
            awards += [{}] * _BLANK_AWARDS
        self.finishes = FinishFormSet(data, prefix="row", initial=finishes, form_kwargs=shared)
        self.awards = AwardFormSet(data, prefix="award", initial=awards, form_kwargs=shared)

    def is_valid(self) -> bool:
        return all([self.form.is_valid(), self.finishes.is_valid(), self.awards.is_valid()])

    def positions(self) -> dict[FinishForm, FinishPosition]:
        """Each listed player's place, which is the one in their box.

        A browser without script can't change the box when Tie is ticked. So a new tick beside a box that was left
        alone takes the place of the player on the row above. A tick left over from before never moves anyone.
        """
        positions, above = {}, None
        for row in self.finishes:
            typed = row.cleaned_data if row.is_valid() else {}
            if not typed.get("player"):
                above = None
                continue
            place = typed["place"]._replace(tied=typed["tie"] or typed["place"].tied)
            if typed["tie"] and above and typed["offered"] and row["place"].value() in ("", typed["offered"]):
                place = place if place.disqualified else place._replace(number=above)
            positions[row], above = place, place.number
        return positions

    def earlier_busts(self) -> QuerySet[Knockout]:
        """Knockouts before a rebuy, which have no box on the screen."""
        earlier = self.game.knockouts.filter(bust__gt=0) if self.game else Knockout.objects.none()
        return earlier.select_related("by", "loser").order_by("pk")

    @property
    def places_bounties(self) -> bool:
        return rulebook(self.scope.league).places_bounties

    def wearers(self) -> list[str]:
        typed = {name: str(self.form[name].value() or "") for name in ("venue", "date", "label", "final")}
        return wearers_in_words(self.scope, self.game, typed)

    def groups(self) -> list[tuple[str, bool]]:
        """Each group of columns, and whether it is shown: asked for, or holding something."""
        asked = self.form.data.getlist("show") if isinstance(self.form.data, QueryDict) and self.form.is_bound else None
        if asked is None:
            # A bounty that places itself is paid to whoever is named as knocking the wearer out.
            asked = ["money"] * self.vocabulary.uses_money + ["knockouts"] * self.places_bounties
        return [
            (group, group in asked or any(row[name].value() for row in self.finishes for name in names))
            for group, names in FinishForm.GROUPS.items()
            if self.vocabulary.bounties or group != "bounties"
        ]


def wearers_in_words(scope: Scope, game: Game | None, typed: Mapping[str, Any]) -> list[str]:
    """Who wears each bounty that places itself: in a stored game, or in one with the venue, date and label typed."""
    placer = Placer(scope.league)
    if game:
        day, wearers = game.event.date, load_draft(game).wearers or ()
    else:
        venue = next((pk for pk in scope.venues().values_list("pk", flat=True) if str(pk) == typed.get("venue")), None)
        if not (venue and (asked := read_day(typed.get("date")))):
            return []
        blank = GameDraft(asked, venue, (), typed.get("label") or "1", final=typed.get("final", ""))
        day, wearers = asked, placer.due(blank, None, placer.bounties(asked))
    members = Player.objects.filter(pk__in=[wearing.player for wearing in wearers], guest=False).order_by("key")
    sentences = []
    for bounty in () if typed.get("final") else placer.bounties(day):
        names = listed(player.name for player in members if (bounty.key, player.pk) in wearers)
        field = f" in a field of {bounty.from_players:,} or more" * (bounty.from_players > 1)
        who = f"{names}, if they play{field}" if names else "nobody"
        sentences.append(f"The {bounty.name} bounty is on {who}.")
    return sentences


def with_more_rows(data: QueryDict) -> QueryDict:
    """What was typed, with room for more: the "More rows" button of a browser without script."""
    more = data.copy()
    for prefix, added in (("row", _BLANK_ROWS), ("award", 2)):
        text = data.get(f"{prefix}-TOTAL_FORMS", "")
        count = int(text) if text.isdecimal() and len(text) < 5 else 0
        more[f"{prefix}-TOTAL_FORMS"] = str(min(MOST_ROWS, count + added))
        if prefix == "row":
            for index in range(count, count + added):
                more[f"row-{index}-place"] = more[f"row-{index}-offered"] = str(index + 1)
    return more


def renumbered(data: QueryDict, screen: Screen) -> QueryDict:
    """What was typed, with its places counted off again. A row that repeats a place without a tie takes it over."""
    turns: dict[tuple[int, int], list[FinishForm]] = defaultdict(list)
    turn = None
    for index, (row, place) in enumerate(screen.positions().items()):
        if place.number:
            joins = turn and place.tied and place.number == turn[0]
            turn = turn if turn and joins else (place.number, -index)
            turns[turn].append(row)
    changed, number = data.copy(), 1
    for turn in sorted(turns):
        for position, row in enumerate(turns[turn]):
            changed[row["place"].html_name], changed[row["tie"].html_name] = str(number), "on" * bool(position)
            changed[row["offered"].html_name] = "" if position else str(number)
        number += len(turns[turn])
    return changed


def _blank_rows(filled: list[dict[str, Any]], count: int) -> list[dict[str, Any]]:
    last = max([len(filled), *(row["place"] for row in filled if isinstance(row["place"], int))])
    unplaced = any(row["points"] is not None for row in filled)
    return [{"place": "" if unplaced else last + more} for more in range(1, count + 1)]


def _from_game(game: Game) -> tuple[dict[str, Any], list[dict[str, Any]], list[dict[str, Any]]]:
    draft, awards = load_draft(game), awards_of(game)
    players = Player.objects.in_bulk([*(f.player for f in draft.finishes), *(award.player for award in awards)])
    namesakes = Counter(player.key for player in players.values())
    # How other boxes point at a listed player.
    labels = {
        pk: f"{player.name} #{player.number}" if namesakes[player.key] > 1 or ";" in player.name else player.name
        for pk, player in players.items()
    }
    rows = [_row(finish, players[finish.player], labels) for finish in draft.finishes]
    for above, row in pairwise(rows):
        row["tie"] = isinstance(row["place"], int) and row["place"] == above["place"]
    head = {**_head(draft), "version": game.version, "awards_seen": fingerprint(awards)}
    return (
        head,
        rows,
        [{**_fields(award, "award", "count", "hand", "note"), "player": labels[award.player]} for award in awards],
    )


def _fields(record: object, *names: str) -> dict[str, Any]:
    values = ((name, getattr(record, name)) for name in names)
    return {name: exact(value) if isinstance(value, Decimal) else value for name, value in values}


def _head(draft: GameDraft) -> dict[str, Any]:
    head = _fields(draft, "venue", "date", "players", "label", "kind", "tables", "remaining", "buy_in", "final", "heat")
    # Left blank, the field follows the list when a forgotten player is added.
    return head | ({"players": None} if draft.players == len(draft.finishes) else {})


def _row(finish: FinishDraft, player: Player, labels: dict[int, str]) -> dict[str, Any]:
    blank_if_zero = ("bounties", "rebuys", "addons", "prize", "adjustment")
    return {
        **_fields(finish, "knockouts", "bounty_worn", "spent", "points", "guest"),
        **_fields(finish, *(name for name in blank_if_zero if getattr(finish, name))),
        "place": "DQ" if finish.disqualified else finish.place if finish.points is None else "",
        "player": player.name,
        "chosen": player.pk,
        "eliminated_by": "; ".join(labels[by] for by in finish.eliminated_by),
    }
