import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0008_playerlogin_player_display_name_and_more"),
        ("points", "0011_routes_with_formulas"),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredBoard",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=32)),
                ("start", models.DateField(null=True)),
                ("end", models.DateField(null=True)),
                ("revision", models.BigIntegerField()),
                ("players", models.IntegerField()),
                ("basis", models.JSONField()),
                ("totals", models.BinaryField()),
                (
                    "league",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="league.league",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("league", "key"), name="one_stored_board_per_key")],
            },
        ),
    ]
