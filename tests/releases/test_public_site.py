"""What the first release's site and API modules gave, they still give."""

from pkgutil import resolve_name as old

from tests.support.leagues import day, make_league, play, venue


def test_the_old_table_menus_and_ranges_still_work(db, rf):
    league = make_league()
    play(league, "2026-03-03", "Ann", "Bob")
    play(league, "2026-03-04", "Ann", at="The Bell")
    visit = old("points.site.page:Visit")(request=rf.get("/?month=2026-03"), league=league)
    choice = old("points.site.choice:chosen")(visit=visit)
    assert (choice.visit, choice.view.span.end, choice.place.key) == (visit, day("2026-03-31"), "")
    table = old("points.site.table:RankingTable")(choice=choice, rows=choice.ranking, sort="-wins").paginate()
    assert table.body().count("<tr>") == 2
    assert [(one["label"], one["order"]) for one in table.headings() if one["order"]] == [("Wins", "descending")]
    assert '<option value="2026-03" selected>' in old("points.site.menus:menus")(choice)["periods"]
    assert visit.catalogue.venue_names[venue(league).pk] == "The Anchor"
    view = old("points.api.common:BoardChoice")(venue="The Anchor").view(visit.privacy)
    assert (view.board.key, view.venues) == ("points", {venue(league).pk})
