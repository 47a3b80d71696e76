import io
import random
import shlex
import zipfile
from dataclasses import replace
from decimal import Decimal

import pytest
from django.core.management import CommandError
from openpyxl import load_workbook

from league.changes.writing import writing
from league.models import Player, Region, Suspension, Venue
from league.roster.aliases import set_player_aliases, set_venue_aliases
from league.roster.saving import add_players
from league.rules.engine.facts import Bust, FinishDraft
from league.rules.files import read_text
from points.rule_changes.applying import change_rules
from tests.support.leagues import adjust, day, give, make_league, play, player, run, staff, table, venue
from tournaments.models import Game
from tournaments.results.awards import save_awards
from tournaments.results.drafts import AwardDraft, GameDraft
from tournaments.results.games import GameSave, set_status
from tournaments.results.submitting import save_game

pytestmark = pytest.mark.django_db

RULES = """
name = "Riverside"
[games.regular]
played = 10
knockout = "1/3"
buy_in = 20
ties = "share"
tiers = [{ from_players = 1, formula = "100 / place + prize / 7" }]
winners = [{ tables = 1, from_players = 1, wins = 1 }, { tables = 2, from_players = 1, wins = 2 }]
closed_early_cards = 2
[games.turbo]
played = 3
[bounties.table]
points = 50
money = 5
[awards.shirt]
points = 7
max_per_night = 2
[awards.high-hand]
wins = 1
best_hand_from = "JJJ22"
[awards.referral]
points = 25
[boards.best]
drop = 3
[finals.main]
months = 1
stack = "1000 * wins"
routes = [{ name = "Won", board = "wins", at_least = 1 }]
[[promotions]]
from = 2026-03-01
to = 2026-03-09
venue = "The Anchor"
points = 1.5
"""
NAMES = [
    "=Ace=",
    "'+Quote",
    '="Wrapped"',
    "Zoë Lin",
    "Chris Lee",
    "Chris Lee",
    "Semi; Colon",
    "A|B [x]",
    "Lee, Sam",
    "-Dash",
]


def varied_league(seed):
    """Every column in use somewhere, with awkward names, a merge, a void game and a change of rules."""
    dice, league = random.Random(seed), make_league(RULES, "source")
    places = [venue(league).pk, venue(league, "@The Bell").pk]
    Venue.objects.filter(pk=places[1]).update(tables=2, region=Region.objects.create(league=league, name="North"))
    people = [Player(name=name) for name in NAMES]
    with writing(league) as write:
        add_players(write, people)
        set_player_aliases(write, people[3], ["Zed"], ["900"])
        set_venue_aliases(write, venue(league), ["Anchor"])
    people.append(player(league, "Dealer Dan", guest=True))
    people.append(
        player(league, "New Comer", referred_by=people[5], number="A7", email="new@example.org", phone="+1 555")
    )
    for start, end in (("2026-01-01", day("2026-01-31")), ("2026-04-01", None)):
        Suspension.objects.create(player=people[3], start=day(start), end=end)
    with writing(league) as write:
        for night in range(1, 29, 2):
            game = random_game(dice, day(f"2026-03-{night:02}"), dice.choice(places), [one.pk for one in people])
            stored = save_game(write, GameSave(game))
            for finish in game.finishes[:3]:
                award = AwardDraft(game.date, game.venue, finish.player, "shirt", dice.choice([game.label, ""]), 3)
                save_awards(write, [award, replace(award, award="high-hand", hand="QQQ44", count=1, note="=note")])
        set_status(write, stored, Game.Status.VOID)
    play(league, "2026-04-02", "Zoë Lin", "=Ace=", final="main")
    play(league, "2026-04-03", "Zoey Lin", "=Ace=")
    run("merge_players", league.slug, "Zoë Lin", "Zoey Lin")
    for note in ("-Opening", "Again"):
        adjust(league, "2026-02-01", "=Ace=", note=note, points=Decimal("-1.234"), games=2, wins=1, venue=venue(league))
    change_rules(league, read_text(RULES.replace("played = 10", "played = 11")), day("2026-03-15"))
    return league


def random_game(dice, date, at, players):
    field, typed_points = dice.sample(players, dice.randint(5, 9)), dice.random() < 0.25
    finishes = []
    for place, pk in enumerate(field, 1):
        others = [other for other in field if other != pk]
        extras = {
            "place": dice.choice([place - 1 or 1, None]),
            "disqualified": True,
            "guest": True,
            "knockouts": dice.randint(0, 2),
            "bounty_worn": "table",
            "rebuys": 2,
            "addons": 1,
            "spent": dice.choice([Decimal(0), Decimal("12.345")]),
            "prize": Decimal("1.005"),
            "adjustment": Decimal("-0.004999"),
            "eliminated_by": tuple(dice.sample(others, dice.randint(1, 2))),
            "earlier_busts": (Bust(tuple(dice.sample(others, 2)), "table"), Bust((others[0],))),
        }
        chosen = {name: value for name, value in extras.items() if dice.random() < 0.2}
        points = Decimal(dice.randint(-2, 5)) / 8 if typed_points else None
        finishes.append(FinishDraft(pk, **{"place": place, "points": points, **chosen}))
    details = {"label": "Late", "kind": "turbo", "players": 20, "tables": 3, "remaining": 3, "buy_in": Decimal(0)}
    return GameDraft(date, at, tuple(finishes), **{k: v for k, v in details.items() if dice.random() < 0.3})


@pytest.mark.parametrize(("seed", "format"), [(1, "csv"), (2, "xlsx"), (3, "csv"), (4, "xlsx")])
def test_an_export_imported_into_an_empty_league_gives_identical_standings(seed, format, tmp_path, monkeypatch):
    varied_league(seed)
    monkeypatch.chdir(tmp_path)
    run("export", "source", "all", "--format", format, "--output", "league.zip")
    with zipfile.ZipFile("league.zip") as archive:
        archive.extractall()
    for line in (tmp_path / "README.txt").read_text("utf-8").splitlines():
        if line.startswith("chipleader "):
            run(*shlex.split(line.replace("LEAGUE", "copy"))[1:])
    assert len(table("standings", "source")) == len(NAMES) + 1
    for flags in ([], ["--board", "best"], ["--venue", "Anchor"], ["--to", "2026-03-14"]):
        assert sorted(map(str, table("standings", "copy", *flags))) == sorted(
            map(str, table("standings", "source", *flags))
        )
    for what in ("players", "venues", "results", "awards", "adjustments"):
        assert sorted(run("export", "copy", what)[0].splitlines()) == sorted(
            run("export", "source", what)[0].splitlines()
        )


@pytest.fixture
def league():
    league = make_league(RULES, "riverside")
    play(league, "2026-03-10", {"player": "=Ace=", "prize": Decimal("7.000007")}, "Bob")
    play(league, "2026-04-07", "Bob", "=Ace=", at="The Bell")
    give(league, "2026-04-07", "Bob", "shirt", at="The Bell")
    return league


def test_exported_standings_are_those_of_the_standings_command(league):
    assert table("export", league.slug, "standings", "--month", "2026-03") == table(
        "standings", league.slug, "--month", "2026-03"
    )


def test_facts_keep_every_decimal_and_can_be_limited_to_a_range_or_venue(league):
    march = table("export", league.slug, "results", "--month", "2026-03")
    assert [(row["player"], row["prize"]) for row in march] == [("'=Ace=", "7.000007"), ("Bob", "")]
    assert [len(table("export", league.slug, "awards", "--venue", name)) for name in ("The Anchor", "The Bell")] == [
        0,
        1,
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["results", "--format", "xlsx"], "Name one"),
        (["all", "-o", "all.csv"], "is a .zip file"),
        (["players", "--month", "2026-03"], "only for standings, results"),
        (["standings", "--board", "none", "-o", "kept.csv"], "no board"),
        (["players", "-o", "missing/players.csv"], "No such file"),
    ],
)
def test_a_refused_export_names_the_cause_and_leaves_files_alone(league, words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kept.csv").write_text("earlier")
    with pytest.raises(CommandError, match=cause):
        run("export", league.slug, *words)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_only_a_manager_exports_and_only_their_own_league(client, league):
    url, other = "/admin/points/export/", make_league()
    client.force_login(staff(league, "host", [venue(league)]))
    assert client.post(url, {"what": "players", "format": "csv"}).status_code == 403
    client.force_login(staff(other))
    assert client.post(url, {"what": "players", "format": "csv", "_league": league.slug}).status_code == 403
    assert "valid choice" in client.post(url, {"what": "results", "format": "csv", "venue": venue(league).pk}).text


def test_the_admin_downloads_a_table_or_the_whole_league(client, league):
    client.force_login(staff(league))

    def fetch(**asked):
        return io.BytesIO(b"".join(client.post("/admin/points/export/", asked).streaming_content))

    sheet = load_workbook(fetch(what="standings", format="xlsx", end="2026-03-31")).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][:4]] == [(1, "n"), ("=Ace=", "s"), ("1", "s"), (111, "n")]
    names = zipfile.ZipFile(fetch(what="all", format="csv")).namelist()
    assert names == [
        "rules.toml",
        "standings.csv",
        "venues.csv",
        "players.csv",
        "results.csv",
        "awards.csv",
        "README.txt",
    ]
    backward = {"what": "results", "format": "csv", "start": "2026-04-01", "end": "2026-03-01"}
    assert "before it starts" in client.post("/admin/points/export/", backward).text


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_labels_and_names_that_a_sheet_would_tidy_survive_an_export_and_import(format, tmp_path):
    source, copy = make_league(), make_league()
    for label in ("2", "2.0", "n/a"):
        play(source, "2026-03-03", "Total", "Ann", {"player": "Sum", "place": None}, label=label)
        give(source, "2026-03-03", "Total", "league-hand", game=label)
    adjust(source, "2026-03-01", "Total", points=5)
    for what in ("players", "results", "awards", "adjustments"):
        run("export", source.slug, what, "--output", tmp_path / f"{what}.{format}")
        run(f"import_{what}", copy.slug, tmp_path / f"{what}.{format}")
        assert run("export", copy.slug, what) == run("export", source.slug, what)
