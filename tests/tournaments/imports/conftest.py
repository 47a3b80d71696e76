import pytest

from tests.support.leagues import make_league


@pytest.fixture
def league(db):
    """40 points for playing, and 100, 80, 70, 60 by place."""
    return make_league("points-league")
