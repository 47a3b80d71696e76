"""The plain ways of doing each job. They run on the product's own tables and indexes."""

import csv
import datetime
import itertools
import time

import tablib
from django.db import transaction
from django.db.models import Sum
from import_export import fields, resources, widgets

from league.changes.writing import writing
from league.core.database.bulk import batches, raw_rows
from league.models import Player
from league.roster.saving import add_players, add_venue
from points.models import Score, ScoreBook
from points.scores.rows import COLUMNS, store_rows
from tournaments.models import Finish, Game
from tournaments.results.games import events_for

STOCK_SAMPLE = 3000
INSERT_SAMPLE = 100_000


def live_ranking(league, first, last):
    """It is given the scores ready made, and only has to add them up."""
    book = ScoreBook.objects.get(league=league, live=True)
    scores = Score.objects.filter(book=book, date__range=(first, last)).values("player_id", "player__name")
    return scores.annotate(total=Sum("points"), played=Sum("games"), won=Sum("wins")).order_by("-total", "player_id")


class StockResource(resources.ModelResource):
    game = fields.Field("game", "game", widgets.ForeignKeyWidget(Game))
    player = fields.Field("player", "player", widgets.ForeignKeyWidget(Player))

    class Meta:
        model = Finish
        fields = ("id", "game", "player", "place", "knockouts", "bounties")


def stock_import(league, sheet):
    """Rows a second. Its games and players are made beforehand, untimed, and it is handed their ids."""
    with open(sheet, newline="") as file:
        rows = list(itertools.islice(csv.DictReader(file), STOCK_SAMPLE))
    with writing(league) as write:
        players = {name: Player(name=name) for name in {row["player"] for row in rows}}
        add_players(write, list(players.values()))
        venues = {name: add_venue(write, name).pk for name in {row["venue"] for row in rows}}
        nights = [(datetime.date.fromisoformat(row["date"]), venues[row["venue"]]) for row in rows]
        games = {
            night: Game.objects.create(league=league, event_id=pk).pk for night, pk in events_for(write, nights).items()
        }
    dataset = tablib.Dataset(headers=StockResource.Meta.fields)
    for row, night in zip(rows, nights, strict=True):
        dataset.append(
            ["", games[night], players[row["player"]].pk, row["place"], row["knockouts"], row["bounties"] or 0]
        )
    started = time.perf_counter()
    StockResource().import_data(dataset, raise_errors=True, use_transactions=True)
    seconds = time.perf_counter() - started
    assert Finish.objects.count() == len(rows)
    return len(rows) / seconds


def bare_read(league):
    """Seconds to read every finish, with its game's date and field."""
    columns = ("game", "game__event__date", "game__players", "player", "place", "knockouts", "bounties")
    started = time.perf_counter()
    for _ in Finish.objects.filter(game__league=league).values_list(*columns).iterator(5000):
        pass
    return time.perf_counter() - started


def bare_insert(league):
    """Seconds for the driver to insert as many scores as the league has, scaled from a sample."""
    live, book = Score.objects.live(league), ScoreBook.objects.create(league=league)
    rows = list(raw_rows(live.order_by("pk")[:INSERT_SAMPLE], *COLUMNS))
    started = time.perf_counter()
    with transaction.atomic():
        for batch in batches(rows, 2000):
            store_rows(book.pk, batch)
    seconds = time.perf_counter() - started
    Score.objects.filter(book=book).delete()
    book.delete()
    return seconds * live.count() / len(rows)
