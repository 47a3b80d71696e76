"""Each dated version of the rules can be edited by itself, and keeps its date."""

import datetime
import itertools
from html import unescape

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from league.models import AuditEntry
from league.models.rules import FROM_THE_START
from league.rules.versions import documents
from tests.support.examples import examples
from tests.support.forms import form_data
from tests.support.leagues import figures, make_league, play, run, staff

RULES = "/admin/points/ruleset/"
SMALL = "[games.regular]\ntiers = [{ places = [10, 5] }]\n[bounties.table]\npoints = 50\n[awards.hand]\npoints = 25"
PAGES = {"first": "edit/games/?key=regular", "bounty": "edit/bounties/?key=table", "hand": "edit/awards/?key=hand"}


class Manager:
    def __init__(self, client, rules=SMALL):
        self.client, self.league = client, make_league(rules)
        self.today = self.league.today()
        play(self.league, self.today, "Ann", "Bob")
        client.force_login(staff(self.league))

    def day(self, days_ahead):
        return self.today + datetime.timedelta(days_ahead)

    def post(self, page, version=None, **typed):
        url = RULES + page + (f"&version={version}" if version else "")
        return self.client.post(url, form_data(self.client.get(url), **{"step": "review", **typed}))

    def edit(self, setting, value, version=None):
        typed = {"tier__0__place": [value, 5]} if setting == "first" else {"points": value}
        return self.post(PAGES[setting], version, **typed)

    def preview(self, review, **chosen):
        return self.client.post(RULES + "review/", form_data(review, **chosen))

    def apply(self, review, **chosen):
        """Returns what the manager is told."""
        review = self.preview(review, **chosen) if chosen else review
        done = self.preview(review, apply=review.context["previewed"])
        assert done.status_code == 302
        return self.client.get(done.url).text

    def remove(self, start):
        return self.apply(self.client.post(RULES + "review/", {"remove": start}))

    def versions(self):
        return {
            start: {
                "first": rules["games"]["regular"]["tiers"][0]["places"][0],
                "bounty": rules["bounties"]["table"]["points"],
                "hand": rules["awards"]["hand"]["points"],
            }
            for start, rules in documents(self.league).items()
        }


@pytest.fixture
def manager(client, transactional_db):
    """With a point table that starts in five days."""
    manager = Manager(client)
    manager.told = manager.apply(manager.edit("first", 99), when="from", start=manager.day(5))
    return manager


def version(first=10, bounty=50, hand=25):
    return {"first": first, "bounty": bounty, "hand": hand}


def test_a_change_from_today_leaves_a_coming_point_table_on_its_date(manager):
    review = manager.edit("bounty", 60)
    assert (form_data(review)["when"], form_data(review)["start"]) == (["from"], [str(manager.today)])
    assert review.context["settings"] == [("Bounties: Table, points", "50", "60")]
    assert "This change lasts until the rules from" in review.text
    assert "The new rules are in force." in manager.apply(review)
    assert manager.versions() == {
        FROM_THE_START: version(),
        manager.today: version(bounty=60),
        manager.day(5): version(99),
    }
    assert figures(manager.league) == {"Ann": 10, "Bob": 5}


def test_a_change_is_carried_into_later_versions_only_after_that_is_previewed(manager):
    review = manager.edit("bounty", 60)
    again = manager.preview(review, apply=review.context["previewed"], carry="on")
    assert "Nothing is applied yet" in again.text
    manager.apply(again)
    assert manager.versions()[manager.day(5)] == version(99, bounty=60)


def test_a_coming_version_is_edited_and_keeps_its_date(manager):
    assert f"?version={manager.day(5)}&amp;key=table" in manager.client.get(f"{RULES}?version={manager.day(5)}").text
    assert "They start on" in manager.apply(manager.edit("bounty", 70, manager.day(5)))
    assert manager.versions() == {FROM_THE_START: version(), manager.day(5): version(99, bounty=70)}


def test_an_edit_of_a_coming_version_applied_from_today_brings_nothing_else_forward(manager):
    manager.apply(manager.edit("bounty", 70, manager.day(5)), when="from")
    assert manager.versions()[manager.today] == version(bounty=70)


def test_an_ended_version_is_corrected_and_rescores_only_its_own_games(manager):
    play(manager.league, manager.day(-9), "Cy", "Di")
    manager.apply(manager.edit("hand", 30))
    told = manager.apply(manager.edit("first", 12, FROM_THE_START))
    assert "Today's rules are as they were" in unescape(told)
    assert figures(manager.league) == {"Cy": 12, "Ann": 10, "Bob": 5, "Di": 5}


def test_a_coming_change_is_not_called_in_force(manager, tmp_path):
    assert "They start on" in manager.told
    assert "The new rules are in force" not in manager.told
    statuses = [(row.start, each.status) for row, each in manager.client.get(RULES).context["versions"]]
    assert statuses == [(manager.day(5), "not started yet"), (FROM_THE_START, "in force")]
    said = run("load_rules", manager.league.slug, "pub-league", "--from", manager.day(9))[0]
    assert f"to start on {manager.day(9)}" in said


def test_a_coming_version_is_removed_but_the_first_is_not(manager):
    assert "You removed the rules from" in manager.remove(manager.day(5))
    assert manager.versions() == {FROM_THE_START: version()}
    assert AuditEntry.objects.get(action="removed").before["games.regular.tiers[1].places"] == "[99, 5]"
    refused = manager.client.post(RULES + "review/", {"remove": FROM_THE_START})
    assert "Only a version that has a date" in refused.text


def test_an_edit_that_does_not_fit_a_later_version_is_refused_by_name(manager):
    manager.apply(manager.post(PAGES["hand"], manager.day(5), step="remove"))
    review = manager.preview(manager.edit("hand", 30), carry="on")
    assert "there is no “hand” among its awards" in review.text
    assert 'name="apply"' not in review.text


def test_a_preset_from_today_leaves_a_coming_version_alone(manager):
    manager.apply(manager.post("load/", preset="pub-league"))
    assert list(documents(manager.league)) == [FROM_THE_START, manager.today, manager.day(5)]
    assert figures(manager.league) == {"Ann": 2, "Bob": 1}


def test_a_box_that_was_not_touched_is_no_part_of_an_edit(client, db):
    manager = Manager(
        client, SMALL.replace("50", "50\nwinner_keeps = false").replace("}]", "}, { from_players = 9, places = [] }]")
    )
    assert [manager.post(page).context["settings"] for page in PAGES.values()] == [[], [], []]


def test_the_review_speaks_in_words(client, db):
    manager = Manager(client, "points-league")
    review = manager.post(PAGES["first"], tier__1__place=[300, 10], ties="share", lone_survivor_takes_all="on")
    assert sorted((setting, after) for setting, _, after in review.context["settings"]) == [
        ("Games and points: Regular, a lone survivor takes all the wins", "yes"),
        ("Games and points: Regular, point table from 21 players, points by place", "300, 10"),
        ("Games and points: Regular, tied players score", "The mean"),
    ]
    review = manager.post("edit/games-night/?key=regular", drawn_bounty="-")
    [(setting, _, after)] = review.context["settings"]
    assert (setting, after) == ("Games and points: Regular, on the night, bounty drawn at each table", "none")


def test_editing_one_version_never_moves_or_alters_another_unasked(client, transactional_db):
    edits = {"setting": st.sampled_from(list(PAGES)), "opened": st.integers(0, 5), "carry": st.booleans()}
    values = itertools.count(100)

    class Edits(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.manager, self.expected = Manager(client), {FROM_THE_START: version()}

        def in_force(self, day):
            return self.expected[max(start for start in self.expected if start <= day)]

        def pick(self, number):
            return sorted(self.expected)[number % len(self.expected)]

        def change(self, setting, opened, day, carry, **chosen):
            value, carry = next(values), carry and len(self.expected) > 1
            self.manager.apply(self.manager.edit(setting, value, opened), carry="on" * carry, **chosen)
            self.expected[day] = self.in_force(day) | {setting: value}
            for start in self.expected:
                if carry and start > day:
                    self.expected[start][setting] = value

        @rule(days_ahead=st.sampled_from([30, 0, -30, 5, -5]), **edits)
        def change_from_a_date(self, setting, opened, carry, days_ahead):
            day = self.manager.day(days_ahead)
            self.change(setting, self.pick(opened), day, carry, when="from", start=day)

        @precondition(lambda self: len(self.expected) > 1)
        @rule(**edits)
        def correct_a_version(self, setting, opened, carry):
            self.change(setting, self.pick(opened), self.pick(opened), carry)

        @precondition(lambda self: len(self.expected) > 2)
        @rule(number=st.sampled_from([1, -1]))
        def remove_a_version(self, number):
            self.manager.remove(self.pick(number))
            del self.expected[self.pick(number)]

        @invariant()
        def each_version_has_its_own_date_and_settings(self):
            assert self.manager.versions() == self.expected
            assert figures(self.manager.league)["Ann"] == self.in_force(self.manager.today)["first"]

    run_state_machine_as_test(Edits, settings=settings(max_examples=examples(5), stateful_step_count=6))
