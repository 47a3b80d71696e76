"""A route's key `final` needs the name that the link to its own final had."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("points", "0006_boards_with_formulas")]

    operations = [migrations.RenameField("routerule", "final", "final_rule")]
