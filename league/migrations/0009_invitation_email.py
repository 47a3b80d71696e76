from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("league", "0008_playerlogin_player_display_name_and_more"),
    ]

    operations = [
        migrations.AddField(
            model_name="invitation",
            name="email",
            field=models.EmailField(
                blank=True, default="", help_text="The link is emailed here, if there is a mail server.", max_length=254
            ),
        ),
    ]
