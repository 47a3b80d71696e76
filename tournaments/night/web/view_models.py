"""The state of a game in the shape that the screens show it."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from league.access.privacy import Privacy
from league.core.fixed_point import money
from tournaments.night.actions import door, ending, play, stacks
from tournaments.night.actions.prompts import prompts
from tournaments.night.hosted_game import HostedGame, told_apart
from tournaments.night.state.clock import MINUTE
from tournaments.night.state.game_state import Entry, GameState, Status
from tournaments.night.wearers import self_placed


class Timer(NamedTuple):
    """Seconds left as the page is made. Script counts a running one down."""

    seconds: float
    running: bool = True

    def __str__(self) -> str:
        minutes, seconds = divmod(math.ceil(self.seconds), MINUTE)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


@dataclass
class Person:
    """One entry, with what the rules offer it now."""

    state: GameState
    entry: Entry
    name: str
    place: int | None
    number: str = ""
    self_placed: Sequence[str] = ()

    @property
    def id(self) -> int:
        return self.entry.player

    @property
    def stack(self) -> int:
        return stacks.stack(self.state, self.entry)

    @property
    def bounty(self) -> str:
        named = self.state.settings.bounties.get(self.entry.bounty, self.entry.bounty)
        return " + ".join(filter(None, (named, *self.self_placed)))

    @property
    def time_out(self) -> Timer | None:
        left = self.entry.time_out_until - self.state.now
        return Timer(left) if left > 0 else None

    @property
    def minutes_away(self) -> int | None:
        since = play.absent_since(self.state, self.entry)
        return None if since is None else self.state.minutes_since(since)

    @property
    def may_remove(self) -> bool:
        return play.may_remove(self.state, self.entry)

    @property
    def may_rebuy(self) -> bool:
        return not stacks.rebuy_problem(self.state, self.entry)

    @property
    def may_rebuy_late(self) -> bool:
        return not stacks.late_rebuy_problem(self.state, self.entry)

    @property
    def may_add_on_late(self) -> bool:
        return stacks.may_add_on_late(self.state, self.entry)

    @property
    def may_add_on(self) -> bool:
        return stacks.may_add_on(self.state, self.entry)


class GameViewModel:
    """`public` is for the TV, which follows the league's settings on names and money."""

    def __init__(self, hosted: HostedGame, public: bool = False) -> None:
        self.hosted, self.state, self.clock, self.rules = hosted, hosted.state, hosted.state.clock, hosted.state.rules
        self.shows_money = not (public and hosted.league.hide_money)
        self.prompts = prompts(self.state)
        self.closed = self.state.entry_closed()
        self.late = door.late_cost(self.state)
        names, places = hosted.names, ending.places(self.state)
        if public:
            chosen, shorten = Privacy(hosted.league).display_names, hosted.settings.public_name
            shortened = {pk: chosen.get(pk) or shorten(hosted.real_names.get(pk, "")) for pk in self.state.entries}
            names = told_apart(shortened, hosted.numbers)
        worn = self_placed(hosted)
        self.people = {
            pk: Person(
                self.state,
                entry,
                names.get(pk, "Someone"),
                places.get(pk),
                hosted.numbers.get(pk, ""),
                worn.get(pk, ()),
            )
            for pk, entry in self.state.entries.items()
        }

    def having(self, *statuses: Status) -> list[Person]:
        return [person for person in self.people.values() if person.entry.status in statuses]

    @cached_property
    def playing(self) -> list[Person]:
        return sorted(self.having(Status.IN), key=lambda person: person.name.casefold())

    @cached_property
    def finishers(self) -> list[Person]:
        """The whole field, best first."""
        field = self.having(Status.IN, Status.OUT, Status.DISQUALIFIED)
        return sorted(field, key=lambda person: person.place or math.inf)

    @property
    def gone(self) -> list[Person]:
        return [person for person in self.finishers if person.entry.status != Status.IN]

    @property
    def lists(self) -> list[tuple[str, list[Person]]]:
        """Everyone who is not out, under headings, in order of arrival."""
        headings = {
            Status.EXPECTED: "Expected",
            Status.IN: "Checked in" if self.state.started is None else "Playing",
            Status.WAITING: "Waiting list",
            Status.NEXT: "For the next game",
        }
        return [(heading, people) for status, heading in headings.items() if (people := self.having(status))]

    @cached_property
    def tables(self) -> list[tuple[int, list[Person]]]:
        return [(table, [self.people[e.player] for e in entries]) for table, entries in self.state.by_table().items()]

    @property
    def wearers(self) -> list[Person]:
        return [person for person in self.playing if person.bounty]

    @property
    def timed_out(self) -> list[Person]:
        return [person for person in self.playing if person.time_out]

    @property
    def just_out(self) -> list[Person]:
        """Those of the latest bust-out who may buy in again."""
        busts = (step for step, _ in reversed(self.state.log) if step.kind == "bust")
        losers = next(([loser for loser, _ in step.data["by"]] for step in busts), [])
        return [person for person in self.gone if person.id in losers and person.may_rebuy]

    @property
    def ticking(self) -> bool:
        return self.clock.running and not self.state.over and self.hosted.is_running

    @property
    def level_timer(self) -> Timer | None:
        return None if self.clock.left is None else Timer(self.clock.left, self.ticking and not self.clock.held)

    @property
    def decision_timer(self) -> Timer | None:
        """It stays at zero for a while, so that the table sees that time ran out."""
        left = self.state.decision_until - self.state.now
        return Timer(max(0, left), left > 0) if left > -10 else None

    @property
    def deadlines(self) -> list[tuple[str, Timer]]:
        rules, ends = self.rules, []
        if stacks.rebuys_open(self.state) and rules.rebuy_minutes:
            ends.append((f"{rules.rebuy_name.capitalize()}s close", rules.rebuy_minutes, self.clock.scheduled))
        if stacks.addons_open(self.state) and rules.addon_minutes:
            ends.append(("Add-ons close", rules.rebuy_minutes + rules.addon_minutes, self.clock.scheduled))
        if rules.time_limit_minutes and not self.state.time_is_up:
            ends.append(("Time limit", rules.time_limit_minutes, self.clock.played))
        return [(what, Timer(minutes * MINUTE - gone, self.ticking)) for what, minutes, gone in ends]

    @property
    def average_stack(self) -> int:
        return stacks.average_stack(self.state)

    def money(self, amount: Decimal) -> str:
        return money(amount, self.hosted.league.currency)

    @property
    def prizes(self) -> list[str]:
        if not self.shows_money:
            return []
        if self.state.chop:
            amounts = sorted(filter(None, ending.prizes(self.state).values()), reverse=True)
        else:
            amounts = ending.schedule(self.state)
        return [self.money(amount) for amount in amounts]

    @property
    def stamp(self) -> str:
        """Changes whenever a screen would, the ticking of its timers aside."""
        state, decision = self.state, self.decision_timer
        facts: list[Any] = [
            self.hosted.game.pk,
            len(self.hosted.steps),
            self.hosted.game.version,
            str(self.hosted.league.rules_stamp),
        ]
        facts += [self.shows_money, [(person.name, person.bounty) for person in self.people.values()]]
        facts += [self.clock.index, self.clock.held, self.closed, self.late, self.prompts, door.stand_in_problem(state)]
        facts += [[what for what, _ in self.deadlines], decision is not None and [decision.running]]
        facts += [[(bool(p.time_out), p.minutes_away) for p in self.playing], len(door.waited_in_vain(state))]
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
