"""Each version's rules move from TOML in a `settings` column to typed columns and rows."""

import tomllib
from decimal import Decimal
from typing import Any

import django.core.serializers.json
import django.core.validators
import django.db.models.deletion
import league.rules.columns
from django.db import migrations, models


_ROWS = {"winners": "WinnersRule", "routes": "RouteRule", "prizes": "PrizeRule", "night": "NightRule"}
_PARENTS = {"gamekind": "kind", "finalrule": "final", "nightrule": "night"}


def _for_column(field: Any, value: Any) -> Any:
    if isinstance(value, dict):
        return [[name, str(formula).strip()] for name, formula in value.items()]
    if isinstance(value, list):
        number = str if field.name in ("percent", "amounts") else int
        return [item.strip() if isinstance(item, str) else number(item) for item in value]
    if isinstance(field, models.BooleanField):
        return value
    return int(value) if isinstance(field, models.IntegerField) else str(value).strip()


def _store(apps: Any, row: Any, table: dict[str, Any]) -> None:
    row.key_order = list(table)
    for name, value in table.items():
        if name not in (*_ROWS, "places"):
            setattr(row, name, _for_column(row._meta.get_field(name), value))
    row.save()
    for place, points in enumerate(table.get("places", ()), 1):
        apps.get_model("points", "TierPlace").objects.create(tier=row, place=place, points=points)
    for name, model in _ROWS.items():
        if name in table:
            for child in [table[name]] if name == "night" else table[name]:
                _store(apps, apps.get_model("points", model)(**{_PARENTS[row._meta.model_name]: row}), child)


def _fill_columns(apps: Any, schema_editor: Any) -> None:
    for model in ("RuleSet", "GameKind", "PointTier", "BountyRule", "AwardRule", "BoardRule", "FinalRule"):
        for row in apps.get_model("points", model).objects.order_by("pk"):
            own = {"from_players": row.from_players} if model == "PointTier" else {}
            _store(apps, row, own | tomllib.loads(row.settings, parse_float=Decimal))
    if schema_editor.connection.vendor == "postgresql":
        # It won't alter a table whose foreign keys are still waiting to be checked.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0002_tv_links"),
        ("points", "0002_reasons_as_codes"),
    ]

    operations = [
        migrations.CreateModel(
            name="NightRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key_order", models.JSONField(default=list, editable=False)),
                (
                    "minimum_age",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Minimum age",
                    ),
                ),
                (
                    "waiting_list",
                    models.BooleanField(blank=True, null=True, verbose_name="People wait when the tables are full"),
                ),
                (
                    "next_game_order",
                    models.CharField(
                        blank=True,
                        choices=[("arrival", "As they came"), ("knockout", "As they went out")],
                        max_length=100,
                        null=True,
                        verbose_name="The next game seats people",
                    ),
                ),
                (
                    "seat_promised",
                    models.BooleanField(blank=True, null=True, verbose_name="Seat those who promised to come"),
                ),
                (
                    "pay_first",
                    models.BooleanField(blank=True, null=True, verbose_name="The next game waits for each buy-in"),
                ),
                (
                    "stand_in_bounty",
                    models.CharField(blank=True, max_length=100, null=True, verbose_name="A dealer who sits in wears"),
                ),
                (
                    "stand_in_minutes",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="The dealer sits in after minutes",
                    ),
                ),
                (
                    "no_game_award",
                    models.CharField(blank=True, max_length=100, null=True, verbose_name="Award when too few come"),
                ),
                (
                    "no_game_minutes",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Minutes of waiting that earn it",
                    ),
                ),
                (
                    "stack",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="Starting stack",
                    ),
                ),
                (
                    "bounty_stack",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="A bounty player's stack",
                    ),
                ),
                (
                    "bounty_stack_adds",
                    models.JSONField(
                        blank=True,
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        null=True,
                        verbose_name="Awards that add to a bounty player's stack",
                    ),
                ),
                (
                    "repeat_awards",
                    models.JSONField(
                        blank=True,
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        null=True,
                        verbose_name="Awards ticked again in later games",
                    ),
                ),
                (
                    "while_chip_in_play",
                    models.JSONField(
                        blank=True,
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        null=True,
                        verbose_name="Awards that end when their chip is out of play",
                    ),
                ),
                ("late_entry", models.BooleanField(blank=True, null=True, verbose_name="Late entry is allowed")),
                (
                    "entry_levels",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Entry closes after level",
                    ),
                ),
                (
                    "entry_closes_at_final_table",
                    models.BooleanField(blank=True, null=True, verbose_name="Entry closes when the tables merge"),
                ),
                (
                    "entry_closes_with_left",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Entry closes with players left",
                    ),
                ),
                (
                    "late_pays_blinds",
                    models.BooleanField(blank=True, null=True, verbose_name="A late player pays both blinds"),
                ),
                (
                    "late_chips",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="A late player loses chips",
                    ),
                ),
                (
                    "late_minutes",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="For each full minutes late",
                    ),
                ),
                (
                    "levels",
                    models.JSONField(
                        blank=True,
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        null=True,
                        verbose_name="Levels",
                    ),
                ),
                (
                    "level_minutes",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Minutes in a level",
                    ),
                ),
                (
                    "final_table_minutes_per_player",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="At the final table, minutes for each player",
                    ),
                ),
                (
                    "hold_level",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Hold the clock for waiting players in level",
                    ),
                ),
                (
                    "hold_minutes_left",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Hold it with minutes left",
                    ),
                ),
                (
                    "time_limit_minutes",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Time limit, in minutes",
                    ),
                ),
                (
                    "decision_seconds",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Seconds for a decision",
                    ),
                ),
                (
                    "count_seconds",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Then a count of",
                    ),
                ),
                (
                    "seating",
                    models.CharField(
                        blank=True,
                        choices=[("free", "Free choice"), ("arrival", "In order of arrival"), ("random", "Drawn")],
                        max_length=100,
                        null=True,
                        verbose_name="Seats",
                    ),
                ),
                (
                    "table_size",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="Seats at a table",
                    ),
                ),
                (
                    "final_table",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Tables merge at",
                    ),
                ),
                (
                    "redraw_final_table",
                    models.BooleanField(blank=True, null=True, verbose_name="Draw again for the final table"),
                ),
                (
                    "break_below",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Break a table with fewer than",
                    ),
                ),
                (
                    "balance",
                    models.CharField(
                        blank=True,
                        choices=[("any", "Any player"), ("next-big-blind", "The next big blind")],
                        max_length=100,
                        null=True,
                        verbose_name="A short table takes",
                    ),
                ),
                (
                    "drawn_bounty",
                    models.CharField(blank=True, max_length=100, null=True, verbose_name="Bounty drawn at each table"),
                ),
                (
                    "same_hand",
                    models.JSONField(
                        blank=True,
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        null=True,
                        verbose_name="Out on one hand: placed by",
                    ),
                ),
                (
                    "tie_at_final_table",
                    models.BooleanField(blank=True, null=True, verbose_name="At the final table they tie"),
                ),
                (
                    "optional_bounty",
                    models.CharField(
                        blank=True, max_length=100, null=True, verbose_name="Bounty that a host can add to a knockout"
                    ),
                ),
                (
                    "absent_minutes",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Remove an absent stack after minutes",
                    ),
                ),
                (
                    "absent_orbits",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Or after orbits",
                    ),
                ),
                (
                    "warn_first",
                    models.BooleanField(blank=True, null=True, verbose_name="A warning comes before a time-out"),
                ),
                (
                    "time_outs",
                    models.JSONField(
                        blank=True,
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        null=True,
                        verbose_name="Time-outs, in minutes",
                    ),
                ),
                (
                    "time_outs_to_leave",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Time-outs that mean leaving",
                    ),
                ),
                (
                    "rebuy_name",
                    models.CharField(blank=True, max_length=100, null=True, verbose_name="A rebuy is called"),
                ),
                (
                    "rebuy_chips",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="Chips for a rebuy",
                    ),
                ),
                (
                    "rebuy_minutes",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Rebuys close after minutes",
                    ),
                ),
                (
                    "rebuy_before_start",
                    models.BooleanField(blank=True, null=True, verbose_name="Rebuys before the start"),
                ),
                (
                    "rebuy_at_most",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="Rebuy with at most, in chips",
                    ),
                ),
                (
                    "rebuy_at_most_percent",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="Or in percent of the starting stack",
                    ),
                ),
                (
                    "max_rebuys",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="Most rebuys for one player",
                    ),
                ),
                (
                    "addon_chips",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="Chips for an add-on",
                    ),
                ),
                (
                    "addon_minutes",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="The add-on is open for minutes",
                    ),
                ),
                (
                    "stop_at_winners",
                    models.BooleanField(blank=True, null=True, verbose_name="Stop when only the winners remain"),
                ),
                (
                    "prize_rounding",
                    league.rules.columns.ExactDecimalField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="Round prizes to",
                    ),
                ),
                ("chop", models.BooleanField(blank=True, null=True, verbose_name="Prizes may be chopped")),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="PrizeRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key_order", models.JSONField(default=list, editable=False)),
                (
                    "from_players",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="From players",
                    ),
                ),
                (
                    "percent",
                    models.JSONField(
                        blank=True,
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        null=True,
                        verbose_name="Percent of the pool",
                    ),
                ),
                (
                    "amounts",
                    models.JSONField(
                        blank=True,
                        encoder=django.core.serializers.json.DjangoJSONEncoder,
                        null=True,
                        verbose_name="Or fixed amounts",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RouteRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key_order", models.JSONField(default=list, editable=False)),
                ("name", models.CharField(blank=True, max_length=100, verbose_name="Name")),
                ("board", models.CharField(blank=True, max_length=100, null=True, verbose_name="Board")),
                (
                    "at_least",
                    league.rules.columns.ExactDecimalField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-1000000000),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="At least",
                    ),
                ),
                (
                    "top",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000000),
                        ],
                        verbose_name="Top",
                    ),
                ),
                (
                    "top_percent",
                    league.rules.columns.ExactDecimalField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="Top percent",
                    ),
                ),
                (
                    "per",
                    models.CharField(
                        blank=True,
                        choices=[("league", "The league"), ("region", "Each region"), ("venue", "Each venue")],
                        max_length=100,
                        null=True,
                        verbose_name="For",
                    ),
                ),
                ("pass_down", models.BooleanField(blank=True, null=True, verbose_name="Pass seats down")),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TierPlace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("place", models.PositiveIntegerField()),
                ("points", league.rules.columns.ExactDecimalField()),
            ],
            options={
                "ordering": ["place"],
            },
        ),
        migrations.CreateModel(
            name="WinnersRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key_order", models.JSONField(default=list, editable=False)),
                (
                    "tables",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="From tables",
                    ),
                ),
                (
                    "from_players",
                    models.IntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="From players",
                    ),
                ),
                (
                    "wins",
                    models.IntegerField(
                        blank=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="Places that win",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="awardrule",
            name="best_hand_from",
            field=models.CharField(blank=True, max_length=100, null=True, verbose_name="Best hand of the night, from"),
        ),
        migrations.AddField(
            model_name="awardrule",
            name="cards",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-100000),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Cards",
            ),
        ),
        migrations.AddField(
            model_name="awardrule",
            name="chips",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-1000000000),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="Chips for this game",
            ),
        ),
        migrations.AddField(
            model_name="awardrule",
            name="excludes",
            field=models.JSONField(
                blank=True,
                encoder=django.core.serializers.json.DjangoJSONEncoder,
                null=True,
                verbose_name="Not together with",
            ),
        ),
        migrations.AddField(
            model_name="awardrule",
            name="final_chips",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-1000000000),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="Chips for the final",
            ),
        ),
        migrations.AddField(
            model_name="awardrule",
            name="key_order",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="awardrule",
            name="max_per_game",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Most in a game",
            ),
        ),
        migrations.AddField(
            model_name="awardrule",
            name="max_per_night",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Most in a night",
            ),
        ),
        migrations.AddField(
            model_name="awardrule",
            name="money",
            field=league.rules.columns.ExactDecimalField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-1000000000),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="Money",
            ),
        ),
        migrations.AddField(
            model_name="awardrule",
            name="name",
            field=models.CharField(blank=True, max_length=100, null=True, verbose_name="Name"),
        ),
        migrations.AddField(
            model_name="awardrule",
            name="needs_games",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Must have played games 1 to",
            ),
        ),
        migrations.AddField(
            model_name="awardrule",
            name="points",
            field=league.rules.columns.ExactDecimalField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-1000000000),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="Points",
            ),
        ),
        migrations.AddField(
            model_name="awardrule",
            name="wins",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-100000),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Wins",
            ),
        ),
        migrations.AddField(
            model_name="boardrule",
            name="best",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Count the best",
            ),
        ),
        migrations.AddField(
            model_name="boardrule",
            name="drop",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Or drop the worst",
            ),
        ),
        migrations.AddField(
            model_name="boardrule",
            name="formula",
            field=models.TextField(blank=True, null=True, verbose_name="A placed finish is worth"),
        ),
        migrations.AddField(
            model_name="boardrule",
            name="key_order",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="boardrule",
            name="kinds",
            field=models.JSONField(
                blank=True,
                encoder=django.core.serializers.json.DjangoJSONEncoder,
                null=True,
                verbose_name="Only these kinds of game",
            ),
        ),
        migrations.AddField(
            model_name="boardrule",
            name="min_games",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Fewest games to be listed",
            ),
        ),
        migrations.AddField(
            model_name="boardrule",
            name="name",
            field=models.CharField(blank=True, max_length=100, null=True, verbose_name="Name"),
        ),
        migrations.AddField(
            model_name="boardrule",
            name="rank_by",
            field=models.CharField(
                blank=True,
                choices=[
                    ("points", "Points"),
                    ("all_points", "All points"),
                    ("average", "Average"),
                    ("games", "Games"),
                    ("wins", "Wins"),
                    ("knockouts", "Knockouts"),
                    ("bounties", "Bounties"),
                    ("cards", "Cards"),
                    ("final_chips", "Final chips"),
                    ("spent", "Spent"),
                    ("prizes", "Prizes"),
                    ("profit", "Profit"),
                    ("bounty_money", "Bounty money"),
                ],
                max_length=100,
                null=True,
                verbose_name="Ranked by",
            ),
        ),
        migrations.AddField(
            model_name="boardrule",
            name="tiebreaks",
            field=models.JSONField(
                blank=True,
                encoder=django.core.serializers.json.DjangoJSONEncoder,
                null=True,
                verbose_name="Tiebreaks, in order",
            ),
        ),
        migrations.AddField(
            model_name="bountyrule",
            name="cards",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-100000),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Cards",
            ),
        ),
        migrations.AddField(
            model_name="bountyrule",
            name="final_chips",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-1000000000),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="Chips for the final",
            ),
        ),
        migrations.AddField(
            model_name="bountyrule",
            name="key_order",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="bountyrule",
            name="money",
            field=league.rules.columns.ExactDecimalField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-1000000000),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="Money",
            ),
        ),
        migrations.AddField(
            model_name="bountyrule",
            name="name",
            field=models.CharField(blank=True, max_length=100, null=True, verbose_name="Name"),
        ),
        migrations.AddField(
            model_name="bountyrule",
            name="points",
            field=league.rules.columns.ExactDecimalField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-1000000000),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="Points",
            ),
        ),
        migrations.AddField(
            model_name="bountyrule",
            name="winner_keeps",
            field=models.BooleanField(blank=True, null=True, verbose_name="A wearer who wins keeps it"),
        ),
        migrations.AddField(
            model_name="bountyrule",
            name="wins",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-100000),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Wins",
            ),
        ),
        migrations.AddField(
            model_name="finalrule",
            name="board",
            field=models.CharField(blank=True, max_length=100, null=True, verbose_name="The stack's measures are from"),
        ),
        migrations.AddField(
            model_name="finalrule",
            name="first_month",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(12)],
                verbose_name="First month",
            ),
        ),
        migrations.AddField(
            model_name="finalrule",
            name="grace_days",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(366)],
                verbose_name="Days to wait for late results",
            ),
        ),
        migrations.AddField(
            model_name="finalrule",
            name="key_order",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="finalrule",
            name="months",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(12)],
                verbose_name="Months in a period",
            ),
        ),
        migrations.AddField(
            model_name="finalrule",
            name="name",
            field=models.CharField(blank=True, max_length=100, null=True, verbose_name="Name"),
        ),
        migrations.AddField(
            model_name="finalrule",
            name="stack",
            field=models.TextField(blank=True, null=True, verbose_name="Stack"),
        ),
        migrations.AddField(
            model_name="finalrule",
            name="win_cap",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="Most wins taken in",
            ),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="addon",
            field=league.rules.columns.ExactDecimalField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="Add-on",
            ),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="buy_in",
            field=league.rules.columns.ExactDecimalField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="Buy-in",
            ),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="cards_from_place",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Cards start at place",
            ),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="closed_early_cards",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Cards on closing early",
            ),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="key_order",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="knockout",
            field=models.TextField(blank=True, null=True, verbose_name="Points for each knockout"),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="let",
            field=models.JSONField(
                blank=True,
                encoder=django.core.serializers.json.DjangoJSONEncoder,
                null=True,
                verbose_name="Named values for formulas",
            ),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="lone_survivor_takes_all",
            field=models.BooleanField(blank=True, null=True, verbose_name="A lone survivor takes all the wins"),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="min_players",
            field=models.IntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(100000),
                ],
                verbose_name="Fewest players",
            ),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="name",
            field=models.CharField(blank=True, max_length=100, null=True, verbose_name="Name"),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="played",
            field=models.TextField(blank=True, null=True, verbose_name="Points for playing"),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="rebuy",
            field=league.rules.columns.ExactDecimalField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="Rebuy",
            ),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="runner_up_cards",
            field=models.JSONField(
                blank=True,
                encoder=django.core.serializers.json.DjangoJSONEncoder,
                null=True,
                verbose_name="Runner-up cards",
            ),
        ),
        migrations.AddField(
            model_name="gamekind",
            name="ties",
            field=models.CharField(
                blank=True,
                choices=[("higher", "The higher place"), ("lower", "The lower place"), ("share", "The mean")],
                max_length=100,
                null=True,
                verbose_name="Tied players score",
            ),
        ),
        migrations.AddField(
            model_name="pointtier",
            name="formula",
            field=models.TextField(blank=True, null=True, verbose_name="Formula"),
        ),
        migrations.AddField(
            model_name="pointtier",
            name="key_order",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AddField(
            model_name="pointtier",
            name="rest",
            field=league.rules.columns.ExactDecimalField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(-1000000000),
                    django.core.validators.MaxValueValidator(1000000000),
                ],
                verbose_name="The rest",
            ),
        ),
        migrations.AddField(
            model_name="ruleset",
            name="date_order",
            field=models.CharField(
                blank=True,
                choices=[("mdy", "March 4th"), ("dmy", "The 3rd of April")],
                max_length=100,
                null=True,
                verbose_name="A date such as 03/04/2026 is",
            ),
        ),
        migrations.AddField(
            model_name="ruleset",
            name="default_board",
            field=models.CharField(blank=True, max_length=100, null=True, verbose_name="Default board"),
        ),
        migrations.AddField(
            model_name="ruleset",
            name="denominations",
            field=models.JSONField(
                blank=True,
                encoder=django.core.serializers.json.DjangoJSONEncoder,
                null=True,
                verbose_name="Chip values",
            ),
        ),
        migrations.AddField(
            model_name="ruleset",
            name="key_order",
            field=models.JSONField(default=list, editable=False),
        ),
        migrations.AlterField(
            model_name="awardrule",
            name="rule_set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="awards", to="points.ruleset"
            ),
        ),
        migrations.AlterField(
            model_name="boardrule",
            name="rule_set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="boards", to="points.ruleset"
            ),
        ),
        migrations.AlterField(
            model_name="bountyrule",
            name="rule_set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="bounties", to="points.ruleset"
            ),
        ),
        migrations.AlterField(
            model_name="finalrule",
            name="rule_set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="finals", to="points.ruleset"
            ),
        ),
        migrations.AlterField(
            model_name="gamekind",
            name="rule_set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="games", to="points.ruleset"
            ),
        ),
        migrations.AlterField(
            model_name="pointtier",
            name="from_players",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="nightrule",
            name="final",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="night", to="points.finalrule"
            ),
        ),
        migrations.AddField(
            model_name="nightrule",
            name="kind",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="night", to="points.gamekind"
            ),
        ),
        migrations.AddField(
            model_name="prizerule",
            name="night",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="prizes", to="points.nightrule"
            ),
        ),
        migrations.AddField(
            model_name="routerule",
            name="final",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="routes", to="points.finalrule"
            ),
        ),
        migrations.AddField(
            model_name="tierplace",
            name="tier",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="places", to="points.pointtier"
            ),
        ),
        migrations.AddField(
            model_name="winnersrule",
            name="kind",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="winners", to="points.gamekind"
            ),
        ),
        migrations.RunPython(_fill_columns),
        migrations.RemoveField(
            model_name="awardrule",
            name="settings",
        ),
        migrations.RemoveField(
            model_name="boardrule",
            name="settings",
        ),
        migrations.RemoveField(
            model_name="bountyrule",
            name="settings",
        ),
        migrations.RemoveField(
            model_name="finalrule",
            name="settings",
        ),
        migrations.RemoveField(
            model_name="gamekind",
            name="settings",
        ),
        migrations.RemoveField(
            model_name="pointtier",
            name="settings",
        ),
        migrations.RemoveField(
            model_name="ruleset",
            name="settings",
        ),
        migrations.AlterField(
            model_name="finalrule",
            name="months",
            field=models.IntegerField(
                blank=True,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(12)],
                verbose_name="Months in a period",
            ),
        ),
        migrations.AddConstraint(
            model_name="awardrule",
            constraint=models.UniqueConstraint(fields=("rule_set", "key"), name="one_awardrule_per_key"),
        ),
        migrations.AddConstraint(
            model_name="awardrule",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("wins__range", (-100000, 100000)),
                    ("cards__range", (-100000, 100000)),
                    ("chips__range", (-1000000000, 1000000000)),
                    ("final_chips__range", (-1000000000, 1000000000)),
                    ("max_per_game__range", (0, 100000)),
                    ("max_per_night__range", (0, 100000)),
                    ("needs_games__range", (0, 100000)),
                ),
                name="awardrule_within_limits",
            ),
        ),
        migrations.AddConstraint(
            model_name="boardrule",
            constraint=models.UniqueConstraint(fields=("rule_set", "key"), name="one_boardrule_per_key"),
        ),
        migrations.AddConstraint(
            model_name="boardrule",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "rank_by__in",
                        [
                            "points",
                            "all_points",
                            "average",
                            "games",
                            "wins",
                            "knockouts",
                            "bounties",
                            "cards",
                            "final_chips",
                            "spent",
                            "prizes",
                            "profit",
                            "bounty_money",
                        ],
                    ),
                    ("best__range", (1, 100000)),
                    ("drop__range", (0, 100000)),
                    ("min_games__range", (0, 100000)),
                ),
                name="boardrule_within_limits",
            ),
        ),
        migrations.AddConstraint(
            model_name="bountyrule",
            constraint=models.UniqueConstraint(fields=("rule_set", "key"), name="one_bountyrule_per_key"),
        ),
        migrations.AddConstraint(
            model_name="bountyrule",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("wins__range", (-100000, 100000)),
                    ("cards__range", (-100000, 100000)),
                    ("final_chips__range", (-1000000000, 1000000000)),
                ),
                name="bountyrule_within_limits",
            ),
        ),
        migrations.AddConstraint(
            model_name="finalrule",
            constraint=models.UniqueConstraint(fields=("rule_set", "key"), name="one_finalrule_per_key"),
        ),
        migrations.AddConstraint(
            model_name="finalrule",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("months__range", (1, 12)),
                    ("first_month__range", (1, 12)),
                    ("grace_days__range", (0, 366)),
                    ("win_cap__range", (1, 1000000000)),
                ),
                name="finalrule_within_limits",
            ),
        ),
        migrations.AddConstraint(
            model_name="gamekind",
            constraint=models.UniqueConstraint(fields=("rule_set", "key"), name="one_gamekind_per_key"),
        ),
        migrations.AddConstraint(
            model_name="gamekind",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("ties__in", ["higher", "lower", "share"]),
                    ("min_players__range", (0, 100000)),
                    ("cards_from_place__range", (1, 100000)),
                    ("closed_early_cards__range", (0, 100000)),
                ),
                name="gamekind_within_limits",
            ),
        ),
        migrations.AddConstraint(
            model_name="pointtier",
            constraint=models.UniqueConstraint(fields=("kind", "from_players"), name="one_tier_per_field_size"),
        ),
        migrations.AddConstraint(
            model_name="pointtier",
            constraint=models.CheckConstraint(
                condition=models.Q(("from_players__range", (0, 100000))), name="pointtier_within_limits"
            ),
        ),
        migrations.AddConstraint(
            model_name="ruleset",
            constraint=models.CheckConstraint(
                condition=models.Q(("date_order__in", ["mdy", "dmy"])), name="ruleset_within_limits"
            ),
        ),
        migrations.AddConstraint(
            model_name="nightrule",
            constraint=models.CheckConstraint(
                condition=models.Q(("kind", None), ("final", None), _connector="XOR"), name="night_has_one_owner"
            ),
        ),
        migrations.AddConstraint(
            model_name="nightrule",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("minimum_age__range", (0, 10000)),
                    ("next_game_order__in", ["arrival", "knockout"]),
                    ("stand_in_minutes__range", (0, 10000)),
                    ("no_game_minutes__range", (0, 10000)),
                    ("stack__range", (0, 1000000000)),
                    ("bounty_stack__range", (0, 1000000000)),
                    ("entry_levels__range", (0, 10000)),
                    ("entry_closes_with_left__range", (0, 10000)),
                    ("late_chips__range", (0, 1000000000)),
                    ("late_minutes__range", (0, 10000)),
                    ("level_minutes__range", (1, 10000)),
                    ("final_table_minutes_per_player__range", (0, 10000)),
                    ("hold_level__range", (0, 10000)),
                    ("hold_minutes_left__range", (0, 10000)),
                    ("time_limit_minutes__range", (0, 10000)),
                    ("decision_seconds__range", (0, 10000)),
                    ("count_seconds__range", (0, 10000)),
                    ("seating__in", ["free", "arrival", "random"]),
                    ("table_size__range", (2, 100)),
                    ("final_table__range", (0, 10000)),
                    ("break_below__range", (0, 10000)),
                    ("balance__in", ["any", "next-big-blind"]),
                    ("absent_minutes__range", (0, 10000)),
                    ("absent_orbits__range", (0, 10000)),
                    ("time_outs_to_leave__range", (0, 10000)),
                    ("rebuy_chips__range", (0, 1000000000)),
                    ("rebuy_minutes__range", (0, 10000)),
                    ("rebuy_at_most__range", (0, 1000000000)),
                    ("rebuy_at_most_percent__range", (0, 100)),
                    ("max_rebuys__range", (0, 10000)),
                    ("addon_chips__range", (0, 1000000000)),
                    ("addon_minutes__range", (0, 10000)),
                ),
                name="nightrule_within_limits",
            ),
        ),
        migrations.AddConstraint(
            model_name="prizerule",
            constraint=models.CheckConstraint(
                condition=models.Q(("from_players__range", (1, 1000000000))), name="prizerule_within_limits"
            ),
        ),
        migrations.AddConstraint(
            model_name="routerule",
            constraint=models.CheckConstraint(
                condition=models.Q(("top__range", (1, 1000000000)), ("per__in", ["league", "region", "venue"])),
                name="routerule_within_limits",
            ),
        ),
        migrations.AddConstraint(
            model_name="tierplace",
            constraint=models.UniqueConstraint(fields=("tier", "place"), name="one_figure_per_place"),
        ),
        migrations.AddConstraint(
            model_name="tierplace",
            constraint=models.CheckConstraint(condition=models.Q(("place__gte", 1)), name="places_start_at_first"),
        ),
        migrations.AddConstraint(
            model_name="winnersrule",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("tables__range", (1, 100000)), ("from_players__range", (0, 100000)), ("wins__range", (0, 100000))
                ),
                name="winnersrule_within_limits",
            ),
        ),
    ]
