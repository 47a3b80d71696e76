import tempfile
from contextlib import ExitStack
from decimal import Decimal

import pytest
from django.db import IntegrityError, transaction

from league.rules.files import from_toml, read_text
from league.rules.models import FinalRule, GameKind, NightRule, PointTier, RouteRule, RuleSet, TierPlace
from league.rules.versions import document_on
from tests.support.leagues import make_league
from tests.support.servers import Install, postgres_server

# Whatever a column could lose: order, digits, and the difference between not set, empty, and set to the default.
AWKWARD = """\
denominations = []
default_board = "points"

[games.zeta]
winners = []
ties = "higher"
played = 1.50
knockout = "0.0000001"
buy_in = 0
lone_survivor_takes_all = false
tiers = [
  { from_players = 0, rest = 0.10000000000000000001, places = [10, 7.50, -1e+3] },
  { from_players = 9, places = [], formula = "z * a" },
]
let = { z = 2.0, a = "z + 1" }

[games.alpha.night]
chop = true
same_hand = []
drawn_bounty = ""
prizes = [{ percent = [66.670, 33.33] }, { from_players = 9, amounts = [] }]

[games.plain]

[boards.none]
kinds = []

[finals.cup]
months = 12
grace_days = 0
routes = [{ name = "Z", top_percent = 12.50, pass_down = true }, { name = "A", at_least = 0 }]
night = { prizes = [], levels = ["25 / 50"] }

[finals.plate]
months = 1
night = {}
"""


@pytest.mark.database
def test_a_version_reads_back_exactly_as_it_was_written(db):
    assert repr(document_on(make_league(AWKWARD))) == repr(from_toml(AWKWARD))


def test_a_point_table_is_rows_of_typed_columns(db):
    make_league("points-league")
    places = TierPlace.objects.filter(tier__kind__key="regular", place=1).order_by("tier__from_players")
    assert list(places.values_list("tier__from_players", "points")) == [(1, 100), (21, 150), (41, 200)]
    # Text, since it may also be a formula.
    assert RouteRule.objects.get(name="Top points").top == "10"
    assert FinalRule.objects.get().months == 1
    assert NightRule.objects.get(kind__key="regular").late_pays_blinds is True


@pytest.mark.database
@pytest.mark.parametrize(
    ("model", "change"),
    [
        (FinalRule, {"months": 13}),
        (FinalRule, {"weeks": 0}),
        (GameKind, {"ties": "split"}),
        (GameKind, {"key": "twice"}),
        (PointTier, {"from_players": 5}),
        (TierPlace, {"place": 1}),
        (RouteRule, {"per": "street"}),
        (NightRule, {"kind": None}),
    ],
)
def test_the_database_refuses_impossible_rules(db, model, change):
    make_league("points-league")
    with pytest.raises(IntegrityError), transaction.atomic():
        model.objects.update(**change)


def test_a_program_still_reads_and_writes_settings_as_toml(db):
    league = make_league("[games.regular]")
    kind = GameKind.objects.create(rule_set=RuleSet.objects.get(), key="turbo", settings="played = 5\nwinners = []")
    PointTier(settings="places = [3, 1.50]", kind=kind, from_players=4).save()
    assert from_toml(PointTier.objects.get().settings) == {"places": [3, Decimal("1.5")]}
    assert from_toml(GameKind.objects.get(key="turbo").settings) == {"played": 5, "winners": []}
    kind.settings = "[night]\nstack = 100"
    kind.save()
    tiers = [{"from_players": 4, "places": [3, Decimal("1.5")]}]
    assert document_on(league)["games"]["turbo"] == {"night": {"stack": 100}, "tiers": tiers}
    with pytest.raises(ValueError, match="playd"):
        GameKind(settings="playd = 5")


UPGRADE = f"""
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from league.rules.files import from_toml, to_toml

executor = MigrationExecutor(connection)
before = [*executor.loader.graph.leaf_nodes("league"), ("points", "0002_reasons_as_codes")]
executor.migrate(before)
old = executor.loader.project_state(before).apps.get_model
top = from_toml({AWKWARD!r})
sections = dict(GameKind=top.pop("games"), BoardRule=top.pop("boards"), FinalRule=top.pop("finals"))
league = old("league.League").objects.create(slug="old", name="Old")
rule_set = old("points.RuleSet").objects.create(league=league, settings=to_toml(top))
for model, tables in sections.items():
    for key, table in tables.items():
        tiers = table.pop("tiers", ())
        rule = old("points", model).objects.create(rule_set=rule_set, key=key, settings=to_toml(table))
        for tier in tiers:
            size = tier.pop("from_players")
            old("points.PointTier").objects.create(kind=rule, from_players=size, settings=to_toml(tier))
call_command("migrate", verbosity=0, no_backup=True)
call_command("dump_rules", "old")
"""


@pytest.mark.processes
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_rules_that_were_stored_as_toml_are_carried_into_columns(database):
    with ExitStack() as stack:
        url = stack.enter_context(postgres_server()).url if database == "postgresql" else ""
        install = Install(stack.enter_context(tempfile.TemporaryDirectory()), url)
        dumped = install.manage("shell", "--no-imports", "-c", UPGRADE).stdout
    assert from_toml(dumped) == {"name": "Old", **from_toml(AWKWARD)}
    assert repr(read_text(dumped).rules.kinds) == repr(read_text(AWKWARD).rules.kinds)
    assert "top_percent = 12.50" in dumped
