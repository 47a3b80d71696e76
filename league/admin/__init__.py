from league.admin import api_keys, audit, jobs, leagues, outbox, seasons, staff, suspensions
