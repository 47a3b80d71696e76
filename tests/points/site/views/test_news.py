"""Posting notices and recaps, and where they are shown."""

import datetime
from xml.etree import ElementTree

import pytest

from league.changes.writing import writing
from league.models import Region, Venue
from tests.support.leagues import make_league, play, player, staff, venue
from tests.support.pages import change
from tournaments.identity.anonymise import anonymise
from tournaments.models import Post

pytestmark = pytest.mark.django_db
POSTS = "/admin/tournaments/post/"
ATOM = {"": "http://www.w3.org/2005/Atom"}


@pytest.fixture
def league(client):
    league = make_league(slug="river")
    play(league, "2026-03-03", "Ann Archer", "Bob Baker")
    client.force_login(staff(league))
    return league


def post(client, title="Closed", text="No game on Tuesday.", **more):
    return client.post(f"{POSTS}add/", {"title": title, "text": text, **more})


def entries(client):
    found = ElementTree.fromstring(client.get("/river/news.atom").content).findall("entry", ATOM)
    return [{name: entry.findtext(name, None, ATOM) for name in ("id", "title", "summary")} for entry in found]


def test_a_post_is_on_the_home_and_in_the_feed_until_it_is_changed_or_deleted(client, league):
    assert "Tuesday." not in client.get("/river/").text
    post(client)
    own = Post.objects.get().pk
    assert "No game on Tuesday." in client.get("/river/").text
    link = f"http://testserver/river/news/{own}/"
    assert entries(client) == [{"id": link, "title": "Closed", "summary": "<p>No game on Tuesday.</p>"}]

    client.post(f"{POSTS}{own}/change/", {"title": "Open after all", "text": "See you there."})
    assert entries(client) == [{"id": link, "title": "Open after all", "summary": "<p>See you there.</p>"}]
    assert client.get(f"/{make_league().slug}/news/{own}/").status_code == 404

    client.post(f"{POSTS}{own}/delete/", {"post": "yes"})
    assert (entries(client), client.get(link).status_code) == ([], 404)


def test_pasted_text_stays_text_and_cannot_break_the_feed(client, league):
    post(client, "A\x01 <b>\uffff", "<script>x</script>\x0bnext\x02\r\n\r\nhttps://example.org/a?b=1&c=2")
    link = "https://example.org/a?b=1&amp;c=2"
    body = f'<p>&lt;script&gt;x&lt;/script&gt;<br>next</p>\n\n<p><a href="{link}" rel="nofollow">{link}</a></p>'
    [entry] = entries(client)
    assert (entry["title"], entry["summary"]) == ("A <b>", body)
    assert body in client.get(entry["id"]).text


def test_old_news_leaves_the_home_unless_it_is_pinned(client, league):
    post(client, "Pinned", pinned_until=league.today())
    post(client, "Stale")
    for each in Post.objects.all():
        change(league, each, posted_at=datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC))
    home = client.get("/river/").text
    assert (home.count(">Pinned<"), "Stale" in home, "Stale" in client.get("/river/news/").text) == (1, False, True)
    change(league, Post.objects.get(title="Pinned"), pinned_until=league.today() - datetime.timedelta(days=1))
    assert "Pinned" not in client.get("/river/").text


def test_a_recap_shows_its_nights_winners_by_their_public_names_and_is_on_the_venues_page(client, league):
    play(league, "2026-03-03", "Cy Cole", "Bob Baker", at="The Mill")
    play(league, "2026-03-10", "Di Dunn", "Bob Baker")
    change(league, short_names=True)
    post(client, "What a night", venue=venue(league).pk, night="2026-03-03")
    page = client.get(Post.objects.get().get_absolute_url()).text
    assert [name for name in ("Ann A.", "Archer", "Cy C.", "Di D.") if name in page] == ["Ann A."]
    pages = (client.get(f"/river/venues/{venue(league, name).pk}/").text for name in ("The Anchor", "The Mill"))
    assert ["What a night" in page for page in pages] == [True, False]


def test_slips_are_refused_with_their_cause(client, league):
    assert "Choose the venue" in post(client, night="2026-03-03").text
    assert "no game on 2026-03-04" in post(client, night="2026-03-04", venue=venue(league).pk).text
    assert "already passed" in post(client, pinned_until="2020-01-01").text
    assert "needs both" in post(client, text="\x01").text
    post(client)
    assert "just been posted" in post(client).text
    assert Post.objects.count() == 1


def test_a_regional_manager_posts_only_for_their_own_venues_and_pins_nothing(client, league):
    own, other, north = venue(league), venue(league, "The Mill"), Region.objects.create(league=league, name="North")
    Venue.objects.filter(pk=own.pk).update(region=north)
    client.force_login(staff(league, "regional", region=north))
    for at in ("", other.pk, own.pk):
        post(client, venue=at, pinned_until=league.today())
    assert list(Post.objects.values_list("venue", "pinned_until")) == [(own.pk, None)]


def test_anonymising_takes_a_name_out_of_the_news(client, league):
    post(client, "Ann Archer wins", "Well played, Ann Archer.")
    with writing(league) as write:
        anonymise(write, player(league, "Ann Archer"))
    [entry] = entries(client)
    assert (entry["title"], entry["summary"]) == ("Anonymous 1 wins", "<p>Well played, Anonymous 1.</p>")
