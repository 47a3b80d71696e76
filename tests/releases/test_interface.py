"""A program that was written against a release keeps working."""

import dataclasses
import inspect
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

from points.standings.boards import BoardFilter

RELEASES = sorted(Path(__file__).parent.glob("*/interface.txt"))
ROOT = Path(__file__).parents[2]


def problem(line):
    """Why the calls that this line allowed no longer work, or None."""
    name, called, words = line.removesuffix(")").partition("(")
    try:
        thing = pkgutil.resolve_name(name)
    except (ImportError, AttributeError) as error:
        return f"{name}: {error}"
    if not called:
        return None
    before, _, after = f" {words}".partition(" *")
    positional = [word.rstrip("=") for word in before.split()]
    named = [*before.split(), *after.split(" ")[1:]]
    named = [word for word in named if not word.startswith("*")]
    signature = inspect.signature(thing)
    now = [p.name for p in signature.parameters.values() if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    if any(old != new for old, new in zip(positional, now, strict=False)):
        return f"{line} now takes {signature}"
    try:
        signature.bind(*positional, **{word.rstrip("="): None for word in named[len(positional) :]})
        least = [word for word in named if not word.endswith("=")]
        first = [word for word in least if word in positional]
        signature.bind(*first, **dict.fromkeys(least[len(first) :]))
    except TypeError as error:
        return f"{line}: {error}"
    return None


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.parent.name)
def test_every_public_name_still_imports_and_takes_the_same_arguments(release):
    lines = release.read_text().splitlines()
    assert len(lines) > 2000
    assert "\n".join(filter(None, map(problem, lines))) == ""


@pytest.mark.parametrize(
    "line",
    [
        "league.gone:",
        "league.names:gone",
        "league.names:fold(text)",
        "league.names:fold()",
        "league.names:fold(name more=)",
        "league.names:fold(name * more=)",
        "league.roster:find_player(text league)",
    ],
)
def test_the_check_notices_a_break(line):
    assert problem(line)


def test_the_old_engine_imports_without_django():
    program = """
import inspect, sys
from points.engine.night import *
from points.engine import game, rules
import league.rules.engine.event as today
assert (Night, inspect.unwrap(score_night)) == (today.PlayedEvent, today.score_event)
assert game.score_game and rules.Rules
assert "django" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True).stderr == ""


def test_a_renamed_argument_can_be_given_and_read_back_by_its_old_name():
    view = pkgutil.resolve_name("points.standings:View")("a board", span="March")
    assert (view.span, view.dates) == ("March", "March")
    assert dataclasses.replace(view, span="April").dates == "April"
    assert type(view) is BoardFilter
