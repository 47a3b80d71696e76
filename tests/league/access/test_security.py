import datetime
import json
import os
import subprocess
import sys

import pytest
from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.urls import reverse
from django.utils import timezone

from league.web.security import client_address
from tests.support.leagues import PASSWORD, make_league, staff

PRODUCTION = {"CHIPLEADER_HTTPS": "1", "CHIPLEADER_HOSTS": "poker.example.org"}


def manage(tmp_path, *words, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("CHIPLEADER", "DJANGO"))}
    env = {**inherited, "CHIPLEADER_HOME": str(tmp_path), **variables}
    return subprocess.run([sys.executable, "manage.py", *words], env=env, capture_output=True, text=True)


def attempt(client, username, password="wrong", address="192.0.2.1", **headers):
    typed = {"username": username, "password": password}
    return client.post("/admin/login/", typed, REMOTE_ADDR=address, headers=headers).status_code


@pytest.mark.processes
def test_check_deploy_is_clean_under_the_production_settings(tmp_path):
    checked = manage(tmp_path, "check", "--deploy", "--fail-level", "WARNING", **PRODUCTION)
    assert (checked.returncode, checked.stdout.strip()) == (0, "System check identified no issues (0 silenced).")


@pytest.mark.processes
def test_a_plain_install_works_over_http_with_a_secret_of_its_own(tmp_path, settings):
    names = ["SECURE_SSL_REDIRECT", "SESSION_COOKIE_SECURE", "CSRF_COOKIE_SECURE", "DEBUG", "SECRET_KEY"]
    code = f"import json; from django.conf import settings as s; print(json.dumps([getattr(s, n) for n in {names}]))"
    *switches, secret = json.loads(manage(tmp_path, "shell", "-v0", "-c", code).stdout)
    assert switches == [False] * 4
    assert len(secret) >= 50
    assert secret != settings.SECRET_KEY


@pytest.mark.django_db
def test_five_wrong_passwords_stop_that_login_from_that_address_for_15_minutes(client):
    league = make_league()
    name, colleague = staff(league).username, staff(league).username
    assert [attempt(client, name) for _ in range(5)] == [200, 200, 200, 200, 429]
    assert attempt(client, name, PASSWORD, **{"X-Forwarded-For": "192.0.2.9", "User-Agent": "another"}) == 429
    assert (
        "Wait 15 minutes"
        in client.post("/admin/login/", {"username": name, "password": "x"}, REMOTE_ADDR="192.0.2.1").text
    )
    assert attempt(client, colleague, PASSWORD) == attempt(client, name, PASSWORD, "192.0.2.2") == 302
    assert "wrong" not in str(list(AccessAttempt.objects.values()))
    AccessAttempt.objects.update(attempt_time=timezone.now() - datetime.timedelta(minutes=16))
    assert attempt(client, name, PASSWORD) == 302


@pytest.mark.django_db
def test_an_address_that_tries_many_logins_is_stopped_and_others_behind_the_proxy_are_not(client, settings):
    settings.TRUSTED_PROXIES = 1
    name = staff(make_league()).username
    tries = [attempt(client, f"guess-{n}", **{"X-Forwarded-For": f"198.51.100.{n}, 203.0.113.7"}) for n in range(30)]
    assert tries == [200] * 29 + [429]
    assert attempt(client, name, PASSWORD, **{"X-Forwarded-For": "203.0.113.7"}) == 429
    assert attempt(client, name, PASSWORD, **{"X-Forwarded-For": "203.0.113.8"}) == 302


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "203.0.113.7", "127.0.0.1"),
        (1, "", "127.0.0.1"),
        (1, "203.0.113.7, nonsense", "127.0.0.1"),
        (2, "198.51.100.1, 203.0.113.7, 192.0.2.1", "203.0.113.7"),
        (2, "203.0.113.7", "127.0.0.1"),
        (1, "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
        (1, "::ffff:203.0.113.7", "203.0.113.7"),
    ],
)
def test_only_what_a_trusted_proxy_reports_is_believed(rf, settings, proxies, forwarded, address):
    settings.TRUSTED_PROXIES = proxies
    assert client_address(rf.get("/", headers={"X-Forwarded-For": forwarded})) == address


@pytest.mark.django_db
def test_the_policy_allows_no_inline_code_and_framing_only_where_marked(client):
    policy = client.get("/admin/login/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy.split("; ")
    assert "unsafe" not in policy
    assert "frame-ancestors 'none'" in policy
    assert "camera=(self)" in client.get("/admin/login/")["Permissions-Policy"]
    embedded = client.get(reverse("site:embed", args=[make_league().slug]))
    assert "default-src 'self'" in embedded["Content-Security-Policy"]
    assert "frame-ancestors" not in embedded["Content-Security-Policy"]


@pytest.mark.django_db
def test_a_login_in_use_is_renewed_for_14_days_and_saved_once_a_day(client):
    client.force_login(staff(make_league()))
    Session.objects.update(expire_date=timezone.now() + datetime.timedelta(minutes=1))
    assert client.get("/night/").cookies["sessionid"]["max-age"] == 14 * 86_400
    assert Session.objects.get().expire_date > timezone.now() + datetime.timedelta(days=13)
    assert "sessionid" not in client.get("/night/").cookies
