"""Waiting writers on a real server."""

from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest

from tests.support.leagues import PASSWORD
from tests.support.locks import locked
from tests.support.visitor import Visitor, game_form
from tournaments.models import Game

pytestmark = [pytest.mark.processes, pytest.mark.database]


def test_pages_are_served_while_more_writers_wait_than_there_are_threads(league, install):
    install.env["CHIPLEADER_WAITING_THREADS"] = "3"
    forms = [game_form(league.venue_id, "2026-03-03", label, ["Ann", "Bob"]) for label in range(6)]

    def save(form):
        with Visitor(web.url) as host:
            host.cookies = reader.cookies
            return host.post("/admin/tournaments/game/add/", form).status

    with (
        install.serve("--workers", 1, "--threads", 1) as web,
        Visitor(web.url) as reader,
        ThreadPoolExecutor(6) as pool,
    ):
        reader.log_in("mia", PASSWORD).get("/river/rankings/")
        with locked(league):
            saves = as_completed([pool.submit(save, form) for form in forms])
            assert [next(saves).result() for _ in range(3)] == [503] * 3
            reader.get("/river/rankings/")
            reader.get("/healthz")
        # Had the pages come after them, these would have given up.
        assert [waited.result() for waited in saves] == [302] * 3
    assert Game.objects.count() == 3
