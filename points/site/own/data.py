"""What the league holds about one player, for them to download."""

from typing import Any

from django.apps import apps

from league.access.player_logins import SignIn
from league.mail.topics import turned_off
from league.models import Player
from league.roster.aliases import alias_names, alias_numbers
from league.rules.engine.numbers import decimal
from points.site.own.forms import TOPICS
from points.site.own.night_results import _EVERY_GAME
from points.site.presenters.score_lines import public_lines
from points.site.requests.league_request import LeagueRequest
from points.standings.boards import BoardFilter
from points.standings.ledger import public_ledger

_CONTACTS = ("email", "phone", "birthday")
_GAME = "date=game__event__date venue=game__event__venue__name game=game__label"
_FINAL = "final=period__name period_end=period__end"
# Each heading's model, its key to the player, and its columns. Staff's private reasons are left out.
_RECORDS = {
    "finishes": (
        "tournaments.Finish.player",
        f"{_GAME} status=game__status place disqualified knockouts bounties rebuys addons spent prize",
    ),
    "knockouts_given": ("tournaments.Knockout.by", _GAME),
    "knockouts_taken": ("tournaments.Knockout.loser", _GAME),
    "awards": ("tournaments.Award.player", "date=event__date venue=event__venue__name award count hand"),
    "adjustments": ("tournaments.Adjustment.player", "date points games wins cards final_chips note"),
    "closed_lists": ("points.FrozenPlace.player", f"{_FINAL} part route"),
    "invitations": ("points.SeatInvitation.player", f"{_FINAL} invited_at reply_by reply replied_at"),
    "seat_overrides": ("points.SeatOverride.player", f"{_FINAL} action stack at"),
    "door_check_ins": ("points.DoorCheckIn.player", f"{_FINAL} at"),
    "credits": ("points.Credit.player", "final=source__name period_end=source__end chips seats"),
    "payouts": ("points.FrozenPayout.player", "place amount item"),
    "bounties_worn": ("tournaments.Wearer.player", f"{_GAME} bounty"),
    "payments": ("points.Payment.player", "paid_on pool payout place amount item"),
    "nights_dealt": ("tournaments.Event_dealers.player", "date=event__date venue=event__venue__name"),
    "deals_weekly": ("tournaments.Schedule_dealers.player", "venue=schedule__venue__name time=schedule__time"),
    "suspensions": ("league.Suspension.player", "start end"),
    "said_they_would_come": ("tournaments.Promise.player", "date venue=venue__name"),
    # Without the message, which anyone may have written.
    "disputes": ("tournaments.Dispute.player", "date venue=venue__name made_at state answer"),
    "logins": ("league.PlayerLogin.player", "first_signed_in last_login asked_to_be_anonymised"),
}
# These hold contact details or the player's own words, which are not for a host.
_PRIVATE_RECORDS = {
    "sign_ups": ("tournaments.SignUp.player", "at name email referrer minimum_age"),
    "emails": ("league.Email.player", "queued_at address subject state"),
}
# The other keys to a player. A test fails for one that is neither above nor here.
_NOT_LISTED = {
    # Given in another form: as their details, their choice of messages, their ledger or their finishes.
    *("league.Player.merged_into", "league.PlayerAlias.player", "league.OptOut.player", "points.Score.player"),
    *("points.LedgerPayout.player", "points.FrozenWins.player", "tournaments.NightStep.player"),
    # About other players, or about the upkeep of the list of players.
    *("league.Player.referred_by", "tournaments.DistinctPair.one", "tournaments.DistinctPair.other"),
    *("tournaments.PlayerMerge.kept", "tournaments.PlayerMerge.duplicate"),
}


def own_data(request: LeagueRequest, who: SignIn) -> dict[str, Any]:
    player, off = who.player, turned_off(request.league, who.player)
    ids = [player.pk, *Player.objects.filter(merged_into=player).values_list("pk", flat=True)]
    referrer = player.referred_by
    details = {
        **{name: getattr(player, name) for name in ("name", "display_name", "number", "guest")},
        "aliases": alias_names(player),
        "other_numbers": alias_numbers(player),
        "home_venue": player.home_venue and player.home_venue.name,
        "referred_by": referrer and request.privacy.name(referrer.name, referrer.pk),
        **{name: getattr(player, name) for name in _CONTACTS if who.sees_contact_details},
    }
    records = _RECORDS | (_PRIVATE_RECORDS if who.sees_contact_details else {})
    return {
        "league": request.league.name,
        "player": details,
        "messages": {topic.value: topic not in off for topic in TOPICS},
        "ledger": [
            {
                **{name: getattr(entry, name) for name in ("date", "venue", "game", "place", "field")},
                "points": decimal(entry.points),
                "lines": [line._asdict() for line in public_lines(request, entry.lines)],
            }
            for entry in public_ledger(request.privacy, player, BoardFilter(_EVERY_GAME))
        ],
        **{heading: _rows(key, columns, ids) for heading, (key, columns) in records.items()},
    }


def _rows(key: str, columns: str, players: list[int]) -> list[dict[str, Any]]:
    label, _, field = key.rpartition(".")
    paths = {column.partition("=")[0]: column.rpartition("=")[2] for column in columns.split()}
    rows = apps.get_model(label).objects.filter(**{f"{field}__in": players}).order_by("pk")
    return [dict(zip(paths, row, strict=True)) for row in rows.values_list(*paths.values())]
