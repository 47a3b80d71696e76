from league.admin import audit, leagues, players, staff, venues

__all__ = ["audit", "leagues", "players", "staff", "venues"]
