"""What a check can say about a result: a code with its values, and the wording of each code."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field

# For each code: the sheet column that it is about, and its wording.
_CODES = {
    "not_in_league": ("", "A player or venue is not in {league}. It may have just been merged; look it up again."),
    "not_your_venue": ("", "{venue} is not one of your venues."),
    "stale": ("", "Someone else changed {game} after you opened it, so nothing was saved."),
    "closed_period": ("", "{date} is in a closed period, so only a manager can change its results."),
    "past_limit": ("", "Hosts can edit a result {limit}, so only a manager can now change those of {date}."),
    "needs_approval": ("", "A manager has to approve any change to the results of {date}."),
    "label_taken": ("", "{game} is already stored. Edit that one, or give this another label."),
    "label_void": ("", "{game} is already stored, but void. Restore and edit that one, or give this another label."),
    "no_players": ("player", "the game has no players"),
    "bad_date": ("date", "the date {date} is not between the years 1900 and 2200"),
    "long_label": ("game", "the game's label is longer than {most} characters"),
    "unknown_key": ("", "{refusal}"),
    "out_of_range": ("", "{what} is {value}, but must be from {least:,} to {most:,}"),
    "listed_twice": ("player", "{player} is listed twice in this game"),
    "bad_place": ("place", "{player}'s place {place} is not from 1 to {most:,}"),
    "place_beyond_field": ("place", "{player}'s place {place} is beyond the field of {field}"),
    "more_than_field": ("players", "{listed} players are listed, but the field is {field}"),
    "field_too_small": ("players", "a field of {field} is too small: the rules ask for {least} or more (min_players)"),
    "too_many_remaining": ("remaining", "{remaining} remaining is more than the field of {field}"),
    "own_knockout": ("eliminated_by", "{by} can't knock themselves out"),
    "knockout_by_outsider": ("eliminated_by", "{player} was knocked out by {by}, who is not in this game"),
    "knockout_twice": ("eliminated_by", "{by} is named twice as knocking out {player}"),
    "no_bounties": ("bounties", "{player} collected a bounty, but the rules have none"),
    "bounty_twice": ("bounties", "the game uses both bounty_worn and bounties, which could pay one bounty twice"),
    "bad_hand": ("hand", "“{hand}” is not a hand of five ranks, such as QQQ44 or 5555T"),
    "no_hand": ("hand", "{award} needs the hand, as five ranks such as QQQ44"),
    "did_not_play": ("game", "they did not play game {game}"),
    "no_note": ("note", "an adjustment needs a note that says what it is for"),
    "long_note": ("note", "the note is longer than {most} characters"),
    "bad_adjustment": ("", "{what} must be from {least:,} to {most:,}"),
    # Questions.
    "place_after_tie": ("place", "{player}'s place {place} follows a tie, so it is read as {read_as}{later}"),
    "missing_places": ("place", "nobody is listed in place {places}; the places are kept as given"),
    "bounty_not_collected": ("eliminated_by", "{player} wore a bounty, but nobody is named as knocking them out"),
    "disqualified_prize": ("place", "{player} is disqualified, so gets no prize or adjustment"),
    "backward_knockout": ("eliminated_by", "{player} is knocked out by {by}, who finished lower"),
    "future_date": ("date", "{date} is in the future"),
    "early_date": ("date", "{date} is long before the league's first result, {first}; check the year"),
    # Notices.
    "suspended": ("player", "{player} was suspended on {date}."),
    "no_seat": ("player", "Listed, but with no seat in {final}: {players}."),
    "period_without_final": ("final_period", "only a final has a period; say which final this is, or leave it blank"),
    "heat_without_final": ("heat", "only a final has a heat; say which final this is, or leave the heat blank"),
    "no_door_list": ("final", "{refusal}"),
}


def fingerprint(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:20]


@dataclass(frozen=True)
class Issue:
    message: str
    # The sheet column and the position in the draft's finishes, where they apply.
    column: str = ""
    index: int | None = None
    code: str = field(default="", compare=False)
    values: Mapping[str, object] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, code: str, index: int | None = None, column: str = "", **values: object) -> "Issue":
        usual_column, wording = _CODES[code]
        return cls(wording.format_map(values), column or usual_column, index, code, values)

    @property
    def key(self) -> str:
        """Send it back to confirm exactly this question."""
        return fingerprint(self.message)

    @property
    def sentence(self) -> str:
        return f"{self.message[0].upper()}{self.message[1:]}." if self.column else self.message
