import importlib
import json
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from points.finals.closing import close_through
from points.finals.lists import qualifiers
from points.models import FrozenPlace, Score
from points.scores.rows import read_lines
from points.scores.verify import verify_scores
from tests.support.leagues import adjust, day, make_league, play
from tests.support.pages import page_of, read

pytestmark = pytest.mark.django_db


def stored(name):
    return [json.loads(text) for text in Score.objects.filter(player__name=name).values_list("lines", flat=True)]


def test_a_line_is_stored_as_a_code_with_values_and_read_as_words():
    play(make_league(), "2026-03-03", "Ann", {"player": "Bob", "place": 2}, {"player": "Cy", "place": 2})
    assert stored("Ann") == [[[["played"], 40_000_000], [["place", 1, 3], 100_000_000], [["win", 1, 3], 0, 1]]]
    lines = read_lines(Score.objects.get(player__name="Cy").lines)
    assert [line.reason for line in lines] == ["Played", "Tied 2nd of 3"]


def test_a_note_that_reads_like_a_place_is_still_a_note(client):
    league = make_league()
    play(league, "2026-03-03", {"player": "Ann", "place": 12}, players=14)
    adjust(league, "2026-03-04", "Ann", note="13th of 19", games=1)
    play(league, "2026-03-05", {"player": "Bob", "place": None}, players=14)
    adjust(league, "2026-03-05", "Bob", note="Played", points=40)
    assert "13th of 19" in read(client, league, page_of(league, "Ann"))
    assert sorted(stored("Bob")) == [[[["note", "Played"], 40_000_000]], [[["played"], 40_000_000]]]


def test_lines_stored_as_words_show_the_same_after_the_upgrade_and_are_still_checked(client):
    league = make_league()
    game = play(league, "2026-03-03", {"player": "Ann", "place": 12}, players=14)
    Score.objects.update(lines='[["Played",40000000],["12th of 14"]]')
    migration = importlib.import_module("points.migrations.0002_reasons_as_codes")
    migration.code_blank_places(apps, SimpleNamespace(connection=connection))
    assert [line.reason for line in read_lines(Score.objects.get().lines)] == ["Played", "12th of 14"]
    page = read(client, league, f"games/{game.pk}/")
    assert ("Played 40" in page, "12th of 14" in page) == (True, False)
    assert verify_scores(league).differences == 0
    for spoilt in ('[["Played",40000000],["11th of 14"]]', "[[", '[[["unknown"]]]', "[[1,[2]]]"):
        Score.objects.update(lines=spoilt)
        assert verify_scores(league).differences == 1


def test_a_closed_list_is_worded_from_its_codes_and_an_old_one_keeps_its_text():
    league = make_league()
    play(league, "2026-03-03", "Ann", "Bob")
    list(close_through(league, "main-event", day("2026-03-03")))
    FrozenPlace.objects.update(reason="As it was written")
    FrozenPlace.objects.filter(player__name="Ann").update(reason_data="")
    seats = qualifiers(league, "main-event", day("2026-03-03")).seats
    assert [seat.reason for seat in seats] == ["As it was written", "2nd with 120 points"]
