import contextlib
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.db import connection
from django.db.models import RestrictedError
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from league.changes.writing import writing
from league.core.errors import Refused
from league.models import AuditEntry, League, Player
from league.rules.files import presets
from tests.support.examples import examples
from tests.support.leagues import draft, figures, make_league, play
from tests.support.night import DATE, NAMES, Host
from tournaments.models import Award, Game
from tournaments.night import recording
from tournaments.night.actions import ending
from tournaments.night.web.view_models import GameViewModel
from tournaments.results.games import GameSave
from tournaments.results.loading import load_draft
from tournaments.results.scoring import earned_in_game
from tournaments.results.submitting import save_game


@pytest.fixture
def host(db):
    return Host(make_league("pub-league")).start(3)


def test_a_confirmed_game_is_the_same_record_as_a_typed_one(host):
    game = host.bust("Cy", by="Bob").bust("Bob", by="Ann").tap("confirm").game
    finishers = ("Ann", {"player": "Bob", "eliminated_by": ["Ann"]}, {"player": "Cy", "eliminated_by": ["Bob"]})
    typed = play(host.league, DATE, *finishers, label="2")
    assert load_draft(game) == replace(load_draft(typed), label="1")
    assert AuditEntry.objects.filter(subject_id=game.pk, subject_type="tournaments.game", action="added").count() == 1


def assert_same_as_typed(game, *finishers, **details):
    typed = play(game.league, DATE, *finishers, label="2", **details)
    assert load_draft(game) == replace(load_draft(typed), label="1")
    assert earned_in_game(game.league, game.pk) == earned_in_game(game.league, typed.pk)


def test_a_game_of_two_tables_with_a_bounty_and_the_bar_closing_is_the_same_as_a_typed_one(db):
    host = Host(make_league("wins-league"))
    host.tap("tables", tables=2)
    host.start(12).tap("wear", player=NAMES[11], bounty="team")
    counts = {name: 20_000 - 1000 * behind for behind, name in enumerate(NAMES[:11])}
    host.bust(NAMES[11], by="Jo").tap("stop", reason="closing", chips=counts)
    last = {"player": NAMES[11], "bounty_worn": "team", "eliminated_by": ["Jo"]}
    assert_same_as_typed(host.tap("confirm").game, *NAMES[:11], last, tables=2, remaining=11)


def test_a_game_with_a_rebuy_an_add_on_and_a_chop_is_the_same_as_a_typed_one(db):
    host = Host(make_league("rebuy-game")).start(3)
    host.tap("rebuy", player="Cy", chips=500)
    host.wait(60)
    host.tap("addon", player="Bob")
    host.bust("Cy").tap("chop", agrees=["Ann", "Bob"], share={"Ann": 120, "Bob": 100}, chips={"Ann": 9000, "Bob": 6000})
    typed = (
        {"player": "Ann", "prize": 120},
        {"player": "Bob", "prize": 100, "addons": 1},
        {"player": "Cy", "rebuys": 1},
    )
    assert_same_as_typed(host.tap("confirm").game, *typed)


def test_only_a_finished_game_counts_and_taps_leave_the_standings_alone(host):
    revision = League.objects.get().standings_revision
    host.bust("Cy", "Bob")
    assert (figures(host.league), League.objects.get().standings_revision) == ({}, revision)
    host.tap("confirm")
    assert figures(host.league) == {"Ann": 3, "Bob": 2, "Cy": 1}


def test_the_preview_is_what_confirming_stores(db):
    host = Host(make_league("wins-league")).start(5)
    host.tap("bonus", player="Ann", award="chip-card")
    host.tap("claim", player="Ed", award="high-hand", hand="KKK22")
    previewed = recording.preview(host.bust("Ed", "Di", "Cy").hosted)
    confirmed = host.tap("confirm")
    assert previewed == earned_in_game(host.league, host.game.pk)
    assert (previewed[host.id("Ed")].wins, previewed[host.id("Ann")].cards) == (1, -1)
    assert "Ann" in confirmed.warnings[0]


def test_a_repeated_tap_counts_once(db):
    host, token = Host(make_league("rebuy-game")).start(2), uuid.uuid4()
    for _ in range(2):
        host.tap("rebuy", token, player="Ann", chips=0)
    assert host.entry("Ann").rebuys == 1
    host.bust("Bob")
    token = uuid.uuid4()
    assert host.tap("confirm", token).game.version == host.tap("confirm", token).game.version


def test_any_step_can_be_undone_unless_a_later_one_depends_on_it(db):
    host = Host(make_league("pub-league")).start(5).bust("Ed", by="Di").bust("Di", "Cy")
    host.undo("Ed out")
    assert host.places == {"Ann": 1, "Bob": 1, "Ed": 1, "Cy": 4, "Di": 5}
    assert host.refused("undo", step=host.step("Di checked in")) == "A later step depends on it. First undo “Di out”."
    step = host.step("Cy out")
    host.tap("undo", step=step)
    assert host.refused("undo", step=step) == "That step is already undone."


def test_a_result_that_changed_since_the_host_saw_it_is_not_confirmed(host):
    seen = len(host.bust("Cy", "Bob").hosted.steps)
    host.undo("Bob out")
    assert "has changed" in host.bust("Ann").refused("confirm", seen=seen)


def test_a_reopened_game_counts_again_only_as_corrected(db):
    host = Host(make_league("wins-league")).start(5)
    host.tap("claim", player="Ed", award="straight-flush")
    host.bust("Ed", "Di", "Cy").tap("confirm")
    assert host.refused("undo", step=host.step("Cy out")) == "This game is already confirmed."
    host.tap("reopen")
    assert figures(host.league, "wins") == {}
    host.undo("Cy out")
    host.undo("Straight flush")
    host.bust("Bob").tap("confirm")
    assert figures(host.league, "wins") == {"Ann": 1, "Cy": 1, "Bob": 0, "Di": 0, "Ed": 0}
    assert not Award.objects.exists()


def test_a_game_corrected_in_the_admin_cannot_be_reopened_over_the_correction(host):
    host.bust("Cy", "Bob").tap("confirm")
    with writing(host.league) as write:
        save_game(write, GameSave(draft(host.league, DATE, "Cy", "Bob", "Ann"), host.game.pk))
    assert "changed in the admin" in host.refused("reopen")


def test_a_player_merged_away_during_the_game_is_scored_as_the_one_kept(host):
    Player.objects.filter(pk=host.id("Cy")).update(merged_into=host.id("Cyrus"))
    assert "already on the list" in host.refused("check-in", player="Cyrus")
    host.bust("Bob", "Ann", by="Cy").tap("confirm")
    assert figures(host.league, "knockouts") == {"Cyrus": 2, "Ann": 0, "Bob": 0}


def test_a_player_cannot_be_deleted_from_under_a_running_game(host):
    with pytest.raises(RestrictedError):
        Player.objects.get(name="Cy").delete()


@pytest.mark.django_db(transaction=True)
def test_two_hosts_at_once_neither_overwrite_nor_double_each_other():
    host = Host(make_league("pub-league")).start(6)
    taps = [NAMES[2], NAMES[3], NAMES[4], NAMES[4]]
    together = threading.Barrier(len(taps))

    def bust(name):
        try:
            game = Game.objects.get()
            together.wait(60)
            recording.record(game, None, "bust", {"player": [str(host.id(name))]})
        except Refused as refusal:
            return str(refusal)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(taps)) as pool:
        assert list(filter(None, pool.map(bust, taps))) == ["Ed is already out."]
    assert sorted(host.places.values()) == [1, 1, 1, 4, 5, 6]


_KINDS = ("check-in", "bust", "bust", "rebuy", "addon", "undo", "disqualify", "away", "remove", "withdraw", "wait")


class TestAnyNight(TestCase):
    @settings(max_examples=examples(10))
    @given(
        st.sampled_from(list(presets())),
        st.lists(
            st.tuples(st.sampled_from(_KINDS), st.sampled_from(NAMES[:8]), st.integers(0, 30)), min_size=8, max_size=25
        ),
    )
    def test_any_taps_give_a_game_whose_places_run_from_first_and_whose_prizes_are_the_pool(self, preset, taps):
        host = Host(make_league(preset)).start(6)
        for kind, name, number in taps:
            host.wait(number if kind == "wait" else 0)
            with contextlib.suppress(Refused):
                host.tap(kind, player=name, step=number, chips=number, by=[NAMES[number % 8]] * (number % 2))
        state = GameViewModel(host.hosted).state
        if state.started is None or len(state.entrants) < state.settings.min_players:
            return
        host.bust(*host.names(state.playing[state.winners :]))
        finishes = load_draft(host.tap("confirm").game).finishes
        placed = [finish.place for finish in finishes if not finish.disqualified]
        assert all(place == 1 + sum(other < place for other in placed) for place in placed)
        assert sum(finish.prize for finish in finishes) == ending.paid_in(host.state)
        assert sum(figures(host.league, "profit").values()) == 0
