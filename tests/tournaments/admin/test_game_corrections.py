"""What is stored is what the game screen showed, and typing is never lost."""

import itertools
from collections import Counter

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from league.models import Player
from tests.support.examples import examples
from tests.support.forms import form_data
from tests.support.leagues import day, figures, give, make_league, play, player, staff, venue
from tests.tournaments.admin.test_game_screen import ADD, edit_url, filled, text
from tournaments.models import Award, Event, Game

pytestmark = pytest.mark.django_db


@pytest.fixture
def league(client):
    league = make_league()
    venue(league)
    client.force_login(staff(league))
    return league


def places(game):
    return {f.player.name: "DQ" if f.disqualified else f.place for f in game.finishes.select_related("player")}


def save(client, url, data):
    """Save, and say yes to whatever is asked."""
    page = client.post(url, data)
    if page.status_code == 200 and not page.context["outcome"].problems:
        page = client.post(url, form_data(page, confirm=page.context["outcome"].confirmation))
    return page


def edit(client, game, **typed):
    assert save(client, edit_url(game), form_data(client.get(edit_url(game)), **typed)).status_code == 302


def set_status(client, game, button):
    client.post(f"/admin/tournaments/game/{game.pk}/status/", {button: ""})


def set_referrer(client, newcomer, referrer):
    url = f"/admin/league/player/{newcomer.pk}/change/"
    return client.post(url, form_data(client.get(url), referred_by=referrer.pk), follow=True)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"row__1__player": ""}, {"Ann": 1, "Carla": 2}),
        ({"row__1__place": "DQ"}, {"Ann": 1, "Bob": "DQ", "Carla": 2}),
        ({"row__1__place": "3"}, {"Ann": 1, "Bob": 3, "Carla": 2}),
        ({"row__2__place": "3"}, {"Ann": 1, "Bob": 2, "Carla": 3}),
        ({"row__0__place": "3", "row__1__place": "1"}, {"Ann": 3, "Bob": 1, "Carla": 2}),
    ],
)
def test_a_leftover_tie_never_overrides_the_place_box(client, league, typed, expected):
    game = play(league, "2026-03-03", "Ann", "Bob", {"player": "Carla", "place": 2})
    edit(client, game, **typed)
    assert places(game) == expected


def test_a_new_tick_does_not_reach_over_an_empty_row_or_override_a_retyped_place(client, league):
    save(
        client,
        ADD,
        filled(client, "Ann", "", "Cy", "Di", players="9", row__2__tie="on", row__3__tie="on", row__3__place="7"),
    )
    assert places(Game.objects.get()) == {"Ann": 1, "Cy": 3, "Di": 7}


def test_renumbering_ignores_a_leftover_tie(client, league):
    game = play(league, "2026-03-03", "Ann", "Bob", {"player": "Carla", "place": 2}, "Di")
    data = form_data(client.get(edit_url(game)), row__1__player="", renumber="1")
    client.post(edit_url(game), form_data(client.post(edit_url(game), data)))
    assert places(game) == {"Ann": 1, "Carla": 2, "Di": 3}


def test_a_referral_typed_in_the_game_and_then_recorded_on_the_newcomer_counts_once(client, league):
    client.post(ADD, filled(client, "Ann", "Zoe", award__0__player="Ann", award__0__award="referral"))
    set_referrer(client, player(league, "Zoe"), player(league, "Ann"))
    assert figures(league)["Ann"] == 140 + 20
    edit(client, Game.objects.get(), award__0__player="", award__0__award="")
    assert figures(league)["Ann"] == 140 + 20


@pytest.mark.parametrize("mishap", ["void", "disqualified"])
def test_a_typed_referral_that_earns_nothing_does_not_stand_in_for_the_real_one(client, league, mishap):
    player(league, "Zoe", referred_by=player(league, "Ann"))
    play(league, "2026-03-03", "Zoe")
    game = play(league, "2026-03-03", "Bob", "Ann", label="2")
    give(league, "2026-03-03", "Ann", "referral", game="2")
    assert figures(league)["Ann"] == 120 + 20
    set_status(client, game, "void") if mishap == "void" else edit(client, game, row__1__place="DQ")
    assert figures(league)["Ann"] == 20


def test_a_referral_typed_on_another_night_is_pointed_out(client, league):
    play(league, "2026-03-03", "Ann", "Zoe")
    give(league, "2026-03-10", "Ann", "referral")
    page = set_referrer(client, player(league, "Zoe"), player(league, "Ann"))
    assert "also given a referral award for 2026-03-10 at The Anchor. If it was for Zoe, remove it." in text(page)


def test_a_newcomers_referrer_is_typed_on_their_row(client, league):
    player(league, "Absent Al")
    typed = {"row__0__referred_by": "ann", "row__2__referred_by": "Absent Al"}
    client.post(ADD, filled(client, "Zoe", "Ann", "Yan", **typed, award__0__player="Ann", award__0__award="referral"))
    assert figures(league) == {"Zoe": 140, "Ann": 120 + 20, "Yan": 110, "Absent Al": 20}


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"row__1__referred_by": "Nobody"}, "There is no player “Nobody”"),
        ({"row__1__referred_by": "Zoe"}, "can't be their own referrer"),
        ({"row__0__referred_by": "Zoe"}, "Dan Leeson is not a new player"),
        ({"row__2__referred_by": "Zoe"}, "figures but no player"),
        ({"row__1__eliminated_by": "Dan Lee"}, "“Dan Lee” is not one of the players listed"),
        ({"award__0__player": "Dan Lee", "award__0__award": "league-hand"}, "“Dan Lee” is not one of the players"),
    ],
)
def test_a_name_in_another_box_is_never_guessed_at(client, league, typed, cause):
    player(league, "Dan Leeson")
    assert cause in text(client.post(ADD, filled(client, "Dan Leeson", "Zoe", **typed)))
    assert (Game.objects.count(), Player.objects.count()) == (0, 1)


def test_two_rows_for_one_award_keep_both_notes(client, league):
    rows = {
        f"award-{index}-{box}": value
        for index in (0, 1)
        for box, value in (("player", "Ann"), ("award", "league-hand"))
    }
    client.post(
        ADD, filled(client, "Ann", **rows, award__TOTAL_FORMS="2", award__0__note="Quads", award__1__note="Flush")
    )
    assert list(Award.objects.values_list("count", "note")) == [(2, "Quads; Flush")]


def test_restoring_a_game_puts_its_cancelled_night_back_on(client, league):
    game = play(league, "2026-03-03", "Ann")
    set_status(client, game, "void")
    client.post(f"/admin/tournaments/event/{game.event_id}/cancel/", {"note": "Snow"})
    assert Event.objects.get().cancelled
    set_status(client, game, "restore")
    assert list(Event.objects.values_list("cancelled", "note")) == [(False, "")]


def test_moving_a_game_or_removing_an_award_leaves_no_empty_night_but_keeps_an_announced_one(client, league):
    game = play(league, "2026-03-03", "Ann")
    Event.objects.create(league=league, venue=venue(league), date="2026-03-05", time="19:00")
    for date in ("2026-03-04", "2026-03-05", "2026-03-03"):
        edit(client, game, date=date)
    give(league, "2026-03-06", "Ann", "league-hand")
    client.post(f"/admin/tournaments/award/{Award.objects.get().pk}/delete/", {"post": "yes"})
    assert {event.date for event in Event.objects.all()} == {day("2026-03-03"), day("2026-03-05")}
    assert figures(league) == {"Ann": 140}


def as_ranked(boxes):
    """The rule for ties: 1, 2, 2, 3 is read as 1, 2, 2, 4, after a question."""
    read_as, free = {"DQ": "DQ", "": None}, 1
    for place, sharers in sorted(Counter(int(box) for box in boxes.values() if box.isdecimal()).items()):
        read_as[str(place)] = max(place, free)
        free = max(place, free) + sharers
    return {name: read_as[box] for name, box in boxes.items()}


def test_any_run_of_corrections_stores_the_places_shown_and_loses_no_typing(client, league):
    venues, rows = itertools.count(), st.integers(0, 3)

    class Corrections(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            tied = ({"player": name, "place": 2} for name in ("Bob", "Carla", "Di"))
            self.game = play(league, "2026-03-03", "Ann", *tied, at=f"Bar {next(venues)}", players=20)
            self.venue, self.url = self.game.event.venue, edit_url(self.game)
            self.expected = "2026-03-03", {"Ann": 1, "Bob": 2, "Carla": 2, "Di": 2}
            self.show(client.get(self.url))

        def show(self, page):
            self.form = {name: values[0] for name, values in form_data(page).items() if values}

        @rule(row=rows, name=st.sampled_from(["", "", "Ann", "Ed", "Flo"]))
        def retype_a_player(self, row, name):
            self.form[f"row-{row}-player"] = name

        @rule(row=rows, place=st.sampled_from(["1", "2", "3", "5", "DQ", "", "x"]))
        def retype_a_place(self, row, place):
            self.form[f"row-{row}-place"] = place

        @rule(date=st.sampled_from(["2026-03-03", "2026-03-04"]))
        def move(self, date):
            self.form["date"] = date

        @rule(agree=st.booleans())
        def save(self, agree):
            page = save(client, self.url, self.form) if agree else client.post(self.url, self.form)
            if page.status_code == 200:
                typed = self.form
                self.show(page)
                assert {**self.form, "csrfmiddlewaretoken": ""} == {**typed, "csrfmiddlewaretoken": ""}
                return
            boxes = {self.form[f"row-{row}-player"]: self.form[f"row-{row}-place"] for row in range(4)}
            boxes.pop("", None)
            self.expected = self.form["date"], as_ranked(boxes)
            assert agree or all(str(self.expected[1][name] or "") == box for name, box in boxes.items())
            self.show(client.get(self.url))
            # The page has two spare rows, and the rules above use four.
            if len(boxes) < 2:
                self.show(client.post(self.url, self.form | {"more": "row"}))

        @precondition(lambda self: self.form["date"] == self.expected[0])
        @rule()
        def void_cancel_and_restore(self):
            set_status(client, self.game, "void")
            client.post(f"/admin/tournaments/event/{self.venue.events.get().pk}/cancel/", {"note": "Snow"})
            set_status(client, self.game, "restore")
            self.form["version"] = str(Game.objects.get(pk=self.game.pk).version)

        @invariant()
        def the_last_screen_saved_is_what_is_stored(self):
            [event] = self.venue.events.all()
            assert (str(event.date), places(self.game), event.cancelled) == (*self.expected, False)

    run_state_machine_as_test(Corrections, settings=settings(max_examples=examples(6), stateful_step_count=14))
