from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("points", "0003_rules_in_columns")]

    operations = [
        migrations.AddField("frozenplace", "wins", models.BigIntegerField(null=True)),
        migrations.AddField("seatoverride", "passed_over", models.JSONField(default=list)),
    ]
