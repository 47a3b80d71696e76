import contextlib

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from league.core.errors import Refused
from tests.support.examples import examples
from tests.support.leagues import figures, make_league
from tests.support.sheets import SAMPLES, games, load, workbook
from tournaments.imports.plans.kinds import KINDS

pytestmark = pytest.mark.django_db
NAMES = ["Ann Lee", "Bob O'Hara", "José Núñez", "=Ace=", "Zoë", "Smith, Jo"]
NIGHTS = st.lists(st.lists(st.sampled_from(NAMES), min_size=1, unique=True), min_size=1, max_size=4)
VALID = [path.read_bytes() for path in sorted(SAMPLES.iterdir())]
VALID.append(workbook({"A": [["date", "player", "place"], ["2026-03-03", "Ann", 1]]}))
ODD_CELLS = [
    "",
    "-",
    "0",
    "-1",
    "1e99",
    "9" * 30,
    "²",
    "٣",
    "#",
    "#1",
    "\0",
    '"',
    "Total",
    "Name",
    "Game 2",
    "1/2",
    "|[]",
]


@contextlib.contextmanager
def scratch():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def read_or_refuse(league, data, what):
    with scratch():
        try:
            load(league, data, what, name="sheet 2026-03-03.csv")
        except Refused as refusal:
            assert all(problem.startswith("sheet 2026-03-03.csv") for problem in refusal.problems)  # noqa: PT017
            assert not league.player_set.exists()


def test_arbitrary_bytes_are_read_or_refused(league):
    starts = st.sampled_from([b"", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\xff\xfe", b"<html>", b"date,player,place\n"])

    @settings(max_examples=examples(80))
    @given(starts, st.binary(max_size=200) | st.text(max_size=80).map(str.encode), st.sampled_from(list(KINDS)))
    def check(start, rest, what):
        read_or_refuse(league, start + rest, what)

    check()


def test_damaged_sheets_are_read_or_refused(league):
    @settings(max_examples=examples(100))
    @given(st.sampled_from(VALID), st.randoms(use_true_random=False), st.sampled_from(["results", "results", *KINDS]))
    def check(data, random, what):
        cells = data.split(b",")
        for _ in range(random.randint(1, 3)):
            cells[random.randrange(len(cells))] = random.choice(ODD_CELLS).encode()
        read_or_refuse(league, b",".join(cells), what)

    check()


def test_shuffled_rows_and_columns_give_the_same_games(league):
    @settings(max_examples=examples(25))
    @given(NIGHTS, st.randoms(use_true_random=False), st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-16"]))
    def check(nights, random, separator, encoding):
        rows = [
            (f"2026-03-1{day}", f'"{name}"', random.choice(["{}", "{}.", "#{}"]).format(place), "x")
            for day, names in enumerate(nights)
            for place, name in enumerate(names, 1)
        ]
        random.shuffle(rows)
        order = random.sample(range(4), 4)
        lines = [separator.join(row[at] for at in order) for row in [("Date", "NAME", "Finish", "Seat"), *rows]]
        with scratch():
            load(league, "\r\n".join(lines).encode(encoding))
            assert games(league) == {
                f"2026-03-1{day} Home 1": {name: f"place {place}" for place, name in enumerate(names, 1)}
                for day, names in enumerate(nights)
            }

    check()


def test_the_order_of_import_never_changes_standings():
    league = make_league('extends = "points-league"\n[boards.best]\nbest = 2\n[games.regular]\nknockout = "1/3"')

    def standings(steps):
        with scratch():
            for what, text in steps:
                load(league, text, what)
            return [figures(league, measure, board) for board in ("", "best") for measure in ("points", "knockouts")]

    @settings(max_examples=examples(10))
    @given(NIGHTS, st.data())
    def check(nights, data):
        steps = [
            ("players", "number,player,guest,referred_by\n2,Ann Lee,,\n1,Zoë,yes,\n3,José Núñez,,Ann Lee"),
            ("adjustments", "date,player,points,games,note\n2026-03-01,Ann Lee,77,1,Brought forward"),
            ("awards", "date,player,award\n2026-03-10,José Núñez,league-hand"),
        ]
        for day, names in enumerate(nights):
            rows = (f"2026-03-1{day}\t{name}\t{n}\t{names[0] * (n > 1)}" for n, name in enumerate(names, 1))
            steps.append(("results", "\n".join(["date\tplayer\tplace\teliminated_by", *rows])))
        assert standings(data.draw(st.permutations(steps))) == standings(steps)

    check()
