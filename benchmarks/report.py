"""The figures as Markdown, each beside its baseline and its target."""

from contextlib import suppress

DATABASES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}
MOST_MEGABYTES = 500


def _time(seconds):
    return f"{seconds:,.1f} s" if seconds >= 1 else f"{seconds * 1000:,.{int(seconds < 0.1)}f} ms"


def _against(figure, baseline, show, *, least=None, most=None):
    ratio = figure / baseline
    missed = (least and ratio < least) or (most and ratio > most)
    return f"{show(figure)} against {show(baseline)}: **{ratio:,.{1 + (ratio < 1)}f}×**{', missed' * bool(missed)}"


def _rate(per_second):
    return f"{per_second:,.{int(per_second < 100)}f}/s"


def _memory(megabytes):
    return f"{megabytes:,.0f} MB{', missed' * (megabytes >= MOST_MEGABYTES)}"


def _rows(sizes):
    """Each row's title and target, and how to make its cell from one database's figures by size."""
    small, middle, large = sizes[0], sizes[max(0, len(sizes) - 2)], sizes[-1]
    growth = 1.2 * large / middle

    def first_view(board):
        return lambda f: _against(f[large]["first-view"][board], f[large]["first-view"]["baseline"], _time, most=1)

    def everyday(work):
        return lambda f: _against(f[large]["everyday"][work], f[small]["everyday"][work], _time, most=2)

    def rescore(insert):
        def cell(f):
            own = f[large]["rescore"]
            return _against(own["seconds"], own["read"] + own[insert], _time, most=3)

        return cell

    return [
        (
            f"Import {middle:,} finishes, against a stock `ModelResource`",
            "at least 10×",
            lambda f: _against(middle / f[middle]["import"]["seconds"], f[middle]["stock"], _rate, least=10),
        ),
        (
            f"Import {large:,}, against {middle:,}",
            f"at most {growth:g}×",
            lambda f: _against(f[large]["import"]["seconds"], f[middle]["import"]["seconds"], _time, most=growth),
        ),
        ("Its peak memory", f"under {MOST_MEGABYTES} MB", lambda f: _memory(f[large]["import"]["megabytes"])),
        (
            "Rankings page, against a live `GROUP BY`",
            "at least 20×",
            lambda f: _against(f[large]["rankings"]["product"], f[large]["rankings"]["baseline"], _rate, least=20),
        ),
        ("First view after a result, against that baseline", "at most 1×", first_view("points")),
        ("The same on a best-3 board", "at most 1×", first_view("best")),
        ("First view after the server starts", "none", lambda f: _time(f[large]["rankings"]["cold"])),
        (f"Save a 30-player game, against {small:,} finishes", "at most 2×", everyday("save")),
        (f"A player's page, against {small:,}", "at most 2×", everyday("player")),
        ("The same as the first view after a result", "at most 2×", everyday("player_after_result")),
        ("Its “Am I in?” part as the first view after a result", "at most 2×", everyday("chances_after_result")),
        (f"Type-ahead, against {small:,}", "at most 2×", everyday("type_ahead")),
        ("Rescore, against a bare read and `bulk_create`", "at most 3×", rescore("bulk_create")),
        ("The same against a bare read and the driver's own insert", "at most 3×", rescore("driver")),
        ("Its peak memory", f"under {MOST_MEGABYTES} MB", lambda f: _memory(f[large]["rescore"]["megabytes"])),
        (
            "Games saved during it",
            "none refused",
            lambda f: f"{f[large]['rescore']['saves']}, the slowest in {_time(f[large]['rescore']['slowest_save'])}",
        ),
        (
            "Close a month, against one live ranking of it",
            "at most 5×",
            lambda f: _against(f[large]["close"]["close"], f[large]["close"]["rank"], _time, most=5),
        ),
    ]


def table(figures, sizes):
    """`figures` is by database, then size, then row. What was not measured is left out."""
    lines = [[f"Work, at {sizes[-1]:,} finishes", "Target", *map(DATABASES.get, figures)], ["---"] * (2 + len(figures))]
    for title, target, cell in _rows(sizes):
        with suppress(KeyError):
            lines.append([title, target, *map(cell, figures.values())])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
