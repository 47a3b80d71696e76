import re

import pytest


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        *((f"/pub/{rest}", True) for rest in ("", "rankings/?board=wins&page=2", "players/7/", "calendar.ics")),
        *((f"/pub/rankings{rest}", False) for rest in ("/?sort=-wins", "/?board=wins&sort=games", ".csv", ".xlsx?v=1")),
        ("/pub/players/?q=ann", False),
        ("/pub/rankings/?period=all&q=ann", False),
        ("/admin/login/", False),
    ],
)
def test_crawlers_are_kept_off_sorts_searches_and_downloads(client, path, allowed):
    response = client.get("/robots.txt")
    assert response["Content-Type"].startswith("text/plain")
    first, *rules = response.text.splitlines()
    assert first == "User-agent: *"
    patterns = [re.escape(rule.removeprefix("Disallow: ")).replace(r"\*", ".*") for rule in rules]
    assert any(re.match(pattern, path) for pattern in patterns) != allowed
