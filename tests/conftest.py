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
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if any(part in item.nodeid for part in ON_BOTH_DATABASES) and not item.get_closest_marker("browser"):
            item.add_marker("database")
        if any(part in item.nodeid for part in SLOW) and "stated_rule" not in item.name:
            item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """With CHIPLEADER_NO_SKIPS set, as in CI, a test that lacks its browser or server fails instead of skipping."""
    report = yield
    if report.skipped and os.environ.get("CHIPLEADER_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"{item.nodeid} may not skip: {report.longrepr[-1]}"
    return report
