"""The parts of the rules that have a page of their own."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from league.rules.engine.keys import keys_of
from league.rules.engine.night_rules import NightRules
from league.rules.engine.pools import Pool
from league.rules.engine.rules import Final, Kind, Rules
from points.admin.rules import forms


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


def _rows(owner: type, name: str, form: type[forms.TableForm]) -> tuple[Rows]:
    key = keys_of(owner)[name]
    return (Rows(name, key.label, key.help, form, [asdict(row) for row in key.default]),)


def _section(name: str, noun: str, form: type[forms.TableForm], **more: Any) -> Section:
    key = keys_of(Rules)[name]
    return keyed(name, key.attribute, key.label, noun, form, **more)


def _on_the_night(name: str, title: str) -> Section:
    owners = _section(name, "rules of the night", forms.NightForm, rows=_rows(NightRules, "prizes", forms.PrizeForm))
    return replace(owners, slug=f"{name}-night", title=title, path=lambda key: (name, key, "night"), open_ended=False)


SECTIONS = {
    section.slug: section
    for section in (
        _section(
            "games",
            "kind of game",
            forms.KindForm,
            rows=_rows(Kind, "winners", forms.WinnersForm),
            has_point_table=True,
        ),
        _section("bounties", "bounty", forms.BountyForm),
        _section("awards", "award", forms.AwardForm),
        _section("boards", "board", forms.BoardForm),
        _section("finals", "final", forms.FinalForm, rows=_rows(Final, "routes", forms.RouteForm)),
        _section("pools", "prize pool", forms.PoolForm, rows=_rows(Pool, "payouts", forms.PayoutForm)),
        _on_the_night("games", "On the night"),
        _on_the_night("finals", "On the night of a final"),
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
