from tournaments.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Import players from sheets: all of them, or nothing."
    what = "players"
