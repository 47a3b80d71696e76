"""How the product says no."""


class Refused(Exception):
    """Bad input. It lists every problem in words fit for the person who gave it, and nothing was stored."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = list(problems)

    def __str__(self) -> str:
        return "\n".join(self.problems)
