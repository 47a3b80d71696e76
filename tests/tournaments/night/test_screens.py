"""What the host's screens and the TV say."""

import datetime
import re
import uuid

import pytest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags

from league.access.tv_links import replace_tv_links
from league.changes.writing import writing
from league.models import League, Player
from tests.support.leagues import adjust, make_league, staff, venue
from tests.support.night import NAMES, Host
from tests.support.old_browsers import static_files, too_new
from tournaments.night.web.tv import tv_link

pytestmark = pytest.mark.django_db


@pytest.fixture
def hosting(client):
    def open_game(preset):
        league = make_league(preset)
        host = Host(league, date=str(league.today()))
        host.now = timezone.now()
        client.force_login(staff(league, "manager"))
        return host

    return open_game


def markup(client, host, name="game", player=None):
    return client.get(reverse(f"night:{name}", args=[host.game.pk]), {"id": host.id(player)} if player else {}).text


def words(page):
    return " ".join(strip_tags(re.sub(r"(?s)<script.*?</script>", "", page).replace("<", " <")).split())


def test_a_plain_form_is_asked_its_question_and_can_answer_it(client, hosting):
    host = hosting("rebuy-game").start(3)
    url = reverse("night:game", args=[host.game.pk])
    page = client.post(url, {"do": "addon", "player": host.id("Ann"), "token": uuid.uuid4()}).text
    form = re.search(r'(?s)class="card question".*?</form>', page)[0]
    assert (host.entry("Ann").addons, "No add-on is open" in form) == (0, True)
    client.post(url, dict(re.findall(r'name="(.*?)" value="(.*?)"', form)))
    assert host.entry("Ann").addons == 1


def test_prizes_beyond_the_pool_are_asked_about_and_shown_on_the_result(client, hosting):
    host, warning = hosting("rebuy-game").start(8), "The prizes come to $2,640, but $480 was paid in."
    assert str(host.asked("prizes", prize=[2400, 144, 96], seen=99)) == warning
    host.answer("are right", "prizes", prize=[2400, 144, 96], seen=99)
    host.bust(*NAMES[1:8])
    assert warning in words(markup(client, host))
    assert str(host.asked("confirm", seen=host.game.steps.count())) == warning


def test_a_chip_card_shows_how_many_the_player_holds_and_is_asked_about_if_none(client, hosting):
    host = hosting("wins-league").check_in("Ann", "Bob")
    adjust(host.league, "2020-01-01", "Ann", cards=2)
    assert "Chip card 500 · holds 2 cards" in words(markup(client, host, "player", "Ann"))
    host.tap("bonus", player="Ann", award="chip-card", seen=99)
    assert "holds 1 card " in words(markup(client, host, "player", "Ann"))
    assert "Bob holds 0 cards" in str(host.asked("bonus", player="Bob", award="chip-card", seen=99))


def test_two_players_with_one_name_are_told_apart_by_their_numbers(client, hosting):
    host = hosting("pub-league").check_in("Ann", "Bob")
    host.tap("check-in", name="Ann", namesake=1)
    expected = [f"Ann #{number}" for number in Player.objects.filter(name="Ann").values_list("number", flat=True)]
    host.start()
    assert all(name in words(markup(client, host)) for name in expected)
    host.tap("stop", reason="closing", **{f"chips_{pk}": 100 for pk in host.state.entries})
    assert all(name in words(markup(client, host)) for name in expected)
    assert "Bob #" not in words(markup(client, host))


def test_during_play_only_the_new_chips_are_to_be_handed_over(client, hosting):
    host = hosting("wins-league").start(5)
    assert 'id="stack"' not in markup(client, host, "player", "Ann")
    host.tap("bonus", player="Ann", award="drink")
    assert "Drink: hand over 500 1 × 500 3,500 given in all" in words(markup(client, host, "player", "Ann"))


def test_a_players_screen_counts_their_rebuys_and_offers_late_ones(client, hosting):
    host = hosting("rebuy-game")
    host.now -= datetime.timedelta(hours=2)
    host.start(3)
    for _ in range(2):
        host.tap("rebuy", player="Ann", chips=0)
    page = words(markup(client, host, "player", "Ann"))
    assert all(text in page for text in ("9,000 given in all", "2 rebuys +6,000", "Late rebuy", "Add-on out of time"))


def test_the_result_shows_cents_in_full_and_the_chips_that_were_counted(client, hosting):
    host = hosting("rebuy-game").start(2)
    host.tap("prizes", prize=["100.5", "19.5"])
    host.tap("stop", reason="closing", chips={"Ann": 4100, "Bob": 1900})
    assert "4,100 chips" in words(markup(client, host))
    for name in ("game", "tv", "log", "end"):
        assert "$100.50" in markup(client, host, name)


def test_the_tv_gives_no_number_of_winners_once_the_venue_has_closed(client, hosting):
    host = hosting("wins-league").start(5).bust("Ed")
    assert "Winners 2" in words(markup(client, host, "tv"))
    host.tap("stop", reason="closing", chips=dict.fromkeys(NAMES[:4], 100))
    assert "Winners" not in words(markup(client, host, "tv"))


def test_the_list_of_awards_gives_their_names(client, hosting):
    host = hosting("wins-league").start(5)
    host.tap("bonus", player="Ann", award="other-card")
    host.bust("Ed", "Di", "Cy").tap("confirm")
    assert "Another league&#x27;s card</a>" in client.get(reverse("admin:tournaments_award_changelist")).text


def test_a_venues_link_shows_each_game_with_no_login_until_it_is_replaced(client, hosting):
    host = hosting("pub-league").start(3)
    link = tv_link(venue(host.league))
    assert link in markup(client, host, "clock")
    client.logout()
    League.objects.update(private=True)
    assert "Game 1" in client.get(link).text
    host.bust("Cy", "Bob").tap("confirm")
    assert "Game over" in client.get(link).text
    host.next_game()
    assert "Game 2" in client.get(link).text
    other = venue(host.league, "The Bell")
    assert "No game is running" in client.get(tv_link(other)).text
    assert client.get(link.replace(f"/{venue(host.league).pk}/", f"/{other.pk}/")).status_code == 403
    with writing(host.league) as write:
        replace_tv_links(write)
    assert client.get(link).status_code == 403


def test_the_tv_uses_nothing_that_chromium_79_lacks(client, hosting):
    files = static_files(markup(client, hosting("pub-league"), "tv"))
    assert (len(files), "import " in files["night/tv.js"]) == (2, False)
    assert [found for name, text in files.items() for found in too_new(name, text)] == []


def test_a_page_left_open_cannot_send_taps_as_the_next_user(client, hosting):
    host = hosting("pub-league").check_in("Ann", "Bob")
    login = re.search(r'data-login="(\w+)"', markup(client, host))[1]
    client.force_login(staff(host.league, "manager"))
    start = {"do": "start", "token": uuid.uuid4()}
    assert client.post(reverse("night:game", args=[host.game.pk]), start, headers={"X-Login": login}).status_code == 401
    assert host.state.started is None
