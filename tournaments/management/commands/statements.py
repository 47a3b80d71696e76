from tournaments.management.month_end import MonthEndCommand


class Command(MonthEndCommand):
    help = "List what each venue owes for a month, or issue the month's statements."
