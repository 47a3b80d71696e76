"""Secret links for a TV, which has nobody to log it in. Each opens one screen of one league, and nothing else.

A link's token is worked out from the site's secret key and is never stored, so a copy of the database opens no door.
"""

from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from league.changes.writing import Write
from league.models import League

LEADERBOARD = "leaderboard"
# The league's colours and logo, which a screen loads by addresses of their own.
BRANDING = "branding"
REPLACED = "This TV link is mistyped or has been replaced. A manager of the league has the current one."
# Short enough to type with a remote control.
_LENGTH = 16


def tv_token(league: League, screen: str) -> str:
    """`screen` names what the link opens. In a route, call it `token`, which keeps it out of the request log."""
    replaced = league.tv_links_replaced_at.timestamp() if league.tv_links_replaced_at else ""
    return salted_hmac("tv link", f"{league.pk} {replaced} {screen}", algorithm="sha256").hexdigest()[:_LENGTH]


def tv_token_opens(league: League, screen: str, token: str) -> bool:
    return constant_time_compare(token.lower(), tv_token(league, screen))


def replace_tv_links(write: Write) -> None:
    """Every link that the league has handed out stops working."""
    write.league.tv_links_replaced_at = timezone.now()
    write.league.save(update_fields=["tv_links_replaced_at"])
    write.log("replaced", write.league, title="the TV links")
