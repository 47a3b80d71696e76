"""Invented saves of The Tournament Director."""

import json

# 19:30 UTC on 12 March 2026.
START = 1773343800000
PRIVATE = 'Info: new PlayerInfo({Address: "12 Secret Lane", Phone: "555-0142", Notes: "Says \\"(all in)\\", {often}"})'


def entrant(name, *busts, amount=20, more="AddOns: []"):
    """For each buy-in, the minute at which it went out and who did it, or None. A name serves as its own id."""
    buy_ins = [
        f"new GameBuyin({{Amount: {amount}, Rake: new PerPlayerRake([0]), BustOut: "
        + (
            f"new GameBustOut({{Time: {START + bust[0] * 60_000}, HitmanUUID: {json.dumps(bust[1:])}}})"
            if bust
            else "undefined"
        )
        + "})"
        for bust in busts
    ]
    nickname = json.dumps(name, ensure_ascii=False)
    return (
        name,
        f"new GamePlayer({{Name: new PlayerName({{Nickname: {nickname}}}), {PRIVATE}, "
        f"Buyins: [{', '.join(buy_ins)}], {more}}})",
    )


def save(*entrants, prizes=(), start=START, version="3.7.2", more="Chops: new GameChops({Chops: []})"):
    """Each prize is its amount and those who share it."""
    if version < "3.7":
        players = "new Map({" + ", ".join(f"{json.dumps(key)}: {player}" for key, player in entrants) + "})"
    else:
        players = "Map.from([" + ", ".join(f"[{json.dumps(key)}, {player}]" for key, player in entrants) + "])"
    paid = ", ".join(
        f"new GamePrize({{Amount: 1, CalculatedAmount: {amount}, AwardedToPlayers: {json.dumps(to)}}})"
        for amount, *to in prizes
    )
    return (
        f'{{ V: "{version}", T: new Tournament({{Title: "An invented night", Layout: new LO.Cell({{Size: -1.5e2}}), '
        f"Players: new GamePlayers({{Players: {players}, {more}}}), "
        f"Prizes: new GamePrizes({{Prizes: [{paid}]}}), StartTime: {start}}})}}"
    )
