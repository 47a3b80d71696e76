"""Settings as people type them, and refusals that name the setting to change."""

import re
import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from league.core.addresses import _own_addresses, _own_names
from league.management.commands.serve import _for_phones
from tests.support.servers import ROOT

pytestmark = pytest.mark.django_db


@pytest.fixture
def read_settings(monkeypatch, tmp_path):
    def read(**variables):
        for name, value in {"HOME": str(tmp_path), **variables}.items():
            monkeypatch.setenv(f"CHIPLEADER_{name}", value)
        return runpy.run_path(ROOT / "league/config/settings.py")

    return read


def status(client, host):
    return client.get("/admin/login/", headers={"host": host}).status_code


def test_with_no_hosts_set_the_site_answers_to_its_own_machine_alone(read_settings, settings, client):
    settings.ALLOWED_HOSTS = read_settings()["ALLOWED_HOSTS"]
    assert {status(client, f"{host}:8000") for host in ["localhost", *_own_addresses(), *_own_names()]} == {200}
    assert _for_phones("::") == _own_addresses()
    assert _for_phones("127.0.0.1") == []
    refused = client.get("/", headers={"host": "<b>.example.org"})
    assert refused.status_code == 400
    assert "CHIPLEADER_HOSTS" in refused.text
    assert "&lt;b&gt;.example.org" in refused.text


def test_hosts_that_are_set_are_the_only_ones(read_settings, settings):
    read = read_settings(HOSTS=" Poker.example.org , https://b.example.org/, 192.0.2.5:8000,[::1]:80 .c.example.org,")
    settings.ALLOWED_HOSTS = read["ALLOWED_HOSTS"]
    assert [*read["ALLOWED_HOSTS"]] == ["poker.example.org", "b.example.org", "192.0.2.5", "[::1]", ".c.example.org"]
    assert _for_phones("0.0.0.0") == []


def test_values_are_trimmed_an_empty_one_is_unset_and_a_key_is_taken_as_it_is(read_settings):
    read = read_settings(HTTPS=" true ", PROXIES="", HSTS_SUBDOMAINS="", HSTS_DAYS=" 2 ", SECRET_KEY="$ecret-key")
    names = ("HTTPS", "TRUSTED_PROXIES", "SECURE_HSTS_INCLUDE_SUBDOMAINS", "SECURE_HSTS_SECONDS", "SECRET_KEY")
    assert [read[name] for name in names] == [True, 1, True, 172_800, "$ecret-key"]
    with pytest.raises(ImproperlyConfigured, match="CHIPLEADER_PROXIES is “two”"):
        read_settings(PROXIES="two")


def test_links_start_with_where_the_site_was_last_served_unless_it_has_a_name(read_settings, tmp_path):
    (tmp_path / "address").write_text("http://192.0.2.5:8080")
    assert read_settings()["SITE_URL"] == "http://192.0.2.5:8080"
    assert read_settings(HOSTS="poker.example.org", HTTPS="1")["SITE_URL"] == "https://poker.example.org"


@pytest.mark.parametrize(
    ("origin", "named"),
    [
        ("https://testserver", "CHIPLEADER_HTTPS=1"),
        ("http://other.example.org", "Host"),
        ("http://testserver", "expired"),
    ],
)
def test_a_login_that_is_refused_behind_a_proxy_names_the_cause(origin, named):
    refused = Client(enforce_csrf_checks=True).post("/admin/login/", headers={"origin": origin})
    assert (refused.status_code, named in refused.text) == (403, True)


def test_compose_passes_on_every_documented_variable():
    rows = re.findall(r"^\| (`[A-Z_]+`.*?) \|", (ROOT / "docs/server/deployment.md").read_text(), re.MULTILINE)
    documented = set(re.findall(r"[A-Z_]+", " ".join(rows)))
    passed = set(re.findall(r"^ +([A-Z_]+): \$\{\1:", (ROOT / "deploy/compose.yaml").read_text(), re.MULTILINE))
    assert documented - passed == {"CHIPLEADER_HOME", "DATABASE_URL", "CELERY_BROKER_URL"}, (
        "the stack sets these itself"
    )
