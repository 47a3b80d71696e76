import datetime
import uuid

import pytest

from league.changes.writing import writing
from league.models import Suspension
from tests.support.leagues import day, make_league, play, player, staff, venue
from tests.support.pages import read, source, words
from tests.support.players import signed_in
from tournaments.calendar.schedules import save_schedule, set_cancelled
from tournaments.identity.anonymise import anonymise
from tournaments.identity.players import merge_players, undo_merge
from tournaments.identity.venues import merge_venues
from tournaments.models import Promise, Schedule
from tournaments.night import recording
from tournaments.results.drafts import GameDraft


def answer(client, place, word, date="2026-03-20"):
    return client.post(f"/{place.league.slug}/venues/{place.pk}/{date}/", {"answer": word}, follow=True)


def test_anyone_can_read_a_coming_night_and_gets_no_cookie(client, league, anchor):
    path = f"venues/{anchor.pk}/2026-03-27/"
    assert f'href="/{league.slug}/{path}"' in source(client, league, "venues/")
    text = read(client, league, path)
    assert all(part in text for part in ("Starts at 19:30", "40 points", "Structure", "I'll be there"))
    assert not client.cookies
    assert answer(client, anchor, "yes").redirect_chain == [(f"/{league.slug}/sign-in/", 302)]
    assert not Promise.objects.exists()


def test_a_night_shows_the_kind_of_game_that_its_schedule_names(client):
    rules = "[games.regular]\nplayed = 11\nnight.stack = 1100\n[games.turbo]\nplayed = 22\nnight.stack = 2200"
    league = make_league(rules)
    place = venue(league)
    with writing(league) as write:
        for weekday, kind in ((4, "turbo"), (5, ""), (6, "dropped")):
            when = {"weekday": weekday, "time": datetime.time(19), "start": day("2026-03-20")}
            save_schedule(write, Schedule(venue=place, kind=kind, **when))
    texts = [read(client, league, f"venues/{place.pk}/2026-03-{date}/") for date in (20, 21, 22)]
    shown = [[part for part in ("11 points", "1,100", "22 points", "2,200") if part in text] for text in texts]
    assert shown == [["22 points", "2,200"], ["11 points", "1,100"], ["11 points", "1,100"]]


def test_a_night_with_two_kinds_of_game_shows_each_until_it_is_played(client):
    rules = "[games.regular]\nplayed = 11\nnight.stack = 1100\n[games.turbo]\nplayed = 22\nnight.stack = 2200"
    league = make_league(rules)
    place = venue(league)
    with writing(league) as write:
        for hour, kind in ((22, "turbo"), (19, "regular")):
            when = {"weekday": 4, "time": datetime.time(hour), "start": day("2026-03-20")}
            save_schedule(write, Schedule(venue=place, kind=kind, **when))
    regular, turbo = ["Regular starts at 19:00", "11 points", "1,100"], ["Turbo starts at 22:00", "22 points", "2,200"]

    def shown():
        text = read(client, league, f"venues/{place.pk}/2026-03-20/")
        return [part for part in (*regular, *turbo, "Starts at 22:00") if part in text]

    assert shown() == [*regular, *turbo]
    play(league, "2026-03-20", "Bob Baker", "Cy Young")
    assert shown() == ["22 points", "2,200", "Starts at 22:00"]


@pytest.mark.parametrize("date", ["2026-03-21", "2026-02-30", "0001-01-01", "9999-12-31"])
def test_a_day_with_no_game_has_no_page(client, league, anchor, date):
    assert client.get(f"/{league.slug}/venues/{anchor.pk}/{date}/").status_code == 404


def test_a_player_says_yes_twice_and_then_no(league, ann, anchor):
    client = signed_in(ann)
    answer(client, anchor, "yes")
    assert "1 player has said so" in answer(client, anchor, "yes").text
    assert "You're coming" in read(client, league, "me/")
    answer(client, anchor, "no")
    assert not Promise.objects.exists()


def test_nobody_is_expected_at_a_cancelled_or_played_night_or_while_suspended(league, ann, anchor):
    client = signed_in(ann)
    with writing(league) as write:
        set_cancelled(write, anchor.events.get(date="2026-03-27"), True, "Flooded")
    assert "This night is cancelled Flooded" in words(answer(client, anchor, "yes", "2026-03-27").text)
    play(league, "2026-03-20", "Bob Baker", "Cy Young")
    assert "This night has been played" in answer(client, anchor, "yes").text
    Suspension.objects.create(player=ann, start=day("2026-04-01"), reason="Secret")
    assert "You can't play on that day" in words(answer(client, anchor, "yes", "2026-04-03").text)
    assert not Promise.objects.exists()


def test_check_in_lists_those_who_said_so_first(client, league, ann, anchor):
    zoe = player(league, "Zoe Quill")
    answer(signed_in(zoe), anchor, "yes")
    answer(signed_in(player(league, "Cy Young")), anchor, "yes", "2026-03-27")
    draft = GameDraft(day("2026-03-20"), anchor.pk, (), kind="regular")
    game = recording.open_hosted_game(league, None, draft, uuid.uuid4())
    client.force_login(staff(league, "host", [anchor]))

    def listed():
        return [(one.name, one.coming) for one in client.get(f"/night/{game.pk}/check-in/").context["candidates"]]

    first, *regulars = listed()
    assert first == ("Zoe Quill", True)
    assert sorted(regulars) == [("Ann Archer", False), ("Bob Baker", False), ("Cy Young", False)]
    recording.record(game, None, "check-in", {"player": [str(zoe.pk)]})
    assert listed() == regulars


def test_promises_follow_merges_and_go_with_anonymising(league, ann, anchor):
    twin, bell = player(league, "Annie Archer"), venue(league, "The Bell")
    for one in (ann, twin):
        answer(signed_in(one), anchor, "yes")
    with writing(league) as write:
        merge = merge_players(write, ann, twin)
    assert Promise.objects.get().player == ann
    with writing(league) as write:
        undo_merge(write, merge.pk)
        merge_venues(write, bell, anchor)
        anonymise(write, ann)
    assert list(Promise.objects.values_list("player", "venue")) == [(twin.pk, bell.pk)]
