import datetime
import re
from decimal import Decimal

import pytest

from points.site.charts.progress import sample_days
from tests.support.leagues import adjust, give, make_league, play, player
from tests.support.pages import change, page_of, read, source


def counted_lines_and_total(markup):
    kept = [entry for entry in markup.split('<li class="entry')[1:] if not entry.startswith(" dropped")]
    lines = [text for entry in kept for text in re.findall(r"data-points>([^<]+)", entry)]
    figures = [Decimal(text.replace("−", "-")) for text in (*lines, re.search(r"data-total>([^<]+)", markup)[1])]
    return sum(figures[:-1]), figures[-1]


def test_a_player_sees_their_rank_and_the_reason_for_every_point(client, league):
    give(league, "2026-03-17", "Ann Archer", "league-hand")
    text = read(client, league, page_of(league, "Ann Archer"))
    assert "1st of 3 Points · March 2026" in text
    assert "1st at The Anchor Game 1 · 3 players 140 Played 40 1st of 3 100 Won the game 1 win" in text
    assert "League hand 25" in text
    assert "Total 275" in text


def test_lines_add_up_exactly_to_the_total_even_in_thirds(client):
    league = make_league('[games.regular]\nplayed = "1/3"\ntiers = [{ formula = "1/3" }]')
    for day in range(1, 6):
        play(league, f"2026-03-0{day}", "Ann")
    adjust(league, "2026-03-09", "Ann", points=Decimal(-1))
    assert counted_lines_and_total(source(client, league, page_of(league, "Ann"))) == (Decimal("2.33"),) * 2


def test_each_page_of_a_long_history_still_adds_up(client, monkeypatch):
    monkeypatch.setattr("points.site.views.players.player._ENTRIES_PER_PAGE", 2)
    league = make_league('[games.regular]\nplayed = "1/3"')
    for day in range(1, 6):
        play(league, f"2026-03-0{day}", "Ann")
    for number, games in ((1, 2), (3, 1)):
        markup = source(client, league, page_of(league, "Ann", f"?page={number}"))
        assert markup.count("1st at The Anchor") == games
        assert counted_lines_and_total(markup) == (Decimal("1.67"),) * 2


def test_dropped_scores_are_marked_and_left_out_of_the_total(client):
    league = make_league('extends = "pub-league"\n[boards.points]\nbest = 2')
    for day, field in enumerate((9, 4, 7), 1):
        play(league, f"2026-03-0{day}", "Ann", players=field)
    markup = source(client, league, page_of(league, "Ann"))
    assert re.findall(r"<s>(\d+)</s>", markup) == ["4"]
    assert counted_lines_and_total(markup) == (16, 16)


def test_charts_follow_points_and_rank(client, league):
    markup = source(client, league, page_of(league, "Bob Baker"))
    assert "Points, from 120 on 3 March to 260 on 17 March" in markup
    assert "Rank, from 2nd on 3 March to 1st on 17 March" in markup


@pytest.mark.parametrize("days", [0, 1, 20, 90, 365, 4000])
def test_the_rank_chart_reads_few_boards_however_long_the_period(days):
    first = datetime.date(2020, 1, 1)
    last = first + datetime.timedelta(days)
    samples = sample_days(first, last, 7)
    assert min(days // 10, 2) <= len(samples) <= 7
    assert all(first <= day < last for day in samples)


def test_knockouts_given_and_taken(client, league):
    assert "Knockouts given: 1 Bob Baker 1 Knockouts taken: 0" in read(client, league, page_of(league, "Ann Archer"))
    assert "Knockouts taken: 1 Ann Archer 1" in read(client, league, page_of(league, "Bob Baker"))


def test_money_is_shown_where_the_league_uses_it(client):
    league = make_league("bounty-game")
    play(league, "2026-03-03", {"player": "Ann", "rebuys": 4, "prize": Decimal(120)}, "Bob")
    assert "Profit −$30 Games 1 Wins 1 Spent $150 Prizes $120" in read(client, league, page_of(league, "Ann"))


def test_cards_to_spend_outlive_the_period(client):
    league = make_league("wins-league")
    adjust(league, "2025-05-01", "Ann", cards=3)
    play(league, "2026-03-03", "Bob", "Cy", "Ann", players=5)
    assert "less those spent 5" in read(client, league, page_of(league, "Ann"))


def test_a_player_who_has_been_away_sees_their_last_period(client, league):
    play(league, "2025-11-04", "Dee")
    text = read(client, league, page_of(league, "Dee"))
    assert "Dee has no results in March 2026 yet, so this is November 2025" in text
    assert "Total 140" in text


def test_a_merged_player_leads_to_the_one_who_was_kept(client, league):
    kept, duplicate = player(league, "Ann Archer"), player(league, "Anne Archer")
    change(league, duplicate, merged_into_id=kept.pk)
    for rest in ("", "card/"):
        response = client.get(f"/{league.slug}/players/{duplicate.pk}/{rest}")
        assert (response.status_code, response.url) == (302, f"/{league.slug}/players/{kept.pk}/{rest}")
