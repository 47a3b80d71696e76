import csv
import io
import re

import pytest
from playwright.sync_api import expect

from league.changes.writing import writing
from league.models import AuditEntry, Job, Suspension
from points.finals.lists import qualifiers
from points.finals.overrides import schedule
from tests.support.browser import DESKTOP, assert_sound, log_in
from tests.support.leagues import day, make_league, play, player, run, staff, venue

pytestmark = pytest.mark.django_db(transaction=True)
OVERVIEW = "/admin/points/finalperiod/"
MARCH = f"{OVERVIEW}main-event/2026-03-31/"
RULES = """
extends = "points-league"
denominations = [100, 500, 1000]
[finals.main-event]
routes = [{ name = "Won a game", board = "wins", at_least = 1 }, { name = "Top points", board = "points", top = 1 }]
"""


@pytest.fixture
def league():
    league = make_league(RULES)
    play(league, "2026-03-03", "Ann", "=Bob <i>", "Cy", "Di")
    return league


@pytest.fixture
def manager(client, league):
    client.force_login(staff(league))
    return client


def seated(league, date="2026-03-31"):
    return {seat.name: seat.stack for seat in qualifiers(league, "main-event", day(date)).seats}


def test_a_period_shows_seats_reasons_workings_and_alternates_in_order(manager):
    text = manager.get(MARCH).text
    assert re.search(r"Ann.*1 win.*10,000 \+ 0 banked chips.*=Bob &lt;i&gt;.*2nd with 120 points", text, re.S)
    assert re.search(r"1\. Cy.*2\. Di", text, re.S)


def test_closing_lists_what_looks_missing_and_runs_as_a_job(manager, league):
    for date in ("2026-03-10", "2026-03-17"):
        play(league, date, "Ann")
    assert "No result since 17 Mar; it plays every week" in manager.get(MARCH + "close/").text
    assert "Closed Main event, March 2026." in manager.post(MARCH + "close/", follow=True).text
    assert [(job.task, job.state) for job in Job.objects.all()] == [("points.close_period", "done")]
    assert "closed already" in manager.post(MARCH + "close/", follow=True).text


def test_an_override_needs_a_reason_and_is_logged_with_it(manager, league):
    withdraw = {"player": "=Bob <i>", "move_up": "on", "reason": " "}
    assert manager.post(MARCH + "override/withdraw/", withdraw).status_code == 200
    assert "Cy" not in seated(league)
    manager.post(MARCH + "override/withdraw/", withdraw | {"reason": "Away"})
    assert seated(league) == {"Ann": 10_000, "Cy": 10_000}
    entry = AuditEntry.objects.get(action="withdrew a seat")
    assert (entry.reason, list(entry.after)) == ("Away", ["Cy (#3)"])
    assert "Did you mean Di (4)?" in manager.post(MARCH + "override/grant/", {"player": "D", "reason": "x"}).text


def test_a_late_sheet_is_flagged_and_only_the_differences_that_were_seen_are_credited(manager, league):
    manager.post(MARCH + "close/")
    play(league, "2026-03-10", "Ed", players=5)
    assert "1 changed" in manager.get(OVERVIEW).text + manager.get(OVERVIEW + "?page=2").text
    seen = manager.get(MARCH + "credit/").context["seen"]
    play(league, "2026-03-11", "Flo", players=5)
    form = {"credit": player(league, "Ed").pk, "reason": "Late sheet", "seen": seen}
    stale = manager.post(MARCH + "credit/", form)
    assert "have changed since this page was opened" in stale.text
    manager.post(MARCH + "credit/", form | {"seen": stale.context["seen"]})
    assert (list(seated(league)), list(seated(league, "2026-04-01"))) == (["Ann", "=Bob <i>"], ["Ed"])
    assert "have changed since" not in manager.get(MARCH).text


def test_the_door_list_exports_chips_and_flags_a_suspension_since_closing(manager, league):
    manager.post(MARCH + "close/")
    with writing(league):
        Suspension.objects.create(player=player(league, "Ann"), start=day("2026-04-01"), reason="A private matter")
    refused = manager.post(MARCH + "door/", {"arrived": player(league, "Ann").pk}, follow=True).text
    assert "Ann is suspended" in refused
    assert "private matter" not in refused
    for _ in range(2):
        manager.post(MARCH + "door/", {"arrived": player(league, "=Bob <i>").pk})
    assert list(csv.reader(io.StringIO(manager.get(MARCH + "door.csv").content.decode("utf-8-sig"))))[1:] == [
        ["'=Bob <i>", "2", "Top points", "10000", "10", "10", "4", "0", "yes", "", ""],
        ["Ann", "1", "Won a game", "10000", "10", "10", "4", "0", "", "yes", ""],
    ]
    assert AuditEntry.objects.filter(action="checked in").count() == 1


def test_a_host_may_work_the_door_only_at_their_own_venue(client, league):
    client.force_login(staff(league, "host", [venue(league)]))
    assert client.get(MARCH + "door/").status_code == 403
    with writing(league) as write:
        schedule(write, "main-event", day("2026-03-31"), None, venue(league))
    assert MARCH + "door/" in client.get(OVERVIEW).text
    assert [client.get(MARCH + page).status_code for page in ("door/", "door.xlsx")] == [200, 200]
    for page in ("", "list.csv", "close/", "reopen/", "credit/", "schedule/", "override/grant/", "undo/1/"):
        assert client.post(MARCH + page).status_code == 403


def test_another_leagues_player_or_venue_is_refused(manager, league):
    other = make_league()
    assert manager.post(MARCH + "door/", {"arrived": player(other, "Zed").pk}).status_code == 404
    assert "valid choice" in manager.post(MARCH + "schedule/", {"venue": venue(other).pk}).text
    assert not league.final_periods.exists()


@pytest.mark.parametrize("date", ["0001-01-01", "9999-12-31"])
def test_the_ends_of_the_calendar_have_pages_and_odd_addresses_none(manager, date):
    for page in ("?page=x&q=%00", "door/", "credit/", "reopen/"):
        assert manager.get(f"{OVERVIEW}main-event/{date}/{page}").status_code == 200
    assert manager.get(f"{OVERVIEW}main-event/{date}/close/").status_code == 200
    for page in ("nothing/2026-03-31/", "main-event/soon/", f"main-event/{date}/undo/{10**30}/", f"{10**30}/change/"):
        assert manager.get(OVERVIEW + page).status_code == 404


@pytest.mark.browser
def test_month_end_in_a_browser(page, league):
    log_in(page, staff(league))
    page.goto(MARCH)
    assert_sound(page)
    page.get_by_role("link", name="Close now").click()
    page.get_by_role("button", name="Close the period").click()
    page.get_by_role("link", name="Withdraw =Bob").click()
    expect(page.get_by_text("Next in line is Cy")).to_be_visible()
    page.get_by_label("Reason").fill("On holiday")
    page.get_by_role("button", name="Withdraw a seat").click()
    page.get_by_role("link", name="Date and venue").click()
    page.get_by_label("Date").fill("2026-04-11")
    page.get_by_label("Venue").select_option(label="The Anchor")
    page.get_by_role("button", name="Set the date and venue").click()
    page.get_by_role("link", name="Door list").click()
    page.get_by_role("button", name="Check in Cy").click()
    expect(page.get_by_text("1 of 2")).to_be_visible()
    assert_sound(page)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 720, "height": 1000})
    expect(page.get_by_role("button")).to_have_count(0)
    assert page.get_by_role("table").bounding_box()["width"] > 650
    page.emulate_media(media="screen")
    page.get_by_role("link", name="Enter the result").click()
    expect(page.get_by_label("This game is a final")).to_have_value("main-event")

    play(league, "2026-04-11", "Cy", "Ann", final="main-event")
    page.set_viewport_size(DESKTOP)
    page.goto(MARCH)
    expect(page.get_by_text("Won by Cy")).to_be_visible()
    assert_sound(page)
    assert run("qualifiers", league.slug, "main-event", "--date", "2026-04-11")[0].count("\n") == 1
