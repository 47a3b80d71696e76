from decimal import Decimal
from pkgutil import resolve_name

Reader = resolve_name("points.engine.reader:Reader")


def test_the_released_reader_still_reads_keys_and_lists_problems():
    problems = []
    reader = Reader({"size": 4, "cut": [1, Decimal("2.5")], "tie": "odd", "sum": "a + 1", "nmae": "x"}, "top", problems)
    assert (reader.whole("size"), reader.numbers("cut")) == (4, (1, Decimal("2.5")))
    assert (reader.choice("tie", ["even"], "even"), reader.text("name", "none")) == ("even", "none")
    assert reader.formula("sum", ["a"])({"a": 2}) == 3
    reader.finish()
    assert problems == ["top.tie: must be one of even, not “odd”", "top.nmae: unknown key; did you mean name?"]


def test_the_released_functions_still_read_whole_rules():
    rules = resolve_name("points.engine.parse:read_rules")(Reader({"games": {"a": {"played": 2}}}, "", []))
    assert rules.kinds["a"].played({}) == 2
    rules.kinds["a"].night["stak"] = 1
    [problem] = resolve_name("points.rules.night:night_problems")(rules)
    assert problem.startswith("games.a.night.stak: unknown key")
