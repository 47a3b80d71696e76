import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0006_optout_email"),
    ]

    operations = [
        migrations.AddField(
            model_name="invitation",
            name="region",
            field=models.ForeignKey(
                blank=True,
                help_text="For a regional manager.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="league.region",
            ),
        ),
        migrations.AddField(
            model_name="staff",
            name="region",
            field=models.ForeignKey(
                blank=True,
                help_text="For a regional manager.",
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="managers",
                to="league.region",
            ),
        ),
        migrations.AlterField(
            model_name="invitation",
            name="role",
            field=models.CharField(
                choices=[
                    ("manager", "Manager: runs the league"),
                    ("regional", "Regional manager: runs one region's venues, hosts, results and heats"),
                    ("host", "Host: enters results for their own venues"),
                    ("member", "Member: can see a private league"),
                ],
                default="host",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="staff",
            name="role",
            field=models.CharField(
                choices=[
                    ("manager", "Manager: runs the league"),
                    ("regional", "Regional manager: runs one region's venues, hosts, results and heats"),
                    ("host", "Host: enters results for their own venues"),
                    ("member", "Member: can see a private league"),
                ],
                default="host",
                max_length=10,
            ),
        ),
    ]
