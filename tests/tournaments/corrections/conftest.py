import pytest

from tests.support.corrections import Club


@pytest.fixture
def club(db):
    return Club()
