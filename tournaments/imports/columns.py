"""The columns of each kind of sheet, and the words that people use for them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from league.core.names import fold

_NAME_PARTS = ("first_name", "last_name")
# Words after a `|` count only when no other heading claims the column.
_WORDS = {
    "date": "game date, event date, tournament date, date played, played on, match date, date of game, date of play,"
    " datum, fecha"
    " | day, night, when, timestamp, date time, start date",
    "venue": "pub, location, bar, venue name, pub name, bar name | site, where",
    "game": "game number, game label, game id, game name | session, round, week, tournament, tournament name, event,"
    " heat",
    "player": "name, player name, full name, players name, member name, spieler, joueur, jugador"
    " | member, nickname, nick, who, entrant, participant, person, username, screen name, names, nom, nombre",
    "first_name": "first, given name, forename, fname, player first name",
    "last_name": "last, surname, family name, lname, last initial, player last name",
    "number": "player number, player id, member number, member id, membership number, league number, league id,"
    " card number | id",
    "place": "pos, position, finish, finished, placing, placement, finish position, finishing position, finish place,"
    " finishing place, final position, final place, platz, plc, finish pos, finishing pos, final pos, placed,"
    " place finished, finish order | rank, ranking, result, standing, final standing, final rank, pl",
    "guest": "is guest | dealer, staff",
    "players": "field, field size, entrants, number of players, number players, total players, player count, runners"
    " | entries, attendance",
    "kind": "game kind, game type | type",
    "final": "",
    "tables": "number of tables, number tables, table count",
    "remaining": "players remaining, players left, still in",
    "eliminated_by": "knocked out by, ko by, kod by, busted by, busted out by, out by, hitman, eliminator, killed by,"
    " killer, elim by, taken out by",
    "earlier_busts": "",
    "knockouts": "kos, ko, hits, knockout, eliminations, kills, elims, number of kos, total kos, number of hits,"
    " number kos, kos number, number knockouts, number of knockouts",
    "bounty_worn": "bounty on, wore bounty, bounty type",
    "bounties": "bounties won, bounties collected, bounty count",
    "rebuys": "rebuy, reentries, reentry, number of rebuys, rebuy count, number rebuys, rebuys number, total rebuys",
    "addons": "addon, number of addons, addon count, number addons, addons number, total addons",
    "buy_in": "entry fee, buyin amount | entry, fee",
    "prize": "winnings, payout, cash out, prizes, prize won, prize amount, prize money, amount won, money won,"
    " total winnings, cashed out,"
    " payouts | won, cash, earnings",
    "spent": "total spent, paid in, total paid, total cost, total buyin, total buyins, amount paid | cost, invested",
    "adjustment": "adj, adjust, adjustments, point adjustment, points adjustment, bonus points",
    "points": "pts, point, score, points earned, league points, punkte | total points, total pts",
    "aliases": "alias, aka, also known as, other names, nicknames | nickname",
    "referred_by": "referrer, referral, invited by, introduced by, brought by",
    "suspended_from": "suspension start, banned from, suspension from",
    "suspended_until": "suspension end, suspended to, banned until, suspension until",
    "suspension_reason": "",
    "email": "email address, mail",
    "phone": "phone number, mobile, telephone, tel, cell",
    "region": "area, district, division, zone",
    "address": "street address",
    "minimum_age": "min age, age limit",
    "award": "award name, award type, awards | bonus, type, item",
    "count": "qty, quantity, times, how many | amount",
    "hand": "high hand, best hand",
    "note": "notes, reason, comment, comments, description, remark, remarks, memo",
    "games": "games played | played, gp",
    "wins": "win, games won",
    "cards": "card, chip cards",
    "final_chips": "bonus chips | chips",
    "total": "totals, total points, total pts, points, pts, sum, season total, total score, score, tot, overall",
    "rank": "pos, position, place, ranking, standing",
    "event": "action, event type, activity | type",
    "amount": "cost, paid, money",
    "time": "timestamp, date time",
}
_UNIT = re.compile(r"\([^)]*\)|\[[^\]]*\]")
_SHORT_FOR_NUMBER = {"no", "nr", "num", "nbr"}
# A bare "#" or "No." is a place or a rank far more often than a league number.
HASH = "#"


@lru_cache(maxsize=5000)
def heading_key(heading: str) -> str:
    """A heading without its case, spacing, punctuation or units."""
    if len(heading) > 100:
        return ""
    bare = _UNIT.sub("", heading).strip() or heading
    if bare.strip(" .:").casefold() in (HASH, "no", "nr", "№"):
        return HASH
    words = fold(bare.replace(HASH, " number ").replace("_", " ")).split()
    return "".join("number" if word in _SHORT_FOR_NUMBER else word for word in words)


@dataclass(frozen=True)
class Form:
    """One kind of table. `plain` is what a blank template offers; a row needs one of `keys` to be data."""

    plain: tuple[str, ...]
    keys: tuple[str, ...]
    also: tuple[str, ...]
    # For each heading, its column and how weak its claim is.
    claims: Mapping[str, tuple[str, int]]

    @property
    def columns(self) -> tuple[str, ...]:
        return self.plain + self.also

    def claim(self, heading: str) -> tuple[str, int]:
        return self.claims.get(heading_key(heading), ("", 0))


def _form(plain: str, also: Iterable[str] = (), keys: tuple[str, ...] = (), **own_words: str) -> Form:
    columns = (*plain.split(), *also)
    claims: dict[str, tuple[str, int]] = {}
    for column in columns:
        usual, _, weak = _WORDS[column].partition("|")
        for weakness, words in enumerate((column, usual, weak, own_words.get(column, ""))):
            for key in filter(None, map(heading_key, words.split(","))):
                if key not in claims or weakness < claims[key][1]:
                    claims[key] = column, weakness
    return Form(tuple(plain.split()), keys or ("player", *_NAME_PARTS, "number"), tuple(also), claims)


RESULTS = _form(
    "date venue game player number place guest players kind final tables remaining eliminated_by knockouts"
    " bounty_worn bounties rebuys addons buy_in prize spent adjustment points",
    (*_NAME_PARTS, "earlier_busts"),
    place=HASH,
)
PLAYERS = _form(
    "player number aliases guest referred_by suspended_from suspended_until",
    (*_NAME_PARTS, "suspension_reason", "email", "phone"),
    player="players",
)
VENUES = _form("venue aliases region tables", ("address", "minimum_age"), ("venue",), venue="name, venues")
AWARDS = _form("date venue game player number award count hand note", _NAME_PARTS)
ADJUSTMENTS = _form(
    "date player number venue points games wins cards final_chips note", _NAME_PARTS, points="adjustment, balance"
)
ACROSS = _form("player number venue guest total rank", _NAME_PARTS, player="players", rank=HASH)
GAMES = _form("date venue game players kind final tables remaining buy_in", (), ("date", "game"))
CLOCK_LOG = _form(
    "event player eliminated_by amount place",
    ("date", "time", "prize", "venue", "game", "number"),
    ("event", "player"),
    player="players",
    eliminated_by="by",
)
_ALL_HEADINGS = {
    key for form in (RESULTS, PLAYERS, VENUES, AWARDS, ADJUSTMENTS, ACROSS, CLOCK_LOG) for key in form.claims
}


def is_heading(cell: str) -> bool:
    return heading_key(cell) in _ALL_HEADINGS


def letters(index: int) -> str:
    """A column's name in a spreadsheet: A, B, ... AA."""
    return (letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)
