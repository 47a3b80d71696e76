"""The columns of each kind of sheet, and the words that people use for them."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from league.core.names import fold

_NAME_PARTS = ("first_name", "last_name")
_LANGUAGES = tomllib.loads(Path(__file__).with_name("headings.toml").read_text("utf-8")).values()
_UNIT = re.compile(r"\([^)]*\)|\[[^\]]*\]")
_PER = re.compile(r"[(\[][^\w()]{0,3}(?:per |/ ?)(\w+)[)\]]", re.IGNORECASE)
_SHORT_FOR_NUMBER = {"no", "nr", "num", "nbr"}
# A bare "#" or "No." is a place or a rank far more often than a league number.
HASH = "#"
# What the cells of a grid of players and games may hold.
CELLS = {"places": "Places", "points": "Points", "profit": "Money won or lost"}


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
        # In "Fee (per night)" the brackets hold more than a unit.
        whole = heading_key(_PER.sub(r" per \1", heading)) if _PER.search(heading) else ""
        return self.claims.get(whole) or self.claims.get(heading_key(heading), ("", 0))


def _words(section: str, meaning: str) -> list[str]:
    return [word for language in _LANGUAGES for word in language[section].get(meaning, ())]


@cache
def word_keys(meaning: str) -> frozenset[str]:
    """The keys of the words that `headings.toml` lists under this meaning, in every language."""
    return frozenset(map(heading_key, _words("words", meaning)))


def word_pattern(*meanings: str) -> str:
    """The same words for use in a regular expression, with and without their accents."""
    words = {spelt for meaning in meanings for word in _words("words", meaning) for spelt in (word, fold(word))}
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))})"


def _form(plain: str, also: Iterable[str] = (), keys: tuple[str, ...] = (), **own_words: str) -> Form:
    columns = (*plain.split(), *also)
    claims: dict[str, tuple[str, int]] = {}
    for column in columns:
        own = own_words.get(column, "").split(",")
        for weakness, words in enumerate(([column], _words("usual", column), _words("weak", column), own)):
            for key in filter(None, map(heading_key, words)):
                if key not in claims or weakness < claims[key][1]:
                    claims[key] = column, weakness
    return Form(tuple(plain.split()), keys or ("player", *_NAME_PARTS, "number"), tuple(also), claims)


RESULTS = _form(
    "date venue game player number place guest players kind final tables remaining eliminated_by knockouts"
    " bounty_worn bounties rebuys addons buy_in prize spent adjustment points",
    (*_NAME_PARTS, "earlier_busts", "rebuy_paid", "addon_paid", "profit", "heat", "final_period", "wearers"),
    place=HASH,
)
PLAYERS = _form(
    "player number aliases guest referred_by suspended_from suspended_until",
    (*_NAME_PARTS, "suspension_reason", "email", "phone", "birthday", "home_venue", "wears_bounty", "standing_awards"),
    player="players",
    home_venue="venue, pub, bar, local, location, home",
)
_PLACES = _form("venue aliases region tables", ("address", "minimum_age"), ("venue",), venue="name, venues")
VENUES = _form(
    "venue aliases region tables address contact email phone fee_per_night fee_per_player day time kind host",
    ("minimum_age", "fees_from", "host_name", "weeks_apart", "first_day", "last_day", "schedule_note"),
    ("venue",),
    venue="name, venues",
    email="contact email, owner email, owners email, venue email, bar email, pub email, billing email, manager email",
    phone="contact phone, contact number, owner phone, venue phone, bar phone, pub phone, telephone number, tel number",
    time="start time, start times, times, start, starts, starts at, game time, kick off, hora, heure, uhrzeit",
    kind="game, format, kind of game, type of game",
)
AWARDS = _form("date venue game player number award count hand note", _NAME_PARTS)
ADJUSTMENTS = _form(
    "date player number venue points games wins cards final_chips note", _NAME_PARTS, points="adjustment, balance"
)
ACROSS = _form("player number venue guest total rank", (*_NAME_PARTS, "date"), player="players", rank=HASH)
POOL_ENTRIES = _form("date pool heat amount note", (), ("amount", "pool"), pool="fund, kitty", heat="region, venue")
GAMES = _form("date venue game players kind final tables remaining buy_in", ("heat",), ("date", "game"))
CLOCK_LOG = _form(
    "event player eliminated_by amount place",
    ("date", "time", "prize", "venue", "game", "number"),
    ("event", "player"),
    player="players",
    eliminated_by="by",
)
# Without a venue's contacts and schedule, whose words could be anything on a sheet of results.
_ALL_HEADINGS = {
    key for form in (RESULTS, PLAYERS, _PLACES, AWARDS, ADJUSTMENTS, ACROSS, CLOCK_LOG) for key in form.claims
}


def is_heading(cell: str) -> bool:
    return heading_key(cell) in _ALL_HEADINGS


def letters(index: int) -> str:
    """A column's name in a spreadsheet: A, B, ... AA."""
    return (letters(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)
