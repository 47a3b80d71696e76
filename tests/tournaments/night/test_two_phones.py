"""With any delay, repeat or order of taps from two phones, the result is what happened at the table.

The table is a plain model. Each phone taps only what its own screen allows, and its host answers questions truthfully.
"""

import datetime
import uuid
from collections import Counter
from dataclasses import dataclass, field

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from league.core.errors import Refused
from tests.support.examples import examples
from tests.support.leagues import make_league
from tests.support.night import NAMES, Host
from tournaments.night.actions.action_input import Question
from tournaments.results.loading import load_draft

PLAYERS = NAMES[:8]
# Few players go out, so that the same one is often reported by both phones.
UNLUCKY = PLAYERS[:3]
PHONES = st.sampled_from("AB")
WITNESSES = st.sampled_from(["A", "B", "AB", "BA"])


@dataclass
class Tap:
    # Its position in the table's history, or None for a slip of the thumb.
    event: int | None
    kind: str
    values: dict
    token: uuid.UUID = field(default_factory=uuid.uuid4)


@dataclass
class Phone:
    seen: int = 0
    out: set = field(default_factory=set)
    rebuys: Counter = field(default_factory=Counter)
    queue: list = field(default_factory=list)


class TwoPhones(RuleBasedStateMachine):
    def __init__(self, host):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.host, self.phones = host, {"A": Phone(), "B": Phone()}
        self.history, self.out, self.recorded, self.copies = [], [], set(), []
        for name in self.phones:
            self.refresh(name)

    def refresh(self, name):
        hosted, phone = self.host.hosted, self.phones[name]
        entries = {hosted.state.name(pk): entry for pk, entry in hosted.state.entries.items()}
        phone.seen, phone.out = len(hosted.steps), {who for who, entry in entries.items() if entry.status == "out"}
        phone.rebuys = Counter({who: entry.rebuys for who, entry in entries.items()})

    def pass_time(self, seconds):
        self.host.now += datetime.timedelta(seconds=seconds)

    def values(self, name, **more):
        made = round(self.host.now.timestamp() * 1000)
        return {"phone": name, "seen": self.phones[name].seen, "made": made, **more}

    def happen(self, kind, player, by, witnesses):
        def offered(name):
            out = self.phones[name].out
            return (player in out) == (kind == "rebuy") and by not in out

        if not any(map(offered, witnesses)):
            self.catch_up()
        self.pass_time(20)
        self.history.append((kind, player, by))
        for name in filter(offered, witnesses):
            phone = self.phones[name]
            self.pass_time(2)
            more = {"by": by} if kind == "bust" else {"had": phone.rebuys[player]}
            phone.queue.append(Tap(len(self.history) - 1, kind, self.values(name, player=player, **more)))
            phone.out ^= {player}
            phone.rebuys[player] += kind == "rebuy"

    @rule(player=st.sampled_from(UNLUCKY), by=st.sampled_from(PLAYERS[:4]), witnesses=WITNESSES)
    def a_player_goes_out_or_buys_in_again(self, player, by, witnesses):
        if player in self.out:
            self.out.remove(player)
            self.happen("rebuy", player, None, witnesses)
        else:
            self.out.append(player)
            self.happen("bust", player, PLAYERS[-1] if by in self.out else by, witnesses)

    @rule(name=PHONES, count=st.integers(1, 3), refreshes=st.booleans())
    def a_phone_gets_a_signal(self, name, count, refreshes):
        queue = self.phones[name].queue
        for _ in range(min(count, len(queue))):
            self.deliver(queue.pop(0))
        if refreshes and not queue:
            self.refresh(name)

    @precondition(lambda self: self.copies)
    @rule(which=st.integers(0, 9))
    def an_old_copy_arrives(self, which):
        tap, steps = self.copies[which % len(self.copies)], self.host.game.steps.count()
        self.host.tap(tap.kind, tap.token, **tap.values)
        assert self.host.game.steps.count() == steps

    @rule(name=PHONES, arrived=st.booleans())
    def a_slip_is_dropped(self, name, arrived):
        tap = Tap(None, "bust", self.values(name, player=PLAYERS[5]))
        if arrived:
            self.host.tap(tap.kind, tap.token, **tap.values)
        self.host.tap(tap.kind, tap.token, **tap.values, drop=1)
        self.copies.append(tap)

    def deliver(self, tap, answers=()):
        self.pass_time(1)
        try:
            self.host.tap(tap.kind, tap.token, **tap.values, answer=list(answers))
        except Question as question:
            if tap.event not in self.recorded:
                self.deliver(tap, [*answers, self.truthful_answer(tap, question)])
        except Refused:
            if tap.event not in self.recorded:
                raise
        else:
            assert tap.event not in self.recorded, "recorded twice, and nobody was asked"
            self.recorded.add(tap.event)
            self.copies.append(tap)

    def truthful_answer(self, tap, question):
        """For a tap whose event nobody has recorded yet. It is never the same hand, and every winner was playing."""
        later = [self.history[event][:2] for event in self.recorded if event > tap.event]
        since = "out" if ("bust", tap.values["player"]) in later else "in"
        [choice] = (
            key for key in question.choices if key.split("/")[1] in ("yes", "earlier", "again", "returned", since)
        )
        return choice

    def catch_up(self):
        for name in self.phones:
            self.a_phone_gets_a_signal(name, 99, False)
        for name in self.phones:
            self.refresh(name)

    def teardown(self):
        try:
            self.catch_up()
            self.pass_time(20)
            rest = [player for player in PLAYERS[:-1] if player not in self.out]
            self.host.bust(*rest)
            self.check(load_draft(self.host.tap("confirm").game).finishes, [*self.out, *rest, PLAYERS[-1]])
        finally:
            transaction.savepoint_rollback(self.savepoint)

    def check(self, finishes, first_out_first):
        names = {pk: name for name, pk in self.host.ids.items()}
        assert {names[f.player]: f.place for f in finishes} == {p: n for n, p in enumerate(first_out_first[::-1], 1)}
        rebuys = Counter(player for kind, player, _ in self.history if kind == "rebuy")
        assert {names[f.player]: f.rebuys for f in finishes if f.rebuys} == rebuys
        stored = [(f, by) for f in finishes for by in (*f.eliminated_by, *(b.by[0] for b in f.earlier_busts))]
        knockouts = Counter((player, by) for kind, player, by in self.history if kind == "bust")
        assert Counter((names[f.player], names[by]) for f, by in stored) == knockouts


@pytest.mark.django_db
def test_the_result_is_what_happened_at_the_table():
    host = Host(make_league("rebuy-game")).start(len(PLAYERS))
    started = host.now

    def machine():
        host.now = started
        return TwoPhones(host)

    run_state_machine_as_test(machine, settings=settings(max_examples=examples(15), stateful_step_count=24))
