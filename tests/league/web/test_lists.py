"""An address with a filter that no row could match."""

import pytest

from tests.support.leagues import make_league, play, staff

pytestmark = [pytest.mark.django_db, pytest.mark.database]


@pytest.mark.parametrize(
    "address",
    [
        "tournaments/game/?event__date__year=9999",
        "tournaments/game/?event__date__year=9999&event__date__month=12",
        f"tournaments/game/?event__date__year={10**25}",
        "tournaments/event/?date__year__gte=0",
        "tournaments/adjustment/?date__iso_year=9999",
        "league/user/?last_login__year=10000",
    ],
)
def test_an_impossible_date_shows_the_whole_list_and_says_why(client, address):
    league = make_league()
    play(league, "2026-03-03", "Ann", "Bob")
    owner = staff(league)
    owner.is_superuser = True
    owner.save()
    client.force_login(owner)
    response = client.get(f"/admin/{address}", follow=True)
    assert response.redirect_chain == [(f"/admin/{address.partition('?')[0]}?e=1", 302)]
    assert "a filter or page that this list" in response.text
