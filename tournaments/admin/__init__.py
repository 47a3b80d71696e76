from tournaments.admin import players, venues

__all__ = ["players", "venues"]
