"""The mail settings, checked as the process starts."""

from email.utils import parseaddr
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

_PORTS = {"smtp": 25, "smtps": 587, "smtp+tls": 587, "smtp+ssl": 465}


def _site_url(given: str, hosts: list[str], https: bool) -> str:
    """With none given, the first of the site's host names, or else where `serve` listens by default."""
    if not given:
        host = next((host.lstrip(".") for host in hosts if host != "*"), "localhost")
        return f"https://{host}" if https else f"http://{host}:8000"
    parts = urlsplit(given)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise ImproperlyConfigured(f"CHIPLEADER_URL is “{given}”. Use a form such as https://league.example.org.")
    return given.rstrip("/")


def _sender(given: str, site_url: str) -> str:
    if not given:
        return f"Chip Leader <chipleader@{urlsplit(site_url).hostname}>"
    if "@" not in parseaddr(given)[1] or "\n" in given:
        raise ImproperlyConfigured(f"CHIPLEADER_FROM is “{given}”. Use a form such as Poker <poker@example.org>.")
    return given


def _mail_server(url: str) -> dict[str, Any]:
    """Django's EMAIL_ settings. The error does not quote the address, which may hold a password."""
    try:
        config = environ.Env.email_url_config(url)
    except (ImproperlyConfigured, ValueError):
        config = {}
    scheme = url.partition(":")[0].lower()
    if not config or (scheme in _PORTS and not config["EMAIL_HOST"]):
        raise ImproperlyConfigured(
            "EMAIL_URL can't be read. Use a form such as smtp+tls://USER:PASSWORD@HOST:587, "
            "and write @ / # ? in the user or password as %40 %2F %23 %3F."
        )
    config["EMAIL_PORT"] = config["EMAIL_PORT"] or _PORTS.get(scheme)
    return {name: value for name, value in config.items() if name.startswith("EMAIL_") and value}
