"""Reading public pages as a person does."""

import html
import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from league.changes.writing import writing
from tests.support.leagues import player


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def source(client, league, path=""):
    response = client.get(f"/{league.slug}/{path}")
    assert response.status_code == 200, path
    return response.content.decode()


def read(client, league, path=""):
    """The text of a page's main part."""
    return words(re.search(r"<main.*</main>", source(client, league, path), re.S)[0])


def rows(client, league, query=""):
    """The cells of the rankings' rows, as text."""
    found = re.findall(r"<tr>(<td.*?)</tr>", source(client, league, f"rankings/?{query}"), re.S)
    return [[words(cell) for cell in re.findall(r"<td.*?</td>", row, re.S)] for row in found]


def page_of(league, name, rest=""):
    return f"players/{player(league, name).pk}/{rest}"


def change(league, record=None, **fields):
    """Edit a record of the league, or the league itself, as the admin does."""
    record = record or league
    with writing(league):
        vars(record).update(fields)
        record.save(update_fields=None if record is not league else list(fields))


def queries(client, league, path=""):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(f"/{league.slug}/{path}").status_code == 200
    return len(captured)
