from league.admin import audit, leagues, staff

__all__ = ["audit", "leagues", "staff"]
