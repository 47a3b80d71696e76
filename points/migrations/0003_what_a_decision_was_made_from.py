from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("points", "0002_reasons_as_codes")]

    operations = [
        migrations.AddField("frozenplace", "wins", models.BigIntegerField(null=True)),
        migrations.AddField("seatoverride", "passed_over", models.JSONField(default=list)),
    ]
