"""A private league with one record of every kind, the people around it, and the address of every URL within it."""

import datetime
import io
import re
import uuid
from dataclasses import dataclass

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.files.base import ContentFile
from django.urls import URLResolver, get_resolver
from django.utils import timezone
from PIL import Image

from league.access.api_keys import create_api_key
from league.access.invitations import invite
from league.access.scope import scope_in
from league.changes.writing import writing
from league.core.tabular import as_csv
from league.models import AuditEntry, League, PlayerLogin, Region, Suspension, Throttle, User, Venue
from league.models.rules import Promotion
from league.rules.models import RuleSet
from points.engine.seats import GRANT
from points.finals import overrides
from points.finals.closing import close_through
from points.finals.pools.payments import mark_paid, winnings
from points.models import FinalPeriod, SeatOverride
from tests.support.leagues import adjust, give, make_league, play, player, staff, venue
from tests.support.players import signed_in
from tournaments.admin.imports.resources import RESOURCES
from tournaments.calendar.schedules import save_schedule
from tournaments.corrections.approvals import ask_for_change
from tournaments.corrections.changes import Change
from tournaments.identity.players import merge_players
from tournaments.imports.apply.staging import stage
from tournaments.imports.files.sources import Source
from tournaments.models import Award, Event, PoolEntry, Schedule
from tournaments.night import recording
from tournaments.results.drafts import GameDraft
from tournaments.results.pool_entries import save_pool_entry
from tournaments.statements.issuing import issue_statements

# Every name and note holds one of these words, by who may read it, and then markup.
OF_THE_LEAGUE, OF_THE_VENUE, FOR_MANAGERS = "Ostrich", "Walrus", "Narwhal"
MARKUP = "\"'></title></textarea><x-evil x-evil='"
DAY = datetime.timedelta(days=1)
_APPS = ("league", "tournaments", "points")
TABLES = {model._meta.db_table: model for model in apps.get_models(True) if model._meta.app_label in _APPS}
# Counting a request is no change to the league.
TABLES.pop(Throttle._meta.db_table)


def text(word, more=""):
    return f"{word}{more}{MARKUP}"


RULES_FILE = """
extends = "points-league"
games.regular.name = '''{0} '''
bounties.table.name = '''{0} '''
awards.league-hand.name = '''{0} '''
boards.points.name = '''{0} '''
finals.main-event.name = '''{0} '''
finals.main-event.routes = [{{ name = '''{0} ''', board = "wins", at_least = 1 }}]
pools.kitty.name = '''{0} '''
pools.kitty.final = "main-event"
pools.kitty.payouts = [{{ name = '''{0} ''', board = "points", amounts = [5], items = ['''{0} '''] }}]
""".format(text(OF_THE_LEAGUE))


@dataclass(frozen=True)
class Url:
    name: str
    path: str
    # Whether the address itself picks out the league, rather than leaving that to whoever asks.
    pointed: bool

    @property
    def is_alias(self):
        return self.name.endswith("_change") and not self.path.endswith("/change/")


def patterns(within=None, route="", namespace=""):
    """The name and route of every URL. A nameless one goes by the page that it redirects to, or else by its route."""
    for pattern in (within or get_resolver()).url_patterns:
        whole = route + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from patterns(pattern, whole, f"{pattern.namespace}:" if pattern.namespace else namespace)
        else:
            name = pattern.name or getattr(pattern.callback, "view_initkwargs", {}).get("pattern_name")
            yield namespace + name.removeprefix(namespace) if name else whole, whole


class World:
    def __init__(self):
        words = {name: text(OF_THE_LEAGUE) for name in ("name", "tagline", "house_rules")}
        self.league = league = make_league(RULES_FILE, "home", private=True, currency="<b>", **words)
        Image.new("RGB", (8, 8)).save(png := io.BytesIO(), "PNG")
        league.logo.save("logo.png", ContentFile(png.getvalue()))
        self.today, self.played_on = league.today(), league.today().replace(day=1) - 10 * DAY
        self.venue, elsewhere = venue(league, text(OF_THE_VENUE)), venue(league, text(OF_THE_LEAGUE, " Inn"))
        self.region, beyond = (Region.objects.create(league=league, name=text(OF_THE_LEAGUE, x)) for x in ("", " Vale"))
        Venue.objects.filter(pk=elsewhere.pk).update(region=beyond)
        self.people = {
            "visitor": None,
            "signed-in player": None,
            "member": staff(league, "member"),
            "host of another venue": staff(league, "host", [elsewhere]),
            "host": staff(league, "host", [self.venue], FOR_MANAGERS),
            "manager of another region": staff(league, "regional", region=beyond),
            "regional manager": staff(league, "regional", region=self.region),
            "manager": staff(league),
            "owner": User.objects.create_superuser("owner"),
        }
        self.records = {}
        self._add_results()
        self._add_the_week()
        self._add_the_books()
        self._add_the_final()
        self._add_an_import()
        self._add_a_players_place()
        self._add_corrections()
        self._add_keys(elsewhere)
        self.rows = self.dump(TABLES.values())

        rival = make_league(slug="rival")
        play(rival, self.played_on, "Ann", "Bob")
        self.people["manager of another league"] = staff(rival)
        with writing(rival) as write:
            self.keys["key of another league"] = create_api_key(write, "Rival", may_write=True)

    def _keep(self, *records):
        self.records |= {record._meta.model_name: record for record in records}

    def _add_results(self):
        league, at = self.league, self.venue.name
        contact = {"email": f"{FOR_MANAGERS}@example.org", "phone": FOR_MANAGERS + "<x-evil>"}
        self.players = [player(league, text(OF_THE_LEAGUE, name), **contact) for name in (" Ash", " Birch", " Cedar")]
        first, second, _ = (one.name for one in self.players)
        loser = {"player": second, "eliminated_by": [first], "bounty_worn": "table"}
        play(league, self.today, first, loser, at=at)
        game = play(league, self.played_on, first, loser, at=at, label=text(OF_THE_VENUE))
        give(league, self.played_on, first, "league-hand", at, note=text(OF_THE_VENUE))
        duplicate, _ = (player(league, text(OF_THE_LEAGUE, name)) for name in (" Alias", " Birche"))
        with writing(league) as write:
            merge = merge_players(write, self.players[0], duplicate)
        self._keep(game, merge, self.players[0], Award.objects.get(), RuleSet.objects.get(), AuditEntry.objects.first())
        self._keep(adjust(league, self.today, first, text(OF_THE_LEAGUE), points=5))
        self.night = recording.open_hosted_game(
            league, None, GameDraft(self.today, self.venue.pk, (), kind="regular"), uuid.uuid4()
        )
        for one in self.players[:2]:
            recording.record(self.night, None, "check-in", {"player": [str(one.pk)]})

    def _add_the_week(self):
        league, manager, name = self.league, self.people["manager"], text(OF_THE_LEAGUE)
        days = {"start": self.played_on, "end": self.today + 30 * DAY}
        schedule = Schedule(venue=self.venue, weekday=1, time=datetime.time(19), note=text(OF_THE_VENUE), **days)
        with writing(league) as write:
            save_schedule(write, schedule)
            self._keep(Promotion.objects.create(league=league, name=name, points=2, **days))
            write.rules_changed()
        Venue.objects.filter(pk=self.venue.pk).update(region=self.region, address=text(OF_THE_VENUE))
        Event.objects.update(note=text(OF_THE_VENUE))
        invite(scope_in(manager, league), text(FOR_MANAGERS), "host", [self.venue])
        self._keep(league, schedule, self.region, self.venue, league.events.latest("date"), league.invitations.get())
        self._keep(
            league.posts.create(
                title=text(OF_THE_VENUE),
                text=text(OF_THE_VENUE),
                venue=self.venue,
                night=self.played_on,
                pinned_until=self.today,
            ),
            league.seasons.create(name=name, **days),
            league.emails.create(
                **dict.fromkeys(("address", "subject", "text", "error"), text(FOR_MANAGERS)), state="failed"
            ),
            league.jobs.create(task="points.rescore", title=text(FOR_MANAGERS), error=name, state="failed"),
            Suspension.objects.create(
                player=self.players[2], venue=self.venue, reason=text(FOR_MANAGERS), given_by=manager, **days
            ),
            self.people["host"],
            self.people["host"].roles.get(),
        )

    def _add_the_books(self):
        league = self.league
        host = league.hosts.create(name=text(OF_THE_VENUE, " Host"), email=f"{FOR_MANAGERS}@example.org".lower())
        league.events.update(host=host)
        Venue.objects.filter(pk=self.venue.pk).update(contact=text(OF_THE_VENUE), phone=FOR_MANAGERS)
        self._keep(host, league.hostrates.create(host=host, pay_per_night=5))
        self._keep(league.venuerates.create(venue=self.venue, fee_per_night=5))
        with writing(league) as write:
            issue_statements(write, self.played_on, hosts=True)
            self._keep(*issue_statements(write, self.played_on))

    def _add_the_final(self):
        with writing(self.league) as write:
            overrides.schedule(write, "main-event", self.played_on, self.today, self.venue)
            overrides.override(write, "main-event", self.played_on, self.players[1], GRANT, text(FOR_MANAGERS))
        list(close_through(self.league, "main-event", self.played_on))
        self._keep(FinalPeriod.objects.get(), SeatOverride.objects.get())
        entry = PoolEntry(date=self.today, pool="kitty", amount=5, note=text(OF_THE_LEAGUE))
        with writing(self.league) as write:
            save_pool_entry(write, entry)
            owed = [one.token for one in winnings(self.league, "kitty", self.played_on)]
            mark_paid(write, "kitty", self.played_on, owed, self.today, text(FOR_MANAGERS))
        self._keep(entry)

    def _add_an_import(self):
        """Not yet applied, so that its preview shows a new player, a new venue and an unknown column."""
        scope, near = scope_in(self.people["manager"], self.league), text(OF_THE_LEAGUE, " Cedars")
        rows = [[self.today, text(OF_THE_VENUE, "es"), near, 1, "x"], [self.today, "", self.players[0].name, 2, ""]]
        sheet = as_csv(["date", "venue", "player", "place", text(FOR_MANAGERS)], rows).encode()
        record = stage(scope, "results", [Source(text(FOR_MANAGERS) + ".csv", sheet)])
        RESOURCES["results"](scope).import_data(record, dry_run=True)
        self._keep(record)

    def _add_a_players_place(self):
        """A host's code, as that shows a player none of the contact details that are for managers."""
        league, first = self.league, self.players[0]
        self.players_browser = signed_in(first, self.people["host"])
        PlayerLogin.objects.update(asked_to_be_anonymised=timezone.now())
        first.promises.create(venue=self.venue, date=self.today)
        typed = {"name": text(FOR_MANAGERS), "referrer": text(FOR_MANAGERS), "email": first.email}
        self._keep(league.posters.create(venue=self.venue), league.sign_ups.create(on_desk=True, **typed))

    def _add_corrections(self):
        game, host = self.records["game"], scope_in(self.people["host"], self.league)
        words = dict.fromkeys(("name", "message"), text(FOR_MANAGERS))
        about = {"date": self.played_on, "venue": self.venue, "game": game, "player": self.players[0]}
        game.corrections.create(date=self.today, reason=text(OF_THE_VENUE))
        self._keep(self.league.disputes.create(token=uuid.uuid4(), **about, **words))
        with writing(self.league) as write:
            self._keep(ask_for_change(write, host, Change(game, status="void"), text(OF_THE_VENUE), uuid.uuid4()))

    def _add_keys(self, elsewhere):
        rights = {"read key": (), "write key": (True, self.venue), "key of another venue": (True, elsewhere)}
        with writing(self.league) as write:
            self.keys = {who: create_api_key(write, text(FOR_MANAGERS), *may) for who, may in rights.items()}
        self._keep(self.league.api_keys.first())

    def urls(self):
        """Posting a game has the address of the list of games, so it is not listed twice."""
        return [self._url(name, route) for name, route in patterns() if name != "api:post_game"]

    def _url(self, name, route):
        fixed = {
            **dict.fromkeys(("key", "final"), "main-event"),
            **{"day": self.played_on, "format": "csv", "action": "withdraw", "token": "wrong", "what": "results"},
            **{
                "app_label": "league",
                "url": "nothing/",
                "content_type_id": ContentType.objects.get_for_model(League).pk,
            },
        }
        if name == "admin:points_ruleset_edit":
            fixed["slug"] = "awards"
        fixed |= dict.fromkeys(["pool", "key"] if name == "site:pool" else ["pool"], "kitty")
        if name == "site:night":
            fixed["date"] = self.records["event"].date
        if name == "api/v1/":
            route += "nothing"
        own = {"slug": "home", "league": "home", "venue_id": self.venue.pk, "other": self.players[1].pk}
        own["file_id"] = self.records["import"].files.all()[0].pk if "file_id" in route else None
        route = re.sub(r"\(\?P<(\w+)>[^)]*\)", r"<\1>", route).replace("^", "").replace("$", "")
        pointed = bool({*re.findall(r"(\w+)>", route)} - fixed.keys())

        def fill(match):
            return str(fixed.get(match[1]) or own.get(match[1]) or self._record(name, route).pk)

        return Url(name, "/" + re.sub(r"<(?:\w+:)?(\w+)>", fill, route), pointed)

    def _record(self, name, route):
        """The record whose id an address takes: of the last kind that its route names, with a few exceptions."""
        if name.startswith("night:"):
            return self.records["player"] if name == "night:card" else self.night
        if name == "site:post":
            return self.records["post"]
        other = {
            "view_on_site": "league",
            "league_player_unmerge": "playermerge",
            "points_finalperiod_undo": "seatoverride",
        }
        kinds = [part.removesuffix("s") for part in route.split("/") if part.removesuffix("s") in self.records]
        return self.records[other.get(name.removeprefix("admin:")) or kinds[-1]]

    def aim(self):
        """Form values and query parameters that point a page at the league's records, and agree to everything."""
        ids = {kind: self.records[kind].pk for kind in ("venue", "player", "game", "season", "region")}
        return {
            **ids,
            **{"id": ids["player"], "one": ids["player"], "keep": ids["player"], "venues": ids["venue"]},
            **{"with": self.players[2].pk, "other": self.players[2].pk, "date": self.played_on, "start": self.today},
            **{"q": "ostr", "term": "ostr", "app_label": "league", "model_name": "suspension", "field_name": "player"},
            **{"post": "yes", "sure": "yes", "status": "void", "do": "discard", "what": "results", "format": "csv"},
            **{"to": "home", "name": "Changed", "reason": "Because", "note": "Changed", "role": "member"},
        }

    @staticmethod
    def dump(models):
        """Every row, without the counters that any write moves."""
        moving = {"revision": 0, "last_login": None}
        return {
            (model, row[model._meta.pk.attname]): row | moving
            for model in models
            for row in model._base_manager.values()
        }

    def changes(self, tables):
        """In these tables, the league's rows that were altered or removed, and new rows that point at one of them."""
        models = {TABLES[table] for table in tables & TABLES.keys()}
        now = self.dump(models)
        altered = [key for key, row in self.rows.items() if key[0] in models and now.get(key) != row]
        return altered + [
            (model, pk)
            for (model, pk), row in now.items()
            if (model, pk) not in self.rows
            and any((f.related_model, row[f.attname]) in self.rows for f in model._meta.fields if f.is_relation)
        ]
