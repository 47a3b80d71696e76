from league.changes.writing import writing
from league.models import AuditEntry
from tests.support.leagues import make_league


def test_the_log_lists_facts_in_the_order_given(db):
    league = make_league()
    with writing(league) as write:
        write.log("changed", league, {"venue": "A", "Zoë": "place 1"}, {"venue": "B", "Zoë": "place 2", "Al": "DQ"})
    assert [label for label, *_ in AuditEntry.objects.first().differences()] == ["venue", "Zoë", "Al"]
