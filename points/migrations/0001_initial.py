import datetime
from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import league.figures


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("league", "0001_initial"),
        ("tournaments", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="GameKind",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=60)),
                ("settings", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Export",
            fields=[],
            options={
                "verbose_name_plural": "export",
                "proxy": True,
                "default_permissions": (),
                "indexes": [],
                "constraints": [],
            },
            bases=("league.league",),
        ),
        migrations.CreateModel(
            name="FinalPeriod",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("final", models.CharField(max_length=60)),
                ("name", models.TextField()),
                ("start", models.DateField(verbose_name="first day")),
                ("end", models.DateField(verbose_name="last day")),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("closed", "Closed"), ("reopened", "Reopened")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("held_on", models.DateField(blank=True, null=True, verbose_name="date of the final")),
                ("closed_at", models.DateTimeField(null=True)),
                ("rules", models.TextField(blank=True)),
                ("differences", models.PositiveIntegerField(default=0)),
                ("reviewed_revision", models.BigIntegerField(default=0)),
                ("touched_revision", models.BigIntegerField(default=0)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="final_periods", to="league.league"
                    ),
                ),
                (
                    "venue",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="league.venue",
                    ),
                ),
            ],
            options={
                "verbose_name": "final",
                "ordering": ["end"],
            },
        ),
        migrations.CreateModel(
            name="DoorCheckIn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="league.player"
                    ),
                ),
                (
                    "period",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="check_ins", to="points.finalperiod"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Credit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField(null=True)),
                ("wins", models.BigIntegerField(default=0)),
                ("chips", league.figures.FigureField(default=0)),
                ("seats", models.SmallIntegerField(default=0)),
                ("settled", models.TextField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="league.player"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="credits", to="points.finalperiod"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="FrozenPlace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "part",
                    models.CharField(
                        choices=[
                            ("seats", "Seats"),
                            ("alternates", "Alternates"),
                            ("barred", "Barred"),
                            ("others", "Others"),
                        ],
                        max_length=10,
                    ),
                ),
                ("route", models.TextField(blank=True)),
                ("where", models.TextField(blank=True)),
                ("reason", models.TextField(blank=True)),
                ("stack", league.figures.FigureField(null=True)),
                ("working", models.TextField()),
                (
                    "period",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="places", to="points.finalperiod"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="league.player"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FrozenWins",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("carried_in", models.BigIntegerField()),
                ("earned", models.BigIntegerField()),
                ("carried_out", models.BigIntegerField()),
                (
                    "period",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="wins", to="points.finalperiod"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="league.player"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PointTier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("from_players", models.PositiveIntegerField()),
                ("settings", models.TextField(blank=True)),
                (
                    "kind",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tiers", to="points.gamekind"
                    ),
                ),
            ],
            options={
                "ordering": ["from_players"],
            },
        ),
        migrations.CreateModel(
            name="Promotion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, max_length=100)),
                ("start", models.DateField(verbose_name="first day")),
                ("end", models.DateField(verbose_name="last day")),
                (
                    "points",
                    league.figures.FigureField(
                        blank=True,
                        help_text="Multiplies the points for playing and for the place. 2 is a double-point day.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0")),
                            django.core.validators.MaxValueValidator(Decimal("1000")),
                        ],
                        verbose_name="points times",
                    ),
                ),
                (
                    "wins",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Multiplies the wins of a game played to its end.",
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(1000)],
                        verbose_name="wins times",
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="promotions", to="league.league"
                    ),
                ),
                (
                    "venue",
                    models.ForeignKey(
                        blank=True,
                        help_text="Blank for all venues.",
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="promotions",
                        to="league.venue",
                    ),
                ),
            ],
            options={
                "ordering": ["-start", "pk"],
            },
        ),
        migrations.CreateModel(
            name="RuleSet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("start", models.DateField(default=datetime.date(1, 1, 1), verbose_name="in force from")),
                ("settings", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="saved")),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rule_sets", to="league.league"
                    ),
                ),
            ],
            options={
                "verbose_name": "rules",
                "verbose_name_plural": "rules",
                "ordering": ["start"],
            },
        ),
        migrations.AddField(
            model_name="gamekind",
            name="rule_set",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="points.ruleset"),
        ),
        migrations.CreateModel(
            name="FinalRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=60)),
                ("settings", models.TextField(blank=True)),
                (
                    "rule_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="points.ruleset"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="BountyRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=60)),
                ("settings", models.TextField(blank=True)),
                (
                    "rule_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="points.ruleset"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="BoardRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=60)),
                ("settings", models.TextField(blank=True)),
                (
                    "rule_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="points.ruleset"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="AwardRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=60)),
                ("settings", models.TextField(blank=True)),
                (
                    "rule_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="points.ruleset"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ScoreBook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("live", models.BooleanField(default=False)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="league.league"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateField()),
                ("kind", models.CharField(blank=True, max_length=60)),
                ("place", models.IntegerField(null=True)),
                ("games", models.IntegerField()),
                ("knockouts", models.IntegerField()),
                ("bounties", models.IntegerField()),
                ("points", models.BigIntegerField()),
                ("wins", models.BigIntegerField()),
                ("cards", models.BigIntegerField()),
                ("chips", models.BigIntegerField()),
                ("final_chips", models.BigIntegerField()),
                ("spent", models.BigIntegerField()),
                ("prizes", models.BigIntegerField()),
                ("bounty_money", models.BigIntegerField()),
                ("board_points", models.TextField(blank=True)),
                ("lines", models.TextField()),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tournaments.event",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="tournaments.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="league.player",
                    ),
                ),
                (
                    "venue",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="league.venue",
                    ),
                ),
                (
                    "book",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="points.scorebook",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SeatOverride",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "action",
                    models.CharField(
                        choices=[("grant", "Seat granted"), ("withdraw", "Seat withdrawn"), ("stack", "Stack changed")],
                        max_length=10,
                    ),
                ),
                ("stack", league.figures.FigureField(default=0)),
                ("move_up", models.BooleanField(default=True)),
                ("reason", models.TextField(help_text="Never public.")),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "period",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="overrides", to="points.finalperiod"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="league.player"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="finalperiod",
            constraint=models.UniqueConstraint(fields=("league", "final", "end"), name="one_period_per_last_day"),
        ),
        migrations.AddConstraint(
            model_name="promotion",
            constraint=models.CheckConstraint(
                condition=models.Q(("end__gte", models.F("start"))),
                name="promotion_runs_forward",
                violation_error_message="The last day is before the first.",
            ),
        ),
        migrations.AddConstraint(
            model_name="promotion",
            constraint=models.CheckConstraint(
                condition=models.Q(("points__isnull", False), ("wins__isnull", False), _connector="OR"),
                name="promotion_multiplies_something",
                violation_error_message="Give a multiplier for points, for wins or for both.",
            ),
        ),
        migrations.AddConstraint(
            model_name="ruleset",
            constraint=models.UniqueConstraint(fields=("league", "start"), name="one_rule_set_per_day"),
        ),
        migrations.AddConstraint(
            model_name="scorebook",
            constraint=models.UniqueConstraint(
                condition=models.Q(("live", True)), fields=("league",), name="one_live_book"
            ),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(fields=["book", "date"], name="points_scor_book_id_2eded2_idx"),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(fields=["book", "player", "date"], name="points_scor_book_id_a84c3d_idx"),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(fields=["book", "event"], name="points_scor_book_id_6e2d3f_idx"),
        ),
    ]
