from league.admin import audit, jobs, leagues, seasons, staff, suspensions
