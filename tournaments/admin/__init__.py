from tournaments.admin import events, extras, games, players, venues

__all__ = ["events", "extras", "games", "players", "venues"]
