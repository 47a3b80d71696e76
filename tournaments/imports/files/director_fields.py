"""The fields of a Tournament Director save that a result needs. Only these are read, and only these are kept."""

import re
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.alias_generators import to_pascal

from tournaments.imports.files.limits import MEGABYTE, Unreadable
from tournaments.imports.files.script_values import read_script_value

LARGEST_SAVE = 5 * MEGABYTE
DAMAGED = "the Tournament Director save is damaged or cut short"
SAVE_AGAIN = "open the tournament in that program and save it again"
_START = re.compile(r'\s*\{\s*"?V"?\s*:\s*"[^"]*"\s*,\s*"?T"?\s*:')
_Figure = Annotated[Decimal, Field(gt=-(10**12), lt=10**12)]
# Milliseconds since 1970, up to the year 2191.
_Moment = Annotated[int, Field(ge=0, lt=7 * 10**12)]


class _Fields(BaseModel):
    model_config = ConfigDict(alias_generator=to_pascal, defer_build=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class _BustOut(_Fields):
    time: _Moment
    hitmen: list[str] = Field([], alias="HitmanUUID")


class _Payment(_Fields):
    amount: _Figure = Decimal(0)
    bust_out: _BustOut | None = None


class _Name(_Fields):
    nickname: str = ""
    firstname: str = ""
    lastname: str = ""

    @model_validator(mode="after")
    def _only_one_name(self) -> "_Name":
        self.nickname = self.nickname or f"{self.firstname} {self.lastname}".strip(" ")
        self.firstname = self.lastname = ""
        return self


class SavedPlayer(_Fields):
    name: _Name
    buyins: list[_Payment] = []
    add_ons: list[_Payment] = []
    hits_adjustment: _Figure = Decimal(0)
    points_adjustment: _Figure = Decimal(0)
    cash_adjustment: _Figure = Decimal(0)


class _Portion(_Fields):
    cash_real: _Figure | None = None


class _Chop(_Fields):
    portions: dict[str, _Portion] = {}


class _Chops(_Fields):
    chops: list[_Chop] = []


class _Settings(_Fields):
    track_players: bool = True
    full_credit_hit: bool = True


class _Players(_Fields):
    players: dict[str, SavedPlayer] = {}
    chops: _Chops = Field(default_factory=_Chops)
    settings: _Settings = Field(default_factory=lambda: _Settings.model_validate({}), alias="Config")

    @model_validator(mode="after")
    def _only_entrants(self) -> "_Players":
        self.players = {key: player for key, player in self.players.items() if player.buyins}
        return self


class _Prize(_Fields):
    calculated_amount: _Figure = Decimal(0)
    awarded_to_players: list[str] = []


class _Prizes(_Fields):
    prizes: list[_Prize] = []


class Tournament(_Fields):
    players: _Players
    prizes: _Prizes = Field(default_factory=_Prizes)
    start_time: _Moment | None = None


def is_director_save(start: str, data: bytes) -> bool:
    """One whose start is damaged must be known too, since it still holds addresses."""
    return bool(_START.match(start)) or "new Tournament(" in start or b"new GamePlayer(" in data


def read_tournament(text: str) -> Tournament:
    """No message quotes the file, since a refusal is kept."""
    if len(text) > LARGEST_SAVE:
        raise Unreadable(
            f"the save is larger than the limit of {LARGEST_SAVE // MEGABYTE} MB; export its results as CSV"
        )
    try:
        return Tournament.model_validate(read_script_value(text)["T"])
    except ValidationError as error:
        field = next(
            (part for part in error.errors()[0]["loc"][::-1] if re.fullmatch("[A-Z][A-Za-z]+", str(part))), "T"
        )
        raise Unreadable(f"{DAMAGED}, at its {field} field; {SAVE_AGAIN}") from None
    except (ValueError, LookupError, TypeError):
        raise Unreadable(f"{DAMAGED}; {SAVE_AGAIN}") from None


def write_tournament(tournament: Tournament) -> str:
    """A save that gives the same result, and holds nothing else."""
    return f'{{"V": "", "T": {tournament.model_dump_json(by_alias=True, exclude_defaults=True)}}}'
