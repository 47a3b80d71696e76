"""The hosts that a venues sheet names: who each one is, and who has to be invited."""

from collections import defaultdict
from collections.abc import Iterator

from league.changes.writing import Write
from league.core.names import fold
from league.mail.outbox import sends_email
from league.models import Host
from league.roster.hosts import host_with_email, host_with_name, hosts_within
from tournaments.imports.parsing.values import quoted
from tournaments.imports.plans.base import Ids, Plan
from tournaments.imports.plans.create_players import edit
from tournaments.imports.plans.journal import Journal
from tournaments.imports.plans.resources import Row
from tournaments.imports.plans.venue_setup.records import has_way_in, invitations_to, let_in
from tournaments.imports.plans.venue_setup.terms import host_key


class SheetHosts:
    """Each goes by their `host_key`."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.league, allowed = plan, plan.league, plan.venues.allowed
        hosts = self.league.hosts.select_related("login")
        near = hosts if allowed is None else hosts.filter(schedules__venue__in=allowed).distinct()
        self._stored = {host_key(host): host for host in hosts if host.email_address}
        self._by_name: dict[str, list[Host]] = defaultdict(list)
        for host in near:
            self._by_name[fold(str(host))].append(host)
        self._changeable = set(hosts_within(self.league, allowed).values_list("pk", flat=True))
        # By address, the name that the sheet gives.
        self._names: dict[str, str] = {}
        self._name_only: dict[str, str] = {}
        # By venue, addresses.
        self._invited: dict[int, list[str]] = defaultdict(list)
        self._renamed: dict[int, list[str]] = defaultdict(list)

    def settle(self, rows: list[Row]) -> None:
        """Afterward, every row that names a host has their key in `host`."""
        for row in rows:
            if "host" in row and "host_name" in row:
                self._take_name(row, row["host"], row["host_name"])
        for row in rows:
            if "host" in row:
                self._take_address(row, row["host"])
            elif "host_name" in row and (key := self._key_of(row, row["host_name"])):
                row["host"] = key
                if "@" in key:
                    self._take_address(row, key)

    def describe(self, venue: int) -> Iterator[str]:
        yield from (f"{address} is {self._names[address]}" for address in self._renamed[venue])
        yield from (f"invites {address}" for address in self._invited[venue])

    def stored(self, write: Write, key: str, journal: Journal) -> Host:
        """The host, who is added or brought up to date first."""
        host, name, new = self._stored.get(key), self._names.get(key), False
        if host is None:
            host, new = host_with_email(write, key) if "@" in key else (host_with_name(write, key), True)
            journal.add(Host, [host.pk] * new)
        fields = {"name": name} if name and name != host.name else {}
        if fields := fields | ({"email": key} if "@" in key and not host.email_address else {}):
            edit(write, host, fields, None if new else journal)
        self._stored[key] = host
        return host

    def store(self, write: Write, ids: Ids, journal: Journal) -> None:
        """The names and invitations. Someone who hosts at several venues gets one link for them all."""
        venues_of: dict[str, list[int]] = defaultdict(list)
        for venue, addresses in self._invited.items():
            for address in addresses:
                venues_of[address].append(ids.venue(venue))
        for address in self._names:
            self.stored(write, address, journal)
        for address, venue_ids in venues_of.items():
            if token := let_in(write, self.stored(write, address, journal), venue_ids, journal):
                self.plan.invited[address] = token

    def _take_name(self, row: Row, address: str, name: str) -> None:
        if address in self._names:
            if fold(self._names[address]) != fold(name):
                row.problem(f"an earlier row gives {address} another name", "host_name")
            return
        host, namesakes = self._stored.get(address), self._by_name[fold(name)]
        if host is None and len(namesakes) == 1 and namesakes[0].pk in self._changeable:
            # Someone who was known only by name gets their address.
            if not namesakes[0].email_address and namesakes[0] not in self._stored.values():
                self._stored[address] = namesakes[0]
        elif host and name != host.name and host.pk not in self._changeable:
            row.reading.warn(f"{address} also works outside your region, so their name stays as it is", row.number)
            return
        self._names[address] = name
        if name != (host and host.name):
            self._renamed[row["venue"]].append(address)

    def _key_of(self, row: Row, name: str) -> str:
        """For a name that comes without an address."""
        known = {host.pk: host for host in self._by_name[fold(name)]}
        addresses = {address for address, other in self._names.items() if fold(other) == fold(name)}
        for address in addresses & self._stored.keys():
            known.pop(self._stored[address].pk, None)
        if len(known) + len(addresses) > 1:
            row.problem(f"more than one host is called {quoted(name)}; give their email address", "host_name")
        elif known:
            [host] = known.values()
            self._stored[host_key(host)] = host
            return host_key(host)
        elif "@" in name and not addresses:
            row.problem(f"{quoted(name)} belongs in the host column", "host_name")
        else:
            return addresses.pop() if addresses else self._name_only.setdefault(fold(name), name)
        return ""

    def _take_address(self, row: Row, address: str) -> None:
        """One who already hosts there is invited again if their invitation lapsed, but not if it was withdrawn."""
        pk, host = row["venue"], self._stored.get(address)
        if address in self._invited[pk] or (host and not host.email_address and address not in self._names):
            return
        if has_way_in(self.league, host, address, pk):
            return
        hosted = host and host.email_address and host.schedules.filter(venue=pk).exists()
        if not hosted or invitations_to(self.league, address).filter(venues=pk).exists():
            self._invited[pk].append(address)
            if self.plan.options.in_admin and not (sends_email() or (host and host.login)):
                row.reading.warn("there is no mail server, so copy each new host's link with Invite, under Hosts")
