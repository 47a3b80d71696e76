from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0003_code_page"),
    ]

    operations = [
        migrations.CreateModel(
            name="Throttle",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("count", models.PositiveIntegerField(default=0)),
                ("ends_at", models.DateTimeField(db_index=True)),
            ],
        ),
    ]
