from tournaments.admin import events, extras, games, imports, players, venues

__all__ = ["events", "extras", "games", "imports", "players", "venues"]
