"""Every way in which a host can change a score is held to the league's limits."""

import uuid

import pytest

from league.access.scope import scope_in
from league.changes.writing import writing
from league.core.errors import Refused
from league.models import League, Region, Venue
from tests.support.corrections import AS_PLAYED, GAMES, RULES, SWAPPED, Club
from tests.support.forms import form_data
from tests.support.leagues import draft, give, player, staff
from tournaments.imports.apply.importing import run_import
from tournaments.imports.apply.undoing import undo_import
from tournaments.imports.files.sources import Options, Source
from tournaments.models import Adjustment, Award, Event, Game
from tournaments.night import recording
from tournaments.results.adjustments import save_adjustment
from tournaments.results.drafts import GameDraft
from tournaments.results.games import GameSave
from tournaments.results.submitting import submit_all

pytestmark = pytest.mark.database
LATE, CLOSED, APPROVAL = "Hosts can edit a result for 3 days", "is in a closed period", "has to approve any change"


def hosts_import(club, text, what="results"):
    scope, sources = scope_in(club.hosts_login, club.league), [Source("sheet.csv", text.encode())]
    return run_import(club.league, what, sources, Options(replace=True), user=scope.user, venue_ids=scope.venue_ids)


def sheet(day, first="Ann", second="Bob"):
    return f"date,player,place\n{day},{first},1\n{day},{second},2\n"


def refusal(change):
    with pytest.raises(Refused) as refused:
        change()
    return str(refused.value)


class Night:
    """A game that the host plays out on their phone."""

    def __init__(self, club, days_ago, played=True):
        self.user, blank = club.hosts_login, GameDraft(club.ago(days_ago), club.venue.pk, (), kind="regular")
        self.game = recording.open_hosted_game(club.league, self.user, blank, uuid.uuid4())
        for name in ("Ann", "Bob"):
            self.tap("check-in", player=player(club.league, name).pk)
        if played:
            self.tap("start")
            self.tap("bust", player=player(club.league, "Bob").pk)

    def tap(self, kind, **values):
        values["seen"] = self.game.steps.count()
        self.game = Game.objects.get(pk=self.game.pk)
        return recording.record(self.game, self.user, kind, {key: [str(value)] for key, value in values.items()})


def on_the_screen(club, game):
    return club.swap(club.host, game).text


def by_moving_it(club, game):
    return club.edit(club.host, game, date=club.today).text


def by_voiding(club, game):
    return club.host.post(f"{GAMES}{game.pk}/status/", {"void": ""}, follow=True).text


def by_an_award(club, game):
    typed = {"date": game.event.date, "venue": club.venue.pk, "label": "1", "award": "quads", "count": 36}
    return club.host.post("/admin/tournaments/award/add/", typed | {"player": player(club.league, "Bob").pk}).text


def by_deleting_an_award(club, game):
    return club.host.post(f"/admin/tournaments/award/{Award.objects.get().pk}/delete/", {"post": "yes"}).text


def by_its_weekday(club, game):
    address = f"/admin/tournaments/event/{game.event_id}/change/"
    return club.host.post(address, form_data(club.host.get(address), weekday=(game.event.date.weekday() + 1) % 7)).text


def by_importing(club, game):
    return refusal(lambda: hosts_import(club, sheet(game.event.date, "Bob", "Ann")))


def by_importing_awards(club, game):
    return refusal(lambda: hosts_import(club, f"date,game,player,award\n{game.event.date},1,Bob,quads\n", "awards"))


WAYS = [
    *(on_the_screen, by_moving_it, by_voiding, by_an_award, by_deleting_an_award),
    *(by_its_weekday, by_importing, by_importing_awards),
]


@pytest.mark.parametrize(
    ("days_ago", "settings", "why"),
    [
        (4, {}, LATE),
        (40, {"host_edit_days": None}, CLOSED),
        (0, {"results_need_approval": True}, APPROVAL),
    ],
    ids=["past the limit", "closed", "approved"],
)
def test_a_host_has_no_way_to_change_a_locked_result(club, days_ago, settings, why):
    game = club.play(days_ago)
    give(club.league, game.event.date, "Ann", "quads", game="1")
    club.set(**settings)
    if why == CLOSED:
        club.close(days_ago)
    for way in WAYS:
        assert why in way(club, game), way.__name__
        assert club.points == {"Ann": 125, "Bob": 60}, way.__name__
    assert list(Event.objects.values_list("date", "weekday")) == [(game.event.date, None)]


def test_the_last_day_of_the_limit_is_still_the_hosts(club):
    club.swap(club.host, club.play(3))
    assert club.points == SWAPPED


def test_a_manager_and_the_regions_manager_are_never_locked_out(club):
    game, region = club.play(40), Region.objects.create(league=club.league, name="North")
    Venue.objects.update(region=region)
    club.close(40)
    club.swap(club.manager, game)
    assert club.points == SWAPPED
    regional = staff(club.league, "regional", region=region)
    club.swap(club.log_in(regional), game)
    assert club.points == AS_PLAYED
    source = Source("sheet.csv", sheet(game.event.date, "Bob", "Ann").encode())
    run_import(
        club.league, "results", [source], Options(replace=True), user=regional, venue_ids=frozenset([club.venue.pk])
    )
    assert club.points == SWAPPED


def test_a_league_from_before_the_limits_has_none_until_it_chooses(club):
    assert (club.league.host_edit_days, club.league.results_need_approval) == (3, False)
    # As a migration leaves it.
    club.set(**{name: getattr(League(), name) for name in ("host_edit_days", "closed_periods_locked")})
    game = club.play(40)
    club.close(40)
    club.swap(club.host, game)
    assert club.points == SWAPPED
    address = f"/admin/league/league/{club.league.pk}/change/"
    for days in (7, ""):
        club.manager.post(address, form_data(club.manager.get(address), host_edit_days=days))
        assert CLOSED in club.swap(club.host, game).text
    assert League.objects.get().host_edit_days is None


def test_a_late_first_result_counts_and_its_days_run_from_then(club):
    club.enter(club.host, 10)
    club.swap(club.host, game := Game.objects.get())
    assert club.points == SWAPPED
    club.let_days_pass(game, 4)
    assert LATE in club.swap(club.host, game).text


def test_a_game_added_to_a_locked_night_waits_and_voiding_it_is_no_way_round(club):
    club.play(10)
    assert "will count once a manager has approved it" in club.enter(club.host, 10, label="2").text
    status = f"{GAMES}{Game.objects.get(label='2').pk}/status/"
    assert APPROVAL in club.host.post(status, {"approve": ""}).text
    club.host.post(status, {"void": ""})
    assert LATE in club.host.post(status, {"restore": ""}).text
    assert club.points == AS_PLAYED


def test_a_locked_night_is_not_added_to_by_moving_a_game_or_by_filling_in_one_that_was_called_off(club):
    club.play(10, label="early")
    club.enter(club.host, 0)
    assert LATE in club.edit(club.host, Game.objects.get(label="1"), date=club.ago(10)).text
    night = Night(club, 10, played=False)
    night.tap("call-off")
    game = Game.objects.get(pk=night.game.pk)
    save = GameSave(draft(club.league, club.ago(10), "Ann", "Bob"), game.pk)
    submit_all(scope_in(club.hosts_login, club.league), [save])
    assert (Game.objects.get(pk=game.pk).status, club.points) == ("waiting", {"Ann": 200, "Bob": 120})


def test_with_approval_on_an_award_outside_a_game_is_asked_for(club):
    club.set(results_need_approval=True)
    typed = {"date": club.today, "venue": club.venue.pk, "award": "quads", "count": 36}
    page = club.host.post("/admin/tournaments/award/add/", typed | {"player": player(club.league, "Bob").pk})
    assert APPROVAL in page.text
    assert APPROVAL in refusal(lambda: hosts_import(club, f"date,player,award\n{club.today},Bob,quads\n", "awards"))
    assert club.points == {}


def test_the_award_for_a_game_called_off_is_asked_for_and_taken_back_with_it(db):
    rules = RULES.replace("tiers", "min_players = 3\ntiers") + '[games.regular.night]\nno_game_award = "quads"\n'
    club = Club(rules, results_need_approval=True)
    night = Night(club, 0, played=False)
    assert "once a manager has approved it" in night.tap("call-off").warnings[0]
    night.tap("reopen")
    night.tap("call-off")
    assert (list(club.league.change_requests.values_list("state", flat=True)), club.points) == (
        ["open", "withdrawn"],
        {},
    )
    club.decide()
    assert APPROVAL in refusal(lambda: night.tap("reopen"))
    assert club.points == {"Ann": 25, "Bob": 25}


def test_a_game_that_is_reopened_and_called_off_says_so(club):
    night = Night(club, 0)
    for kind in ("confirm", "reopen", "call-off"):
        night.tap(kind)
    assert "It was called off." in club.public_page(night.game)


def test_nothing_is_added_to_a_closed_period_or_moved_into_one(club):
    game = club.play(0)
    club.play(40, label="early")
    club.close(40)
    assert CLOSED in club.enter(club.host, 40).text
    assert CLOSED in club.edit(club.host, game, date=club.ago(40)).text
    assert CLOSED in refusal(lambda: hosts_import(club, sheet(club.ago(40))))
    assert Game.objects.count() == 2


def test_an_award_or_adjustment_outside_a_game_is_locked_with_its_day(club):
    def award(days_ago):
        return hosts_import(club, f"date,player,award\n{club.ago(days_ago)},Ann,quads\n", "awards")

    def adjust():
        with writing(club.league, club.hosts_login) as write:
            late = Adjustment(
                date=club.ago(4), venue=club.venue, player=player(club.league, "Ann"), points=900, note="x"
            )
            save_adjustment(write, late)

    award(3)
    assert LATE in refusal(lambda: award(4))
    assert LATE in refusal(adjust)
    assert club.points == {"Ann": 25}


@pytest.mark.parametrize("replaces", [False, True])
def test_a_host_undoes_an_import_only_while_they_could_edit_its_games(club, replaces):
    if replaces:
        hosts_import(club, sheet(club.ago(10), "Bob", "Ann"))
    record = hosts_import(club, sheet(club.ago(10))).record
    club.let_days_pass(game := Game.objects.get(), 4)
    assert LATE in refusal(lambda: undo_import(record, club.hosts_login, frozenset([club.venue.pk])))
    assert club.points == AS_PLAYED
    club.let_days_pass(game, 3)
    undo_import(record, club.hosts_login, frozenset([club.venue.pk]))
    assert club.points == (SWAPPED if replaces else {})


def test_game_night_is_reopened_only_within_the_limit(club):
    night = Night(club, 10)
    night.tap("confirm")
    club.let_days_pass(night.game, 4)
    assert LATE in refusal(lambda: night.tap("reopen"))
    page = club.host.get(f"/night/{night.game.pk}/").text
    assert "Ask for a change" in page
    assert "Reopen to correct it" not in page
    assert club.points == AS_PLAYED


def test_a_game_left_reopened_past_the_limit_waits_when_it_is_confirmed(club):
    night = Night(club, 10)
    night.tap("confirm")
    night.tap("reopen")
    club.let_days_pass(night.game, 4)
    assert LATE in club.host.post(f"{GAMES}{night.game.pk}/status/", {"restore": ""}).text
    assert night.tap("confirm").game.status == "waiting"


def test_a_game_confirmed_after_its_period_closed_is_kept_but_does_not_count(club):
    night = Night(club, 40)
    club.close(40)
    assert (night.tap("confirm").game.status, club.points) == ("waiting", {})


def test_game_night_goes_on_while_its_result_waits_for_approval(club):
    club.set(results_need_approval=True)
    night = Night(club, 0)
    night.tap("confirm")
    assert "It counts once a manager has approved it" in club.host.get(f"/night/{night.game.pk}/").text
    night.tap("reopen")
    night.tap("confirm")
    night.tap("next")
    assert (sorted(Game.objects.values_list("status", flat=True)), club.points) == (["running", "waiting"], {})


def test_an_imported_result_waits_for_approval(club):
    club.set(results_need_approval=True)
    outcome = hosts_import(club, sheet(club.today))
    assert any("once a manager has approved it" in warning for warning in outcome.warnings)
    assert (Game.objects.get().status, club.points) == ("waiting", {})
