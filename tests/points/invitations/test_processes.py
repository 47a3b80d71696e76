"""Invitations with real processes, set up through the environment as an operator would."""

import csv
import io
import urllib.request

import pytest

from league.models import Email
from tests.support.invitations import seats
from tests.support.servers import PATIENCE, redis_server, shared_install, wait_until

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.processes]


def install(settings, mail_server, broker=""):
    mail = {"EMAIL_URL": f"smtp://127.0.0.1:{mail_server.port}", "CHIPLEADER_FROM": "The Cup <cup@example.org>"}
    return shared_install(settings.HOME, broker, CHIPLEADER_URL="https://league.example", **mail)


def test_serve_sends_what_a_command_could_not_and_invites_the_alternate(settings, mail_server, league):
    site = install(settings, mail_server)
    mail_server.stop()
    done = site.manage("invite", league.slug, "cup")
    assert "2 emails in the outbox could not be sent" in done.stderr
    _, bob = csv.DictReader(io.StringIO(done.stdout))
    mail_server.start()
    with site.serve("--workers", 1) as web:
        wait_until(lambda: Email.objects.filter(state="sent").count() == 2, "the command's emails")
        browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with browser.open(bob["link"].replace("https://league.example", web.url), b"answer=no", PATIENCE) as page:
            assert "You have said no" in page.read().decode()
        wait_until(lambda: Email.objects.filter(state="sent").count() == 3, "the emails")
    assert sorted(one.recipients[0] for one in mail_server.messages if "/reply/" in one.text) == [
        f"{name}@example.org" for name in ("ann", "bob", "cy")
    ]
    assert {one["From"] for one in mail_server.messages} == {"The Cup <cup@example.org>"}
    assert (list(seats(league)), bob["link"].split("/")[-2] in web.output) == (["Ann", "Cy"], False)


def test_with_a_broker_a_worker_sends_them(settings, mail_server, league):
    with redis_server() as redis:
        site = install(settings, mail_server, redis.url)
        site.manage("invite", league.slug, "cup")
        assert mail_server.messages == []
        with site.worker("--pool", "solo"):
            wait_until(lambda: len(mail_server.messages) == 2, "the emails")
