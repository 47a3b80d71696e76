"""The notices on a game that was corrected."""

import datetime
import re

from league.access.privacy import Privacy
from league.models import Player
from tournaments.models import Correction, Game

_VERBS: dict[str, str] = {Correction.Cause.VOIDED: "Voided", Correction.Cause.RESTORED: "Restored"}


def correction_notices(privacy: Privacy, game: Game) -> list[tuple[str, datetime.date, str]]:
    """What was done, when and why, oldest first. The reason is blank where none was given."""
    notices = (
        (_VERBS.get(one.cause, "Corrected"), one.date, _public(privacy, one.reason) or one.get_cause_display())
        for one in game.corrections.all()
    )
    return list(dict.fromkeys(notices))


def _public(privacy: Privacy, text: str) -> str:
    """With each player's full name as the league shows it."""
    if not (text and (privacy.league.short_names or privacy.display_names)):
        return text
    players, lowered = Player.objects.current().filter(league=privacy.league), text.lower()
    shown = {
        name.lower(): privacy.name(name, pk)
        for pk, name in players.values_list("pk", "name")
        if name.lower() in lowered
    }
    names = "|".join(map(re.escape, sorted(shown, key=len, reverse=True))) or "(?!)"

    def public(found: re.Match[str]) -> str:
        name = shown.get(found[1].lower(), found[1])
        # An initial's stop also ends the sentence.
        return name if name.endswith(".") else name + found[2]

    return re.sub(rf"(?i)(?<!\w)({names})(?!\w)(\.?)", public, text)
