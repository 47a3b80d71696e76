import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from league.models import AuditEntry, League
from league.models.rules import Promotion
from league.rules.files import presets, read_text
from league.rules.versions import rulebook
from points.admin.rules.sections import SECTIONS
from tests.support.forms import form_data
from tests.support.leagues import figures, make_league, play, run, staff

pytestmark = pytest.mark.django_db
RULES = "/admin/points/ruleset/"
REGULAR = RULES + "edit/games/?key=regular"


@pytest.fixture
def league(client):
    league = make_league()
    play(league, "2026-03-31", "Ann", "Bob")
    play(league, "2026-04-01", "Cy", "Bob")
    client.force_login(staff(league))
    return league


@pytest.fixture
def apply(client, transactional_db):
    def press(review, **typed):
        return client.post(RULES + "review/", form_data(review, apply=review.context["previewed"], **typed))

    return press


def edit(client, url, **typed):
    return client.post(url, form_data(client.get(url), **{"step": "review", **typed}))


def test_the_admin_sees_who_would_move_before_anything_changes(client, league, apply):
    review = edit(client, REGULAR, tier__0__place=["300", "10"])
    assert review.context["boards"][0][1] == [
        ("Ann", (2, 140), (1, 340)),
        ("Cy", (2, 140), (1, 340)),
        ("Bob", (1, 240), (3, 100)),
    ]
    assert figures(league) == {"Ann": 140, "Bob": 240, "Cy": 140}
    apply(review)
    assert figures(league) == {"Ann": 340, "Bob": 100, "Cy": 340}
    [(setting, _, after)] = AuditEntry.objects.get(action="changed").differences()
    assert (setting, after) == ("games.regular.tiers[1].places", "[300, 10]")


def test_a_changed_date_is_previewed_before_it_is_applied(client, league, apply):
    again = apply(edit(client, REGULAR, played="50"), when="from", start="2026-04-01")
    assert figures(league)["Bob"] == 240
    assert [name for name, *_ in again.context["boards"][0][1]] == ["Bob", "Cy", "Ann"]
    apply(again)
    assert figures(league) == {"Ann": 140, "Bob": 250, "Cy": 150}


def test_a_later_edit_leaves_earlier_versions_alone_unless_asked(client, league, apply):
    apply(apply(edit(client, REGULAR, played="50"), when="from", start="2026-04-01"))
    review = edit(client, RULES + "edit/awards/?key=league-hand", name="Deuces")
    assert (review.context["previewed"], review.context["boards"][0][1]) == (str(league.today()), [])
    whole_history = apply(review, when="all")
    played = ("Games and points: Regular, points for playing", "40, in the first rules", "50")
    assert played in whole_history.context["settings"]


def test_the_preview_covers_an_edited_board_and_the_open_list(client, league):
    play(league, league.today(), "Ann", "Bob")
    review = edit(client, RULES + "edit/boards/?key=average", min_games="2")
    assert review.context["boards"][1][1] == [("Ann", None, (1, 140)), ("Bob", None, (2, 120))]
    review = edit(client, RULES + "edit/finals/?key=main-event", stack="100 * points")
    [(_, lines, _)] = review.context["finals"]
    assert [(line.name, line.text) for line in lines] == [
        ("Ann", "stack 10,000 → 14,000"),
        ("Bob", "stack 10,000 → 12,000"),
    ]


def test_a_change_made_from_older_rules_is_refused(client, league, apply):
    review = edit(client, REGULAR, played="50")
    run("load_rules", league.slug, "pub-league", "--rescore")
    assert "after you began" in apply(review).text
    assert figures(league)["Ann"] == 2


def test_the_grid_previews_each_place_for_a_chosen_field(client, league):
    worths = edit(client, REGULAR, step="sample", sample__players="21").context["worths"]
    assert [(w.first, w.last, w.points, w.wins) for w in (worths[0], worths[-1])] == [
        ("1st", "", 190, 1),
        ("11th", "21st", 40, 0),
    ]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"tier__0__place": ["100", "", "50"]}, "gap at 2nd"),
        ({"tier__0__place": ["1,000"]}, "must be a number"),
        ({"played": "40 +"}, "is not a formula"),
        ({"tier__formula": ["100 / (place - 1)", "", "", ""]}, "Ann: the formula"),
    ],
)
def test_unusable_rules_are_refused_with_the_cause(client, league, typed, cause):
    page = edit(client, REGULAR, **typed)
    assert cause in page.text
    assert 'name="apply"' not in page.text


@pytest.mark.parametrize("preset", presets())
def test_opening_and_reviewing_any_section_changes_nothing(client, preset):
    league = make_league(preset)
    client.force_login(staff(league))
    rules = rulebook(league).on()
    assert client.get(RULES).status_code == 200
    for slug, section in SECTIONS.items():
        for key in list(section.entries(rules))[-3:]:
            review = edit(client, f"{RULES}edit/{slug}/?key={key}")
            assert read_text(review.context["form"].data["text"]).rules == rules, (slug, key)


def test_an_award_is_added_and_one_in_use_is_not_removed(client, league, apply):
    apply(edit(client, RULES + "edit/awards/", name="Royal flush", points="75"))
    league.refresh_from_db()
    assert rulebook(league).on().awards["royal-flush"].worth.points == 75
    assert "must be a list drawn from" in edit(client, REGULAR, step="remove").text


def test_a_rules_file_is_uploaded_and_downloaded(client, league, apply):
    upload = SimpleUploadedFile("mine.toml", b'\xef\xbb\xbfextends = "pub-league"\r\nname = "Mine"')
    apply(edit(client, RULES + "load/", file=upload))
    assert figures(league) == {"Ann": 2, "Bob": 2, "Cy": 2}
    assert read_text(client.get(f"{RULES}{league.rule_sets.get().pk}/download/").text).name == "Mine"


def test_a_new_league_starts_from_a_preset(admin_client):
    url = RULES + "new-league/"
    assert "address of the site itself" in edit(admin_client, url, name="Admin").text
    edit(admin_client, url, name="Friday Game", preset="rebuy-game", time_zone="America/Chicago")
    league = League.objects.get()
    assert (league.slug, league.time_zone) == ("friday-game", "America/Chicago")
    assert rulebook(league).on().kinds["regular"].buy_in == 60


def test_a_promotion_rescores_its_days_when_added_moved_and_removed(client, league):
    edit(client, "/admin/points/promotion/add/", start="2026-03-31", points="2")
    assert figures(league) == {"Ann": 280, "Bob": 360, "Cy": 140}
    url = f"/admin/points/promotion/{Promotion.objects.get().pk}/"
    edit(client, url + "change/", start="2026-04-01", end="2026-04-01")
    assert figures(league) == {"Ann": 140, "Bob": 360, "Cy": 280}
    client.post(url + "delete/", {"post": "yes"})
    assert figures(league) == {"Ann": 140, "Bob": 240, "Cy": 140}
