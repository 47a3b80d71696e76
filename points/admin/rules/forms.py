"""One form for each table of the rules. A field's name is its key in the rules file."""

from collections.abc import Mapping
from typing import Any

from django import forms

from league.rules.engine.rules import MEASURES, Rules
from points.admin.rules.fields import (
    MEASURE_CHOICES,
    Choice,
    Choices,
    Flag,
    NamedValues,
    Text,
    Value,
    Values,
    YesUnlessNo,
)


class TableForm(forms.Form):
    def __init__(self, *args: Any, rules: Rules, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.offer(rules)

    def offer(self, rules: Rules) -> None:
        """Fill in the choices that depend on the rest of the rules."""

    def set_choices(self, field: str, named: Mapping[str, Any], blank: str = "") -> None:
        choices = [(key, rule.name) for key, rule in named.items()]
        self.fields[field].choices = [("", blank), *choices] if blank else choices  # type: ignore[attr-defined]

    def table(self, old: Mapping[str, Any]) -> dict[str, Any]:
        """The old table with this form's keys set or removed, and any others as they were."""
        return {key: value for key, value in {**old, **self.cleaned_data}.items() if value is not None}


class GeneralForm(TableForm):
    default_board = Choice("Default board")
    date_order = Choice(
        "A date such as 03/04/2026 is",
        [("", "Asked about"), ("mdy", "March 4th"), ("dmy", "The 3rd of April")],
        "Where a sheet doesn't prove its own order.",
    )
    denominations = Values("Chip values", "Such as 100, 500, 1000. Stacks are broken into these.")

    def offer(self, rules: Rules) -> None:
        self.set_choices("default_board", rules.boards, "Default (points)")


class KindForm(TableForm):
    name = Text("Name")
    played = Value("Points for playing", "A number or a formula.")
    knockout = Value("Points for each knockout")
    ties = Choice(
        "Tied players score",
        [("", "Default (higher)"), ("higher", "The higher place"), ("lower", "The lower place"), ("share", "The mean")],
    )
    min_players = Value("Fewest players")
    buy_in = Value("Buy-in")
    rebuy = Value("Rebuy", "Default: the buy-in.")
    addon = Value("Add-on", "Default: the buy-in.")
    runner_up_cards = Values("Runner-up cards", "Such as 2, 1.")
    cards_from_place = Value("Cards start at place", "Default: after the winners.")
    closed_early_cards = Value("Cards on closing early")
    lone_survivor_takes_all = Flag("A lone survivor takes all the wins")
    let = NamedValues("Named values for formulas", "One on each line, such as pool = 200 * players.")


class WinnersForm(TableForm):
    tables = Value("From tables")
    from_players = Value("From players")
    wins = Value("Places that win")


class WorthForm(TableForm):
    name = Text("Name")
    points = Value("Points")
    wins = Value("Wins")
    cards = Value("Cards", "Below zero spends them.")
    final_chips = Value("Chips for the final")
    money = Value("Money")


class BountyForm(WorthForm):
    winner_keeps = Flag("A wearer who wins keeps it")


class AwardForm(WorthForm):
    chips = Value("Chips for this game")
    max_per_game = Value("Most in a game")
    max_per_night = Value("Most in a night")
    best_hand_from = Text("Best hand of the night, from", "Such as JJJ22.")
    needs_games = Value("Must have played games 1 to")
    excludes = Choices("Not together with")

    def offer(self, rules: Rules) -> None:
        self.set_choices("excludes", rules.awards)


class BoardForm(TableForm):
    name = Text("Name")
    rank_by = Choice("Ranked by", [("", "Default"), *MEASURE_CHOICES])
    best = Value("Count the best", "So many games of each player.")
    drop = Value("Or drop the worst", "Of the games held.")
    min_games = Value("Fewest games to be listed")
    tiebreaks = Values("Tiebreaks, in order", f"From {', '.join(MEASURES)}.")
    formula = Value("A placed finish is worth", "A formula, in place of the usual points.")
    kinds = Choices("Only these kinds of game", "Default: all.")

    def offer(self, rules: Rules) -> None:
        self.set_choices("kinds", rules.kinds)


class FinalForm(TableForm):
    name = Text("Name")
    months = Value("Months in a period", "1, 2, 3, 4, 6 or 12.")
    first_month = Value("First month", "1 for January.")
    grace_days = Value("Days to wait for late results", "Default: 3.")
    win_cap = Value("Most wins taken in", "The rest roll over.")
    stack = Value("Stack", "A number, or a formula such as 15000 + 500 * (wins - 1).")
    board = Choice("The stack's measures are from")

    def offer(self, rules: Rules) -> None:
        self.set_choices("board", rules.boards, "Default (points)")


class RouteForm(TableForm):
    name = Text("Name")
    board = Choice("Board")
    at_least = Value("At least")
    top = Value("Top")
    top_percent = Value("Top percent")
    per = Choice(
        "For", [("", "Default (league)"), ("league", "The league"), ("region", "Each region"), ("venue", "Each venue")]
    )
    pass_down = YesUnlessNo("Pass seats down")

    def offer(self, rules: Rules) -> None:
        self.set_choices("board", rules.boards, "Default (points)")
