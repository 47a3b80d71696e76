"""Pools in the admin, on the site and in the API."""

import re

import pytest
from django.utils.html import strip_tags

from league.models import League
from league.rules.versions import rulebook
from tests.support.forms import form_data
from tests.support.leagues import make_league, play, player, run, staff
from tests.support.pools import balances, close, enter, payouts

JANUARY = "/admin/points/payment/kitty/2026-01-31/"
RULES = "/admin/points/ruleset/"


def words(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.text.replace("<", " <")).split())


def tick_all(client):
    page = client.get(JANUARY)
    return form_data(page, payout=re.findall(r'name="payout" value="(\w+)"', page.text), paid_by="Pat")


@pytest.fixture
def manager(client, league):
    client.force_login(staff(league))
    return client


def test_only_settled_payouts_can_be_paid_and_a_second_press_pays_nothing(manager, league):
    assert tick_all(manager)["payout"] == []
    close(league)
    assert "2 owed: $50" in words(manager.get("/admin/points/payment/"))
    ticked = tick_all(manager)
    assert "2 payouts marked paid" in words(manager.post(JANUARY, ticked, follow=True))
    assert "none was marked" in words(manager.post(JANUARY, ticked, follow=True))
    assert payouts(league, "2026-01-31", "player", "paid") == ["Ann,2026-01-28", "Bob,2026-01-28"]
    first = league.payments.first().pk
    receipt = words(manager.get(f"{JANUARY}receipts/?payment={first}"))
    assert re.search(r"Paid to Ann .* \$30 For Leader: 1st From Kitty, January 2026 .* Paid by Pat", receipt)
    assert "Bob" not in receipt
    manager.post(JANUARY, form_data(manager.get(JANUARY), take_back=first))
    assert payouts(league, "2026-01-31", "player", "paid") == ["Ann,", "Bob,2026-01-28"]


def test_the_desk_lists_what_is_owed_until_it_is_paid(manager, league):
    assert "Prizes to pay" not in words(manager.get("/admin/"))
    close(league)
    assert "Kitty, January 2026 2 payouts owed: $50" in words(manager.get("/admin/"))
    manager.post(JANUARY, tick_all(manager))
    assert "Prizes to pay" not in words(manager.get("/admin/"))
    play(league, "2026-02-02", "Di", "Cy", final="monthly")
    assert "Kitty, January 2026 2 payouts owed: $70" in words(manager.get("/admin/"))


def test_a_payment_outlasts_a_correction_and_the_difference_is_owed(manager, league):
    close(league)
    manager.post(JANUARY, tick_all(manager))
    run("reopen_period", "home", "monthly", "--date", "2026-01-31")
    play(league, "2026-01-13", "Bob", "Cy", players=9)
    close(league)
    page = words(manager.get(JANUARY))
    assert re.search(r"Bob .* \$10 more owed Cy .* Owed Ann .* no longer won .* \$30 to get back", page)
    assert "Ann was paid 30 for Leader, and now wins 0" in run("payouts", "home", "kitty")[1]
    manager.post(JANUARY, tick_all(manager))
    assert [payment.amount for payment in league.payments.all()] == [30, 20, 10, 20, -30]
    assert tick_all(manager)["payout"] == []


def test_the_public_see_the_balance_and_what_each_place_would_win(client, league):
    enter(league, "2026-01-10,kitty,30,Raffle")
    page = words(client.get("/home/pools/kitty/"))
    assert "1 Ann $30 2 Bob $20 Final · to be played 1 Still to be won Cup $60 2 Still to be won $40" in page
    assert "From the games $20 Raffle 10 Jan 2026 $30 In the pool $150" in page
    assert "not a date" in words(client.get("/home/pools/kitty/?period=soon"))
    for address in ("/home/", "/home/finals/monthly/"):
        assert "$150 in the pool" in words(client.get(address))
    assert "Each regular game puts in 5 × players, which comes off" in words(client.get("/home/scoring/"))
    [pool] = client.get("/api/v1/leagues/home/pools").json()["results"]
    assert (pool["by_hand"], pool["prizes"], pool["carried_out"]) == (30, 50, 100)
    won = client.get("/api/v1/leagues/home/pools/kitty/payouts").json()["results"]
    assert [(one["player"]["name"], one["amount"], one["settled"]) for one in won] == [
        ("Ann", 30, False),
        ("Bob", 20, False),
    ]


def test_hidden_money_hides_the_pool_everywhere(client, league):
    close(league)
    ann = player(league, "Ann").pk
    pages = ["/home/", "/home/finals/monthly/", "/home/scoring/", f"/home/players/{ann}/"]
    pages.append(f"/api/v1/leagues/home/players/{ann}/ledger")
    assert all("Kitty" in client.get(page).text for page in pages)
    League.objects.update(hide_money=True)
    assert not any("Kitty" in words(client.get(page)) for page in pages)
    for address in ("/home/pools/kitty/", "/api/v1/leagues/home/pools", "/api/v1/leagues/home/pools/kitty/payouts"):
        assert client.get(address).status_code == 404


def test_a_pool_is_made_in_the_rules_editor(client, transactional_db):
    league = make_league("[games.regular]\nplayed = 1\n[finals.monthly]\nmonths = 1")
    play(league, "2026-01-06", "Ann", "Bob")
    client.force_login(staff(league))
    assert "Payouts" not in words(client.get("/admin/"))
    row = {"name": "Top", "board": "points", "share": "50", "percent": "70, 30", "items": "A gold cup\nA pen, blue"}
    typed = {"name": "Kitty", "added": "80", **{f"payouts__0__{name}": value for name, value in row.items()}}
    form = form_data(client.get(RULES + "edit/pools/"), step="review", **typed)
    assert "is missing" in words(client.post(RULES + "edit/pools/", form))
    review = client.post(RULES + "edit/pools/", form | {"final": "monthly"})
    client.post(RULES + "review/", form_data(review, apply=review.context["previewed"]))
    league.refresh_from_db()
    assert rulebook(league).on().pools["kitty"].payouts[0].items == ("A gold cup", "A pen, blue")
    assert balances(league) == ["0,80,0,0,40,40"]
    assert "Payouts" in words(client.get("/admin/"))
