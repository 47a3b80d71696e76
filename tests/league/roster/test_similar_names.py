import pytest

from league.roster.similar_names import VENUE_FILLERS, NameIndex, close_pairs


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Jonathan Weeks", "Jonathon Weeks"),
        ("John Smith", "Smith,John"),
        ("John Smith", "Jon Smith"),
        ("John Smith", "John Smtih"),
        ("John Smith", "John S"),
        ("John Smith", "John Q Smith"),
        ("Kathy Ng", "Cathy Ng"),
        ("Christopher Lee", "Chris Lee"),
        ("Mary Ann", "MaryAnn"),
        ("Anchor", "The Anchor"),
    ],
)
def test_close_names_are_found_from_either_side(one, other):
    assert NameIndex([(1, one)]).close_to(other) == NameIndex([(1, other)]).close_to(one) == [1]


@pytest.mark.parametrize(
    ("one", "other"),
    [("Dana R", "Dana S"), ("Jon", "Joe"), ("Bar 1", "Bar 2"), ("Player101", "Player102"), ("Ann Lee", "Ann Ray")],
)
def test_different_initials_digits_and_short_names_are_not_close(one, other):
    assert NameIndex([(1, one)]).close_to(other) == []


def test_a_venue_is_close_with_or_without_its_kind():
    assert NameIndex([(1, "The Anchor Pub")], VENUE_FILLERS).close_to("Anchor") == [1]


def test_pairs_are_of_different_ids_lower_first():
    assert close_pairs([(3, "Ann Lee"), (3, "Anne Lee"), (2, "Bob"), (1, "Lee, Ann")]) == {(1, 3)}
