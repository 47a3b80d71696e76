"""A heat is named by its final's key and its area, as in "bar/v12". That name goes wherever a final's key does."""

import re

from league.models.areas import WHOLE_LEAGUE, Area

# A region, a venue, or a venue and a weekday. No final's own key has a slash.
HEAT_SUFFIX = r"/(?:r([0-9]{1,18})|v([0-9]{1,18})(?:-([0-6]))?)"


def split_key(key: str) -> tuple[str, Area]:
    if match := re.fullmatch(f"([^/]+){HEAT_SUFFIX}", key):
        final, *ids = match.groups()
        return final, Area(*(None if pk is None else int(pk) for pk in ids))
    return key, WHOLE_LEAGUE


def heat_lookups(key: str, path: str = "") -> dict[str, object]:
    """What picks out the `FinalPeriod` rows of a final or a heat, from a model that reaches them by `path`."""
    final, area = split_key(key.replace("\0", ""))
    columns = {"final": final, "heat_region": area.region, "heat_venue": area.venue, "heat_weekday": area.weekday}
    return {path + column: value for column, value in columns.items()}
