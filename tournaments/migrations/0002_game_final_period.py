from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0001_initial")]

    operations = [migrations.AddField("game", "final_period", models.DateField(blank=True, null=True))]
