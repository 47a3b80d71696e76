from league.admin import audit, leagues, seasons, staff

__all__ = ["audit", "leagues", "seasons", "staff"]
