import os

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.browser"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """With CHIPLEADER_NO_SKIPS set, as in CI, a test that lacks its browser or server fails instead of skipping."""
    report = yield
    if report.skipped and os.environ.get("CHIPLEADER_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"{item.nodeid} may not skip: {report.longrepr[-1]}"
    return report
