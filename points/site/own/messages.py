"""The emails that a player can choose: last night's result, a seat won or lost, and a cancelled game.

They go only to players who have signed in. Each run compares the league as it is with what each of them was last told,
so however many changes an import makes, a player hears only of the outcome, and never of an old night.
"""

import datetime
import time
import zoneinfo
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, Max, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils import timezone

from league.core.database.bulk import batches
from league.core.revision_cache import RevisionCache
from league.mail.links import absolute_link
from league.mail.outbox import queue_email, sends_email
from league.models import League, Player, PlayerLogin, Topic
from points.finals.lists import qualifiers
from points.finals.series import Series
from points.models import Score, SeatInvitation
from points.site.own.night_results import night_result
from points.site.presenters.seats import PublicList, awaited_list
from points.site.requests.league_request import LeagueRequest
from tournaments.calendar.promises import own_venues
from tournaments.models import Event, Promise

_MORNING = datetime.time(8)
_DAY = datetime.timedelta(days=1)
# A result that is entered later than this is no longer news.
_NEWS_FOR = 3 * _DAY
# A run stops in time to let other work in, and the next one carries on.
_SECONDS_FOR_A_RUN = 4
# Whether a league has been gone through as it stands.
_done: RevisionCache[bool] = RevisionCache(1000)


class _Message(NamedTuple):
    topic: str
    key: str
    subject: str
    context: dict[str, Any]


def send_player_messages(league: League, now: datetime.datetime | None = None) -> None:
    """Queue what is due. It is safe to run at any time, and costs one query if nothing has changed."""
    if not sends_email():
        return
    local = (now or timezone.now()).astimezone(zoneinfo.ZoneInfo(league.time_zone))
    logins = PlayerLogin.objects.filter(player__league=league).exclude(first_signed_in=None)
    who = logins.aggregate(count=Count("pk"), latest=Max("last_login"))
    version = (league.revision, local.date(), local.time() >= _MORNING, who)
    if who["count"] and not _done.get(league.rules_stamp, version) and _Run(league, local, logins).send():
        _done.put(league.rules_stamp, version, True)


class _Run:
    def __init__(self, league: League, local: datetime.datetime, logins: QuerySet[PlayerLogin]) -> None:
        self.league, self.today, self.is_past_morning = league, local.date(), local.time() >= _MORNING
        self.request = LeagueRequest(HttpRequest(), league)
        self.request.today = self.today
        # After a merge a player has two logins, and the older one keeps what they were told.
        rows = logins.select_related("player__merged_into").order_by("-pk")
        self.logins = {one.current_player: one for one in rows if one.current_player.email}

    def send(self) -> bool:
        """Whether it got through every player."""
        stop_at = time.monotonic() + _SECONDS_FOR_A_RUN
        for batch in batches(self.logins.items(), 50):
            # Worked out first, so that other writers wait only while it is stored.
            news = [(player, login, *self._news(player, login)) for player, login in batch]
            if changed := [row for row in news if row[1].told != row[2]]:
                with transaction.atomic():
                    for player, login, told, messages in changed:
                        self._queue(player, login, told, messages)
                if time.monotonic() > stop_at:
                    return False
        return True

    def _queue(self, player: Player, login: PlayerLogin, told: dict[str, Any], messages: list[_Message]) -> None:
        # No row is left if the player has just been anonymised.
        if PlayerLogin.objects.filter(pk=login.pk).update(told=told):
            for topic, key, subject, context in messages:
                context["link"] = absolute_link(self.request.url("me"))
                template = f"points/mail/own_{topic}"
                queue_email(self.league, player, key, subject, template, context, topic=topic, expires_in=_NEWS_FOR)

    def _news(self, player: Player, login: PlayerLogin) -> tuple[dict[str, Any], list[_Message]]:
        """What the player will then know, and the messages that tell them."""
        told = dict(login.told)
        is_morning = self.is_past_morning and told.get("morning") != str(self.today)
        messages = list(self._results(player, login)) if is_morning else []
        if is_morning:
            told["morning"] = str(self.today)
        # Two runs that overlap give one change the same key, so the outbox takes it once.
        turn = f"{login.pk}.{told.get('turn', 0)}"
        changes = [*self._seats(player, told, is_morning, turn), *self._cancellations(player, told, turn)]
        told["turn"] = told.get("turn", 0) + bool(changes)
        return told, messages + changes

    def _results(self, player: Player, login: PlayerLogin) -> Iterator[_Message]:
        for date in sorted(self._nights_played[player.pk]):
            key = f"result {date}"
            if date + _DAY >= (login.first_signed_in or self.today) and not player.emails.filter(key=key).exists():
                night = night_result(self.request, player, date)
                subject = ": ".join(filter(None, [f"Your result on {_day(date)}", night["earned"]]))
                yield _Message(Topic.RESULTS, key, subject, {"night": night})

    @cached_property
    def _nights_played(self) -> dict[int, set[datetime.date]]:
        scores = Score.objects.live(self.league).filter(date__range=(self.today - _NEWS_FOR, self.today - _DAY))
        found = defaultdict(set)
        for player, date in scores.exclude(event=None).values_list("player", "date"):
            found[player].add(date)
        return found

    def _seats(self, player: Player, told: dict[str, Any], is_morning: bool, turn: str) -> Iterator[_Message]:
        """A list that is still open moves with every game, so it is looked at only in the morning."""
        is_first, held = "seats" not in told, told.get("seats", {})
        lists = self._all_lists if is_morning or is_first else self._closed_lists
        told["seats"] = {} if is_morning else {key: state for key, state in held.items() if key not in lists}
        changes: list[dict[str, Any]] = []
        for key, public in lists.items():
            listing, seat = public.listing, public.listing.seat_of(player.pk)
            if seat:
                told["seats"][key] = listing.closed
            is_news = bool(seat) != (key in held) or (seat and listing.closed and not held[key])
            if is_news and not (listing.row and (listing.row.pk, player.pk, bool(seat)) in self._known_seats):
                shown = seat and public.public_seats([seat])[0]
                changes.append({"listing": listing, "seat": shown, "link": absolute_link(public.address)})
        if changes and not is_first:
            subject = "Your seats have changed" if len(changes) > 1 else _seat_subject(**changes[0])
            yield _Message(Topic.SEATS, f"seats {turn}", subject, {"changes": changes})

    @cached_property
    def _known_seats(self) -> set[tuple[int, int, bool]]:
        """Period, player and whether they have a seat, where an invitation told them or they gave it up themselves."""
        recent = SeatInvitation.objects.filter(period__league=self.league, period__end__gte=self.today - 366 * _DAY)
        told = recent.filter(Q(email__isnull=False) | Q(reply=SeatInvitation.Reply.NO))
        rows = told.values_list("period", Coalesce("player__merged_into", "player"), "reply")
        return {(period, player, reply != SeatInvitation.Reply.NO) for period, player, reply in rows}

    @cached_property
    def _closed_lists(self) -> dict[str, PublicList]:
        return self._lists(only_closed=True)

    @cached_property
    def _all_lists(self) -> dict[str, PublicList]:
        return self._lists(only_closed=False)

    def _lists(self, only_closed: bool) -> dict[str, PublicList]:
        """Of the periods that are running, and of those just ended whose final is still to be played."""
        found: list[PublicList | None] = []
        for series in (Series(self.league, key) for key in self.request.rules.finals):
            running, ended = series.calendar.holding(self.today), series.calendar.ended_before(self.today)
            if running and (running in series.closed_periods or not only_closed):
                listings = (qualifiers(self.league, heat.key, self.today) for heat in series.heats(running))
                found += [PublicList(self.request, listing) for listing in listings]
            if ended and (ended in series.closed_periods or not only_closed):
                found += [awaited_list(self.request, heat, ended) for heat in series.heats(ended)]
        return {f"{one.listing.key} {one.listing.period.end}": one for one in found if one}

    def _cancellations(self, player: Player, told: dict[str, Any], turn: str) -> Iterator[_Message]:
        known = told.get("cancelled", [])
        off = [event for pk, event in self._events.items() if event.cancelled and pk not in known]
        off = [event for event in off if self._concerns(player, event)]
        still_known = [self._events[pk] for pk in known if pk in self._events]
        on = [event for event in still_known if not event.cancelled]
        told["cancelled"] = [event.pk for event in (*still_known, *off) if event.cancelled]
        if off or on:
            first, state = (off or on)[0], "Cancelled" if off else "Back on"
            subject = "Changes to your games" if len(off + on) > 1 else f"{state}: {first.venue}, {_day(first.date)}"
            yield _Message(Topic.CANCELLATIONS, f"cancellations {turn}", subject, {"off": off, "on": on})

    def _concerns(self, player: Player, event: Event) -> bool:
        return event.venue_id in self._venues[player.pk] or (player.pk, event.venue_id, event.date) in self._promises

    @cached_property
    def _events(self) -> dict[int, Event]:
        """The coming ones that are cancelled, or that someone was told are."""
        known = {pk for login in self.logins.values() for pk in login.told.get("cancelled", ())}
        coming = self.league.events.filter(date__gte=self.today).select_related("venue").order_by("date", "pk")
        return {event.pk: event for event in coming.filter(cancelled=True) | coming.filter(pk__in=known)}

    @cached_property
    def _venues(self) -> dict[int, set[int]]:
        return own_venues(self.logins, self.today)

    @cached_property
    def _promises(self) -> set[tuple[int, int, datetime.date]]:
        promises = Promise.objects.filter(venue__league=self.league, date__gte=self.today)
        return set(promises.values_list("player", "venue", "date"))


def _seat_subject(listing: Any, seat: Any, link: str) -> str:
    if not seat:
        return f"You no longer have a seat: {listing.title}"
    return f"You have a seat{'' if listing.closed else ', as it stands'}: {listing.title}"


def _day(date: datetime.date) -> str:
    return f"{date:%A} {date.day} {date:%B}"
