"""Money put in, or taken out, by hand."""

import zipfile

import pytest
from django.urls import reverse

from league.core.errors import Refused
from tests.support.forms import form_data
from tests.support.leagues import make_league, run, staff
from tests.support.pools import KITTY, balances, close, enter
from tournaments.imports.apply.undoing import undo_import

ADD = "/admin/tournaments/poolentry/add/"


def by_hand(league):
    return balances(league, "2026-01-31", "by_hand")[0]


def test_a_repeat_is_skipped_another_amount_needs_replace_and_each_can_be_undone(league):
    first = enter(league, "2026-01-10,kitty,40,Raffle", "2026-01-10,Kitty,2.50,raffle", "2026-01-11,kitty,-10,Cards")
    assert (first.plan.summary(), by_hand(league)) == ("2 new pool entries", "32.5")
    assert enter(league, "2026-01-10,kitty,42.5,RAFFLE").plan.changes_nothing
    with pytest.raises(Refused, match=r"was 42\.5, now 50"):
        enter(league, "2026-01-10,kitty,50,Raffle")
    second = enter(league, "2026-01-10,kitty,50,Raffle", "2026-01-11,kitty,0,Cards", replace=True)
    assert (by_hand(league), league.pool_entries.count()) == ("50", 1)
    with pytest.raises(Refused, match=r"Raffle.*changed since"):
        undo_import(first.record)
    undo_import(second.record)
    assert by_hand(league) == "32.5"
    undo_import(first.record)
    assert not league.pool_entries.exists()


def test_every_bad_row_is_named_and_nothing_is_stored(league):
    rows = ["kitty,,5,Fine", "jackpot,,5,A", "kitty,North,5,B", "kitty,,5,", "kitty,,lots,C", ",,5,D", "kitty,,,E"]
    with pytest.raises(Refused) as refused:
        enter(league, *(f"2026-01-10,{row}" for row in rows), header="date,pool,heat,amount,note")
    causes = ["jackpot", "leave the heat blank", "needs a note", "lots", "no pool", "no amount"]
    for (row, cause), problem in zip(enumerate(causes, 3), refused.value.problems, strict=True):
        assert f"row {row}" in problem
        assert cause in problem
    assert not league.pool_entries.exists()


def test_a_pool_or_a_note_may_be_called_what_a_heading_or_a_total_is():
    league = make_league(KITTY.replace("pools.kitty", "pools.pool"))
    enter(league, "2026-01-10,pool,5,Total from the raffle", "2026-01-11,pool,5,Note", "2026-01-12,pool,10,Total")
    assert by_hand(league) == "20"


def test_a_manager_enters_one_in_the_admin_but_not_twice(client, league):
    client.force_login(staff(league))
    typed = form_data(client.get(ADD), amount="-12.50", note="Trophy")
    assert client.post(ADD, typed).status_code == 302
    assert "already an entry" in client.post(ADD, typed).text
    assert "leave the heat blank" in client.post(ADD, typed | {"heat": "North"}).text
    assert by_hand(league) == "-12.5"


def test_a_manager_previews_a_sheet_of_entries_and_then_imports_it(client, league):
    client.force_login(staff(league))
    upload = reverse("admin:tournaments_import_import")
    pasted = form_data(
        client.get(upload, {"what": "pool_entries"}), pasted="Date\tFund\tAmount\tNote\n2026-01-10\tkitty\t$40\tRaffle"
    )
    preview = client.post(upload, pasted, follow=True)
    assert "Preview of pool entries" in preview.text
    assert by_hand(league) == "0"
    client.post(reverse("admin:tournaments_import_process_import"), form_data(preview), follow=True)
    assert by_hand(league) == "40"


def test_an_exported_league_has_the_same_pool_when_it_is_read_back(league, tmp_path):
    enter(league, "2026-01-10,kitty,-0.125,=Raffle")
    close(league)
    run("export", "home", "all", "-o", tmp_path / "all.zip")
    zipfile.ZipFile(tmp_path / "all.zip").extractall(tmp_path)
    run("load_rules", "copy", tmp_path / "rules.toml")
    for what in ("results", "pool_entries"):
        run(f"import_{what}", "copy", tmp_path / f"{what}.csv")
    assert run("export", "copy", "pool_entries")[0] == run("export", "home", "pool_entries")[0]
    assert "kitty,,2026-01-01,2026-01-31,0,100,20,-0.13,50,69.88" in run("export", "copy", "pools")[0]
    assert "kitty,2026-01-01,2026-01-31,Leader,,,1,Ann," in (tmp_path / "payouts.csv").read_text()
