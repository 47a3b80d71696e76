import pytest
from django.apps import apps
from django.core.management import CommandError

from league.changes.writing import snapshot, writing
from league.models import AuditEntry, Player, Suspension
from league.roster.saving import save_player
from tests.support.leagues import adjust, day, give, make_league, play, player, run, staff, table

pytestmark = pytest.mark.django_db

RULES = """
[games.regular]
knockout = 1
tiers = [{ from_players = 1, places = [30, 20, 10] }]
[awards.shirt]
points = 100
[awards.referral]
points = 5
[finals.main]
months = 1
stack = "1000 * points"
routes = [{ name = "Top", board = "points", top = 2 }]
"""


def everything_stored():
    return "\n".join(str(row) for model in apps.get_models() for row in model._base_manager.values()).casefold()


def test_no_name_alias_or_contact_detail_is_left_and_no_figure_changes(client, tmp_path):
    league = make_league(RULES)
    zoe = player(league, "Zoë Marlowe", referred_by=player(league, "Ann"), number="77")
    play(league, "2026-03-03", "Zoë Marlowe", {"player": "Ann", "eliminated_by": ["Zoë Marlowe"]})
    play(league, "2026-03-10", "Ann", "Zoe Marlow")
    run("merge_players", league.slug, "77", "Zoe Marlow")
    give(league, "2026-03-03", "Zoë Marlowe", "shirt", note="Left with zoë marlowe")
    client.force_login(staff(league))
    for name, email in (("Zoë Marlowe", "old@example.org"), ("Zoë Thackeray", "new@example.org")):
        form = {"name": name, "number": "77", "email": email, "phone": "555 0100", "other_names": "The Shark"}
        assert client.post(f"/admin/league/player/{zoe.pk}/change/", form).status_code == 302
    (tmp_path / "players.csv").write_text("number,aliases,email\n77,Sharkey,sheet@example.org\n")
    run("import_players", league.slug, tmp_path / "players.csv")
    adjust(league, "2026-03-01", "Ann", note="Chop with The Shark", points=3)
    with writing(league) as write:
        ban = Suspension.objects.create(player=zoe, start=day("2027-01-01"), reason="Threw a chair")
        write.log("added", ban, after=snapshot(ban))
    run("close_period", league.slug, "main", "--date", "2026-03-01")
    secrets = ["marlow", "thackeray", "shark", "example.org", "555 0100", "chair"]
    assert [secret for secret in secrets if secret in everything_stored()] == secrets

    def figures():
        return table("standings", league.slug), table("qualifiers", league.slug, "main", "--date", "2026-03-01")

    before = str(figures())
    run("anonymise_player", league.slug, "77")
    assert [secret for secret in secrets if secret in everything_stored()] == []
    assert str(figures()) == before.replace("Zoë Thackeray", "Anonymous 1")
    run("verify", league.slug)


def test_other_peoples_names_and_ordinary_words_stay_in_the_log():
    league = make_league(RULES)
    play(league, "2026-03-03", "Will", "Will Lee", "Willa", at="Free Will Inn")
    adjust(league, "2026-03-01", "Willa", note="She will pay Will")
    run("anonymise_player", league.slug, "Will")
    game = AuditEntry.objects.get(subject_type="tournaments.game").after
    assert [game[label] for label in ("venue", "Anonymous 1", "Will Lee")] == ["Free Will Inn", "place 1", "place 2"]
    assert league.adjustments.get().note == "She will pay Anonymous 1"


def test_a_namesake_keeps_their_name_in_their_own_records():
    league = make_league(RULES)
    play(league, "2026-03-03", "Chris Lee")
    play(league, "2026-03-10", "Kris Lee")
    with writing(league) as write:
        other = player(league, "Kris Lee")
        other.name = "Chris Lee"
        save_player(write, other)
    run("anonymise_player", league.slug, other.number)
    games = AuditEntry.objects.filter(subject_type="tournaments.game").order_by("pk")
    assert [list(entry.after)[-1] for entry in games] == ["Chris Lee", "Anonymous 1"]
    assert sorted(Player.objects.values_list("name", flat=True)) == ["Anonymous 1", "Chris Lee"]


def test_an_anonymised_player_cannot_be_named_again_by_a_merge():
    league = make_league(RULES)
    for name in ("Ann", "Bob", "Cy"):
        player(league, name)
    run("merge_players", league.slug, "Ann", "Bob")
    run("anonymise_player", league.slug, "Bob")
    with pytest.raises(CommandError, match="was anonymised"):
        run("merge_players", league.slug, "Cy", "Anonymous 1")
    with pytest.raises(CommandError, match="No player"):
        run("unmerge_players", league.slug, "2")


def test_a_player_who_was_given_a_name_again_can_be_anonymised_again():
    league = make_league(RULES)
    number = player(league, "Ann Archer").number
    run("anonymise_player", league.slug, number)
    with writing(league) as write:
        returned = Player.objects.get()
        returned.name = "Ann Bowyer"
        save_player(write, returned)
    run("anonymise_player", league.slug, number)
    assert "bowyer" not in everything_stored()
