"""The game screen's script stores what it shows, and loses no typing."""

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from playwright.sync_api import expect

from tests.support.browser import assert_sound, log_in
from tests.support.leagues import figures, make_league, play, player, staff, venue
from tournaments.models import Game

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
ADD = "/admin/tournaments/game/add/"
NAMES = [f"Player {number}x" for number in range(10, 30)]


@pytest.fixture
def league(page):
    league = make_league()
    venue(league)
    log_in(page, staff(league))
    return league


def box(page, row, name):
    return page.locator(f"[name=row-{row}-{name}]")


def rows_on(page):
    """Each listed player's name, place and tick."""
    page.wait_for_selector("#entry[autocomplete]:not([inert])")
    return page.evaluate("""() => [...document.querySelectorAll(".finish")].map((row) => {
        const box = (name) => row.querySelector(`[name$="-${name}"]`);
        return [box("player").value, box("place").value, box("tie").checked];
    }).filter(([name]) => name)""")


def save(page):
    page.click("#save")
    page.wait_for_url("**/result/")


def fail_to_save(page):
    page.route("**/game/add/*", lambda route: route.abort(), times=1)
    page.click("#save")
    expect(page.locator("#unsent")).to_contain_text("There was no answer")
    page.errors[:] = [error for error in page.errors if "ERR_FAILED" not in error]


def test_a_whole_new_name_is_not_taken_for_a_longer_one_and_is_offered_a_referrer(page, league):
    player(league, "Dan Leeson")
    page.goto(ADD)
    box(page, 0, "player").fill("Dan Lee")
    expect(page.locator("#suggestions")).to_contain_text("Dan Leeson")
    page.keyboard.press("Enter")
    expect(box(page, 0, "player")).to_have_value("Dan Lee")
    box(page, 0, "referred_by").fill("Dan Leeson")
    expect(box(page, 1, "referred_by")).to_be_hidden()
    page.click("#save")
    expect(page.get_by_role("alert")).to_contain_text("the league already has Dan Leeson")
    assert_sound(page)
    page.get_by_role("button", name="Yes, save it as it is").click()
    page.wait_for_url("**/result/")
    expect(page.locator(".messagelist")).to_contain_text("Added as new players: Dan Lee.")
    assert figures(league) == {"Dan Lee": 140, "Dan Leeson": 20}


def test_twenty_names_survive_a_reload_back_a_failed_save_a_logout_and_a_closed_tab(page, league):
    page.goto(ADD)
    page.fill("[name=date]", "2026-03-03")
    for row, name in enumerate(NAMES):
        box(page, row, "player").fill(name)
    typed = [[name, str(place), False] for place, name in enumerate(NAMES, 1)]
    page.reload()
    assert rows_on(page) == typed
    page.goto("/admin/")
    page.go_back()
    assert rows_on(page) == typed
    fail_to_save(page)
    assert rows_on(page) == typed

    cookies = page.context.cookies()
    page.context.clear_cookies(name="sessionid")
    page.click("#save")
    expect(page.locator("#unsent")).to_contain_text("logged out")
    page.context.add_cookies(cookies)

    tab = page.context.new_page()
    page.close()
    tab.goto(ADD)
    assert rows_on(tab) == []
    assert_sound(tab)
    tab.get_by_role("button", name="Bring it back").click()
    save(tab)
    game = Game.objects.get()
    assert (str(game.event.date), [f.player.name for f in game.finishes.order_by("place")]) == ("2026-03-03", NAMES)
    tab.go_back()
    expect(box(tab, 0, "player")).to_have_value("")
    expect(tab.locator("#drafts")).to_be_empty()


def test_a_tick_goes_with_the_player_above_and_bounties_show_who_knocked_out(page, league):
    game = play(league, "2026-03-03", "Ann", "Bob", {"player": "Carla", "place": 2})
    page.goto(f"/admin/tournaments/game/{game.pk}/change/")
    expect(box(page, 2, "eliminated_by")).to_be_hidden()
    page.check("[name=show][value=bounties]")
    expect(box(page, 2, "eliminated_by")).to_be_visible()
    box(page, 1, "player").fill("")
    box(page, 0, "place").focus()
    assert rows_on(page) == [["Ann", "1", False], ["Carla", "2", False]]
    page.reload()
    page.get_by_role("button", name="Start again").click()
    expect(box(page, 1, "player")).to_have_value("Bob")
    box(page, 1, "place").fill("DQ")
    save(page)
    assert figures(league)["Carla"] == 120


def test_any_run_of_typing_and_mishaps_keeps_the_screen_and_stores_it(page, league):
    names, rows = ["Ann", "Bob", "Cy", "Di"], st.integers(0, 3)

    class Typing(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.label = str(Game.objects.count() + 1)
            page.goto(f"{ADD}?game={self.label}")
            for row, name in enumerate(names):
                box(page, row, "player").fill(name)
            page.fill("[name=players]", "9")
            self.typed = rows_on(page)

        @rule(row=st.integers(1, 3))
        def tick_a_tie(self, row):
            box(page, row, "tie").click()
            self.typed = rows_on(page)

        @rule(row=rows, place=st.sampled_from(["DQ", ""]))
        def take_a_place_away(self, row, place):
            box(page, row, "place").fill(place)
            self.typed = rows_on(page)

        @rule(mishap=st.sampled_from(["reload", "back", "no signal"]))
        def suffer(self, mishap):
            if mishap == "back":
                page.goto("/admin/tournaments/game/")
            {"reload": page.reload, "back": page.go_back, "no signal": lambda: fail_to_save(page)}[mishap]()

        @invariant()
        def nothing_is_lost_and_every_tick_is_true(self):
            assert rows_on(page) == self.typed
            assert all(self.typed[row - 1][1] == place for row, (_, place, tie) in enumerate(self.typed) if tie)

        def teardown(self):
            page.click("#save")
            page.wait_for_selector("[name=confirm], table.data")
            if page.locator("[name=confirm]").count():
                page.click("[name=confirm]")
                page.wait_for_url("**/result/")
            finishes = Game.objects.get(label=self.label).finishes.all()
            places = {f.player.name: "DQ" if f.disqualified else str(f.place or "") for f in finishes}
            assert places == {name: place for name, place, _ in self.typed}

    run_state_machine_as_test(Typing, settings=settings(max_examples=3, stateful_step_count=8, phases=[Phase.generate]))
