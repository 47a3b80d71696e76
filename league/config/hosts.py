"""The host names that the site answers to."""

from collections.abc import Iterator

from django.http.request import split_domain_port

from league.core.addresses import _own_addresses, _own_names

_LOOPBACK = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"]


class _AndThisMachine(list[str]):
    """These hosts, and whatever the machine's own addresses are when Django goes through the list."""

    def __iter__(self) -> Iterator[str]:
        yield from super().__iter__()
        yield from _own_addresses()
        yield from _own_names()


def _typed_hosts(text: str) -> list[str]:
    """People paste whole addresses, with their scheme and port."""
    hosts = [host.rpartition("//")[2].partition("/")[0] for host in text.lower().replace(",", " ").split()]
    return [split_domain_port(host)[0] or host for host in hosts]


def _allowed_hosts(typed: list[str], site_url: str) -> list[str]:
    hosts = list(dict.fromkeys([*(typed or _LOOPBACK), *_typed_hosts(site_url)]))
    return hosts if typed else _AndThisMachine(hosts)
