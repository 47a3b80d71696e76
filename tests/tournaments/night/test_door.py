import pytest

from league.models import Player, Suspension
from tests.support.leagues import day, figures, make_league, play, player, venue
from tests.support.night import DATE, NAMES, Host
from tournaments.models import Event
from tournaments.night import checking_in
from tournaments.night.state.game_state import Status

pytestmark = pytest.mark.django_db


def offered(host, text):
    return [one.name for one in checking_in.candidates(host.hosted, text)]


def test_players_are_found_by_name_number_or_card_and_regulars_come_first():
    league, other = make_league(), make_league()
    stranger = player(league, "Ann Abel", number="77")
    play(league, "2026-02-24", "Ann Zola", "Bob")
    host = Host(league)
    assert offered(host, "") == ["Ann Zola", "Bob"]
    assert offered(host, "ann") == ["Ann Zola", "Ann Abel"]
    assert offered(host, "77") == ["Ann Abel"]
    assert offered(host, f"https://poker.example/{league.slug}/players/{stranger.pk}/") == ["Ann Abel"]
    assert offered(host, f"/{league.slug}/players/{player(other, 'Cy').pk}/") == []
    assert offered(host.check_in("Bob"), "") == ["Ann Zola"]


def test_a_walk_in_needs_only_a_name_and_earns_their_referrer_20():
    league = make_league('extends = "points-league"\n[games.regular.night]\ndrawn_bounty = ""')
    host = Host(league).check_in("Ann")
    host.tap("check-in", name="Zed  Young", referred_by="ann")
    assert "already a player" in host.refused("check-in", name="zed young")
    assert "no player “Nobody”" in host.refused("check-in", name="Yan", referred_by="Nobody")
    host.start().bust("Zed Young").tap("confirm")
    assert figures(league) == {"Ann": 40 + 100 + 20, "Zed Young": 40 + 80}


def test_a_refused_walk_in_is_not_added_to_the_league():
    host = Host(make_league("pub-league")).start(2)
    host.wait(40)
    host.refused("check-in", name="Zed")
    assert not Player.objects.filter(name="Zed").exists()


def test_a_suspended_player_is_stopped_and_another_leagues_is_unknown():
    league = make_league()
    Suspension.objects.create(player=player(league, "Ann"), start=day(DATE), end=day(DATE))
    host = Host(league)
    assert host.refused("check-in", player="Ann") == "Ann is suspended and can't play."
    host.ids["Cy"] = player(make_league(), "Cy").pk
    assert "not in" in host.refused("check-in", player="Cy")


def test_the_minimum_age_is_18_or_21_where_the_venue_says_so():
    host = Host(make_league("wins-league"))
    assert host.hosted.minimum_age == 18
    host.league.venue_set.update(minimum_age=21)
    assert host.hosted.minimum_age == 21


def test_a_late_player_pays_both_blinds_until_entry_closes_at_100_200():
    host = Host(make_league("points-league")).start(3)
    host.wait(14, 59)
    assert host.check_in("Di").entry("Di").posted == 75
    host.wait(15)
    assert host.check_in("Ed").entry("Ed").posted == 150
    assert host.stack("Ed") == 5000 - 150
    host.wait(0, 1)
    assert host.refused("check-in", player="Flo") == "Entry closed after level 2."


def test_a_late_player_is_100_short_for_each_full_five_minutes_until_minute_40():
    host = Host(make_league("pub-league")).start(2)
    for name, minutes, seconds, short in (("Cy", 4, 59, 0), ("Di", 0, 1, 100), ("Ed", 7, 0, 200), ("Flo", 27, 59, 700)):
        host.wait(minutes, seconds)
        assert host.check_in(name).stack(name) == 5000 - short
    host.wait(0, 1)
    assert "Entry closed" in host.refused("check-in", player="Gus")


def test_entry_closes_at_500_1000():
    host = Host(make_league("wins-league")).start(6)
    assert not host.wait(29, 59).entry_closed()
    assert host.wait(0, 1).entry_closed()


def test_entry_closes_with_four_left():
    host = Host(make_league("wins-league")).start(6)
    assert not host.bust("Ann").state.entry_closed()
    assert host.bust("Bob").refused("check-in", player="Jo") == "Entry closed with 4 left."


def test_entry_closes_at_the_final_table_of_several():
    host = Host(make_league("wins-league"))
    host.tap("tables", tables=2)
    assert not host.start(11).bust("Ann").state.entry_closed()
    assert host.tap("merge").state.entry_closed() == "Entry closed at the final table."


def test_the_waiting_list_is_seated_in_order_of_arrival():
    host = Host(make_league("wins-league")).start(12)
    assert host.names(host.state.waiting) == ["Player 11", "Player 12"]
    assert host.refused("admit", player="Player 11") == "Every seat is taken."
    assert host.bust("Cy").prompts == ["A seat is free for Player 11."]
    assert "first on the waiting list" in host.refused("admit", player="Player 12")
    assert host.check_in("Zed").entry("Zed").status == Status.WAITING
    host.tap("admit", player="Player 11")
    assert (host.entry("Player 11").seat, len(host.state.entrants)) == (3, 11)


def test_the_next_game_seats_people_as_they_went_out_and_newcomers_last():
    host = Host(make_league("wins-league")).start(6).bust("Di", "Ann")
    host.check_in("Zed", as_="next").bust("Flo").tap("disqualify", player="Cy")
    host.tap("confirm")
    following = host.next_game()
    assert following.names(following.state.playing) == ["Di", "Ann", "Flo", "Bob", "Ed", "Zed"]
    assert following.game.label == "2"
    assert host.next_game().game == following.game


def test_nobody_has_a_stack_until_they_arrive_and_pay():
    host = Host(make_league("bounty-game")).check_in("Zed", as_="promised").start(2)
    assert host.names(host.state.playing) == ["Ann", "Bob"]
    host.bust("Bob").tap("confirm")
    following = host.next_game()
    assert following.state.playing == []
    assert following.names(following.check_in("Bob").state.playing) == ["Bob"]


def test_no_chips_are_in_play_for_someone_absent_in_the_pub_league():
    host = Host(make_league("pub-league")).check_in("Zed", as_="promised").start(2)
    assert host.entry("Zed").status == Status.EXPECTED


def test_someone_who_promised_is_seated_and_loses_their_stack_after_an_hour():
    host = Host(make_league("rebuy-game")).check_in("Zed", as_="promised").start(3)
    assert host.entry("Zed").seat
    host.wait(59, 59)
    assert "not been away long enough" in host.refused("remove", player="Zed")
    host.wait(0, 1)
    assert "Zed has been away too long." in host.prompts
    host.tap("remove", player="Zed")
    assert host.bust("Cy", "Bob").tap("confirm").game.players == 3
    assert figures(host.league, "prizes")["Ann"] == 3 * 60


def test_the_dealer_sits_in_as_fifth_after_30_minutes_and_is_worth_two_cards():
    host = Host(make_league("wins-league")).check_in("Ann", "Bob", "Cy")
    host.wait(29, 59)
    assert "only to make 5" in host.refused("check-in", player="Dealer", as_="stand-in")
    assert host.check_in("Di").refused("start") == "A game needs 5 players, and has 4."
    assert "30 minutes" in host.refused("check-in", player="Dealer", as_="stand-in")
    host.wait(0, 1)
    assert host.check_in("Dealer", as_="stand-in").stack("Dealer") == 5500
    host.start().bust("Dealer", by="Ann").bust("Di", "Cy").tap("confirm")
    assert figures(host.league, "cards") == {"Ann": 2, "Bob": 0, "Cy": 2, "Di": 1}


def test_an_hours_wait_where_too_few_came_earns_two_wins():
    league = make_league("wins-league")
    host = Host(league).check_in("Ann")
    host.wait(0, 1)
    host.check_in("Bob").wait(59, 59)
    host.tap("call-off")
    assert figures(league, "wins") == {"Ann": 2}
    assert Event.objects.get().cancelled
    assert Host(league).game.label == "1"
    reopened = host.tap("reopen")
    assert (reopened.game.label, len(reopened.state.playing), figures(league, "wins")) == ("2", 2, {})
    assert not Event.objects.get().cancelled


def test_a_night_that_had_a_game_gives_nothing_for_waiting():
    league = make_league("wins-league")
    play(league, DATE, *NAMES[:5])
    host = Host(league).check_in("Ed")
    host.wait(60)
    host.tap("call-off")
    assert figures(league, "wins")["Ed"] == 0


def test_a_final_starts_from_its_door_list_and_stacks():
    league = make_league("wins-league")
    for date, order in (("2026-04-01", "01234"), ("2026-04-02", "02134"), ("2026-04-03", "34012")):
        play(league, date, *(NAMES[int(n)] for n in order))
    before = figures(league, "wins")
    host = Host(league, final="championship", date="2026-05-09")
    assert offered(host, "") == NAMES[:5]
    assert "not on the door list" in host.refused("check-in", player="Zed")
    assert "door list" in host.refused("check-in", name="Walk In")
    assert (host.start(5).stack("Ann"), host.stack("Bob")) == (15_500, 15_000)
    assert not host.bust("Ed", "Di", "Cy").state.over
    game = host.bust("Bob").tap("confirm").game
    assert (game.final, game.event.venue, figures(league, "wins")) == ("championship", venue(league), before)


def test_a_web_address_is_never_added_as_a_walk_in():
    assert "name" in Host(make_league("pub-league")).refused("check-in", name="https://bar.example/menu")


def test_the_host_is_told_when_a_bust_out_drops_someone_who_only_promised():
    host = Host(make_league("rebuy-game")).check_in("Zed", as_="promised").start(3).bust("Zed", by="Ann")
    assert host.state.log[-1][1] == "Zed out to Ann. Not in the result, as never checked in: Zed"


def test_someone_who_only_promised_cannot_be_left_to_win():
    host = Host(make_league("rebuy-game")).check_in("Zed", as_="promised").start(2).bust("Bob")
    assert "only Zed, not here yet" in host.refused("bust", player="Ann", by="Zed")
    host.tap("away", player="Zed", back=1)
    assert host.bust("Ann", by="Zed").prizes == {"Zed": 3 * 60}
