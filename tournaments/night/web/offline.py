"""What a host's phone needs to carry on with no signal.

The service worker keeps only the scripts and an empty page, which are the same for everyone. The game itself is kept by
the script, which shows it only while the phone holds the cookie of the login that it came from.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.night import checking_in
from tournaments.night.actions import bust_outs, stacks
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.state.game_state import GameState
from tournaments.night.web.view_models import GameViewModel, Person

_COOKIE = "night_login"
_STATIC = Path(__file__).parents[2] / "static"
# A phone has to recognise only its own latest taps.
_TOKENS_KEPT = 300


def login_id(request: HttpRequest) -> str:
    """Tells one user's saved games and taps from another's on a shared phone. It opens nothing."""
    user = request.session.get(SESSION_KEY)
    return salted_hmac("night login", user, algorithm="sha256").hexdigest()[:16] if user else ""


def login_cookie(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Sets the cookie on a host's screens, and removes it wherever the login ends or changes."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # A public page never opens the session, and so stays free of cookies.
        if not request.session.accessed:
            return response
        login = login_id(request)
        if login and request.resolver_match and request.resolver_match.namespace == "night":
            age, secure = settings.SESSION_COOKIE_AGE, settings.SESSION_COOKIE_SECURE
            response.set_cookie(_COOKIE, login, age, secure=secure, samesite="Lax")
        elif request.COOKIES.get(_COOKIE, login) != login:
            response.delete_cookie(_COOKIE, samesite="Lax")
        return response

    return middleware


@never_cache
@require_safe
def empty_page(request: HttpRequest) -> HttpResponse:
    return HttpResponse(render_to_string("tournaments/night/offline.html"))


@never_cache
@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_worker_script(), content_type="text/javascript")


@cache
def _worker_script() -> str:
    """It changes whenever one of its files does, which makes phones fetch them again."""
    paths = sorted(path for path in (_STATIC / "night").rglob("*") if path.suffix in (".js", ".css"))
    names = [*(path.relative_to(_STATIC).as_posix() for path in paths), "league/icon.svg", "league/fonts/inter.woff2"]
    version = hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:16]
    kept = {"version": version, "page": reverse("night:offline"), "files": list(map(static, names))}
    return render_to_string("tournaments/night/service_worker.js", {"kept": json.dumps(kept)})


def saved_game(view_model: GameViewModel) -> dict[str, Any]:
    """The game as `static/night/offline/game.js` reads it."""
    hosted, state, rules = view_model.hosted, view_model.state, view_model.rules
    saved = {"url": reverse("night:game", args=[hosted.game.pk]), "at": state.now * 1000, "running": hosted.is_running}
    if not hosted.is_running:
        return saved
    regulars, awards = checking_in.candidates(hosted, ""), state.settings.awards
    ids = [*state.entries, *(one.player for one in regulars)]
    cards = hosted.cards_held(ids) if any(award.cards for award in awards.values()) else {}
    tokens = hosted.game.steps.exclude(token=None).order_by("-number").values_list("token", "number")[:_TOKENS_KEPT]
    stack = max(0, rules.stack - sum(view_model.late.values()))
    return saved | {
        "title": state.settings.name if hosted.game.final else f"Game {hosted.game.label}",
        "venue": hosted.event.venue.name,
        "league": hosted.league.slug,
        "seen": len(hosted.steps),
        "tokens": {str(token): hosted.steps[n - 1].data.get("player") for token, n in tokens if n <= len(hosted.steps)},
        "started": state.started is not None,
        "winners": len(state.playing) if state.stopped else state.winners,
        "ticking": view_model.ticking and not state.clock.held,
        "levels": list(_levels(state)),
        "players": [_player(person, cards.get(person.id, 0)) for person in view_model.people.values()],
        "regulars": [
            {"id": str(one.player), "name": one.name, "number": one.number, "suspended": one.suspended}
            | {"stack": stack if one.door_stack is None else one.door_stack, "cards": cards.get(one.player, 0)}
            for one in regulars
        ],
        "door": {
            "stack": stack,
            "walkIns": not hosted.door_list,
            "age": hosted.minimum_age,
            "closed": view_model.closed,
        },
        "awards": [{"key": key, **award._asdict()} for key, award in awards.items()],
        "rebuy": {"name": rules.rebuy_name, "chips": rules.rebuy_chips, "limit": rules.rebuy_limit},
        "addon": rules.addon_chips,
        "deciders": bust_outs.deciders(state),
        "optionalBounty": rules.optional_bounty in state.settings.bounties,
    }


def _levels(state: GameState) -> Iterator[dict[str, Any]]:
    """From the one in play to the last, each with the seconds that it has to run."""
    clock = replace(state.clock)
    while clock.level:
        title = "Break" if clock.level.is_break else f"Level {clock.number}"
        yield {"title": title, "blinds": str(clock.level), "seconds": clock.left}
        if clock.is_last:
            return
        clock.begin_level(clock.index + 1, state.at_final_table)


def _player(person: Person, cards: int) -> dict[str, Any]:
    state, entry = person.state, person.entry
    # The limits for a whole night take longer to work out, and are checked when the tap arrives.
    lenient = ActionInput({}, lambda *claim: "")
    return {
        **{"id": str(person.id), "name": person.name, "status": entry.status, "stack": person.stack},
        **{"rebuys": entry.rebuys, "addons": entry.addons, "cards": stacks.cards_left(state, entry, cards)},
        "held": Counter([*entry.bonuses, *(key for _, key, _ in entry.claims)]),
        "barred": [
            key
            for key, award in state.settings.awards.items()
            if award.chips and stacks.bonus_problem(state, entry, key, lenient)
        ],
    }
