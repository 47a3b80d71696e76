import datetime
import re
from decimal import Decimal

import pytest
from django.core.management import CommandError
from django.test import Client

from league.changes.writing import writing
from league.core.errors import Refused
from tests.support.leagues import day, play, player, run, staff, table, venue
from tests.support.sheets import load
from tournaments.calendar.rota import set_rota
from tournaments.identity.venues import merge_venues
from tournaments.imports.apply.undoing import undo_import
from tournaments.models import Game, Statement
from tournaments.results.games import set_status
from tournaments.statements.issuing import Bill, issue_statements
from tournaments.statements.owner_links import owner_path, set_owner_link

pytestmark = pytest.mark.database
PAGES = "/admin/tournaments/statement/"


def listed(month, command="statements"):
    return run(command, "bars", "--month", month, "--format", "csv")[0].splitlines()


def issue(league, month, **more):
    with writing(league) as write:
        return {one.name: one for one in issue_statements(write, day(f"{month}-01"), **more)}


def void(league, date):
    with writing(league) as write:
        set_status(write, league.games.get(event__date=date), Game.Status.VOID)


def test_a_month_counts_finished_nights_and_the_different_players_of_each(league):
    play(league, "2026-03-10", "Ann", "Bob")
    void(league, "2026-03-10")
    assert listed("2026-03") == ["venue,nights,players,amount", "Bell,1,2,20", "The Anchor,2,5,107.5"]
    assert listed("2026-02") == ["venue,nights,players,amount"]
    with pytest.raises(CommandError, match="not a month"):
        listed("March")


def test_each_night_is_at_the_rates_then_in_force_and_the_first_cover_the_past(league):
    load(league, "venue,fee_per_night\nThe Anchor,999", "venues")
    assert listed("2026-03")[2] == "The Anchor,2,5,107.5"
    load(
        league,
        "venue,fee_per_night,fee_per_player,fees_from\nThe Anchor,60,2,2026-03-31\nCrown,7,,2026-06-01",
        "venues",
    )
    play(league, "2026-03-01", "Ann", at="Crown")
    assert listed("2026-03")[2:] == ["Crown,1,1,7", "The Anchor,2,5,118.5"]


def test_players_whom_a_result_does_not_name_are_warned_of(league):
    play(league, "2026-05-05", "Ann", "Bob", players=9)
    out, err = run("statements", "bars", "--month", "2026-05")
    assert (out.split()[-3:], "names only some of the players" in err) == (["1", "2", "53"], True)


def test_a_night_whose_result_is_still_out_is_warned_of(league):
    league.events.create(venue=venue(league), date="2026-03-10", time="19:00")
    league.games.filter(event__date="2026-03-05").update(status=Game.Status.WAITING)
    out, err = run("statements", "bars", "--month", "2026-03")
    assert "no finished result yet for 1 night: The Anchor on 10 March." in err
    assert ("waits for approval on 1 night: Bell on 5 March." in err, "Bell" in out) == (True, False)


def test_statements_are_numbered_and_frozen_and_a_correction_goes_on_the_next_once(league):
    march = issue(league, "2026-03")
    assert [(one.number, one.amount) for one in march.values()] == [(1, 20), (2, Decimal("107.5"))]
    frozen = list(Statement.objects.values())
    void(league, "2026-03-05")
    play(league, "2026-03-31", "Ann", "Gus", label="2")
    assert (issue(league, "2026-03"), list(Statement.objects.values())) == ({}, frozen)
    assert "has changed since statement 2" in run("statements", "bars", "--month", "2026-03")[1]
    april = issue(league, "2026-04")
    assert [(one.number, one.amount) for one in april.values()] == [(3, -20), (4, Decimal("54.5"))]
    assert [line.correction for one in april.values() for line in Bill.of(one).corrections] == [
        "1 night removed, 2 players removed",
        "1 player added",
    ]
    assert issue(league, "2026-05") == {}
    with pytest.raises(Refused, match="has not begun"):
        issue(league, "2999-01")


def test_a_night_is_billed_once_whichever_month_is_issued_first(league, client):
    issue(league, "2026-03", venue_ids=[venue(league, "Bell").pk])
    assert issue(league, "2026-04")["The Anchor"].amount == Decimal("160.5")
    assert issue(league, "2026-03") == {}
    client.force_login(staff(league))
    page = client.get(f"{PAGES}?month=2026-03").text
    assert ("On a later statement" in page, "$107.50" in page) == (True, True)


def test_a_rate_that_reaches_back_to_an_issued_night_is_warned_of(league):
    issue(league, "2026-03")
    assert load(league, "venue,fee_per_night,fees_from\nBell,25,2026-03-06", "venues").warnings == []
    outcome = load(league, "venue,fee_per_night,fees_from\nBell,30,2026-03-05", "venues")
    for [warning] in (outcome.warnings, undo_import(outcome.record)):
        assert "nights on 1 issued statement" in warning


def test_the_desk_asks_for_last_months_statements_until_they_are_issued(league, client):
    month = league.today() - datetime.timedelta(days=league.today().day)
    play(league, month, "Ann", "Bob", label="last")
    client.force_login(staff(league, "regional", region=venue(league, "Bell").region))
    assert "Statements to issue" not in client.get("/admin/").text
    client.force_login(staff(league))
    assert "Statements to issue" in client.get("/admin/").text
    client.post(PAGES, {"issue": ""})
    assert "Statements to issue" not in client.get("/admin/").text


def test_merged_venues_keep_their_statements_and_the_kept_ones_fees(league):
    issue(league, "2026-03")
    with writing(league) as write:
        merge_venues(write, venue(league), venue(league, "Bell"))
    assert venue(league).statements.count() == 2
    assert Bill.of(issue(league, "2026-04")["The Anchor"]).corrected == 53 - 20


def test_the_command_issues_and_emails_once(league, mail_server):
    for _ in range(2):
        rows = table("statements", "bars", "--month", "2026-03", "--issue", "--email")
        assert [(row["venue"], row["statement"], row["total"]) for row in rows] == [
            ("Bell", "1", "20"),
            ("The Anchor", "2", "107.5"),
        ]
    [message] = mail_server.received()
    assert (message.recipients, message["Subject"]) == (["pat@example.org"], f"{league}: statement 2 for March 2026")
    assert "Total: $107.50" in message.text
    assert "March: 7 visits, 4 new faces" in message.text


def test_one_button_issues_and_the_desk_lists_them_until_they_are_paid(league, client, mail_server):
    client.force_login(staff(league))
    assert "Issue 2 statements" in client.get(f"{PAGES}?month=2026-03").text
    for button in ("issue", "issue", "email"):
        page = client.post(f"{PAGES}?month=2026-03", {button: ""}, follow=True)
    assert "There is no email address for Bell" in page.text
    assert (Statement.objects.count(), len(mail_server.received())) == (2, 1)
    address = f"{PAGES}{Statement.objects.get(number=2).pk}/change/"
    paper = re.search("<article.*</article>", client.get(address).text, re.DOTALL)[0]
    assert all(text in paper for text in ("$50 + 3 × $1.50", "$107.50", "<svg", "4 new faces"))
    void(league, "2026-03-31")
    assert paper in client.get(address).text
    assert paper in client.get(f"{PAGES}print/?month=2026-03").text
    for button, is_listed in (("paid", False), ("unpaid", True)):
        desk = client.post(address, {button: "", "from": "desk"}, follow=True)
        assert ("The Anchor, $107.50" in desk.text, "Bell, $20" in desk.text) == (is_listed, True)


def test_fees_are_added_in_the_admin(league, client):
    client.force_login(staff(league))
    form = {"venue": venue(league).pk, "start": "2026-04-01", "fee_per_night": "10", "fee_per_player": "0.25"}
    client.post("/admin/tournaments/venuerate/add/", form)
    assert "There is already an entry" in client.post("/admin/tournaments/venuerate/add/", form).text
    assert client.get(f"{PAGES}?month=2026-04&format=csv").text.splitlines()[1:] == ["The Anchor,1,2,10.5"]


def test_the_download_is_marked_as_utf_8_so_that_excel_reads_its_accents(league, client):
    play(league, "2026-05-05", "Ann", "Bob", at="Café Noir")
    client.force_login(staff(league))
    answer = client.get(f"{PAGES}?month=2026-05&format=csv")
    assert answer.content == "venue,nights,players,amount\r\nCafé Noir,1,2,0\r\n".encode("utf-8-sig")
    assert answer["Content-Disposition"] == 'attachment; filename="bars-statements-2026-05.csv"'


def test_a_regional_manager_issues_and_sees_only_their_own(league, client):
    client.force_login(staff(league, "regional", region=venue(league, "Bell").region))
    assert "Anchor" not in client.post(f"{PAGES}?month=2026-03", {"issue": ""}, follow=True).text
    assert Statement.objects.get().name == "Bell"
    other = issue(league, "2026-03")["The Anchor"]
    assert client.get(f"{PAGES}{other.pk}/change/").status_code == 404
    assert "Only a manager of the league" in client.post(f"{PAGES}hosts/", {"issue": ""}, follow=True).text


def test_an_owners_link_opens_their_own_report_and_statements_until_it_is_withdrawn(league, client):
    issue(league, "2026-03")
    client.force_login(staff(league))
    owner, page = Client(), f"/admin/league/venue/{venue(league).pk}/owner-link/"

    def press(button):
        return "".join(
            re.findall(r'value="http://\w+(/accounts/owner/[^"]+)', client.post(page, {button: ""}, follow=True).text)
        )

    link = press("make")
    assert press("make") == link
    home = owner.get(f"{link}?month=2026-03")
    assert ("$107.50" in home.text, "Ann" in home.text, "no-store" in home["Cache-Control"]) == (True, False, True)
    assert "$50 + 3 × $1.50" in owner.get(f"{link}statements/2/").text
    elsewhere = link.replace(f"/{venue(league).pk}/", f"/{venue(league, 'Bell').pk}/")
    assert [owner.get(path).status_code for path in (f"{link}statements/1/", elsewhere)] == [404, 404]
    new = press("replace")
    assert [owner.get(path).status_code for path in (link, new)] == [404, 200]
    assert (press("withdraw"), owner.get(new).status_code, owner.get(f"{new}statements/2/").status_code) == (
        "",
        404,
        404,
    )


def test_host_pay_is_a_list_of_the_same_kind(league):
    dana, lee = (league.hosts.create(name=name) for name in ("Dana", "Lee"))
    league.events.exclude(venue__name="Bell").update(host=dana)
    league.hostrates.create(start=day("2026-06-01"), pay_per_night=30)
    league.hostrates.create(host=dana, start=day("2026-03-15"), pay_per_night=45)
    assert listed("2026-03", "host_pay") == ["host,nights,amount", "Dana,2,75"]
    assert "No host is recorded for 1 night" in run("host_pay", "bars", "--month", "2026-03")[1]
    issue(league, "2026-03")
    assert issue(league, "2026-03", hosts=True)["Dana"].title == "Pay statement 1"
    with writing(league) as write:
        set_rota(write, league.events.get(date="2026-03-31"), lee)
    assert {name: one.amount for name, one in issue(league, "2026-04", hosts=True).items()} == {"Dana": 0, "Lee": 30}


def test_merged_hosts_are_paid_once_for_each_night(league, client):
    dana, twin = league.hosts.create(name="Dana"), league.hosts.create(login=staff(league), email="d@example.org")
    league.events.update(host=dana)
    league.events.filter(venue__name="Bell").update(host=twin)
    league.hostrates.create(pay_per_night=30)
    issue(league, "2026-03", hosts=True)
    client.force_login(twin.login)
    page, form = f"/admin/league/host/{dana.pk}/change/", {"name": "Dana", "email": "D@example.org"}
    assert "merge them" in client.post(page, form).text
    client.post(page, form | {"duplicate": twin.pk})
    assert (league.hosts.get().login, dana.statements.count()) == (twin.login, 2)
    assert listed("2026-03", "host_pay") == ["host,nights,amount", "Dana,3,90"]
    assert issue(league, "2026-04", hosts=True)["Dana"].amount == 30


def test_a_regional_manager_changes_only_hosts_who_work_nowhere_else(league, client):
    dana, lee, kim = (league.hosts.create(name=name) for name in ("Dana", "Lee", "Kim"))
    for date, host in (("2026-03-03", dana), ("2026-03-31", lee), ("2026-03-05", lee), ("2026-04-07", dana)):
        league.events.filter(date=date).update(host=host)
    client.force_login(staff(league, "regional", region=venue(league).region))
    answers = [client.post(f"/admin/league/host/{host.pk}/change/", {"name": "New"}) for host in (dana, lee, kim)]
    assert answers[1].status_code == 403
    assert list(league.hosts.order_by("pk").values_list("name", flat=True)) == ["New", "Lee", "Kim"]
    assert "Kim" not in client.get(f"/admin/league/host/{dana.pk}/change/").text
    assert client.get(f"{PAGES}hosts/?month=2026-03&format=csv").text.splitlines()[1:] == ["Lee,1,0", "New,1,0"]


@pytest.mark.django_db(transaction=True)
def test_a_backup_brings_back_the_books_the_rota_and_the_owners_link(league, client, tmp_path, settings):
    night, dana = league.events.get(date="2026-03-03"), league.hosts.create(name="Dana")
    with writing(league) as write:
        set_rota(write, night, dana, [player(league, "Hal")])
        set_owner_link(write, anchor := venue(league), True)
    league.hostrates.create(pay_per_night=30)
    issue(league, "2026-03")
    before = list(Statement.objects.values()), listed("2026-03"), listed("2026-03", "host_pay")
    run("backup", tmp_path / "all.zip")
    issue(league, "2026-04")
    settings.SECRET_KEY = "that of another machine"
    run("restore", tmp_path / "all.zip", "--replace")
    assert (list(Statement.objects.values()), listed("2026-03"), listed("2026-03", "host_pay")) == before
    assert (str(night.dealers.get()), client.get(owner_path(anchor)).status_code) == ("Hal", 200)
