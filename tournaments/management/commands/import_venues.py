from tournaments.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Import venues from sheets: all of them, or nothing."
    what = "venues"
