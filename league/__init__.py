"""Who and where: leagues, venues, players, staff, jobs and the audit trail."""
