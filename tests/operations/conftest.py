"""These tests run on the suite's own database: SQLite, or PostgreSQL where DATABASE_URL is set. CI runs both."""

import pytest

from tests.support.leagues import make_league, staff, venue
from tests.support.servers import shared_install


@pytest.fixture
def league(transactional_db, settings):
    # The servers that check this password have the product's own hashers.
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    league = make_league(slug="river")
    staff(league, "manager", username="mia")
    league.venue_id = venue(league).pk
    return league


@pytest.fixture
def install(league, settings):
    return shared_install(settings.HOME)
