from tests.support.leagues import make_league, staff


def test_the_front_page_is_the_only_league_or_a_list_without_private_ones(client):
    assert b"No league here yet" in client.get("/").content
    secret = make_league(name="Secret Club", private=True)
    assert b"Members only" in client.get("/").content
    make_league(slug="north", name="North")
    assert client.get("/").url == "/north/"
    make_league(name="South")
    assert [name in client.get("/").text for name in ("North", "South", "Secret")] == [True, True, False]
    client.force_login(staff(secret, "member"))
    assert "Secret Club" in client.get("/").text
