"""Chromium for tests marked `browser`. Use `page` with pytest-django's `live_server`."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.support.leagues import PASSWORD

PHONE = {"width": 375, "height": 740}
DESKTOP = {"width": 1280, "height": 900}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# A test pattern in place of a camera. A page still has to be granted it.
CAMERA = ["--use-fake-device-for-media-stream"]


@pytest.fixture(scope="session")
def browser():
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    path = os.environ.get("CHROMIUM") or next(filter(None, found), None)
    if path is None:
        pytest.skip("needs Chromium: install it, or set CHROMIUM to its path")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET + CAMERA)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser, live_server):
    """A phone-sized page on the live server. The test fails if it logs an error that is left in `page.errors`."""
    context = browser.new_context(viewport=PHONE, base_url=live_server.url)
    page = context.new_page()
    page.errors = []
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    yield page
    context.close()
    assert page.errors == []


def log_in(page, user):
    page.goto("/admin/login/?next=/admin/")
    page.fill("[name=username]", user.username)
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    page.wait_for_url(lambda url: "login" not in url)


def assert_sound(page):
    """No sideways scroll, and no serious or critical accessibility finding."""
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth") <= 0, page.url
    # To preload imported stylesheets axe writes them inline, which the content security policy reports as an error.
    violations = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    findings = [found for found in violations if found["impact"] in ("serious", "critical")]
    assert [(found["id"], [node["html"][:150] for node in found["nodes"][:3]]) for found in findings] == [], page.url
