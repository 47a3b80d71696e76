from league.admin import audit, leagues, seasons, staff, suspensions

__all__ = ["audit", "leagues", "seasons", "staff", "suspensions"]
