import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import league.figures


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("league", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Adjustment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateField()),
                ("points", league.figures.FigureField(default=0)),
                (
                    "games",
                    models.IntegerField(default=0, help_text="With games, the points also count toward the average."),
                ),
                ("wins", models.IntegerField(default=0)),
                ("cards", models.IntegerField(default=0)),
                ("final_chips", models.IntegerField(default=0)),
                ("note", models.CharField(help_text="Shown on the player's page.", max_length=500)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="adjustments", to="league.league"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="adjustments", to="league.player"
                    ),
                ),
                (
                    "venue",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="adjustments",
                        to="league.venue",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ColumnChoice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "what",
                    models.CharField(
                        choices=[
                            ("results", "Results"),
                            ("players", "Players"),
                            ("venues", "Venues"),
                            ("awards", "Awards"),
                            ("adjustments", "Adjustments"),
                        ],
                        max_length=20,
                    ),
                ),
                ("heading", models.TextField()),
                ("column", models.CharField(blank=True, max_length=30)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="league.league"
                    ),
                ),
                (
                    "venue",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="league.venue"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DistinctPair",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="league.league"
                    ),
                ),
                (
                    "one",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="league.player"
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="league.player"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("date", models.DateField()),
                (
                    "time",
                    models.TimeField(
                        blank=True,
                        help_text="With a time, the night is announced and a result is expected.",
                        null=True,
                        verbose_name="start time",
                    ),
                ),
                ("scheduled", models.BooleanField(default=False, editable=False)),
                ("cancelled", models.BooleanField(default=False)),
                ("note", models.CharField(blank=True, help_text="Shown to players.", max_length=200)),
                ("revision", models.BigIntegerField(default=0, editable=False)),
                (
                    "league",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="league.league",
                    ),
                ),
                (
                    "venue",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="events",
                        to="league.venue",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Game",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label", models.CharField(default="1", max_length=60, verbose_name="game")),
                (
                    "status",
                    models.CharField(
                        choices=[("running", "Running"), ("finished", "Finished"), ("void", "Void")],
                        default="finished",
                        max_length=10,
                    ),
                ),
                ("kind", models.CharField(max_length=60)),
                ("final", models.CharField(blank=True, max_length=60)),
                ("players", models.PositiveIntegerField(default=0, verbose_name="field")),
                ("tables", models.PositiveIntegerField(default=1)),
                ("remaining", models.PositiveIntegerField(blank=True, null=True)),
                ("buy_in", league.figures.FigureField(blank=True, null=True)),
                ("version", models.PositiveIntegerField(default=1)),
                ("by_hand", models.BooleanField(default=False)),
                ("token", models.UUIDField(editable=False, null=True, unique=True)),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="games",
                        to="tournaments.event",
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="games", to="league.league"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Finish",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("place", models.PositiveIntegerField(null=True)),
                ("disqualified", models.BooleanField(default=False)),
                ("guest", models.BooleanField(default=False)),
                ("knockouts", models.PositiveIntegerField(null=True)),
                ("bounty_worn", models.CharField(blank=True, max_length=60)),
                ("bounties", models.PositiveIntegerField(default=0)),
                ("rebuys", models.PositiveIntegerField(default=0)),
                ("addons", models.PositiveIntegerField(default=0)),
                ("spent", league.figures.FigureField(null=True)),
                ("prize", league.figures.FigureField(default=0)),
                ("adjustment", league.figures.FigureField(default=0)),
                ("points", league.figures.FigureField(null=True)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="finishes", to="league.player"
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="finishes",
                        to="tournaments.game",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "finishes",
            },
        ),
        migrations.CreateModel(
            name="Award",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("award", models.CharField(max_length=60)),
                ("count", models.PositiveIntegerField(default=1)),
                ("hand", models.CharField(blank=True, max_length=5)),
                ("note", models.CharField(blank=True, max_length=500)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="awards", to="league.league"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="awards", to="league.player"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="awards", to="tournaments.event"
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="awards",
                        to="tournaments.game",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "what",
                    models.CharField(
                        choices=[
                            ("results", "Results"),
                            ("players", "Players"),
                            ("venues", "Venues"),
                            ("awards", "Awards"),
                            ("adjustments", "Adjustments"),
                        ],
                        max_length=20,
                    ),
                ),
                ("title", models.TextField(verbose_name="files")),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Not applied"), ("applied", "Applied"), ("undone", "Undone")],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="when")),
                ("applied_at", models.DateTimeField(null=True)),
                ("summary", models.CharField(blank=True, max_length=200, verbose_name="result")),
                ("options", models.JSONField(default=dict)),
                ("preview", models.JSONField(default=dict)),
                ("journal", models.JSONField(default=dict)),
                ("job_id", models.BigIntegerField(null=True)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="league.league"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="by",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="ImportFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("size", models.BigIntegerField()),
                ("packed", models.BinaryField()),
                ("answers", models.JSONField(default=dict)),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="tournaments.import"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Knockout",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("bust", models.PositiveIntegerField(default=0)),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("bounty", models.CharField(blank=True, max_length=60)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="knockouts_given", to="league.player"
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="knockouts", to="tournaments.game"
                    ),
                ),
                (
                    "loser",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="knockouts_taken", to="league.player"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="NightStep",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("at", models.DateTimeField()),
                ("kind", models.CharField(max_length=20)),
                ("data", models.JSONField(default=dict)),
                ("token", models.UUIDField(null=True)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="tournaments.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="check_ins",
                        to="league.player",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlayerMerge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("moved", models.JSONField(default=dict)),
                (
                    "duplicate",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="league.player"
                    ),
                ),
                (
                    "kept",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="merges", to="league.player"
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="league.league"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "weekday",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Monday"),
                            (1, "Tuesday"),
                            (2, "Wednesday"),
                            (3, "Thursday"),
                            (4, "Friday"),
                            (5, "Saturday"),
                            (6, "Sunday"),
                        ],
                        verbose_name="day",
                    ),
                ),
                ("time", models.TimeField(help_text="In the league's time zone.", verbose_name="start time")),
                (
                    "every_weeks",
                    models.PositiveSmallIntegerField(
                        default=1,
                        help_text="1 for every week, 2 for every other week.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(8),
                        ],
                        verbose_name="weeks apart",
                    ),
                ),
                (
                    "start",
                    models.DateField(help_text="Results are expected from this day on.", verbose_name="first day"),
                ),
                (
                    "end",
                    models.DateField(
                        blank=True, help_text="Blank while it carries on.", null=True, verbose_name="last day"
                    ),
                ),
                (
                    "note",
                    models.CharField(
                        blank=True, help_text="Shown to players, such as “Sign up by 6:45”.", max_length=200
                    ),
                ),
                ("made_through", models.DateField(editable=False, null=True)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="schedules", to="league.league"
                    ),
                ),
                (
                    "venue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="schedules", to="league.venue"
                    ),
                ),
            ],
            options={
                "verbose_name": "weekly schedule",
                "ordering": ["weekday", "time"],
            },
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["league", "date"], name="tournaments_league__def386_idx"),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.UniqueConstraint(fields=("venue", "date"), name="one_event_per_night"),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(fields=("event", "label"), name="one_game_per_label"),
        ),
        migrations.AddConstraint(
            model_name="finish",
            constraint=models.UniqueConstraint(fields=("game", "player"), name="one_finish_per_player"),
        ),
        migrations.AddConstraint(
            model_name="nightstep",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="one_step_per_number"),
        ),
        migrations.AddConstraint(
            model_name="nightstep",
            constraint=models.UniqueConstraint(fields=("game", "token"), name="one_step_per_token"),
        ),
        migrations.AddConstraint(
            model_name="schedule",
            constraint=models.CheckConstraint(
                condition=models.Q(("end__isnull", True), ("end__gte", models.F("start")), _connector="OR"),
                name="schedule_runs_forward",
                violation_error_message="The last day is before the first.",
            ),
        ),
    ]
