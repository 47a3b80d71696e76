"""Over any run of corrections and decisions, no win, chip or seat is made or lost, and every page agrees."""

import html
import re
from collections import Counter

import pytest
from django.test import Client
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from league.changes.writing import writing
from league.core.errors import Refused
from league.models import League, Suspension
from points.finals.closing import close_through, reopen
from points.finals.corrections import differences, settle_differences
from points.finals.door import door_list
from points.finals.history import past_finals
from points.finals.lists import qualifiers, read_list
from points.finals.overrides import override, undo_override
from points.finals.qualifying.races import run_race
from points.finals.series import Series
from points.models import Credit, SeatOverride
from tests.support.examples import examples
from tests.support.forms import form_data
from tests.support.leagues import adjust, day, give, make_league, play, player, staff, venue
from tests.support.pages import page_of, read, source
from tournaments.models import Game
from tournaments.results.games import set_status

pytestmark = pytest.mark.django_db
RULES = """
extends = "pub-league"
[awards.bonus]
final_chips = 500
[finals.cup]
months = 1
win_cap = 3
stack = "15000 + 500 * (wins - 1) + final_chips"
routes = [{ name = "Won", board = "wins", at_least = 1 }]
[finals.plate]
months = 1
stack = "1000"
routes = [{ name = "Top", board = "points", top = 1 }]
"""
JANUARY, FEBRUARY, MARCH = MONTHS = [day("2026-01-31"), day("2026-02-28"), day("2026-03-31")]
NAMES = ["Ann", "Bob", "Cy"]


@pytest.fixture(autouse=True)
def tenth_of_march(monkeypatch):
    monkeypatch.setattr(League, "today", lambda league: day("2026-03-10"))


@pytest.fixture
def league(client):
    league = make_league(RULES)
    client.force_login(staff(league))
    return league


def address(key, month, page=""):
    return f"/admin/points/finalperiod/{key}/{month}/{page}"


def close(league, key="cup", month=FEBRUARY):
    list(close_through(league, key, month))


def status(league, game, new):
    with writing(league) as write:
        set_status(write, game, Game.Status(new))


def decide(league, name, action, key="cup", month=FEBRUARY):
    with writing(league) as write:
        return override(write, key, month, player(league, name), action, "A reason")


def suspend(league, name, start="2026-03-05"):
    with writing(league) as write:
        write.standings_changed = True
        return Suspension.objects.create(player=player(league, name), start=day(start))


def credit(client, key="cup", month=FEBRUARY, **typed):
    """Send the Credit page with the ticks that it offers, unless told otherwise."""
    page = address(key, month, "credit/")
    return html.unescape(client.post(page, form_data(client.get(page), reason="Late", **typed), follow=True).text)


def seats(league, month, key="cup"):
    return {seat.name: (seat.wins, seat.stack) for seat in qualifiers(league, key, month).seats}


@pytest.mark.parametrize("first_ticks", [{}, {"credit": []}])
def test_a_game_that_is_voided_and_restored_leaves_the_rollover_as_it_was(client, first_ticks):
    league = make_league("wins-league")
    client.force_login(staff(league))
    adjust(league, "2025-10-01", "Ann", wins=1004)
    game = play(league, "2025-10-07", "Ann", players=9)
    close(league, "championship", day("2025-12-31"))
    status(league, game, "void")
    credit(client, "championship", "2025-12-31", **first_ticks)
    assert seats(league, MARCH, "championship")["Ann"][0] == (6 if first_ticks else 5)
    status(league, game, "finished")
    credit(client, "championship", "2025-12-31")
    assert seats(league, MARCH, "championship")["Ann"][0] == 6


def give_the_win_to_bob(league, key="cup"):
    game = play(league, "2026-02-03", "Ann", "Bob")
    close(league, key)
    status(league, game, "void")
    play(league, "2026-02-03", "Bob", "Ann", label="2")


def test_a_win_that_changes_hands_is_taken_from_one_as_it_is_given_to_the_other(client, league):
    give_the_win_to_bob(league)
    assert "two players" not in credit(client)
    play(league, "2026-04-07", "Ann")
    assert (seats(league, MARCH), seats(league, day("2026-04-30"))) == ({"Bob": (1, 15_000)}, {})


@pytest.mark.parametrize("key", ["cup", "plate"])
def test_a_credit_that_would_count_one_result_twice_is_asked_about_first(client, league, key):
    give_the_win_to_bob(league, key)
    only_bob = {"credit": player(league, "Bob").pk}
    assert "this credits Bob, but leaves Ann" in credit(client, key, **only_bob)
    assert not Credit.objects.exists()
    credit(client, key, **only_bob, anyway="on")
    assert list(seats(league, MARCH, key)) == ["Bob"]


def test_a_grant_takes_back_the_credit_for_the_same_seat_and_undoing_it_gives_that_again(client, league):
    play(league, "2026-02-03", "Ann")
    close(league)
    for date in ("2026-02-10", "2026-02-17"):
        play(league, date, "Bob")
    give(league, "2026-02-17", "Bob", "bonus")
    credit(client)
    assert seats(league, MARCH) == {"Bob": (2, 16_000)}
    assert "Bob, in March 2026: the credited seat taken back, -2 wins, -500 chips" in decide(league, "Bob", "grant")
    assert (seats(league, FEBRUARY)["Bob"], seats(league, MARCH)) == ((2, 16_000), {})
    assert differences(league, "cup", FEBRUARY) == []
    with writing(league) as write:
        undo_override(write, "cup", FEBRUARY, SeatOverride.objects.get().pk, "A mistake")
    assert (list(seats(league, FEBRUARY)), seats(league, MARCH)) == (["Ann"], {"Bob": (2, 16_000)})


def test_a_suspended_alternate_is_passed_over_for_good(client, league):
    play(league, "2026-02-03", *NAMES)
    close(league, "plate")
    suspension = suspend(league, "Bob")
    assert "Next in line is <strong>Cy" in client.get(address("plate", FEBRUARY, "override/withdraw/?player=1")).text
    decide(league, "Ann", "withdraw", "plate")
    assert list(seats(league, FEBRUARY, "plate")) == ["Cy"]
    with writing(league):
        suspension.delete()
    assert list(seats(league, FEBRUARY, "plate")) == ["Cy"]


@pytest.mark.parametrize("closed", [True, False])
def test_a_player_whom_the_door_refuses_is_not_told_that_they_have_a_seat(client, league, closed):
    play(league, "2026-02-03", "Ann")
    if closed:
        close(league)
    assert "Yes," in read(client, league, page_of(league, "Ann"))
    suspend(league, "Ann")
    own = read(client, league, page_of(league, "Ann"))
    assert "Cup, February 2026 No seat in this final" in own
    assert "Yes," not in own
    assert seated_on_each_page(league, "cup", FEBRUARY) == [set()] * 4
    assert "not to be seated:</strong> Ann" in client.get(address("cup", FEBRUARY)).text


def test_a_result_belongs_to_the_period_that_it_was_entered_for(client, league):
    play(league, "2026-02-03", "Ann")
    play(league, "2026-03-03", "Bob")
    play(league, "2026-03-04", "Ann", final="cup")
    link = html.unescape(re.search(r'href="([^"]+)">Enter the result', client.get(address("cup", MARCH)).text)[1])
    typed = {"date": "2026-03-09", "venue": venue(league).pk, "row__0__player": "Bob"}
    assert "no seat" not in client.post(link, form_data(client.get(link), **typed), follow=True).text
    edit = f"/admin/tournaments/game/{Game.objects.latest('pk').pk}/change/"
    assert client.post(edit, form_data(client.get(edit), date="2026-03-08")).status_code == 302
    champions = [(one.period.title, [str(who) for who in one.champions]) for one in past_finals(league, "cup")]
    assert champions == [("March 2026", ["Bob"]), ("February 2026", ["Ann"])]


def test_a_final_entered_with_no_period_says_when_it_replaces_a_champion(league):
    play(league, "2026-03-04", "Ann", final="cup")
    with writing(league) as write:
        play(league, "2026-03-09", "Bob", final="cup")
    assert "Cup, February 2026 already has a result from 2026-03-04" in write.warnings[0]


@pytest.mark.parametrize("closed", [True, False])
def test_a_granted_seat_with_no_win_gets_the_base_stack(league, closed):
    if closed:
        close(league)
    decide(league, "Bob", "grant")
    assert seats(league, FEBRUARY) == {"Bob": (0, 15_000)}


def test_the_home_page_leads_to_a_page_that_also_counts_carried_wins(client):
    league = make_league("wins-league")
    adjust(league, "2025-10-01", "Ann", wins=1005)
    play(league, "2026-02-03", "Ann", players=9)
    link = re.search(r'class="more" href="/[^/]+/([^"]+)"', source(client, league))[1]
    assert "Ann 7 wins, counting 6 carried in" in read(client, league, html.unescape(link))


def seated_on_each_page(league, key, month):
    """The public list, the API, "Am I in?" and the door."""
    client, listing = Client(), qualifiers(league, key, month)
    public = source(client, league, f"finals/{key}/?month={month:%Y-%m}")
    public = re.search(r'aria-label="Seats".*?</section>', public, re.S)[0]
    api = client.get(f"/api/v1/leagues/{league.slug}/finals/{key}/qualifiers?date={month}").json()
    return [
        {name for name in NAMES if f">{name}<" in public},
        {seat["player"]["name"] for seat in api["results"]},
        {name for name in NAMES if listing.chances(player(league, name).pk).seat},
        {seat.name for seat in door_list(league, key, month).seats if not seat.suspended},
    ]


names, keys = st.sampled_from(NAMES), st.sampled_from(["cup", "cup", "plate"])
past_months = st.sampled_from([JANUARY, FEBRUARY, FEBRUARY])


class MonthEnd(RuleBasedStateMachine):
    @initialize(winners=st.lists(st.tuples(names, past_months), min_size=2, max_size=5))
    def two_closed_months(self, winners):
        self.league, self.games, self.let_go = make_league(RULES), [], set()
        self.ids = {name: player(self.league, name).pk for name in NAMES}
        for name, month in winners:
            self.late_result(name, month)
        for key in ("cup", "plate"):
            close(self.league, key)

    @rule(name=names, month=past_months)
    def late_result(self, name, month):
        others = [other for other in NAMES if other != name]
        self.games.append((name, play(self.league, month, name, *others, label=str(len(self.games)))))

    @rule(data=st.data())
    def void_or_restore(self, data):
        _, game = data.draw(st.sampled_from(self.games))
        status(self.league, game, "finished" if game.status == "void" else "void")

    @rule(key=keys, month=past_months, unticked=st.sets(names, max_size=1))
    def credit(self, key, month, unticked=()):
        ticked = [pk for name, pk in self.ids.items() if name not in unticked]
        with writing(self.league) as write:
            for one in settle_differences(write, key, month, ticked, "Late"):
                self.let_go.discard((key, month, one.name))
                if one.name in unticked:
                    self.let_go.add((key, month, one.name))

    @rule(key=keys, month=past_months, name=names)
    def grant_or_withdraw(self, key, month, name):
        before = qualifiers(self.league, key, month)
        try:
            decide(self.league, name, "withdraw" if before.seat_of(self.ids[name]) else "grant", key, month)
        except Refused:
            assert self.ids[name] in before.suspended
        newly_seated = {s.player for s in qualifiers(self.league, key, month).seats if not before.seat_of(s.player)}
        assert not newly_seated & before.suspended

    @rule(key=keys, month=past_months)
    def reopen_or_close(self, key, month):
        if not qualifiers(self.league, key, month).closed:
            return close(self.league, key, month)
        with writing(self.league) as write:
            reopen(write, key, month)
        self.let_go = {one for one in self.let_go if one[0] != key or one[1] < month}

    @precondition(lambda self: not Suspension.objects.filter(player__league=self.league).exists())
    @rule(name=names)
    def suspend(self, name):
        suspend(self.league, name)

    def teardown(self):
        if not hasattr(self, "league"):
            return
        for key in ("cup", "plate"):
            for month in (JANUARY, FEBRUARY):
                self.credit(key, month)
                assert differences(self.league, key, month) == []
            first, *others = seated_on_each_page(self.league, key, FEBRUARY)
            assert others == [first] * 3
        self.every_win_is_in_one_final_or_carried_on()
        self.no_seat_is_both_held_and_credited()

    def every_win_is_in_one_final_or_carried_on(self):
        series, found = Series(self.league, "cup"), Counter()
        for month in MONTHS:
            listing = qualifiers(self.league, "cup", month)
            by_results = read_list(series, listing.period, run_race(series, listing.period, listing.rules))
            for name, pk in self.ids.items():
                seat, due = listing.seat_of(pk), by_results.seat_of(pk)
                if seat:
                    assert seat.stack == 15_000 + 500 * (max(1, seat.wins) - 1)
                    found[name] += max(1, seat.wins)
                elif not due:
                    # Withdrawn or suspended, so these wins were played for and not used.
                    found[name] += by_results.chances(pk).wins.taken
                # A seat with no win was a gift of one.
                found[name] -= bool(due and due.wins == 0)
                found[name] += listing.chances(pk).wins.carried_out if month == MARCH else 0
        won = Counter(name for name, game in self.games if game.status == "finished")
        for name in set(NAMES) - {name for key, _, name in self.let_go if key == "cup"}:
            assert found[name] == won[name], name

    def no_seat_is_both_held_and_credited(self):
        owed = Counter()
        for one in Credit.objects.filter(source__league=self.league).exclude(day=None):
            owed[one.source.final, one.source.end, one.player.name] += one.seats
        for key, month, name in owed.keys() - self.let_go:
            assert owed[key, month, name] in ((0,) if name in seats(self.league, month, key) else (0, 1))


def test_no_win_chip_or_seat_is_made_or_lost_and_every_page_agrees():
    run_state_machine_as_test(MonthEnd, settings=settings(max_examples=examples(10), stateful_step_count=14))
