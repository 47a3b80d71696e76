from tournaments.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Import results from sheets: all of them, or nothing."
    what = "results"
