"""Posting a game's result."""

import json
from decimal import Decimal
from typing import Any, Literal

from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest
from ninja import Field, Status
from ninja.errors import HttpError
from pydantic import BaseModel

from points.api import schemas
from points.api.keys import key_of
from points.api.serializers import game_summary
from tournaments.imports.apply import posting

_TEXT, _COUNT, _FIGURE = {"type": "string"}, {"type": "integer"}, {"type": "number"}
_EITHER = {"type": ["integer", "string"]}
# Only for the description. The sheet's own readers check the body, so that one answer lists every problem.
_FIELDS: dict[str, dict[str, Any]] = {
    **dict.fromkeys(("players", "tables", "remaining", "knockouts", "bounties", "rebuys", "addons"), _COUNT),
    **dict.fromkeys(
        ("buy_in", "prize", "spent", "adjustment", "points", "rebuy_paid", "addon_paid", "profit"), _FIGURE
    ),
    "date": {"type": "string", "format": "date"},
    "venue": _TEXT | {"description": "A known venue's name. Default: the key's venue, or the league's only one."},
    "game": _EITHER | {"description": "Its label on that night. Default: 1."},
    "player": _TEXT | {"description": "A name or an alias. One that isn't known becomes a new player."},
    "number": _EITHER | {"description": "The league number. It decides who is meant, and is enough by itself."},
    "place": _EITHER | {"description": "From 1, or DQ. Left out for someone who played and has no place."},
    "guest": {"type": "boolean"},
    "eliminated_by": {"type": ["string", "array"], "items": _TEXT, "description": "One or more players in the game."},
}


def _object(names: tuple[str, ...], **more: Any) -> dict[str, Any]:
    properties = {name: _FIELDS.get(name, _TEXT) for name in names} | more
    return {"type": "object", "properties": properties, "additionalProperties": False}


_RESULTS = {"type": "array", "minItems": 1, "items": _object(posting.RESULT_FIELDS)}
_BODY = _object(posting.GAME_FIELDS, results=_RESULTS) | {"required": ["date", "results"]}


class Remark(BaseModel):
    result: int | None = Field(description="The position in `results`, from 0. Null for the game as a whole.")
    field: str | None
    message: str


class PostedGame(schemas.Game):
    status: Literal["finished", "waiting", "void"] = Field(description="`waiting` counts once a manager approves it.")
    new_players: list[str]
    warnings: list[Remark] = Field(description="What may be a slip. The game is stored all the same.")


class Conflict(schemas.Problem):
    id: int = Field(description="Of the stored game.")
    differences: list[str]


class Problems(schemas.Problem):
    problems: list[Remark]


ANSWERS = {
    frozenset({200, 201}): PostedGame,
    frozenset({400, 401, 403, 413, 429}): schemas.Problem,
    409: Conflict,
    422: Problems,
}
REQUEST = {
    "security": [{"key": []}],
    "requestBody": {"required": True, "content": {"application/json": {"schema": _BODY}}},
}


def post_game(request: HttpRequest, league: str) -> Any:
    """Store one game, with a key that may write. The fields are the results sheet's columns.

    It answers 201 for a new game, 200 for the same game again, 409 with the differences for another result, and 422
    with every problem.
    """
    if (key := key_of(request)) is None:
        raise HttpError(401, "Posting a result needs a key, in the header “Authorization: Bearer KEY”.")
    if key.league.slug != league or not key.may_write:
        raise HttpError(
            403, "This key can only read." if key.league.slug == league else "This key is another league's."
        )
    try:
        posted = posting.post_game(key, _body(request))
    except posting.OtherVenue as refusal:
        raise HttpError(403, str(refusal)) from None
    except posting.Conflict as conflict:
        return Status(409, {"detail": str(conflict), "id": conflict.game.pk, "differences": conflict.differences})
    except posting.Invalid as invalid:
        problems = [remark._asdict() for remark in invalid.remarks]
        return Status(422, {"detail": "The game has problems, so nothing was stored.", "problems": problems})
    said = {"new_players": posted.new_players, "warnings": [remark._asdict() for remark in posted.warnings]}
    return Status(201 if posted.is_new else 200, game_summary(posted.game) | said)


def _body(request: HttpRequest) -> object:
    try:
        body = json.loads(request.body, parse_float=Decimal, object_pairs_hook=_without_repeats)
        # JSON can spell half of a character, which no database can store.
        json.dumps(body, default=str, ensure_ascii=False).encode()
    except RequestDataTooBig:
        raise HttpError(413, "The body is too large.") from None
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise HttpError(400, f"The body is not valid JSON: {error}.") from None
    return body


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(values := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same field twice")
    return values
