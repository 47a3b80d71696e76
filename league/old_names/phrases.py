from league.core.phrases import counted


def plural(count: int, thing: str) -> str:
    return counted(count, thing)
