from typing import Any

from league.management.base import LeagueCommand
from points.demo.load import load_demo


class Command(LeagueCommand):
    help = "Load the invented leagues demo, demo-wins and demo-stages, if they are not there."

    def handle(self, *args: Any, **options: Any) -> None:
        for league in load_demo():
            self.stdout.write(f"Loaded {league}, an invented league, at {league.get_absolute_url()}")
