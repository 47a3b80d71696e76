from league.admin import audit, jobs, leagues, outbox, seasons, staff, suspensions
