"""The addresses and names by which other devices reach this machine."""

import socket
from ipaddress import ip_address

import ifaddr
from cachetools.func import ttl_cache


# A laptop that joins another Wi-Fi gets another address.
@ttl_cache(ttl=5)
def _own_addresses() -> list[str]:
    """As they are written in a URL. Those in the ranges that Wi-Fi routers use come first."""
    found = {
        ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0]) for one in ifaddr.get_adapters() for ip in one.ips
    }
    usable = [address for address in found if not (address.is_loopback or address.is_link_local)]
    usable.sort(key=lambda a: (a.version, not str(a).startswith("192.168."), not str(a).startswith("10."), int(a)))
    return [_in_url(str(address)) for address in usable]


def _own_names() -> list[str]:
    name = socket.gethostname().lower()
    return [name, f"{name.partition('.')[0]}.local"]


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
