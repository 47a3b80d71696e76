import datetime
from itertools import islice, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from league.rules.engine.parse import parse_rules
from league.rules.engine.rulebook import Rulebook
from points.engine.periods import Calendar, Period

day = datetime.date.fromisoformat


def calendar(first, *later, closed=()):
    """Each version is the final's settings, or None for rules without it; the later ones come with their dates."""

    def rules(final):
        return parse_rules({"games": {"regular": {}}, "finals": {"cup": final} if final else {}})

    versions = ((datetime.date.min, rules(first)), *((day(start), rules(final)) for start, final in later))
    return Calendar(Rulebook(versions), "cup", [Period(day(start), day(end)) for start, end in closed])


def titles(periods, count=3):
    return [period.title.removesuffix(" 2026") for period in islice(periods.onward(day("2026-01-01")), count)]


def test_periods_run_from_the_first_month_across_the_year_end():
    period = calendar({"months": 6, "first_month": 9}).holding(day("2028-01-10"))
    assert (period, period.title) == ((day("2027-09-01"), day("2028-02-29")), "September 2027 to February 2028")


@pytest.mark.parametrize(
    ("old", "start", "new", "expected"),
    [
        (4, "2026-05-01", 1, ["January to April", "May", "June"]),
        (4, "2026-03-15", 1, ["January to February", "March", "April"]),
        (1, "2026-03-15", 4, ["January", "February", "March to April"]),
        (4, "2026-03-15", 4, ["January to April", "May to August", "September to December"]),
        (4, "2026-03-15", 6, ["January to June", "July to December", "January to June 2027"]),
    ],
)
def test_a_change_of_length_leaves_no_month_out_and_counts_none_twice(old, start, new, expected):
    assert titles(calendar({"months": old}, (start, {"months": new}))) == expected


def test_a_period_exists_only_if_the_rules_on_its_last_day_have_the_final():
    assert titles(calendar(None, ("2026-03-15", {"months": 4})), 1) == ["January to April"]
    assert titles(calendar({"months": 1}, ("2026-03-15", None))) == ["January", "February"]


def test_open_periods_fit_around_closed_ones():
    periods = calendar({"months": 6}, closed=[("2026-03-01", "2026-03-31")])
    assert titles(periods) == ["January to February", "March", "April to June"]


def test_a_final_belongs_to_the_last_period_that_ended_before_it():
    periods = calendar({"months": 4})
    played = [periods.ended_before(day(date)).end for date in ("2026-04-30", "2026-05-01", "2026-08-31")]
    assert played == [day("2025-12-31"), day("2026-04-30"), day("2026-04-30")]


finals = st.fixed_dictionaries({"months": st.sampled_from([1, 2, 3, 4, 6, 12]), "first_month": st.integers(1, 12)})
starts = st.dates(day("2026-01-01"), day("2027-06-30")).map(str)


@given(finals, st.dictionaries(starts, finals, max_size=4))
def test_whatever_the_changes_every_day_is_in_exactly_one_period(first, later):
    periods = calendar(first, *sorted(later.items()))
    for earlier, following in pairwise(islice(periods.onward(day("2025-01-01")), 36)):
        assert following.start == earlier.day_after
        assert periods.holding(following.start) == periods.holding(following.end) == following
        assert periods.ended_before(following.end) == earlier
