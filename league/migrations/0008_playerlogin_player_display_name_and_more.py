import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0007_invitation_region_staff_region_alter_invitation_role_and_more"),
    ]

    operations = [
        migrations.CreateModel(
            name="PlayerLogin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                ("first_signed_in", models.DateField(null=True)),
                ("new_email", models.EmailField(blank=True, max_length=254)),
                ("asked_to_be_anonymised", models.DateTimeField(null=True)),
                ("told", models.JSONField(default=dict)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="player",
            name="display_name",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="Shown in public in place of the name. A player who signs in can choose it.",
                max_length=40,
            ),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(
                condition=models.Q(("display_name__gt", "")),
                fields=["league", "display_name"],
                name="player_by_display_name",
            ),
        ),
        migrations.AddField(
            model_name="playerlogin",
            name="player",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="login", to="league.player"
            ),
        ),
    ]
