"""The parts of the rules that have a page of their own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from league.rules.engine.rules import Rules
from points.admin.rules import forms, night


@dataclass(frozen=True)
class Rows:
    """A list of small tables within a section, edited as rows."""

    key: str
    title: str
    note: str
    form: type[forms.TableForm]
    # What the rules take when the key is left out, so that it can be shown and removed.
    default: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Section:
    slug: str
    title: str
    noun: str
    form: type[forms.TableForm]
    # Where a key's table is in the document.
    path: Callable[[str], tuple[str, ...]]
    # The name of each key that can be edited.
    entries: Callable[[Rules], Mapping[str, str]]
    # Whether entries can be added and removed.
    open_ended: bool = True
    rows: tuple[Rows, ...] = ()
    has_point_table: bool = False


def keyed(slug: str, attribute: str, title: str, noun: str, form: type[forms.TableForm], **more: Any) -> Section:
    def entries(rules: Rules) -> dict[str, str]:
        return {key: rule.name for key, rule in getattr(rules, attribute).items()}

    return Section(slug, title, noun, form, lambda key: (slug, key), entries, **more)


_WINNERS = Rows(
    "winners",
    "Winners",
    "How many places earn a win, by tables and field. With no rows, nobody does.",
    forms.WinnersForm,
    [{"tables": 1, "from_players": 1, "wins": 1}],
)
_ROUTES = Rows("routes", "Routes to a seat", "Tried in order. Clear a row's boxes to remove it.", forms.RouteForm)
_PRIZES = Rows("prizes", "Prizes", "The last row that the field reaches applies.", night.PrizeForm)


def _on_the_night(table: str, attribute: str, title: str) -> Section:
    owners = keyed(table, attribute, title, "rules of the night", night.NightForm, open_ended=False, rows=(_PRIZES,))
    return replace(owners, slug=f"{table}-night", path=lambda key: (table, key, "night"))


SECTIONS = {
    section.slug: section
    for section in (
        keyed(
            "games", "kinds", "Games and points", "kind of game", forms.KindForm, rows=(_WINNERS,), has_point_table=True
        ),
        keyed("bounties", "bounties", "Bounties", "bounty", forms.BountyForm),
        keyed("awards", "awards", "Awards", "award", forms.AwardForm),
        keyed("boards", "boards", "Boards", "board", forms.BoardForm),
        keyed("finals", "finals", "Finals", "final", forms.FinalForm, rows=(_ROUTES,)),
        _on_the_night("games", "kinds", "On the night"),
        _on_the_night("finals", "finals", "On the night of a final"),
        Section(
            "general",
            "General",
            "settings",
            forms.GeneralForm,
            lambda key: (),
            lambda rules: {"all": "Default board, dates and chips"},
            open_ended=False,
        ),
    )
}
