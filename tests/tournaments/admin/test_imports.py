import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from openpyxl import load_workbook

from league.models import Job
from tests.support.forms import form_data
from tests.support.leagues import figures, give, make_league, play, player, staff, venue
from tests.support.sheets import games, load
from tournaments.imports.apply import staging
from tournaments.models import Game, Import

UPLOAD = reverse("admin:tournaments_import_import")
CONFIRM = reverse("admin:tournaments_import_process_import")
GAME = "date,player,place\n2026-03-03,Ann,1\n2026-03-03,Bob,2\n"


@pytest.fixture
def league(db, client):
    league = make_league()
    client.force_login(staff(league))
    return league


def upload(client, *texts, what="results", **typed):
    files = [SimpleUploadedFile(f"sheet-{'abc'[at]}.csv", text.encode()) for at, text in enumerate(texts)]
    data = form_data(client.get(UPLOAD, {"what": what}), import_file=files, **typed)
    return client.post(UPLOAD, data, follow=True)


def answer(client, page, **typed):
    return client.post(page.request["PATH_INFO"], form_data(page, **typed), follow=True)


def confirm(client, page, **typed):
    return client.post(CONFIRM, form_data(page, **typed), follow=True)


def field(page, name, file=0):
    return page.context["form"].file_forms[file].add_prefix(name)


def test_a_preview_shows_the_points_and_stores_nothing_until_it_is_confirmed(client, league):
    page = upload(client, GAME, GAME.replace("03-03", "03-10"))
    for shown in ("2 new games", "A row for each finish", '<td>Ann</td><td class="num">140</td>', "Home"):
        assert shown in page.text
    assert not league.player_set.exists()
    assert "Import finished: 2 stored" in confirm(client, page).text
    assert "Undo this import" in confirm(client, page).text
    assert figures(league) == {"Ann": 280, "Bob": 240}
    record = Import.objects.get()
    kept = client.get(reverse("admin:tournaments_import_file", args=[record.pk, record.files.earliest("pk").pk]))
    assert kept.text == GAME


def test_pasted_rows_are_imported(client, league):
    confirm(client, upload(client, pasted="Pos\tName\r\n1\t<b>Ann</b>", date="2026-03-03", venue="The Anchor"))
    assert games(league) == {"2026-03-03 The Anchor 1": {"<b>Ann</b>": "place 1"}}
    assert "<b>Ann" not in client.get(reverse("admin:tournaments_import_change", args=[Import.objects.get().pk])).text


def test_a_bad_file_offers_no_import_and_forcing_one_stores_nothing(client, league):
    page = upload(client, GAME, "date,player,place\n2026-03-10,Cy,late")
    assert "sheet-b.csv, row 2, column place (Cy)" in page.text
    assert CONFIRM not in page.text
    confirm(client, page, previewed="anything")
    assert not Game.objects.exists()


def test_a_question_is_answered_on_the_preview(client, league):
    page = upload(client, "Name,03/04/2026\nAnn,1\nBob,2")
    assert "Choose the order of dates below" in page.text
    assert "Say what the cells hold below" in page.text
    confirm(client, answer(client, page, date_order="dmy", **{field(page, "cells"): "places"}))
    assert games(league) == {"2026-04-03 Home 1": {"Ann": "place 1", "Bob": "place 2"}}


def test_a_corrected_column_is_remembered_for_that_venue_only(client, league):
    venue(league, "A"), venue(league, "B")
    text = "date,pub,player,Out\n2026-03-03,A,Ann,1"
    page = upload(client, text)
    confirm(client, answer(client, page, **{field(page, "column3"): "place"}))
    load(league, text.replace("03-03", "03-10"))
    load(league, text.replace(",A,", ",B,"))
    assert {title: game["Ann"] for title, game in games(league).items()} == {
        "2026-03-03 A 1": "place 1",
        "2026-03-10 A 1": "place 1",
        "2026-03-03 B 1": "no place",
    }


def test_a_match_becomes_an_alias_only_when_the_import_is_applied(client, league):
    known, pub, other = player(league, "Jonathan Weeks"), venue(league), player(league, "Zed")
    page = upload(client, "date,venue,player,place\n2026-03-03,Anchor,Jonathon Weeks,1")
    assert "Matched" not in answer(client, page, match=f"players:{other.pk}:Jonathon Weeks").text
    page = answer(client, page, match=f"players:{known.pk}:Jonathon Weeks")
    assert "Matched" not in answer(client, page, unmatch="players:Jonathon Weeks").text
    page = answer(client, page, match=f"players:{known.pk}:Jonathon Weeks")
    page = answer(client, page, match=f"venues:{pub.pk}:Anchor")
    assert not known.aliases.exists()
    confirm(client, page)
    assert games(league) == {"2026-03-03 The Anchor 1": {"Jonathan Weeks": "place 1"}}
    assert (known.aliases.get().name, pub.aliases.get().name) == ("Jonathon Weeks", "Anchor")


def test_only_the_plan_that_was_previewed_is_applied(client, league):
    play(league, "2026-03-03", "Bob", "Ann")
    page = answer(client, upload(client, GAME), replace="on")
    assert "Overwrites a hand correction" in page.text
    load(league, GAME.replace("Bob", "Cy"), replace=True)
    page = confirm(client, page)
    assert "has changed since the preview" in page.text
    assert figures(league) == {"Ann": 140, "Cy": 120}
    play(league, "2026-04-07", "Zed")
    confirm(client, page)
    assert figures(league) == {"Ann": 140, "Bob": 120, "Zed": 140}


def test_a_setting_changed_after_the_preview_is_previewed_first(client, league):
    assert "nothing was imported yet" in confirm(client, upload(client, GAME), no_new="on").text
    assert not Game.objects.exists()


def test_a_host_imports_results_for_their_own_venues_only(client, league):
    own, _ = venue(league, "Mine"), venue(league, "Theirs")
    managers = upload(client, GAME, venue="Theirs")
    client.force_login(staff(league, "host", [own]))
    assert client.get(managers.request["PATH_INFO"]).status_code == 404
    assert "could not be verified" in confirm(client, managers).text
    for name in ("Theirs", "Brand New"):
        assert "is not one of your venues" in upload(client, GAME, venue=name).text
    assert client.get(UPLOAD, {"what": "players"}).status_code == 403
    assert upload(client, "player\nAnn", resource="1").status_code == 403
    confirm(client, upload(client, GAME))
    assert list(games(league)) == ["2026-03-03 Mine 1"]


def test_another_leagues_manager_reaches_nothing(client, league):
    record = load(league, GAME).record
    client.force_login(staff(make_league()))
    for name, more in (("change", []), ("undo", []), ("discard", []), ("file", [record.files.get().pk])):
        assert client.post(reverse(f"admin:tournaments_import_{name}", args=[record.pk, *more])).status_code == 404


@pytest.mark.django_db(transaction=True)
def test_a_large_import_is_previewed_applied_and_undone_by_jobs(client, league):
    page = upload(client, GAME + ",,\n" * (staging.LARGE_BYTES // 3))
    assert "1 new game" in page.text
    confirm(client, page)
    assert figures(league) == {"Ann": 140, "Bob": 120}
    client.post(reverse("admin:tournaments_import_undo", args=[Import.objects.get().pk]))
    assert figures(league) == {}
    assert [job.state for job in Job.objects.filter(task__endswith="_import")] == ["done"] * 3


def test_a_waiting_job_shows_progress(client, league):
    page = upload(client, GAME + ",,\n" * (staging.LARGE_BYTES // 3))
    assert "<progress" in page.text
    assert page["Refresh"]


def test_a_filled_in_template_imports(client, league):
    blank = client.get(reverse("admin:tournaments_import_template", args=["results", "xlsx"]))
    book, file = load_workbook(io.BytesIO(blank.content)), io.BytesIO()
    book.active.append(["2026-03-03", "The Anchor", None, "Ann", None, 1])
    book.save(file)
    assert load(league, file.getvalue()).warnings == []
    assert figures(league) == {"Ann": 140}
    assert client.get(reverse("admin:tournaments_import_template", args=["venues", "csv"])).text.split() == [
        "venue,aliases,region,tables,address,contact,email,phone,fee_per_night,fee_per_player,day,time,kind,host"
    ]


def test_odd_form_values_are_turned_away(client, league):
    assert "Choose a file" in upload(client).text
    page = upload(client, GAME)
    for typed in ({"format": "9"}, {"resource": "x"}, {"import_file_name": "\0"}, {field(page, "venue"): "\0"}):
        assert confirm(client, page, **typed).status_code == 200
    assert not Game.objects.exists()
    client.post(reverse("admin:tournaments_import_discard", args=[Import.objects.get().pk]))
    assert not Import.objects.exists()


def test_any_new_name_is_matched_to_a_known_player_or_to_another_new_name(client, league):
    player(league, "Eve Park"), player(league, "Chris", number="8")
    text = "date,player,place\n2026-03-03,Jon Weaks,1\n,Red,2\n,Big C,3\n2026-03-10,Jon Weeks,1\n,Steph,2"
    page = upload(client, text + "\n2026-03-17,S W,1")
    assert "Same as Jon Weeks, also new" in page.text
    page = answer(client, page, match="players:-4:Jon Weaks")
    for name, other in (("red", "Eve Park"), ("Big C", "8"), ("S W", "steph")):
        page = answer(client, page, new_name=name, same_as=other)
    confirm(client, page)
    assert figures(league) == {"Jon Weeks": 280, "Eve Park": 120, "Chris": 110, "Steph": 260}


def test_a_typed_match_that_names_nobody_says_so(client, league):
    player(make_league(), "Elsewhere")
    page = upload(client, GAME)
    for name, other, cause in (
        ("Zed", "Ann", "Choose one of the new names"),
        ("Ann", "Elsewhere", "There is no player “Elsewhere”"),
        ("Ann", "ann", "Give the other name"),
        ("Home", "Away", "neither one of your venues"),
    ):
        assert cause in answer(client, page, new_name=name, same_as=other).text
    assert "Matched" not in answer(client, page).text


def test_the_preview_shows_what_only_storing_finds_out(client, league):
    play(league, "2026-03-03", "Bob", "Ann")
    give(league, "2026-03-03", "Ann", "league-hand", game="1")
    page = upload(client, "date,player,place,number\n2026-03-03,Ann,1,1\n,Bob,2,")
    assert '<td>Ann</td><td class="num"></td>' in page.text
    page = answer(client, page, replace="on")
    for after in (page, confirm(client, page)):
        assert '<td>Ann</td><td class="num">165</td>' in after.text
        assert "Bob: was 1, now 3" in after.text
    assert figures(league) == {"Ann": 165, "Bob": 120}
