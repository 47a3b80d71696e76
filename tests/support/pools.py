"""A league with a prize pool, and short ways to read it."""

from tests.support.leagues import run, table
from tests.support.sheets import load

KITTY = """
[games.regular]
buy_in = 20
rebuy = 10
tiers = [{ from_players = 1, formula = "players - place + 1" }]
[games.side]
buy_in = 20
[finals.monthly]
months = 1
routes = [{ name = "Top 8", board = "points", top = 8 }]
[pools.kitty]
final = "monthly"
per_game = "5 * players"
kinds = ["regular"]
added = 100
payouts = [
  { name = "Leader", board = "points", amounts = [30, 20] },
  { name = "Final", share = 100, final = "monthly", percent = [60, 40], items = ["Cup"] },
]
"""


def balances(league, day="2026-01-31", *columns):
    """Each row of `pools`, with these columns or else its figures."""
    columns = columns or ("carried_in", "added", "from_games", "by_hand", "prizes", "carried_out")
    return [",".join(row[name] for name in columns) for row in table("pools", league.slug, "--date", day)]


def payouts(league, day="2026-01-31", *columns):
    columns = columns or ("payout", "place", "player", "amount")
    return [",".join(row[name] for name in columns) for row in table("payouts", league.slug, "kitty", "--date", day)]


def enter(league, *rows, header="date,pool,amount,note", **options):
    return load(league, "\n".join([header, *rows]), "pool_entries", **options)


def close(league, day="2026-01-31", final="monthly"):
    run("close_period", league.slug, final, "--date", day)
