"""The game in a save of The Tournament Director. A save holds no places: they follow from the bust-outs' times."""

import datetime
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from zoneinfo import ZoneInfo

from tournaments.imports.files.director_fields import SavedPlayer, Tournament
from tournaments.imports.files.saved_games import SavedFinish, SavedGame

_CENT = Decimal("0.01")
_MOST_NAMED = 12


def director_game(tournament: Tournament, time_zone: str) -> SavedGame:
    players = tournament.players.players
    game = SavedGame(problem=_why_unfinished(tournament))
    if game.problem:
        game.finishes = [SavedFinish(player.name.nickname) for player in players.values()]
        return game
    if tournament.start_time:
        start = datetime.datetime.fromtimestamp(tournament.start_time // 1000, ZoneInfo(time_zone))
        game.date, game.label, game.time_zone = start.date(), f"{start:%H:%M}", time_zone
    out_at = {key: bust.time for key, player in players.items() if (bust := player.buyins[-1].bust_out)}
    times = sorted(out_at.values())
    busts = {key: _busts(key, players) for key in players}
    hits = Counter(hitman for own in busts.values() for hitmen in own for hitman in hitmen)
    prizes = _prizes(tournament, game.warnings)
    for key, player in players.items():
        *earlier, last = [tuple(players[hitman].name.nickname for hitman in hitmen) for hitmen in busts[key]]
        finish = SavedFinish(
            player.name.nickname,
            # Behind the winner, and behind everyone who went out later.
            2 + len(times) - bisect_right(times, out_at[key]) if key in out_at else 1,
            rebuys=len(player.buyins) - 1,
            addons=len(player.add_ons),
            spent=sum((payment.amount for payment in player.buyins + player.add_ons), Decimal(0)),
            prize=prizes[key].quantize(_CENT),
            adjustment=player.points_adjustment,
            knockouts=max(round(hits[key] + player.hits_adjustment), 0) if player.hits_adjustment else None,
            eliminated_by=last,
            earlier_busts=tuple(filter(None, earlier)),
        )
        game.finishes.append(finish)
        game.warnings += _changes_by_hand(player)
    if not tournament.players.settings.full_credit_hit and any(len(by) > 1 for own in busts.values() for by in own):
        game.warnings.append("the save splits a shared knockout, but here it counts in full for each sharer")
    game.finishes.sort(key=lambda finish: finish.place or 0)
    return game


def _why_unfinished(tournament: Tournament) -> str:
    players = tournament.players.players.values()
    still_in = [player.name.nickname for player in players if not player.buyins[-1].bust_out]
    way_out = "bust out everyone but the winner in The Tournament Director, and save it again"
    if not tournament.players.settings.track_players:
        return "the save counts players without naming them, so it holds no result; enter the game by hand"
    if len(players) < 2:
        return "fewer than two players have bought in, so there is no result; import the save made after the game"
    if not still_in:
        return "everyone is out, so there is no winner; undo the winner's bust-out in the program, and save it again"
    if len(still_in) > 1:
        more = len(still_in) - _MOST_NAMED
        names = ", ".join(name[:100] for name in still_in[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
        return f"the game is not over, as {names} are still in; {way_out}"
    return ""


def _busts(key: str, players: dict[str, SavedPlayer]) -> list[list[str]]:
    """For each of a player's buy-ins, the other entrants who knocked it out."""
    hitmen = (buy_in.bust_out.hitmen if buy_in.bust_out else [] for buy_in in players[key].buyins)
    return [[by for by in dict.fromkeys(sharers) if by in players and by != key] for sharers in hitmen]


def _prizes(tournament: Tournament, warnings: list[str]) -> dict[str, Decimal]:
    """Tied players are all listed under every prize that their tie covers."""
    won: dict[str, Decimal] = defaultdict(Decimal)
    for prize in tournament.prizes.prizes:
        for key in prize.awarded_to_players:
            won[key] += prize.calculated_amount / len(prize.awarded_to_players)
    for chop in tournament.players.chops.chops:
        shares = {key: part.cash_real for key, part in chop.portions.items() if part.cash_real is not None}
        if len(set(shares.values())) < 2:
            continue
        if abs(sum((share - won[key] for key, share in shares.items()), Decimal(0))) <= _CENT * len(shares):
            won |= shares
        else:
            warnings.append("an unequal chop doesn't add up to its players' prizes and was left out; check the prizes")
    return won


def _changes_by_hand(player: SavedPlayer) -> Iterator[str]:
    name = player.name.nickname[:100]
    if player.points_adjustment:
        yield f"{name} has {player.points_adjustment:+f} points by hand; check that this suits your league's points"
    if player.hits_adjustment % 1:
        yield f"{name}'s knockouts were changed by {player.hits_adjustment:+f}, and are rounded"
    if player.cash_adjustment:
        yield f"{name}'s cash adjustment of {player.cash_adjustment:+f} was left out"
