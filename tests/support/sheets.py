"""Short ways to import a sheet, and to see what it stored."""

import io
import math
import re

import pytest
from django.conf import settings
from openpyxl import Workbook

from league.core.errors import Refused
from league.models import Player, Venue
from tournaments.imports.apply.importing import run_import
from tournaments.imports.files.sources import Answers, Options, Source
from tournaments.models import Game
from tournaments.results.loading import describe, load_drafts

SAMPLES = settings.FIXTURES / "sheets"


def load(league, content, what="results", name="sheet.csv", replace=False, no_new=False, dry_run=False, **answers):
    """`content` is one file's text or bytes, or several by name."""
    files = content if isinstance(content, dict) else {name: content}
    sources = [
        Source(name, data.encode() if isinstance(data, str) else data, Answers(**answers))
        for name, data in files.items()
    ]
    return run_import(league, what, sources, Options(replace=replace, no_new=no_new), dry_run=dry_run)


def sample(league, name, what="results", **answers):
    return load(league, (SAMPLES / name).read_bytes(), what, name, **answers)


def refusal(league, content, what="results", **more):
    with pytest.raises(Refused) as refused:
        load(league, content, what, **more)
    return str(refused.value)


def games(league):
    """Each stored game by "date venue label", as each player's finish in words."""
    players = dict(Player.objects.filter(league=league).values_list("pk", "name"))
    venues = dict(Venue.objects.filter(league=league).values_list("pk", "name"))
    return {
        f"{game.date} {venues[game.venue]} {game.label}": {
            label: text for label, text in describe(game, "", players.get).items() if label in players.values()
        }
        for game in load_drafts(Game.objects.filter(league=league).order_by("pk")).values()
    }


def places(league):
    """Each stored game by "date venue label", in finishing order, as in "Ann 1, Bob 2, Cy -"."""

    def in_order(game):
        found = {name: re.match(r"place (\d+)", text) for name, text in game.items()}
        ranked = sorted((int(place[1]) if place else math.inf, name) for name, place in found.items())
        return ", ".join(f"{name} {'-' if place == math.inf else place}" for place, name in ranked)

    return {title: in_order(game) for title, game in games(league).items()}


def workbook(sheets, merged=(), hidden=()):
    """An xlsx file from rows by sheet name. `merged` are ranges of the first sheet."""
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
