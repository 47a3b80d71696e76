from tournaments.management.month_end import MonthEndCommand


class Command(MonthEndCommand):
    help = "List what each host is owed for a month, or issue the month's pay statements."
    hosts = True
