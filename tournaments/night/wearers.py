"""Who wears the bounties that place themselves, in a game that is run from a host's screen."""

from league.changes.writing import Write
from league.rules.engine.facts import Bust, FinishDraft, Played
from league.rules.engine.game import placed_bounties
from league.rules.versions import rulebook
from tournaments.night.hosted_game import HostedGame
from tournaments.results.bounties.wearers import Placer
from tournaments.results.games import store_wearers
from tournaments.results.loading import load_wearers


def fix_wearers(write: Write, hosted: HostedGame) -> None:
    """As play starts, so that a result from another table can't move a bounty in the middle of this game."""
    placer, game = Placer(write.league, write), hosted.game
    if (bounties := placer.bounties(hosted.event.date)) and not game.final and not game.finishes.exists():
        store_wearers(game, placer.due(hosted.blank, game.pk, bounties))


def self_placed(hosted: HostedGame) -> dict[int, list[str]]:
    """By entrant, the names of those that they wear with the field as it is now."""
    game, day, entrants = hosted.game, hosted.event.date, hosted.state.entrants
    placer = Placer(hosted.league)
    in_play = {bounty.key: bounty for bounty in placer.bounties(day) if bounty.from_players <= len(entrants)}
    if not in_play or not (game.has_wearers or hosted.is_running):
        return {}
    due = load_wearers([game.pk])[game.pk] if game.has_wearers else placer.due(hosted.blank, game.pk, in_play.values())
    entries = {
        entry.player: FinishDraft(
            hosted.kept.get(entry.player, entry.player),
            guest=entry.guest or entry.stand_in,
            bounty_worn=entry.bounty or entry.paid,
            earlier_busts=tuple(Bust(bust.by, bust.bounty) for bust in entry.earlier_busts),
        )
        for entry in entrants
    }
    wearers = [wearing for wearing in due if wearing.bounty in in_play]
    played = Played(
        game.pk, day, hosted.event.venue_id, game.kind, len(entries), list(entries.values()), wearers=wearers
    )
    worn = placed_bounties(rulebook(hosted.league).on(day), played)
    return {pk: [in_play[key].name for key in worn.get(entry.player, ())] for pk, entry in entries.items()}
