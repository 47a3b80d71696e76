"""The figures as Markdown, each beside its baseline and its target."""

import re

DATABASES = {"sqlite": "SQLite", "postgresql": "PostgreSQL"}
MOST_MEGABYTES = 500
_MARKED = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)", re.S)
_ABSENT = "not measured"


def _time(seconds):
    return f"{seconds:,.1f} s" if seconds >= 1 else f"{seconds * 1000:,.{int(seconds < 0.1)}f} ms"


def _against(figure, baseline, show, *, least=None, most=None):
    ratio = figure / baseline
    missed = (least and ratio < least) or (most and ratio > most)
    return f"{show(figure)} against {show(baseline)}: **{ratio:,.{1 + (ratio < 3)}f}×**{', missed' * bool(missed)}"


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

    def rescore(f):
        own = f[large]["rescore"]
        return _against(own["seconds"], own["read"] + own["insert"], _time, most=2.5)

    def mix(f):
        own = f[large]["mix"]
        return f"{_against(own['rate'], own['cached'], _rate, least=0.25)}; p99 {_time(own['p99'])}"

    def restart(f):
        now, then = f[large]["restart"], f[small]["restart"]
        worst, *others = sorted(now, key=lambda page: then[page] / now[page])
        missed = [f"{page} {now[page] / then[page]:.1f}×" for page in others if now[page] > 3 * then[page]]
        also = f"; so did {', '.join(missed)}" * bool(missed)
        return f"{worst[0].upper()}{worst[1:]}, {_against(now[worst], then[worst], _time, most=3)}{also}"

    def all_time(f):
        return _against(*(f[size]["restart"]["all-time rankings"] for size in (large, small)), _time, most=3)

    def crawl(f):
        own = f[large]["crawl"]
        return _against(own["after"], own["before"], lambda megabytes: f"{megabytes:,.0f} MB", most=1.5)

    return [
        (
            f"Import {middle:,} finishes, against a stock `ModelResource`",
            "at least 20×",
            lambda f: _against(f[middle]["stock"]["own"], f[middle]["stock"]["stock"], _rate, least=20),
        ),
        (
            f"Import {large:,}, against {middle:,}",
            f"at most {growth:g}×",
            lambda f: _against(f[large]["import"]["seconds"], f[middle]["import"]["seconds"], _time, most=growth),
        ),
        ("The import's peak memory", f"under {MOST_MEGABYTES} MB", lambda f: _memory(f[large]["import"]["megabytes"])),
        (
            "Rankings page, against a live `GROUP BY`",
            "at least 20×",
            lambda f: _against(f[large]["rankings"]["product"], f[large]["rankings"]["baseline"], _rate, least=20),
        ),
        ("First view after a result, against that baseline", "at most 1×", first_view("points")),
        ("The same on a best-3 board", "at most 1×", first_view("best")),
        ("A players' mix with a save each second, against the cached page", "at least 0.25×", mix),
        (
            "A save during that mix, against idle",
            "at most 3×",
            lambda f: _against(f[large]["mix"]["save"], f[large]["mix"]["idle"], _time, most=3),
        ),
        (f"First view after a restart, against {small:,}: the all-time rankings", "at most 3×", all_time),
        ("The same for the page that slows the most", "at most 3×", restart),
        ("A web process's memory after a crawl, against its start", "at most 1.5×", crawl),
        (f"Save a 30-player game, against {small:,} finishes", "at most 2×", everyday("save")),
        (f"A player's page, against {small:,}", "at most 2×", everyday("player")),
        ("The same as the first view after a result", "at most 2×", everyday("player_after_result")),
        ("Its “Am I in?” part as the first view after a result", "at most 2×", everyday("chances_after_result")),
        (f"Type-ahead, against {small:,}", "at most 2×", everyday("type_ahead")),
        ("Rescore, against reading and inserting the same rows", "at most 2.5×", rescore),
        (
            "The rescore's peak memory",
            f"under {MOST_MEGABYTES} MB",
            lambda f: _memory(f[large]["rescore"]["megabytes"]),
        ),
        (
            "Games saved during it",
            "none refused",
            lambda f: f"{f[large]['rescore']['saves']}, the slowest in {_time(f[large]['rescore']['slowest_save'])}",
        ),
        (
            "Store every large board after an import, in the background",
            "none",
            lambda f: f"{f[large]['store']['boards']} in {_time(f[large]['store']['seconds'])}",
        ),
        (
            "Close a month, against one live ranking of it",
            "at most 5×",
            lambda f: _against(f[large]["close"]["close"], f[large]["close"]["rank"], _time, most=5),
        ),
        (
            "Close a season's bar, regional and national finals, against one live ranking of it",
            "at most 10×",
            lambda f: _against(f[large]["close-season"]["close"], f[large]["close-season"]["rank"], _time, most=10),
        ),
        (
            f"One heat's page after a result, against {small:,}",
            "at most 2×",
            lambda f: _against(f[large]["heat-page"], f[small]["heat-page"], _time, most=2),
        ),
    ]


def table(figures, sizes, earlier=""):
    """`figures` is by database, then size, then row. An earlier table of the same size fills in what they lack."""
    corner, cells = f"Work, at {sizes[-1]:,} finishes", {}
    heading, *rows = [line[2:-2].split(" | ") for line in earlier.splitlines()] or [[""]]
    if heading[0] == corner:
        cells = {(row[0], name): text for row in rows[1:] for name, text in zip(heading[2:], row[2:], strict=True)}
    names = [name for database, name in DATABASES.items() if database in figures or (cells and name in heading)]
    lines = [[corner, "Target", *names], ["---"] * (2 + len(names))]
    for title, target, cell in _rows(sizes):
        for database, own in figures.items():
            if text := _measured(cell, own):
                cells[title, DATABASES[database]] = text
        if set(texts := [cells.get((title, name), _ABSENT) for name in names]) != {_ABSENT}:
            lines.append([title, target, *texts])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def written_into(page, figures, sizes):
    return _MARKED.sub(lambda earlier: table(figures, sizes, earlier[0]), page)


def _measured(cell, figures):
    """The figures of a row that failed are None."""
    try:
        return cell(figures)
    except KeyError:
        return ""
    except TypeError:
        return "failed"
