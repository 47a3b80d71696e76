import datetime
from decimal import Decimal

import pytest

from tournaments.imports.parsing.dates import Dates, as_date
from tournaments.imports.parsing.values import DISQUALIFIED, BadValue, Numbers, clean


def numbers(*others, decimal=""):
    return Numbers(lambda: [(0, other) for other in others], decimal)


def dates(*others, name="sheet.csv", given="", usual=""):
    return Dates(lambda: map(as_date, others), name, set(), given, usual)


@pytest.mark.parametrize("text", ["3", "3rd", "3RD", "3.", "T3", "t-3", "=3", "3=", "3t", "3.0", "#3", "Third", "3º"])
def test_the_spellings_of_a_place(text):
    assert numbers().place(text) == 3


def test_dq_is_not_a_place():
    assert numbers().place("dq") == DISQUALIFIED


@pytest.mark.parametrize("text", ["2.7", "0", "-1", "100001", "4-3", "late", "1 2", "2 points"])
def test_what_is_not_a_place_is_refused(text):
    with pytest.raises(BadValue, match=text):
        numbers().place(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$1,080.00", "1080"),
        ("$-135.00", "-135"),
        ("-$135", "-135"),
        ("($135.00)", "-135"),
        ("−135", "-135"),
        ("135-", "-135"),
        ("1.250,50 €", "1250.5"),
        ("1 250,5", "1250.5"),
        ("1'250.50 CHF", "1250.5"),
        ("1,25,000", "125000"),
        ("1.000.000", "1000000"),
        ("40,- €", "40"),
        ("$20.00 each", "20"),
        ("0.125", "0.125"),
        (".5", "0.5"),
        ("$1,250", "1250"),
        ("1.250 €", "1250"),
        ("$ -", "0"),
    ],
)
def test_the_spellings_of_money(text, value):
    assert numbers().money(text) == Decimal(value)


@pytest.mark.parametrize("text", ["1,2,3", "12 34", "1.2.3", "--5", "5%", "ten", "1e999", "Infinity", "20+10"])
def test_what_is_not_a_number_is_refused(text):
    with pytest.raises(BadValue, match="not a number"):
        numbers().figure(text)


@pytest.mark.parametrize(
    ("text", "others", "value"),
    [
        ("1.250", ["12.5"], "1.25"),
        ("1.250", ["12,5"], "1250"),
        ("1,250", ["1,080.00"], "1250"),
        ("1,250", ["0,125"], "1.25"),
        ("1,250", ["1,250", "980"], "1250"),
    ],
)
def test_other_numbers_settle_an_ambiguous_one(text, others, value):
    assert numbers(*others).figure(text) == Decimal(value)


@pytest.mark.parametrize("others", [[], ["1.125", "3"], ["2.5", "3,5"]])
def test_an_ambiguous_number_is_asked_about(others):
    with pytest.raises(BadValue, match=r"could be 1125 or 1\.125") as error:
        numbers(*others).figure("1.125")
    assert error.value.ask == "decimal"
    assert numbers(*others, decimal="comma").figure("1.125") == 1125


def test_a_count_holds_no_fraction_and_no_money():
    assert numbers().count("1.250") == 1250
    for text in ("2.5", "$20"):
        with pytest.raises(BadValue):
            numbers().count(text)


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-17", "2026/3/17", "20260317", "2026-03-17T23:30:00-05:00", "2026-03-17 19:30:00.123", "46098"),
        *("17/03/2026", "3/17/26", "17.03.2026", "17. 3. 2026", "7:08:09 pm 03/17/2026", "Tue 17/3/26 7pm"),
        *("17 Mar 2026", "17-MAR-26", "Tuesday, March 17th, 2026", "17th of March 2026", "17. März 2026", "17Mar2026"),
        *("Tue 17th, Mar 2026", "202603171930", "17 de marzo de 2026", "2026年3月17日", "2026-Mar-17"),
    ],
)
def test_the_spellings_of_a_date(text):
    assert dates().read(text) == datetime.date(2026, 3, 17)


@pytest.mark.parametrize(
    "text",
    ["2026-02-30", "2026-13-01", "32 Mar 26", "13/13/2026", "March 2026", "17 March", "17", "soon", "0001-01-01"],
)
def test_what_is_not_a_whole_date_is_refused(text):
    with pytest.raises(BadValue):
        dates().read(text)


@pytest.mark.parametrize(
    ("reader", "month"),
    [
        (dates("17/04/2026", usual="mdy"), 4),
        (dates("04/17/2026", given="dmy"), 3),
        (dates("03/04/2026", name="night 2026-04-03.csv", usual="mdy"), 4),
        (dates(name="17-05-2026.csv"), 4),
        (dates(given="dmy", usual="mdy"), 4),
        (dates(usual="mdy"), 3),
    ],
)
def test_what_the_file_proves_comes_before_any_setting(reader, month):
    assert reader.read("03/04/2026").month == month


@pytest.mark.parametrize("reader", [dates(), dates("17/04/2026", "04/17/2026", usual="mdy")])
def test_an_unproven_order_is_asked_about(reader):
    with pytest.raises(BadValue, match="4 March or 3 April"):
        reader.read("03/04/2026")


def test_guarded_text_comes_back_unchanged():
    assert [clean(cell) for cell in ("'=Ace=", "''@x", "'Ace", "'-", " - ")] == ["=Ace=", "'@x", "'Ace", "-", ""]
