"""Every URL, asked for by those who belong there and by those who don't."""

import re
from html.parser import HTMLParser
from urllib.parse import urlencode

import pytest
from django.contrib.messages import get_messages
from django.db import connection, transaction
from django.test import Client

from league.models import ApiKey, League
from tests.access import rules
from tests.access.world import FOR_MANAGERS, MARKUP, OF_THE_LEAGUE, OF_THE_VENUE, World, patterns
from tournaments.models import Game

pytestmark = pytest.mark.django_db

PLAYER = "signed-in player"
# Each rule, from the widest, with the person who only just meets it.
LEAST = {
    rules.ANYONE: "visitor",
    rules.LOGGED_IN: "manager of another league",
    rules.VIEWER: "member",
    rules.STAFF: "host of another venue",
    rules.VENUE: "host",
    rules.REGIONAL: "manager of another region",
    rules.REGION: "regional manager",
    rules.MANAGER: "manager",
    rules.OWNER: "owner",
}


@pytest.fixture
def world():
    return World()


class Caller:
    """One person's requests. Each is undone afterward, so that all start from the same league."""

    def __init__(self, world, who):
        self.world, self.client = world, Client(raise_request_exception=False)
        if who in world.keys:
            self.client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {world.keys[who]}"
        elif world.people[who]:
            self.client.force_login(world.people[who])
        if who == PLAYER:
            self.client.cookies.update(world.players_browser.cookies)
        self.cookies = self.client.cookies.output(header="")

    def ask(self, method, path, data, **how):
        """The answer after any redirects, short of the login page, with its `body` and the `changes` that it made."""
        written = set()

        def note(execute, sql, *more):
            written.update(re.findall(r'^(?:INSERT.*?INTO|UPDATE|DELETE FROM) "(\w+)"', sql))
            return execute(sql, *more)

        self.client.cookies.clear()
        self.client.cookies.load(self.cookies)
        with transaction.atomic():
            with connection.execute_wrapper(note):
                response = getattr(self.client, method)(path, data, **how)
                for _ in range(5):
                    if "Location" in response and not turned_away(response):
                        response = self.client.get(response["Location"])
                response.body = response.getvalue().decode(errors="replace")
            response.changes = self.world.changes(written) if response.status_code < 500 else []
            transaction.set_rollback(True)
        return response


def turned_away(response):
    # Django's admin answers for a record that is out of reach with a message on the home page.
    if response.get("Location") == "/admin/":
        return any("Perhaps it was deleted?" in str(message) for message in get_messages(response.wsgi_request))
    to_login = response.get("Location", "").startswith(("/admin/login/", "/accounts/login/", "/home/sign-in/"))
    return to_login or response.status_code in (401, 403, 404, 405)


def queries(url, aim):
    """A list and the API refuse parameters that they don't know, before anything else, so they are also asked bare."""
    return [{}, aim] if url.name.endswith("changelist") else [{} if url.name.startswith("api:") else aim]


def pages(world):
    """Without the addresses that only redirect to another."""
    return [url for url in world.urls() if not url.name.endswith("_history") and not url.is_alias]


def meets(who, rule):
    if who == PLAYER or rule == rules.PLAYER:
        return who == PLAYER and rule in (rules.ANYONE, rules.VIEWER, rules.PLAYER)
    ladder = list(LEAST.values())
    if (who, rule) == ("manager of another region", rules.VENUE):
        return False
    return rule != rules.NOBODY and ladder.index(who) >= ladder.index(LEAST[rule])


def shown(response, *words):
    return [word for word in words if word.lower() in (response.body + str(response.headers)).lower()]


def test_every_url_has_a_stated_rule_and_every_rule_a_url():
    assert {name for name, _ in patterns()} ^ rules.RULES.keys() == set(), "State who may open it in rules.py"


@pytest.mark.parametrize(
    "who",
    ["visitor", PLAYER, "member", "host of another venue", "manager of another region", "manager of another league"],
)
def test_nobody_gets_where_they_do_not_belong(world, who):
    caller, aim, faults = Caller(world, who), world.aim(), []
    for url in world.urls():
        rule = rules.RULES[url.name]
        secrets = [FOR_MANAGERS]
        if not meets(who, rules.VIEWER):
            secrets += [OF_THE_VENUE, OF_THE_LEAGUE]
        elif url.name.startswith(("admin:", "night:")):
            secrets += [OF_THE_VENUE]
        # An address that names no record leads a manager to that page of their own league.
        at_home = who == "manager of another league" and not url.pointed and meets("manager", rule)
        # A form names its league, so that manager can also claim this one.
        posts = [aim, aim | {"_league": "home"}] if who == "manager of another league" else [aim]
        for method, data in (*(("get", query) for query in queries(url, aim)), *(("post", form) for form in posts)):
            response, asked = caller.ask(method, url.path, data), f"{method} {url.path} ({url.name}, for {rule})"
            allowed = meets(who, rule) or (at_home and "_league" not in data)
            if response.status_code >= 500 or not (allowed or turned_away(response)):
                faults.append(f"{asked} answered {response.status_code}")
            if leaked := shown(response, *secrets):
                faults.append(f"{asked} showed {leaked}")
            if response.changes and not meets(who, rule):
                faults.append(f"{asked} changed {response.changes}")
    assert not faults, "\n".join(faults)


def test_whoever_a_rule_names_gets_in_and_the_next_one_down_does_not(world):
    """Without this, a wrong id in an address would pass for a locked door."""
    callers, aim, faults = {who: Caller(world, who) for who in world.people}, world.aim(), []
    below = {rules.MANAGER: "regional manager", rules.OWNER: "manager", rules.NOBODY: "owner"}
    least, below[rules.PLAYER] = LEAST | {rules.PLAYER: PLAYER}, "owner"
    below |= dict.fromkeys((rules.REGIONAL, rules.REGION), "host")
    for url in world.urls():
        rule = rules.RULES[url.name]
        for who, welcome in ((least.get(rule), True), (below.get(rule), False)):
            answers = (
                callers[who].ask(method, url.path, data) for method, data in (("get", {}), ("get", aim), ("post", aim))
            )
            if who and url.name != "admin:logout" and welcome == all(map(turned_away, answers)):
                faults.append(f"{url.path} ({url.name}, for {rule}) {'stopped' if welcome else 'let in'} the {who}")
    assert not faults, "\n".join(faults)


def test_a_key_opens_its_leagues_api_and_nothing_else(world):
    aim, faults = world.aim(), []
    for who in ("read key", "write key", "key of another league"):
        caller = Caller(world, who)
        for url in world.urls():
            rule, in_api = rules.RULES[url.name], url.name.startswith("api:")
            reads = in_api and who != "key of another league"
            for method, data in (("get", {}), ("post", aim)):
                response, asked = caller.ask(method, url.path, data), f"{who}: {method} {url.path}"
                welcome = reads and rule == rules.VIEWER
                if welcome and method == "get" and response.status_code != 200:
                    faults.append(f"{asked} was stopped with {response.status_code}")
                if response.status_code >= 500 or not (welcome or rule == rules.ANYONE or turned_away(response)):
                    faults.append(f"{asked} answered {response.status_code}")
                if leaked := shown(response, FOR_MANAGERS, *(() if reads else (OF_THE_VENUE, OF_THE_LEAGUE))):
                    faults.append(f"{asked} showed {leaked}")
                if changes := [change for change in response.changes if change[0] is not ApiKey]:
                    faults.append(f"{asked} changed {changes}")
    assert not faults, "\n".join(faults)


def test_only_a_write_key_for_the_venue_posts_a_game(world):
    assert [name for name, rule in rules.RULES.items() if rule == rules.WRITE_KEY] == ["api:post_game"]
    game = {"date": world.today, "venue": world.venue.name, "game": "late", "results": [{"player": "Ann"}]}
    for who in (*world.people, *world.keys):
        response = Caller(world, who).ask("post", "/api/v1/leagues/home/games", game, content_type="application/json")
        stored = any(model is Game for model, _ in response.changes)
        status = 201 if who == "write key" else 403 if who in world.keys else 401
        assert (response.status_code, stored) == (status, status == 201), who


def test_a_public_league_opens_its_site_and_nothing_meant_for_managers(world):
    League.objects.update(private=False)
    visitor = Caller(world, "visitor")
    for url in world.urls():
        response = visitor.ask("get", url.path, {})
        assert not shown(response, FOR_MANAGERS), url
        if rules.RULES[url.name] == rules.VIEWER:
            assert response.status_code == 200, url
        elif rules.RULES[url.name] != rules.ANYONE:
            assert turned_away(response), url


class Injected(HTMLParser):
    """Finds users' markup that became real, and inline code, which the content security policy would block."""

    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        names = dict(attrs)
        inline = tag == "script" and "src" not in names and "json" not in names.get("type", "")
        if inline or tag in ("x-evil", "style") or any(n in ("x-evil", "style") or n.startswith("on") for n in names):
            self.found.append(self.get_starttag_text()[:120])


def test_names_and_notes_stay_text_on_every_page(world):
    owner, faults, pages_with_names = Caller(world, "owner"), [], 0
    player = Caller(world, PLAYER)
    echoed = dict.fromkeys(("q", "key", "next", "board", "month", "name", "reason", "note", "label"), MARKUP)
    aim = world.aim()
    for url in pages(world):
        asked = [("get", queries(url, aim)[0])]
        if url.name.startswith(("site:", "night:")) or url.name.endswith("changelist"):
            asked += [("get", {"q": MARKUP} if url.name.startswith("admin:") else echoed)]
        if url.name.startswith(("admin:", "night:")) and not url.name.endswith(("changelist", "delete")):
            asked += [("post", aim | echoed)]
        for method, data in asked:
            response = (player if rules.RULES[url.name] == rules.PLAYER else owner).ask(method, url.path, data)
            if response.status_code >= 500:
                faults.append(f"{method} {url.path} answered {response.status_code}")
            elif "html" in response["Content-Type"] or "svg" in response["Content-Type"]:
                faults += [f"{method} {url.path}: {tag}" for tag in Injected(response.body).found]
                pages_with_names += "&lt;x-evil" in response.body
            assert "default-src" in response["Content-Security-Policy"]
    assert not faults, "\n".join(faults)
    assert pages_with_names > 100


def test_a_bad_query_string_never_gives_a_500(world):
    """A list refuses an unknown parameter before reading the others, so it is also given only its own."""
    owner, faults, huge = Caller(world, "owner"), [], "9" * 30
    names = [*world.aim(), "page", "month", "from", "board", "sort", "key", "league", "by"]
    for url in pages(world):
        asked = [dict.fromkeys(names, huge), dict.fromkeys(names, "x\0")]
        if url.name.endswith("changelist"):
            asked = [{"id__in": huge}, {"q": "x\0", "p": huge, "o": huge}]
        elif url.name.endswith(("_delete", "_change")):
            asked = []
        for query in asked:
            if owner.ask("get", url.path, query).status_code >= 500:
                faults.append(f"{url.path}?{urlencode(query)[:60]}")
    assert not faults, "\n".join(faults)
