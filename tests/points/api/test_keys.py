"""Keys, and posting a game with one."""

import json
import re
import shlex
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.test import Client

from league.models import ApiKey, AuditEntry, League, Player, Throttle
from points.api.keys import REQUESTS_PER_MINUTE
from tests.support.corrections import AS_PLAYED, Club
from tests.support.leagues import make_league, player, run, venue
from tests.support.sheets import load
from tournaments.models import Game

ROOT = "/api/v1/leagues/club"
KEYS = "/admin/league/apikey/"
DOCS = (Path(__file__).parents[3] / "docs/api.md").read_text("utf-8")


@pytest.fixture
def club(db):
    return Club()


def with_key(key):
    return Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {key}"})


def program(*flags, league="club"):
    return with_key(run("create_api_key", league, "The clock", *flags)[0].strip())


def post(client, *results, **game):
    results = results or ({"player": "Ann", "place": 1}, {"player": "Bob", "place": 2})
    body = {"date": "2026-03-03", "venue": "The Anchor", "results": results, **game}
    return client.post(f"{ROOT}/games", body, "application/json")


def faults(response):
    assert response.status_code == 422, response.text
    return {(problem["result"], problem["field"]) for problem in response.json()["problems"]}


def test_the_command_prints_the_key_alone_and_only_its_hash_is_kept(club):
    out, err = run("create_api_key", "club", "Site", "--write", "--venue", "the anchor")
    assert re.fullmatch(r"\w{40,}\n", out)
    assert err == ""
    assert out.strip()[5:] not in str([*ApiKey.objects.values(), *AuditEntry.objects.values()])
    assert list(ApiKey.objects.values_list("may_write", "venue")) == [(True, club.venue.pk)]
    for words in (["club", " "], ["club", "x", "--venue", "Nowhere"], ["club", "x", "--venue", ""], ["none", "x"]):
        with pytest.raises(CommandError):
            run("create_api_key", *words)
    assert ApiKey.objects.count() == 1


def test_a_manager_makes_a_key_that_is_shown_once_and_revokes_it(club):
    made = club.manager.post(f"{KEYS}add/", {"name": "Site", "may_write": "on"})
    key = re.search(r'id="key" value="(\w+)"', made.text)[1]
    assert "no-store" in made["Cache-Control"]
    assert post(with_key(key)).status_code == 201
    assert key not in club.manager.get(KEYS).text
    assert ApiKey.objects.get().last_used_on == club.today
    club.manager.post(f"{KEYS}{ApiKey.objects.get().pk}/revoke/")
    assert "Revoked" in club.manager.get(KEYS).text
    assert [post(with_key(key)).status_code, with_key(key).get(ROOT).status_code] == [401, 401]


def test_a_read_key_opens_its_own_private_league_and_leaves_no_copy_for_others(club):
    club.play(0)
    make_league(slug="rival")
    reader = program()
    League.objects.update(private=True)
    answer = reader.get(f"{ROOT}/standings")
    assert [row["player"]["name"] for row in answer.json()["results"]] == ["Ann", "Bob"]
    assert "private" in answer["Cache-Control"]
    assert "Authorization" in answer["Vary"]
    assert [one["slug"] for one in reader.get("/api/v1/leagues").json()["results"]] == ["club"]
    assert Client().get(f"{ROOT}/standings").status_code == reader.get("/api/v1/leagues/rival").status_code == 404
    assert reader.get("/club/rankings/").status_code == 302


def test_only_a_write_key_of_the_league_and_the_venue_posts(club):
    make_league(slug="rival")
    venue(club.league, "The Crown")
    callers = [Client(), club.manager, with_key("wrong"), with_key("é"), program(), program("--write", league="rival")]
    callers.append(program("--write", "--venue", "The Crown"))
    assert [post(client).status_code for client in callers] == [401, 401, 401, 401, 403, 403, 403]
    assert post(Client())["WWW-Authenticate"] == "Bearer"
    assert not Player.objects.exists()
    assert post(callers[-1], venue=None).json()["venue"]["name"] == "The Crown"


def test_each_key_is_throttled_by_itself(club):
    reader = program()
    reader.get(ROOT)
    Throttle.objects.update(count=REQUESTS_PER_MINUTE - 1)
    assert reader.get(ROOT).status_code == 200
    refused = reader.get(ROOT)
    assert (refused.status_code, list(refused.json())) == (429, ["detail"])
    assert 0 < int(refused["Retry-After"]) <= 60
    assert program().get(ROOT).status_code == Client().get(ROOT).status_code == 200


def test_a_game_is_created_then_repeated_then_in_conflict(club):
    writer = program("--write")
    first = post(writer)
    assert (first.status_code, first.json()["new_players"], club.points) == (201, ["Ann", "Bob"], AS_PLAYED)
    assert AuditEntry.objects.first().who == "API key “The clock”"
    revision = League.objects.get().revision
    again = post(writer, {"player": "BOB", "place": "2nd"}, {"player": "ann", "place": 1}, game=1)
    assert (again.status_code, again.json()["id"]) == (200, first.json()["id"])
    other = post(writer, {"player": "Zelda", "place": 1}, {"player": "Bob", "place": 2})
    assert other.status_code == 409
    assert other.json()["differences"] == ["Ann: was place 1, now not there", "Zelda: was not there, now place 1"]
    assert (League.objects.get().revision, Player.objects.count()) == (revision, 2)
    assert post(writer, game="2").status_code == 201


def test_a_final_that_is_sent_again_for_another_period_is_in_conflict(db):
    venue(make_league(slug="club"))
    writer, final = program("--write"), {"final": "main-event", "final_period": "2026-02-28"}
    assert [post(writer, **final).status_code for _ in range(2)] == [201, 200]
    assert post(writer, final="main-event").status_code == 200
    other = post(writer, **final | {"final_period": "2026-01-31"})
    assert other.status_code == 409
    assert other.json()["differences"] == ["final's period: was 2026-02-28, now 2026-01-31"]


def test_every_problem_is_listed_at_once_and_nothing_is_stored(club):
    player(club.league, "Di", number="7")
    results = [
        {"player": "Ann", "place": "best", "colour": "red"},
        {"player": "Ann", "place": 2, "prize": -1},
        {"player": "Cy", "number": 7, "place": 2.5, "eliminated_by": "Nobody Known"},
        {"place": 4, "rebuys": {}},
        "Ed",
    ]
    answer = post(program("--write"), *results, date="03/04/2026", venue="The Ancor", kind="omaha")
    assert faults(answer) == {
        *((None, "date"), (None, "venue"), (None, "kind"), (0, "place"), (0, "colour"), (1, "player"), (1, "prize")),
        *((2, "player"), (2, "place"), (2, "eliminated_by"), (3, "player"), (3, "rebuys"), (4, None)),
    }
    assert (Game.objects.count(), Player.objects.count(), club.league.venue_set.count()) == (0, 1, 1)


def test_a_body_that_is_no_game_never_gives_a_500(club):
    writer, one = program("--write"), '{"date": "2026-03-03", "results": [{"player": "Ann", %s}]}'
    bodies = {
        400: ["", "{", b"\xff", "[" * 100_000, '{"date": 1, "date": 2}', '{"venue": "\\ud800"}', "9" * 5000],
        413: [" " * 3_000_000],
        422: ["[]", "null", "{}", '{"results": []}', '{"date": [], "venue": true, "game": {}, "results": 3}'],
    }
    cells = ('"place": NaN', '"prize": 1e999', '"place": true', '"place": 0', f'"rebuys": {"9" * 30}', '"date": "x"')
    bodies[422] += [one % cell for cell in cells] + [one.replace("2026", "0001") % '"place": 1']
    for status, some in bodies.items():
        for body in some:
            assert writer.post(f"{ROOT}/games", body, "application/json").status_code == status, body[:80]
    assert not Player.objects.exists()


def test_the_fields_mean_what_the_sheets_columns_do(db):
    league = make_league("points-league", "club")
    results = [
        {"player": "Ann", "number": 12, "place": 1, "prize": 62.5, "rebuys": 1, "knockouts": 3},
        {"player": "Total", "place": "T2", "eliminated_by": ["Ann"], "bounty_worn": "table", "addons": True},
        {"player": "Cy", "place": 2, "eliminated_by": "Ann; Total", "guest": True, "spent": "$30"},
        {"player": "Di", "place": "DQ", "adjustment": None, "tables": 2},
        {"player": "Ed", "adjustment": -5},
    ]
    assert post(program("--write"), *results, players=9, buy_in=10, game="Late").status_code == 201
    same = """date,venue,game,player,number,place,prize,rebuys,knockouts,eliminated_by,\
bounty_worn,addons,guest,spent,adjustment,tables,players,buy_in
2026-03-03,The Anchor,Late,Ann,12,1,62.5,1,3,,,,,,,2,9,10
,,,Total,,2nd,,,,Ann,table,1,,,,,,
,,,Cy,,2,,,,Ann; Total,,,yes,30,,,,
,,,Di,,DQ,,,,,,,,,,,,
,,,Ed,,,,,,,,,,,-5,,,
"""
    assert load(league, same, as_written=True).plan.summary() == "1 unchanged game"


def test_what_the_game_screen_would_ask_comes_back_as_warnings(club):
    results = {"player": "Ann", "place": 1, "eliminated_by": "Bob", "points": 7}, {"player": "Bob", "place": 3}
    answer = post(program("--write"), *results, date=club.ago(-1).isoformat())
    assert answer.status_code == 201
    assert sorted(one["field"] for one in answer.json()["warnings"]) == ["date", "eliminated_by", "place", "points"]


def test_a_venues_key_is_held_to_a_hosts_limits_and_the_leagues_is_not(club):
    club.play(40, label="early")
    club.close(40)
    club.set(results_need_approval=True)
    at_the_bar, closed = program("--write", "--venue", "The Anchor"), club.ago(40).isoformat()
    assert "closed period" in post(at_the_bar, date=closed).json()["problems"][0]["message"]
    answers = [post(at_the_bar, date=club.today.isoformat()) for _ in range(2)]
    assert [(one.status_code, one.json()["status"]) for one in answers] == [(201, "waiting"), (200, "waiting")]
    assert club.points == AS_PLAYED
    assert post(program("--write"), date=closed).json()["status"] == "finished"


def test_the_description_has_the_key_the_body_and_every_answer(client):
    described = client.get("/api/v1/openapi.json").json()
    operation = described["paths"]["/api/v1/leagues/{league}/games"]["post"]
    assert described["components"]["securitySchemes"] == {"key": {"type": "http", "scheme": "bearer"}}
    assert operation["security"] == [{"key": []}]
    assert {"200", "201", "401", "403", "409", "422", "429"} <= operation["responses"].keys()
    fields = operation["requestBody"]["content"]["application/json"]["schema"]["properties"]
    assert {"date", "venue", "game", "players"} <= fields.keys()
    assert {"player", "number", "place", "eliminated_by"} <= fields["results"]["items"]["properties"].keys()


def test_the_worked_example_runs(db):
    venue(make_league("points-league", "riverside"))
    example = DOCS.partition("## Post a result")[2]
    key = run(*shlex.split(re.search(r"KEY=\$\(chipleader (.*)\)", example)[1]))[0].strip()
    address, body = re.search(r"curl http://[^/]+(\S+) .*? --data '(.*?)'", example, re.S).groups()
    created, conflict, invalid = map(json.loads, re.findall(r"```json\n(.*?)```", example, re.S))

    def send(text):
        answer = with_key(key).post(address, text, "application/json")
        return answer.status_code, answer.json()

    status, stored = send(body)
    ids = {"id": stored["id"]}
    assert (status, stored) == (201, created | ids | {"venue": created["venue"] | {"id": stored["venue"]["id"]}})
    assert send(body)[0] == 200
    assert send(body.replace('"place": 3', '"place": 4')) == (409, conflict | ids)
    assert send(body.replace('"place": 3', '"place": 12').replace('"Ann Archer"}', '"Zed"}')) == (422, invalid)
