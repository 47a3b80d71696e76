"""Fills an empty install with invented leagues. It was run once, on release 1, to make the files beside it."""

import io
import tempfile
from decimal import Decimal
from pathlib import Path

from django.core.files.base import ContentFile
from league.writing import writing
from PIL import Image

from league.models import Suspension, User
from points.finals import overrides
from tests.support.leagues import PASSWORD, adjust, day, give, make_league, play, player, run, staff, venue
from tests.support.night import Host

folder = Path(tempfile.mkdtemp())


def file(name, text):
    (folder / name).write_text(text, "utf-8")
    return folder / name


RIVER = """
extends = "points-league"
name = "Riverside Poker"
date_order = "dmy"
seasons.spring = { from = 2026-01-01, to = 2026-04-30 }
promotions = [{ name = "Double day", from = 2026-01-13, points = 2 }]
boards.best = { best = 2, tiebreaks = ["wins", "games"], kinds = ["regular"] }
boards.beaten = { formula = "(players - place) / 3", min_games = 2 }
finals.main-event.routes = [
  { name = "Won a game", board = "wins", at_least = 1 },
  { name = "Venue top 2", board = "points", top = 2, per = "venue", pass_down = false },
  { name = "Top points", board = "points", top = 1 },
]
[games.regular]
knockout = "1/3"
ties = "share"
"""
LATER = """
let = { pool = "20.50 * players", half = "pool / 2" }
tiers = [
  { from_players = 1, places = [90.50, 60, 30], rest = 5 },
  { from_players = 6, places = [50, 30], formula = "half * table / 100" },
]
"""
User.objects.create_superuser("owner", password=PASSWORD)
river = make_league(RIVER, "river", time_zone="America/Chicago")
Image.new("RGB", (8, 8)).save(png := io.BytesIO(), "PNG")
river.logo.save("logo.png", ContentFile(png.getvalue()))
staff(river, "manager", username="manager")
staff(river, "host", [venue(river)], "host")
player(river, "Dealer", guest=True)
player(river, "Gus", referred_by=player(river, "Ann"))
bounty = {"player": "Cy", "bounty_worn": "table", "eliminated_by": ["Ann", "Bob"]}
play(river, "2026-01-06", "Ann", "Bob", bounty, "Zoë", "Dealer", {"player": "Ed", "adjustment": Decimal("-2.5")})
tied = [{"player": name, "place": 2} for name in ("Flo", "Gus")]
play(river, "2026-01-13", "Bob", *tied, "Anne", {"player": "Hal", "place": None, "disqualified": True}, at="Molly's")
play(river, "2026-02-03", "Cy", "Ann", "Ed", "Flo", players=22)
play(river, "2026-02-03", "Ed", "Zoë", "Bob", label="2", kind="sit-n-go")
give(river, "2026-01-06", "Bob", "league-hand", game="1")
give(river, "2026-01-06", "Ann", "bonus-chips", count=2)
adjust(river, "2026-01-01", "Zoë", points=Decimal("12.345"), games=1)
Suspension.objects.create(player=player(river, "Cy"), start=day("2026-02-20"), end=day("2026-03-02"), reason="Rude")
run("merge_players", "river", "Ann", "Anne")
run("load_rules", "river", file("later.toml", RIVER + LATER), "--from", "2026-03-01")
play(river, "2026-03-10", "Flo", "Gus", "Ann", "Bob")
play(river, "2026-03-17", "Gus", "Flo", "Ann", "Bob", "Ed", "Zoë")
run("close_period", "river", "main-event", "--date", "2026-02-15")
with writing(river) as write:
    overrides.schedule(write, "main-event", day("2026-01-15"), day("2026-02-07"), venue(river))
    overrides.override(write, "main-event", day("2026-01-15"), player(river, "Ed"), "grant", "Helped all month")
play(river, "2026-02-07", "Bob", "Ann", "Ed", final="main-event")
run("import_results", "river", file("april.csv", "date,venue,player,place\n2026-04-07,Molly's,Ida,1\n,,Ann,2\n"))
run("import_players", "river", file("players.csv", "player,number,aliases\nJo,213,Joanna\n"))

wins = make_league("wins-league", "wins")
adjust(wins, "2026-01-02", "Ann", wins=1004, cards=3)
play(wins, "2026-01-06", "Ann", "Bob", "Cy", "Di", "Ed", "Flo")
play(wins, "2026-01-06", "Cy", "Di", "Bob", "Ed", "Flo", "Gus", label="2", remaining=5)
for award, details in ("high-hand", {"hand": "QQQ44"}), ("snack", {"count": 3}), ("chip-card", {}):
    give(wins, "2026-01-06", "Bob", award, game="1", **details)
play(wins, "2026-05-05", "Bob", "Ed", "Ann", "Cy", "Di")
run("close_period", "wins", "championship", "--date", "2026-06-01")

rebuys = make_league("rebuy-game", "rebuys")
paid = {"player": "Ann", "prize": Decimal(200), "addons": 1}
play(rebuys, "2026-02-24", paid, {"player": "Bob", "rebuys": 2}, "Cy")
host = Host(rebuys).start(4)
host.wait(10)
host.bust("Di", by="Ann").tap("rebuy", player="Di")
host.wait(80)
host.bust("Bob", by="Ann").undo("Bob")
host.wait(1)
host.bust("Cy", by="Di")

for preset in ("pub-league", "bounty-game"):
    league = make_league(preset, preset)
    play(league, "2026-03-03", {"player": "Ann", "prize": Decimal(60)}, {"player": "Bob", "eliminated_by": ["Ann"]})
