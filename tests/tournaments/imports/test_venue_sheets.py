"""One sheet sets up the league."""

import datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from league.access.invitations import find_invitation, invite
from league.access.scope import scope_in
from league.core.errors import Refused
from league.core.tabular import as_csv
from league.models import Email, Host, Invitation, User
from tests.support.forms import form_data
from tests.support.leagues import PASSWORD, make_league, run, staff, venue
from tests.support.sheets import SAMPLES, load, refusal, sample
from tournaments.imports.apply.undoing import undo_import
from tournaments.imports.parsing.values import BadValue
from tournaments.imports.parsing.weekly import read_days, read_times
from tournaments.imports.plans.venues import VenueResource
from tournaments.models import Event, Import, Schedule

pytestmark = pytest.mark.database


def nights(league):
    return sorted(f"{one} {one.kind} {one.host or ''}".strip() for one in league.schedules.all())


def fees(league):
    return {(r.venue.name, r.start, float(r.fee_per_night), float(r.fee_per_player)) for r in league.venuerates.all()}


def invited(league):
    return {one.email: {place.name for place in one.venues.all()} for one in league.invitations.all()}


def exported(league):
    return as_csv(*VenueResource(league).export_table())


def everything(league):
    events = set(league.events.values_list("date", "time", "venue__name", "host"))
    return exported(league), invited(league), events, set(league.hosts.values_list("name", "email"))


def test_the_sample_sets_up_venues_fees_schedules_and_hosts(league, mail_server):
    sample(league, "venues.csv", "venues")
    assert nights(league) == [
        "Café Noir, Sundays at 16:00 regular dana@example.org",
        "The Anchor, Thursdays at 19:30 regular lee@example.org",
        "The Anchor, Tuesdays at 19:00 regular dana@example.org",
        "The Anchor, Tuesdays at 21:30 regular dana@example.org",
    ]
    assert fees(league) == {("The Anchor", None, 50, 1.5), ("Café Noir", None, 75, 0)}
    anchor = venue(league)
    assert (anchor.contact, anchor.email, anchor.phone) == ("Pat Doyle", "pat@example.org", "555-0101")
    assert invited(league) == {"dana@example.org": {"The Anchor", "Café Noir"}, "lee@example.org": {"The Anchor"}}
    assert sorted(message["To"] for message in mail_server.received()) == ["dana@example.org", "lee@example.org"]
    assert sample(league, "venues.csv", "venues").record is None
    assert mail_server.received() == []


def test_a_dry_run_stores_nothing_and_invites_nobody(league, mail_server):
    out, _ = run("import_venues", league.slug, SAMPLES / "venues.csv", "--dry-run")
    assert "Would invite lee@example.org\n" in out
    assert [model.objects.count() for model in (Schedule, Event, Host, Invitation, Email)] == [0] * 5
    assert mail_server.received() == []


def test_with_no_mail_server_the_command_prints_a_link_that_makes_a_host(league, client):
    out, _ = run("import_venues", league.slug, SAMPLES / "venues.csv")
    link = next(line for line in out.splitlines() if line.startswith("Invited lee@")).rpartition(" ")[2]
    client.post(link[link.index("/accounts/") :], {"username": "lee", "password1": PASSWORD, "password2": PASSWORD})
    lee = User.objects.get(username="lee")
    assert (lee.roles.get().venues.get(), league.hosts.get(login=lee).email) == (venue(league), "lee@example.org")
    record = load(league, "venue,host\nCafé Noir,LEE@example.org", "venues").record
    assert (lee.roles.get().venues.count(), set(invited(league))) == (2, {"dana@example.org"})
    undo_import(record)
    assert lee.roles.get().venues.get() == venue(league)


def test_a_manager_gets_a_new_link_for_a_host_and_a_withdrawn_one_is_not_sent_again(league, client):
    sample(league, "venues.csv", "venues")
    client.force_login(staff(league))
    old = league.invitations.get(email="lee@example.org")
    page = client.post(f"/admin/league/host/{league.hosts.get(email=old.email).pk}/invite/")
    assert "/accounts/link/" in page.text
    assert league.invitations.get(email=old.email).digest != old.digest
    league.invitations.all().delete()
    assert sample(league, "venues.csv", "venues").record is None


def test_peoples_own_headings_and_spellings(league):
    sheet = (
        "Bar,Owner,Owner email,Fee (per night),Fee (per player),Night,Start time,Game type,Host,Host email\n"
        'The Anchor,Pat,Pat <pat@example.org>,"$1,200/night",$2 per head,Tues & Thurs,7 & 9:30pm,Regular,Di,di@x.org\n'
        ",,,,,Sundays,2 p.m.,,,\n"
    )
    [warning] = load(league, sheet, "venues").warnings
    assert "each of these days gets all of these times" in warning
    assert (venue(league).email, fees(league)) == ("pat@example.org", {("The Anchor", None, 1200, 2)})
    assert [text.removeprefix("The Anchor, ") for text in nights(league)] == [
        "Sundays at 14:00",
        *(f"{day} at {time} regular Di" for day in ("Thursdays", "Tuesdays") for time in ("19:00", "21:30")),
    ]


def test_spellings_of_days_and_times():
    days = {"M": 0, "tu": 1, "Weds": 2, "every Thursday night": 3, "Friday's": 4, "sábado": 5, "So.": 6, "Mi": 2}
    assert {text: read_days(text) for text in days} == {text: (day,) for text, day in days.items()}
    evening = ["19:30", "7:30 PM", "7.30pm", "7:30p", "19h30", "1930", "19.30", "19,30", "19:30:00", "0.8125", "730pm"]
    assert {read_times(text) for text in evening} == {(datetime.time(19, 30),)}
    several = {"noon; 12am": [12, 0], "7pm 9pm": [19, 21], "11:00;14:00": [11, 14], "09:00, 19": [9, 19]}
    several |= {"7-10pm": [19], "19:00 – 23:00": [19], "8pm to 1am": [20]}
    assert {text: [time.hour for time in read_times(text)] for text in several} == several
    for text in ("7", "7:30", "07:30:00", "10:00", "11;1pm", "7-10"):
        with pytest.raises(BadValue, match="ambiguous"):
            read_times(text)


@pytest.mark.parametrize(
    ("sheet", "words"),
    [
        ("day,time\nA,T,7pm", "row 2, column day: “T” is ambiguous: it could be Tuesday or Thursday"),
        ("day,time\nA,2,7pm", "“2” is ambiguous"),
        ("day,time\nA,Mon-Fri,7pm", "“Mon-Fri” is not a day of the week"),
        ("day,time\nA,first Monday,7pm", "“first Monday” is not a day of the week"),
        ("day,time\nA,Mon,7:30", "column time: “7:30” is ambiguous: it could be 7:30 am or 7:30 pm"),
        ("day,time\nA,Mon,25:00", "not a time that exists"),
        ("day,time\nA,Mon,", "Monday needs a start time"),
        ("day,time\nA,,7pm", "a time needs its day"),
        ("day,time,kind\nA,Mon,7pm,turbo", "no kind of game “turbo”"),
        ("day,time,host\nA,Mon,7pm,Dana", "column host: “Dana” is not an email address"),
        ("day,time,host\nA,Mon,7pm,a@x.org\nA,Mon,7pm,b@x.org", "row 3, column host: an earlier row for this day"),
        ("fee_per_night\nA,50\nA,60", "row 3, column fee_per_night: an earlier row for this venue"),
        ("phone,day,time\nA,1,Mon,7pm\nA,2,Tue,7pm", "row 3, column phone: an earlier row for this venue"),
        ("fee_per_night\nA,-5", "“-5” is not an amount from 0"),
        ("fee_per_night\nA,1.250", "could be 1250 or 1.25"),
        ("fee_per_night\nA,$2 per player", "is not a number"),
        ("Fee\nA,50", "“Fee” is ambiguous: it could be the fee_per_night or the fee_per_player"),
    ],
)
def test_a_doubtful_sheet_is_refused_with_one_cause(league, sheet, words):
    message = refusal(league, f"venue,{sheet}", "venues")
    assert words in message
    assert (len(message.splitlines()), league.venue_set.count()) == (1, 0)


def test_a_later_sheet_changes_only_what_it_gives_and_each_can_be_undone(league):
    empty, first = everything(league), sample(league, "venues.csv", "venues").record
    before = everything(league)
    sheet = "venue,fee_per_night,day,time,host\nThe Anchor,60,Tue,8pm,\nCafé Noir,,Sun,,new@example.org"
    outcome = load(league, sheet, "venues")
    assert nights(league) == [
        "Café Noir, Sundays at 16:00 regular new@example.org",
        "The Anchor, Thursdays at 19:30 regular lee@example.org",
        "The Anchor, Tuesdays at 20:00 regular dana@example.org",
    ]
    assert "Thursdays at 19:30 is not in the sheet, and stays" in outcome.warnings[0]
    assert fees(league) >= {("The Anchor", None, 50, 1.5), ("The Anchor", league.today(), 60, 1.5)}
    assert (undo_import(outcome.record), everything(league)) == ([], before)
    assert (undo_import(first), everything(league)) == ([], empty)


def test_undoing_takes_back_past_nights_but_leaves_a_schedule_that_was_edited(league):
    start = league.today() - datetime.timedelta(days=20)
    record = load(league, f"venue,day,time,first_day\nA,Mon,7pm,{start}\nB,Mon,7pm,{start}", "venues").record
    league.schedules.filter(venue__name="B").update(note="Upstairs")
    assert "B, Mondays at 19:00 has been changed since" in undo_import(record)[0]
    assert set(league.events.values_list("venue__name", flat=True)) == {"B"}
    assert league.venue_set.get().name == "B"


def test_an_export_reads_back_whole_and_changes_nothing_where_it_came_from(league):
    sample(league, "venues.csv", "venues")
    start = league.today() - datetime.timedelta(days=30)
    monday = start - datetime.timedelta(days=start.weekday())
    sheet = f"""venue,fee_per_night,fees_from,day,time,weeks_apart,first_day,host,host_name,schedule_note
The Anchor,70,2026-02-01,Mon,10am,2,{monday},a@x.org,Al,Odd weeks
The Anchor,80,2026-03-01,Mon,10am,2,{monday + datetime.timedelta(days=7)},b@x.org,,
Bare,,,,,,,,,"""
    load(league, sheet, "venues")
    other = make_league()
    load(other, exported(league), "venues")
    assert (nights(other), fees(other), exported(other)) == (nights(league), fees(league), exported(league))
    assert (len(nights(other)), len(fees(other))) == (6, 4)
    assert load(league, exported(league), "venues").record is None


def test_what_is_not_settled_yet_is_a_gap_and_a_game_after_midnight_starts_no_night(league):
    load(league, "venue,fee_per_night\nA,50", "venues")
    sheet = "venue,fee_per_night,day,time,host\nA,Free,Fri,22:00; 00:30,TBC\nB,,TBD,t.b.d.,"
    [warning] = load(league, sheet, "venues").warnings
    assert "00:30 is after midnight" in warning
    assert (nights(league), league.hosts.count()) == (["A, Fridays at 22:00"], 0)
    assert fees(league) == {("A", None, 50, 0), ("A", league.today(), 0, 0)}


def test_a_host_can_be_known_by_name_until_a_later_sheet_gives_their_address(league):
    load(league, "venue,day,time,host_name\nA,Mon,7pm,Dana\nB,Tue,7pm,DANA", "venues")
    before, other = everything(league), make_league()
    assert (nights(league), before[3]) == (["A, Mondays at 19:00  Dana", "B, Tuesdays at 19:00  Dana"], {("Dana", "")})
    load(other, exported(league), "venues")
    assert (nights(other), load(league, exported(league), "venues").record) == (nights(league), None)
    sheet = "venue,day,time,host_name,host\nB,Tue,7pm,Dana,\nA,Mon,7pm,Dana,dana@example.org"
    record = load(league, sheet, "venues").record
    assert (league.hosts.get().email, invited(league)) == ("dana@example.org", {"dana@example.org": {"A", "B"}})
    assert load(league, sheet, "venues").record is None
    assert (undo_import(record), everything(league)) == ([], before)
    league.hosts.create(name="Dana", email="other@example.org")
    assert "more than one host is called “Dana”" in refusal(league, "venue,host_name\nA,Dana", "venues")


def test_a_regional_manager_sets_up_only_their_own_region(league, client):
    sample(league, "venues.csv", "venues")
    client.force_login(user := staff(league, "regional", region=venue(league).region))
    pages = "/admin/tournaments/import/"

    def upload(sheet):
        form = form_data(client.get(f"{pages}import/?what=venues"), import_file=SimpleUploadedFile("a.csv", sheet))
        return client.post(f"{pages}import/", form, follow=True)

    refused = upload(b"venue,region,fee_per_night\nCafe Noir,,1\nCrown,South,1").text
    assert ("is not one of your venues" in refused, "you manage only North" in refused) == (True, True)
    page = upload(b"venue,fee_per_night,day,time,host,host_name\nCrown,9,Mon,7pm,dana@example.org,Mine")
    assert "also works outside your region" in page.text
    client.post(f"{pages}process_import/", form_data(page))
    crown = league.venue_set.get(name="Crown")
    assert (str(crown.region), str(crown.schedules.get().host)) == ("North", "dana@example.org")
    links = league.invitations.filter(email="dana@example.org").order_by("pk")
    assert [{place.name for place in one.venues.all()} for one in links] == [{"The Anchor", "Café Noir"}, {"Crown"}]
    league.venue_set.filter(pk=crown.pk).update(region=None)
    with pytest.raises(Refused, match="Crown is no longer one of your venues"):
        undo_import(Import.objects.get(user=user, state="applied"), user, scope_in(user, league).venue_ids)


def test_a_sheet_leaves_a_regional_managers_invitation_working(league):
    load(league, "venue,region\nThe Anchor,North\nBell,South", "venues")
    scope = scope_in(staff(league, "regional", region=venue(league).region), league)
    token = invite(scope, "Dana", "host", [venue(league)], email="dana@example.org")
    outcome = load(league, "venue,host\nBell,dana@example.org", "venues")
    links = map(find_invitation, (token, outcome.plan.invited["dana@example.org"]))
    assert [link.venues.get().name for link in links] == ["The Anchor", "Bell"]
