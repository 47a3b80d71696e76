from league.admin import audit, jobs, leagues, seasons, staff, suspensions

__all__ = ["audit", "jobs", "leagues", "seasons", "staff", "suspensions"]
