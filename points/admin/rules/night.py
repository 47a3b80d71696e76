"""The forms for the `night` tables. A blank box leaves its key out, so under a final it keeps the game's rule."""

from typing import Any

from django import forms

from league.rules.engine.rules import Rules
from points.admin.rules.fields import Choice, Choices, Text, Value, Values
from points.admin.rules.forms import TableForm

_DEFAULT = ("", "Default")
_NONE = "-"


class YesOrNo(Choice):
    """Unlike a tick box, it can say no where a final overrides a yes."""

    def __init__(self, label: str, help_text: str = "") -> None:
        super().__init__(label, [_DEFAULT, ("yes", "Yes"), ("no", "No")], help_text)

    def prepare_value(self, value: Any) -> Any:
        return {True: "yes", False: "no"}.get(value, value)

    def clean(self, value: Any) -> Any:
        return {"yes": True, "no": False}.get(super().clean(value))


class KeyOrNone(Choice):
    """The key of a bounty or an award. A blank in the rules means none, even under a game that has one."""

    def clean(self, value: Any) -> Any:
        key = super().clean(value)
        return "" if key == _NONE else key


class Lines(Text):
    widget = forms.Textarea(attrs={"rows": 8})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(map(str, value)) if isinstance(value, list) else value

    def read(self, text: str) -> Any:
        return [line.strip() for line in text.splitlines() if line.strip()]


class NightForm(TableForm):
    note = "A blank box keeps the default or, for a final, the rule of an ordinary game. 0 turns a rule off."

    levels = Lines("Levels", "One on each line, such as 25/50, 100/200 ante 25, 200/400 for 30, or break 10.")
    level_minutes = Value("Minutes in a level", "Default: 15.")
    final_table_minutes_per_player = Value("At the final table, minutes for each player")
    hold_level = Value("Hold the clock for waiting players in level", "Breaks are not counted.")
    hold_minutes_left = Value("Hold it with minutes left")
    time_limit_minutes = Value("Time limit, in minutes")
    decision_seconds = Value("Seconds for a decision")
    count_seconds = Value("Then a count of")

    minimum_age = Value("Minimum age", "A venue can set a higher one.")
    late_entry = YesOrNo("Late entry is allowed", "Default: yes.")
    entry_levels = Value("Entry closes after level")
    entry_closes_at_final_table = YesOrNo("Entry closes when the tables merge")
    entry_closes_with_left = Value("Entry closes with players left")
    late_pays_blinds = YesOrNo("A late player pays both blinds")
    late_chips = Value("A late player loses chips")
    late_minutes = Value("For each full minutes")
    waiting_list = YesOrNo("People wait when the tables are full", "Otherwise another table is opened.")
    next_game_order = Choice(
        "The next game seats people", [_DEFAULT, ("arrival", "As they came"), ("knockout", "As they went out")]
    )
    seat_promised = YesOrNo("Seat those who promised to come")
    pay_first = YesOrNo("The next game waits for each buy-in")
    stand_in_bounty = KeyOrNone("A dealer who sits in wears")
    stand_in_minutes = Value("The dealer sits in after minutes")
    no_game_award = KeyOrNone("Award when too few come")
    no_game_minutes = Value("After waiting minutes")

    stack = Value("Starting stack", "A final takes its stacks from the door list.")
    bounty_stack = Value("A bounty player's stack")
    rebuy_name = Text("A rebuy is called")
    rebuy_chips = Value("Chips for a rebuy")
    rebuy_minutes = Value("Rebuys close after minutes")
    rebuy_before_start = YesOrNo("Rebuys before the start")
    rebuy_at_most = Value("Rebuy with at most, in chips")
    rebuy_at_most_percent = Value("Or in percent of the starting stack")
    max_rebuys = Value("Most rebuys for one player")
    addon_chips = Value("Chips for an add-on", "It opens when rebuys close.")
    addon_minutes = Value("The add-on is open for minutes")

    seating = Choice(
        "Seats", [_DEFAULT, ("free", "Free choice"), ("arrival", "In order of arrival"), ("random", "Drawn")]
    )
    table_size = Value("Seats at a table", "Default: 10.")
    final_table = Value("Tables merge at", "Default: a full table.")
    redraw_final_table = YesOrNo("Draw again for the final table")
    break_below = Value("Break a table with fewer than")
    balance = Choice("A short table takes", [_DEFAULT, ("any", "Any player"), ("next-big-blind", "The next big blind")])
    drawn_bounty = KeyOrNone("Bounty drawn at each table")
    optional_bounty = KeyOrNone("Bounty that a host can add to a knockout")

    same_hand = Values("Out on one hand: placed by", "In order, from stack, hand and high-card. Default: stack.")
    tie_at_final_table = YesOrNo("At the final table they tie")
    absent_minutes = Value("Remove an absent stack after minutes")
    absent_orbits = Value("Or after orbits")
    warn_first = YesOrNo("A warning comes before a time-out")
    time_outs = Values("Time-outs, in minutes", "Such as 10, 20, 30.")
    time_outs_to_leave = Value("Time-outs that mean leaving")
    stop_at_winners = YesOrNo("Stop when only the winners remain")
    chop = YesOrNo("Prizes may be chopped", "Default: yes.")
    prize_rounding = Value("Round prizes to", "Default: 0.01.")

    bounty_stack_adds = Choices("Awards that add to a bounty player's stack")
    repeat_awards = Choices("Awards ticked again in later games")
    while_chip_in_play = Choices("Awards that end when their chip is out of play")

    def offer(self, rules: Rules) -> None:
        for name, field in self.fields.items():
            if isinstance(field, KeyOrNone):
                named = rules.awards if name.endswith("award") else rules.bounties
                field.choices = [_DEFAULT, (_NONE, "None"), *((key, rule.name) for key, rule in named.items())]
                if self.initial.get(name) == "":
                    self.initial = {**self.initial, name: _NONE}
            elif isinstance(field, Choices):
                self.set_choices(
                    name,
                    {
                        key: award
                        for key, award in rules.awards.items()
                        if award.worth.chips or key in self.initial.get(name, ())
                    },
                )

    def table(self, old: Any) -> dict[str, Any]:
        # An empty list says "none" where a missing key would say "as usual", and its box looks the same.
        return {key: value for key, value in old.items() if value == []} | super().table(old)

    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        """The boxes under headings, each of which starts at a key."""
        headings = {
            "levels": "Clock",
            "minimum_age": "Getting in",
            "stack": "Chips",
            "seating": "Seats and bounties",
            "same_hand": "At the table, and ending",
            "bounty_stack_adds": "Bonus chips",
        }
        groups: list[tuple[str, list[forms.BoundField]]] = []
        for field in self:
            if field.name in headings:
                groups.append((headings[field.name], []))
            if not isinstance(field.field, Choices) or field.field.choices:
                groups[-1][1].append(field)
        return [group for group in groups if group[1]]


class PrizeForm(TableForm):
    from_players = Value("From players")
    percent = Values("Percent of the pool", "Such as 50, 30, 20.")
    amounts = Values("Or fixed amounts")
