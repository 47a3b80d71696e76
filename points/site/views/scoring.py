"""How scoring works: the live rules in words, beside the league's house rules."""

from collections.abc import Iterator

from django.http import HttpResponse

from league.models.rules import FROM_THE_START
from league.rules.engine.rules import Rules
from league.rules.night import night_in_words
from points.site.presenters import rule_descriptions as describe
from points.site.presenters.formatting import board_in_words
from points.site.presenters.pools import pools_in_words
from points.site.requests.board_selection import current
from points.site.requests.league_request import LeagueRequest, public, query_string
from points.site.views.venues import promotions


@public()
def scoring(request: LeagueRequest) -> HttpResponse:
    """Today's rules or, with `page`, another version of them, counted from the first."""
    versions = request.book.versions
    in_force = next(n for n, (_, rules) in enumerate(versions, 1) if rules is request.rules)
    number = min(request.whole("page", in_force), len(versions))
    since, rules = versions[number - 1]
    used = {route.board for final in rules.finals.values() for route in final.routes}
    used |= {board.key for board, _ in current(request).tabs}
    boards = [board for key, board in request.privacy.boards(rules).items() if key in used or number != in_force]
    awards: dict[str, list[tuple[str, str, str]]] = {"awards": [], "bonuses": []}
    for award in rules.awards.values():
        row = award.name, describe.award_terms(award, rules), describe.worth_in_words(award.worth, request)
        awards["bonuses" if award.worth.chips else "awards"].append(row)
    context = {
        "since": None if since == FROM_THE_START else since,
        "versions": [
            (f"The rules from {start.day} {start:%B %Y}" if n > 1 else "The first rules", query_string({"page": n}))
            for n, (start, _) in enumerate(versions, 1)
            if n != number
        ],
        "kinds": [
            (kind, list(describe.kind_in_words(kind, request)), list(describe.kind_grids(kind)))
            for kind in rules.kinds.values()
        ],
        "bounties": [
            (b.name, describe.bounty_terms(b, rules), describe.worth_in_words(b.worth, request))
            for b in rules.bounties.values()
        ],
        **awards,
        "boards": [(board, board_in_words(board, rules, request.privacy)) for board in boards],
        "finals": [
            (
                final,
                list(describe.final_in_words(final, request)),
                [(r.name, describe.route_in_words(r, rules, request)) for r in final.routes],
            )
            for final in rules.finals.values()
        ],
        "pools": pools_in_words(request, rules),
        "promotions": promotions(request),
        "nights": list(_nights(request, rules)),
    }
    return request.render("scoring", context)


def _nights(request: LeagueRequest, rules: Rules) -> Iterator[tuple[str, list[tuple[str, list[str]]]]]:
    """The first kind of game in full; then, for other kinds and for finals, only what differs."""
    currency = request.league.currency if request.privacy.shows_money else None
    games = [(f"{kind.name} games", key, "") for key, kind in rules.kinds.items() if kind.night]
    games += [(final.name, "", key) for key, final in rules.finals.items() if final.night]
    usual: set[str] = set()
    for name, kind_key, final_key in games:
        sections = night_in_words(rules, kind_key, final_key, currency)
        fresh = [(heading, own) for heading, every in sections if (own := [one for one in every if one not in usual])]
        if fresh:
            yield f"{name}, where different" if usual else name, fresh
        usual = usual or {sentence for _, sentences in sections for sentence in sentences}
