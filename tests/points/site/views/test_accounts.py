from tests.support.leagues import PASSWORD, make_league, staff


def test_a_member_logs_in_to_the_page_they_asked_for_and_out_again(client):
    league = make_league(private=True)
    member, path = staff(league, "member"), f"/{league.slug}/rankings/"
    login = client.get(path).url
    assert login == f"/accounts/login/?next={path}"
    assert "correct username and password" in client.post(login, {"username": member.username, "password": "no"}).text
    assert client.post(login, {"username": member.username, "password": PASSWORD}).url == path
    assert member.username in client.get("/accounts/logout/").text
    assert client.get(path).status_code == 200
    client.post("/accounts/logout/")
    assert client.get(path).status_code == 302
