import pytest

from league.models import AuditEntry, Player
from league.roster.finding import find_player
from tests.support.leagues import figures, make_league, play, player, staff, venue

pytestmark = pytest.mark.django_db
LIST = "/admin/league/player/"


@pytest.fixture
def league(client):
    league = make_league("pub-league")
    client.force_login(staff(league))
    return league


def edit(client, who, **changes):
    return client.post(f"{LIST}{who.pk}/change/", {"name": who.name, "number": who.number, **changes}, follow=True)


def found(client, text):
    return [row.name for row in client.get(LIST, {"q": text}).context["cl"].result_list]


def test_a_new_player_is_found_by_name_alias_and_either_number(client, league):
    client.post(f"{LIST}add/", {"name": "Zoë Lin", "number": "007", "other_names": "Zed\r\nzed", "other_numbers": "#9"})
    player(league, "Ann Zedler")
    player(make_league(), "Zoe Other")
    assert [found(client, text) for text in ("lin zoe", "7", "9")] == [["Zoë Lin"]] * 3
    assert found(client, "ZED") == ["Ann Zedler", "Zoë Lin"]
    assert found(client, "zoe") == ["Zoë Lin"]


def test_a_change_of_aliases_is_logged_with_before_and_after(client, league):
    ann = player(league, "Ann")
    edit(client, ann, other_names="Annie")
    edit(client, ann, other_names="Nan")
    assert AuditEntry.objects.first().differences() == [("aliases", "Annie", "Nan")]
    assert find_player(league, "nan") == ann


def test_another_players_real_number_is_refused_and_nothing_is_stored(client, league):
    player(league, "Bob", number="50")
    ann = player(league, "Ann")
    for taken in ({"number": "50"}, {"other_numbers": "50"}):
        assert "The number 50 belongs to Bob" in edit(client, ann, name="Anne", **taken).text
    assert Player.objects.get(pk=ann.pk).name == "Ann"


def test_a_shared_name_is_allowed_with_a_warning(client, league):
    player(league, "Chris Lee", number="4")
    assert "also means Chris Lee #4" in client.post(f"{LIST}add/", {"name": "chris lee"}, follow=True).text


def test_making_a_player_a_guest_takes_them_off_the_board(client, league):
    play(league, "2026-03-03", "Ann", "Bob")
    edit(client, player(league, "Ann"), guest="on")
    assert list(figures(league)) == ["Bob"]


def test_a_player_with_results_cannot_be_deleted(client, league):
    play(league, "2026-03-03", "Ann", "Bob")
    for name in ("Ann", "Cy"):
        client.post(f"{LIST}{player(league, name).pk}/delete/", {"post": "yes"})
    assert sorted(Player.objects.values_list("name", flat=True)) == ["Ann", "Bob"]


def test_a_host_may_look_and_add_but_learns_no_contact_details(client, league):
    ann = player(league, "Ann", email="ann@example.org", phone="555 0100")
    client.force_login(staff(league, "host", [venue(league)]))
    for url in (LIST, f"{LIST}{ann.pk}/change/"):
        text = client.get(url).text
        assert "Ann" in text
        assert "example.org" not in text
        assert "555 0100" not in text
    assert client.get(LIST, {"email__startswith": "a"}).status_code == 400
    assert edit(client, ann, name="Eve").status_code == 403
    client.post(f"{LIST}add/", {"name": "Bob", "email": "bob@example.org", "other_names": "Ann"})
    assert (find_player(league, "Bob").email, find_player(league, "Ann")) == ("", ann)


def test_the_referrer_type_ahead_offers_only_this_league(client, league):
    ann = player(league, "Ann")
    player(make_league(), "Anna")
    asked = {"app_label": "league", "model_name": "player", "field_name": "referred_by", "term": "an\0"}
    assert client.get("/admin/autocomplete/", asked).json()["results"] == [{"id": str(ann.pk), "text": "Ann #1"}]


def test_the_list_can_show_only_guests(client, league):
    dealer, _ = player(league, "Dealer", guest=True), player(league, "Ann")
    assert list(client.get(LIST, {"kind": "guest"}).context["cl"].result_list) == [dealer]


def test_the_lists_queries_do_not_grow_with_its_length(client, league, django_assert_max_num_queries):
    edit(client, player(league, "Ann"), other_names="Annie")
    with django_assert_max_num_queries(50) as few:
        client.get(LIST)
    for number in range(20):
        player(league, f"Player {number}")
    with django_assert_max_num_queries(len(few)):
        assert "Player 19" in client.get(LIST).text


def test_a_deleted_referrer_leaves_the_board(client):
    league = make_league("[games.regular]\nplayed = 1\n[awards.referral]\npoints = 5")
    client.force_login(staff(league))
    referrer = player(league, "Ann")
    play(league, "2026-03-03", player(league, "Bob", referred_by=referrer).name)
    assert figures(league) == {"Ann": 5, "Bob": 1}
    client.post(f"{LIST}{referrer.pk}/delete/", {"post": "yes"})
    assert figures(league) == {"Bob": 1}
