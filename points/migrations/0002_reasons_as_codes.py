"""Reasons that were stored as words stay as they are, except the one whose code a page needs.

That is a place which earned nothing, since the public pages leave its line out.
"""

import json
import re
from typing import Any

from django.db import migrations, models

BLANK_PLACE = re.compile(r"(\d+)(?:st|nd|rd|th) of (\d+)")


def code_blank_places(apps: Any, schema_editor: Any) -> None:
    scores = apps.get_model("points", "Score").objects.filter(game__isnull=False, lines__contains=" of ")
    update, last = "UPDATE points_score SET lines = %s WHERE id = %s", 0
    while batch := list(scores.filter(pk__gt=last).order_by("pk").values_list("pk", "lines")[:20_000]):
        last, changed = batch[-1][0], []
        for pk, text in batch:
            old = json.loads(text)
            new = [coded(line) for line in old]
            if new != old:
                changed.append((json.dumps(new, separators=(",", ":")), pk))
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany(update, changed)


def coded(line: list[Any]) -> list[Any]:
    match = len(line) == 1 and isinstance(line[0], str) and BLANK_PLACE.fullmatch(line[0])
    return [["place", int(match[1]), int(match[2])]] if match else line


class Migration(migrations.Migration):
    dependencies = [("points", "0001_initial")]

    operations = [
        migrations.AddField("frozenplace", "reason_data", models.TextField(blank=True, default="")),
        migrations.RunPython(code_blank_places),
    ]
