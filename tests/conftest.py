import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.browser", "tests.support.mail"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=8)
settings.load_profile("seeded")

# Locks, transactions, migrations, bulk writes, sums, ordering, and text that PostgreSQL refuses. Matched in test ids.
ON_BOTH_DATABASES = (
    "access/test_walk.py::test_a_bad_query_string",
    "access/test_walk.py::test_whoever_a_rule_names",
    "league/test_audit",
    "league/test_backups",
    "league/test_jobs",
    "league/test_leaving",
    "league/test_monitoring",
    "league/roster/",
    "league/rules/test_",
    "operations/test_crashes",
    "operations/test_writers",
    "points/api/",
    "points/finals/",
    "points/invitations/test_replying",
    "points/pools/",
    "points/rule_changes/",
    "points/scores/",
    "points/standings/",
    "points/test_exports",
    "points/test_properties",
    "site/test_every_page",
    "tournaments/calendar/",
    "tournaments/corrections/",
    "tournaments/identity/",
    "tournaments/results/",
    "imports/test_importing",
    "imports/test_undoing",
    "night/test_recording",
)
# Those that ask for every page, run every migration, or play out a long history.
SLOW = (
    "access/test_walk",
    "league/test_backups",
    "site/test_every_page",
    "test_rules_editor.py::test_opening_and_reviewing_any_section",
    "finals/test_catching_up",
    "test_stored_boards.py::test_whatever_is_stored_or_cached",
    "test_exports.py::test_an_export_imported_into_an_empty_league",
    "test_properties.py::test_a_rebuild",
    "test_previews.py::test_preview_and_import_give_the_same",
    "test_season_presets.py::test_the_demo",
)
# Those that open pages with clients of their own. Any test that takes the `client` fixture does too.
OPEN_PAGES = (
    "league/access/test_accounts",
    "league/mail/test_staff_mail",
    "points/api/",
    "points/invitations/",
    "points/site/",
    "tournaments/corrections/",
)
# One test of each main screen stays in `make test`.
QUICK_PAGES = (
    "test_one_screen_stores_places_ties_knockouts_bounties_and_awards",
    "test_rankings_open_on_the_finals_period_with_movement_since_the_week_before",
    "test_a_game_can_be_played_with_plain_forms_and_a_form_sent_twice_counts_once",
    "test_standings_follow_the_board_range_and_venue",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if any(part in item.nodeid for part in ON_BOTH_DATABASES) and not item.get_closest_marker("browser"):
            item.add_marker("database")
        if any(part in item.nodeid for part in SLOW) and "stated_rule" not in item.name:
            item.add_marker("slow")
        opens_pages = "client" in item.fixturenames or any(part in item.nodeid for part in OPEN_PAGES)
        if opens_pages and item.name not in QUICK_PAGES:
            item.add_marker("pages")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """With CHIPLEADER_NO_SKIPS set, as in CI, a test that lacks its browser or server fails instead of skipping."""
    report = yield
    if report.skipped and os.environ.get("CHIPLEADER_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"{item.nodeid} may not skip: {report.longrepr[-1]}"
    return report
