"""A statement as a page and as an email."""

from typing import Any

from league.changes.writing import Write
from league.mail.links import absolute_link
from league.mail.outbox import queue_email
from league.models import Email
from tournaments.calendar.attendance import charts
from tournaments.models import Statement
from tournaments.statements.issuing import Bill, frozen_attendance
from tournaments.statements.owner_links import owner_path


def statement_context(statement: Statement) -> dict[str, Any]:
    stretches = frozen_attendance(statement)
    return {"statement": statement, "bill": Bill.of(statement), **(charts(stretches) if stretches else {})}


def recipient(statement: Statement) -> str:
    return statement.venue.email if statement.venue else statement.host.email_address if statement.host else ""


def email_of(statement: Statement) -> Email | None:
    """The latest."""
    return statement.league.emails.filter(key=_key(statement)).first()


def email_statement(write: Write, statement: Statement) -> bool:
    """False if nothing was queued, as it has gone to that address before or can't be sent."""
    path = owner_path(statement.venue) if statement.venue else ""
    recent = frozen_attendance(statement)[-6:]
    context = {
        **statement_context(statement),
        "link": path and absolute_link(path),
        "recent": recent,
        "most": max((one.players for one in recent), default=0) or 1,
    }
    subject, to = f"{write.league}: {statement.title.lower()} for {statement.month:%B %Y}", recipient(statement)
    template = "tournaments/mail/statement"
    if queued := queue_email(write.league, to, _key(statement), subject, template, context, secret=bool(path)):
        write.log("emailed", statement, after={"to": to})
    return queued is not None


def _key(statement: Statement) -> str:
    return f"statement {statement.pk}"
