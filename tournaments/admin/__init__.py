from tournaments.admin import extras, games, players, venues

__all__ = ["extras", "games", "players", "venues"]
