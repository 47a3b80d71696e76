"""Merging two records of one player, and undoing it."""

from collections.abc import Iterable

from django.db.models import F, QuerySet

from league.changes.writing import Write
from league.core.database.bulk import batches
from league.core.errors import Refused
from league.models import Player, PlayerAlias
from league.roster.finding import player_numbered
from league.roster.saving import provisional_numbers
from tournaments.identity.relations import move_back, move_rows
from tournaments.models import Award, Finish, Game, Knockout, NightStep, PlayerMerge

# The kept player takes these from the duplicate where their own is blank.
_INHERITED = (
    "display_name",
    "email",
    "phone",
    "referred_by_id",
    "birthday",
    "home_venue_id",
    "wears_bounty",
    "standing_awards",
)


def shared_games(one: Player, other: Player) -> QuerySet[Game]:
    both = Game.objects.filter(pk__in=games_of(one) & games_of(other))
    return both.select_related("event__venue").order_by("event__date", "label")


def games_of(player: Player) -> set[int]:
    """With those being played now, which have no finishes yet."""
    records = [player.pk, *Player.objects.filter(merged_into=player).values_list("pk", flat=True)]
    running = Game.objects.filter(league=player.league_id, status=Game.Status.RUNNING)
    arrivals = NightStep.objects.filter(game__in=running, kind="check-in").values_list("game", "data")
    playing = {game for game, data in arrivals if data["player"] in records}
    return playing | set(player.finishes.values_list("game", flat=True))


def merge_problems(kept: Player, duplicate: Player) -> list[str]:
    if kept == duplicate:
        return [f"Both are {numbered(kept)}, so there is nothing to merge."]
    if anonymous := [player for player in (kept, duplicate) if player.anonymised]:
        return [f"{anonymous[0]} was anonymised. A merge would tie those results to a name again."]
    return [
        f"{numbered(kept)} and {numbered(duplicate)} both played in {game}"
        + (", which is void. Take one of them out of it first." if game.status == Game.Status.VOID else ".")
        for game in shared_games(kept, duplicate)
    ]


def merge_players(write: Write, kept: Player, duplicate: Player) -> PlayerMerge:
    """Move everything to `kept`, who is then also found by the duplicate's name and number."""
    kept, duplicate = current(write, kept), current(write, duplicate)
    if problems := merge_problems(kept, duplicate):
        raise Refused(*problems)
    _touch(write, kept, duplicate)
    games = list(duplicate.finishes.values_list("game", flat=True))
    _move_games(games, duplicate, kept)
    rows = move_rows(duplicate, kept)
    # Whoever referred themselves under another name was referred by nobody.
    Player.objects.filter(pk=kept.pk, referred_by=kept).update(referred_by=None)
    was_referred = kept.referred_by_id == duplicate.pk
    kept.refresh_from_db()
    inherited = [
        name for name in _INHERITED if not getattr(kept, name) and getattr(duplicate, name) not in ("", None, kept.pk)
    ]
    Player.objects.filter(pk=kept.pk).update(**{name: getattr(duplicate, name) for name in inherited})
    Player.objects.filter(pk=duplicate.pk).update(merged_into=kept)
    moved = {"games": games, "rows": rows, "inherited": inherited, "was_referred": was_referred}
    moved["aliases"] = _add_aliases(kept, duplicate)
    write.log("merged", kept, {"also recorded as": numbered(duplicate)}, {"games moved": str(len(games))})
    if kept.guest != duplicate.guest:
        write.warnings.append(f"Only one of the two was a guest. {kept} {'stays' if kept.guest else 'is not'} a guest.")
    if joined := sum(len(rows.get(f"tournaments.{m}.player", {}).get("joined", ())) for m in ("Award", "Adjustment")):
        write.warnings.append(f"Both had the same award or adjustment ({joined} in all). Each pair was added together.")
    return PlayerMerge.objects.create(league=write.league, kept=kept, duplicate=duplicate, moved=moved)


def undo_merge(write: Write, merge_id: int) -> Player:
    """Give the duplicate back what was theirs. What was entered since the merge stays with the kept player."""
    merge = PlayerMerge.objects.filter(league=write.league, pk=merge_id).first()
    if merge is None:
        raise Refused("This merge has already been undone.")
    kept, duplicate, moved = merge.kept, merge.duplicate, merge.moved
    if kept.merged_into:
        raise Refused(f"{kept} has since been merged into {kept.merged_into}. Undo that merge first.")
    _touch(write, kept, duplicate)
    kept.aliases.filter(pk__in=moved["aliases"]).delete()
    if player_numbered(write.league, duplicate.number):
        taken, duplicate.number, duplicate.provisional = duplicate.number, provisional_numbers(write, 1)[0], True
        write.warnings.append(f"The number {taken} is now someone else's, so {duplicate} has {duplicate.number}.")
    duplicate.merged_into = None
    duplicate.save()
    for name in moved["inherited"]:
        if getattr(kept, name) == getattr(duplicate, name):
            setattr(kept, name, None if name.endswith("_id") else "")
    if moved["was_referred"] and kept.referred_by_id is None:
        kept.referred_by = duplicate
    kept.save()
    _move_games(moved["games"], kept, duplicate)
    for batch in batches(moved["games"]):
        # An award belongs with the finish, even one given since the merge.
        Award.objects.filter(game__in=batch, player=kept).update(player=duplicate)
    write.warnings += move_back(moved["rows"], duplicate, kept)
    merge.delete()
    write.log("unmerged", kept, after={"a player again": numbered(duplicate)})
    return duplicate


def numbered(player: Player) -> str:
    return f"{player.name} #{player.number}"


def current(write: Write, player: Player) -> Player:
    """The player as stored now that the league is locked."""
    found = Player.objects.current().filter(league=write.league, pk=player.pk).first()
    if found is None:
        raise Refused(f"{player} is not in {write.league}. They may have just been merged.")
    return found


def _touch(write: Write, *players: Player) -> None:
    for player in players:
        write.touch_players([player.pk, player.referred_by_id])
        write.touch_events(player.awards.values_list("event", flat=True))
        write.touch_events(player.finishes.values_list("game__event", flat=True))
    write.standings_changed = True


def _move_games(games: Iterable[int], source: Player, target: Player) -> None:
    for batch in batches(games):
        Finish.objects.filter(game__in=batch, player=source).update(player=target)
        Knockout.objects.filter(game__in=batch, loser=source).update(loser=target)
        Knockout.objects.filter(game__in=batch, by=source).update(by=target)
        # So that an edit opened before now is refused.
        Game.objects.filter(pk__in=batch).update(version=F("version") + 1)


def _add_aliases(kept: Player, duplicate: Player) -> list[int]:
    new = [PlayerAlias(number=duplicate.number, provisional=duplicate.provisional)]
    if duplicate.key != kept.key and not kept.aliases.filter(key=duplicate.key).exists():
        new.append(PlayerAlias(name=duplicate.name))
    for alias in new:
        alias.league_id, alias.player = kept.league_id, kept
        alias.save()
    return [alias.pk for alias in new]
