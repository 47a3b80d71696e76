from tournaments.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Import adjustments from sheets: all of them, or nothing."
    what = "adjustments"
