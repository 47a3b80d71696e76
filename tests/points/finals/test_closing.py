import pytest
from django.core.management import CommandError
from hypothesis import given, settings
from hypothesis import strategies as st

from league.changes.writing import writing
from league.models import AuditEntry, Player
from league.rules.files import read_text
from points.finals.closing import close_through, reopen
from points.finals.corrections import differences, settle_differences
from points.finals.lists import qualifiers
from points.finals.series import periods_to_close
from points.rule_changes.applying import change_rules
from tests.support.examples import examples
from tests.support.leagues import adjust, day, make_league, play, player, run, table

pytestmark = pytest.mark.django_db
KEY = "championship"
CAPPED = 'extends = "wins-league"\n[finals.championship]\nwin_cap = 2\n'


def listed(league, date):
    rows = table("qualifiers", league.slug, KEY, "--date", date)
    return {row["player"]: tuple(int(row[c]) for c in ("wins", "carried_in", "carried_out", "stack")) for row in rows}


def warnings(league, date):
    return run("qualifiers", league.slug, KEY, "--date", date)[1]


def states(league):
    return [(str(row.start), row.state) for row in league.final_periods.all()]


def test_wins_above_the_cap_roll_over_through_idle_periods():
    league = make_league("wins-league")
    adjust(league, "2026-01-01", "Di", wins=1005)
    adjust(league, "2026-01-01", "Ed", wins=2100)
    assert listed(league, "2026-02-15") == {"Di": (999, 0, 6, 514_000), "Ed": (999, 0, 1101, 514_000)}
    assert listed(league, "2026-05-01") == {"Di": (6, 6, 0, 17_500), "Ed": (999, 1101, 102, 514_000)}
    assert listed(league, "2026-12-31") == {"Ed": (102, 102, 0, 65_500)}
    assert listed(league, "2027-01-01") == {}


def test_a_period_closes_only_after_its_days_of_grace():
    league = make_league(CAPPED)
    play(league, "2026-04-07", "Ann", players=9)
    run("close_periods", "--today", "2026-05-03")
    assert states(league) == []
    assert [str(one.closes_on) for one in periods_to_close(league, day("2026-05-03"))] == ["2026-05-04"]
    run("close_periods", "--today", "2026-05-04")
    run("close_periods", "--today", "2026-05-04")
    assert states(league) == [("2026-01-01", "closed")]
    assert AuditEntry.objects.filter(action="closed").count() == 1


def test_a_closed_list_and_its_rollover_outlast_a_late_sheet_and_a_change_of_rules():
    league = make_league(CAPPED)
    adjust(league, "2026-04-07", "Ann", wins=3)
    run("close_period", league.slug, KEY, "--date", "2026-04-01")
    assert warnings(league, "2026-04-01") == ""
    play(league, "2026-04-28", "Ann", "Bob", players=9)
    change_rules(league, read_text(CAPPED + 'stack = "7"'), None)
    assert listed(league, "2026-04-01") == {"Ann": (2, 0, 1, 15_500)}
    assert listed(league, "2026-05-01") == {"Ann": (1, 1, 0, 7)}
    assert "warning: Bob: gains a seat" in warnings(league, "2026-04-01")


def test_reopening_reaches_later_periods_and_each_waits_for_close_period():
    league = make_league(CAPPED)
    play(league, "2026-04-07", "Ann", players=9)
    run("close_periods", "--today", "2026-09-10")
    run("reopen_period", league.slug, KEY, "--date", "2026-04-01")
    assert "waits for close_period" in run("close_periods", "--today", "2027-02-01")[0]
    assert states(league) == [("2026-01-01", "reopened"), ("2026-05-01", "reopened")]
    run("close_period", league.slug, KEY, "--date", "2026-04-01")
    run("close_periods", "--today", "2027-02-01")
    assert states(league) == [("2026-01-01", "closed"), ("2026-05-01", "reopened")]
    run("close_period", league.slug, KEY, "--date", "2026-05-01")
    run("close_periods", "--today", "2027-02-01")
    assert [state for _, state in states(league)] == ["closed"] * 3


def test_a_closed_period_keeps_its_months_when_the_rules_change_theirs():
    league = make_league(CAPPED)
    adjust(league, "2026-04-07", "Ann", wins=5)
    run("close_period", league.slug, KEY, "--date", "2026-04-01")
    change_rules(league, read_text(CAPPED + "months = 3"), None)
    assert qualifiers(league, KEY, day("2026-04-15")).period.title == "January to April 2026"
    assert qualifiers(league, KEY, day("2026-05-15")).period.title == "May to June 2026"
    assert listed(league, "2026-07-01") == {"Ann": (1, 1, 0, 15_000)}


def test_a_final_that_leaves_the_rules_keeps_its_closed_periods():
    league = make_league(CAPPED)
    play(league, "2026-04-07", "Ann", players=9)
    run("close_period", league.slug, KEY, "--date", "2026-04-01")
    change_rules(league, read_text("[games.regular]"), None)
    assert listed(league, "2026-04-01") == {"Ann": (1, 0, 0, 15_000)}
    assert "No period is due" in run("close_periods", "--today", "2027-02-01")[0]
    with pytest.raises(CommandError, match="no final “championship” for the period that holds 2026-05-01"):
        listed(league, "2026-05-01")


def test_players_merged_after_closing_have_one_seat_and_one_rollover():
    league = make_league(CAPPED)
    adjust(league, "2026-04-07", "Ann", wins=3)
    adjust(league, "2026-04-07", "Anne", wins=4)
    run("close_period", league.slug, KEY, "--date", "2026-04-01")
    with writing(league):
        Player.objects.filter(name="Anne").update(merged_into=player(league, "Ann"))
    assert list(listed(league, "2026-04-01")) == ["Ann"]
    assert listed(league, "2026-05-01") == {"Ann": (2, 3, 1, 15_500)}


def test_a_stack_that_cannot_be_worked_out_refuses_the_closing_and_names_the_player():
    league = make_league(CAPPED + 'stack = "100 / (wins - 1)"')
    play(league, "2026-04-07", "Ann", players=9)
    for words in (("close_periods", "--today", "2026-06-01"), ("qualifiers", league.slug, KEY, "--date", "2026-04-01")):
        with pytest.raises(CommandError, match=r"stack of Ann: .* divides by zero"):
            run(*words)
    assert states(league) == []


def test_a_win_that_changes_no_seat_or_stack_brings_no_seat_in_the_next_final():
    league = make_league("points-league")
    play(league, "2026-03-03", "Liz", "Ken")
    run("close_period", league.slug, "main-event", "--date", "2026-03-01")
    with writing(league) as write:
        adjust(league, "2026-03-03", "Ken", wins=1)
    assert "closed period" in write.warnings[0]
    [difference] = differences(league, "main-event", day("2026-03-01"))
    assert (difference.text, difference.credit_text) == ("route Top points → Won a game; wins 0 → 1", "")


def test_a_mistyped_year_closes_nothing():
    league = make_league(CAPPED)
    with pytest.raises(CommandError, match="Check the year"):
        run("close_period", league.slug, KEY, "--date", "9026-04-01")


PERIOD_DAYS = ["2025-01-15", "2025-05-15", "2025-09-15", "2026-01-15", "2026-05-15"]
NAMES = ["Ann", "Bob", "Cy"]
period_days = st.sampled_from(PERIOD_DAYS)
wins = st.tuples(st.just("win"), period_days, st.sampled_from(NAMES), st.integers(1, 7))
steps = st.lists(wins | st.tuples(st.sampled_from(["close", "reopen"]), period_days), min_size=4, max_size=10)


@settings(max_examples=examples(15))
@given(steps=steps, cap=st.integers(1, 4))
def test_no_win_is_lost_or_counted_twice(steps, cap):
    """Wins arrive in any order, also for closed periods, where the difference is credited forward."""
    league = make_league(f'extends = "wins-league"\n[finals.championship]\nwin_cap = {cap}')
    won = {(date, name): 0 for date in PERIOD_DAYS for name in NAMES}
    ids = {name: player(league, name).pk for name in NAMES}
    adjust(league, PERIOD_DAYS[0], "Di", points=1)
    for number, (action, date, *win) in enumerate(steps):
        if action == "win":
            adjust(league, date, win[0], note=f"Card {number}", wins=win[1])
            won[date, win[0]] += win[1]
        with writing(league) as write:
            if action == "close":
                list(close_through(league, KEY, day(date)))
            elif action == "reopen":
                reopen(write, KEY, day(date))
    with writing(league) as write:
        for date in PERIOD_DAYS:
            settle_differences(write, KEY, day(date), ids.values(), "Late cards")

    lists = {date: qualifiers(league, KEY, day(date)) for date in [*PERIOD_DAYS, "2026-09-15"]}
    assert not any(differences(league, KEY, day(date)) for date in PERIOD_DAYS)
    for name, pk in ids.items():
        taken = carried = late = 0
        for date, listing in lists.items():
            own, earned = listing.chances(pk), won.get((date, name), 0)
            if listing.closed:
                carried_in, late, earned = carried, late + earned - own.wins.earned, own.wins.earned
            else:
                carried_in, late = carried + late, 0
            into_final, carried = own.seat.wins if own.seat else 0, own.wins.carried_out
            assert own.wins.carried_in == carried_in
            assert carried_in + earned == into_final + carried
            assert into_final == min(cap, carried_in + earned)
            taken += into_final
        assert taken + carried == sum(won[date, name] for date in PERIOD_DAYS)
