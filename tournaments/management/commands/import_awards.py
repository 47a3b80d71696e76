from tournaments.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Import awards from sheets: all of them, or nothing."
    what = "awards"
