from tournaments.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Import entries made by hand in pools from sheets: all of them, or nothing."
    what = "pool_entries"
