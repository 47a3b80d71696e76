import pytest

from league.models import Player
from tests.support.leagues import figures, make_league, play
from tests.support.locks import locked
from tests.support.sheets import load
from tournaments.imports.apply import importing

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.database]

SHEET = "date,player,place\n2026-03-10,Cy,1\n2026-03-10,Bob,2\n"


def test_a_large_preview_needs_no_lock_and_says_what_a_small_one_does(monkeypatch):
    league = make_league()
    play(league, "2026-03-03", "Ann", "Bob")
    small = load(league, SHEET, dry_run=True)
    monkeypatch.setattr(importing, "_LARGE_BYTES", 0)
    with locked(league):
        large = load(league, SHEET, dry_run=True)
    assert (large.fingerprint, large.plan.summary()) == (small.fingerprint, "1 new game")
    assert (figures(league), Player.objects.count()) == ({"Ann": 140, "Bob": 120}, 2)
    load(league, SHEET)
    assert figures(league) == {"Ann": 140, "Bob": 240, "Cy": 140}
