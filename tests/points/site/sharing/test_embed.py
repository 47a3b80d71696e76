from tests.support.pages import read


def test_the_embedded_table_is_as_long_as_asked(client, league):
    assert read(client, league, "embed/?top=1") == "1 Bob Baker up 1 260 Full rankings"


def test_only_the_embedded_table_may_be_framed_even_from_the_cache(client, league):
    for _ in range(2):
        framed, other = (client.get(f"/{league.slug}/{path}/").headers for path in ("embed", "rankings"))
        assert "X-Frame-Options" not in framed
        assert "frame-ancestors" not in framed["Content-Security-Policy"]
        assert other["X-Frame-Options"] == "DENY"
