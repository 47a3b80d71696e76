"""What a player is told about a final: in an email, a calendar file and a group chat."""

import datetime
import uuid
import zoneinfo

from django.utils import timezone
from django.utils.formats import date_format, time_format
from icalendar import Calendar, Event

from league.access.privacy import Privacy
from league.mail.outbox import drop_emails, queue_email, sends_email
from league.models import League, Player
from points.finals.lists import Qualifiers, Seat
from points.invitations.records import _link
from points.models import SeatInvitation

# A final has no set end, and a calendar needs one.
_LENGTH = datetime.timedelta(hours=4)
_DAY = datetime.timedelta(days=1)


def _when(listing: Qualifiers) -> str:
    if listing.held_on is None:
        return ""
    time = listing.row and listing.row.time
    return date_format(listing.held_on, "l j F Y") + (f", {time_format(time, 'H:i')}" if time else "")


def _where(listing: Qualifiers) -> str:
    return ", ".join(filter(None, (listing.venue.name, listing.venue.address))) if listing.venue else ""


def _is_called_off(league: League, listing: Qualifiers) -> bool:
    """And not so long ago that its day has passed."""
    return bool(listing.row and listing.row.not_played and (listing.held_on or datetime.date.max) >= league.today())


def _announcement(listing: Qualifiers) -> str:
    return "not played" if listing.row and listing.row.not_played else f"{_when(listing)}\n{_where(listing)}"


def _email(league: League, listing: Qualifiers, seat: Seat, player: Player, invitation: SeatInvitation) -> bool:
    """Queue the invitation, in place of any earlier one that has not gone yet. False if it can't be emailed."""
    if not (sends_email() and player.email):
        return False
    earlier, off = invitation.email, _is_called_off(league, listing)
    if earlier and earlier.sent_at and earlier.address.casefold() != player.email.casefold():
        # The old address may have been a stranger's, who must not be able to give up the seat.
        invitation.code = uuid.uuid4()
    changed = bool(earlier) and invitation.announced != _announcement(listing)
    context = {"listing": listing, "seat": seat, "invitation": invitation, "link": _link(invitation)}
    context |= {"when": _when(listing), "where": _where(listing), "changed": changed}
    calendar = _calendar_file(league, listing, invitation)
    news = "Called off" if off else "New time or place" if changed else "You have a seat"
    email = queue_email(
        league,
        player,
        f"seat invitation {uuid.uuid4()}",
        f"{news}: {listing.title}",
        "points/mail/called_off" if off else "points/mail/invitation",
        context,
        secret=True,
        attachments=[("final.ics", calendar, "text/calendar")] if calendar else [],
    )
    if email is None:
        return False
    drop_emails(league.emails.filter(pk__in=[invitation.email_id]), "A newer message took its place.")
    invitation.email, invitation.announced = email, _announcement(listing)
    return True


def _calendar_file(league: League, listing: Qualifiers, invitation: SeatInvitation) -> str:
    """The final or, until it has a date, the last day to reply. It has no private link, since calendars are shared."""
    day = listing.held_on or (None if invitation.reply else invitation.reply_by)
    if day is None:
        return ""
    event, time = Event(), listing.held_on and listing.row and listing.row.time
    event.add("uid", f"{league.slug}-final-{invitation.period_id}@chipleader")
    event.add("dtstamp", timezone.now())
    event.add("sequence", league.revision)
    if time:
        start = datetime.datetime.combine(day, time, zoneinfo.ZoneInfo(league.time_zone)).astimezone(datetime.UTC)
        event.add("dtstart", start)
        event.add("dtend", start + _LENGTH)
    else:
        event.add("dtstart", day)
        event.add("duration", _DAY)
    event.add("summary", f"{league.name}: {'' if listing.held_on else 'last day to reply for '}{listing.title}")
    if listing.venue:
        event.add("location", _where(listing))
    if listing.row and listing.row.not_played:
        event.add("status", "CANCELLED")
    calendar = Calendar()
    calendar.add("prodid", "-//Chip Leader//Finals//EN")
    calendar.add("version", "2.0")
    calendar.add_component(event)
    return calendar.to_ical().decode()


def _group_text(league: League, listing: Qualifiers, deadline: datetime.date | None) -> str:
    """It has no links, as anyone in the chat could then give up anyone's seat."""
    privacy, seats = Privacy(league), listing.admitted.seats
    by = f" by {date_format(deadline, 'l j F')}, or your seat is given up" if deadline else ""
    lines = [
        f"{league.name}: {listing.title}",
        f"When: {_when(listing) or 'to be announced'}",
        f"Where: {_where(listing) or 'to be announced'}",
        "",
        "These players have a seat:",
        *sorted((privacy.name(seat.name, seat.player) for seat in seats), key=str.casefold),
        "",
        f"Say yes or no with your own link, or tell us{by}.",
    ]
    return "\n".join(lines)
