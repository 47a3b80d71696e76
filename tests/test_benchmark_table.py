from benchmarks import report

SIZES = [2000, 4000]


def written(page, database, **rows):
    return report.written_into(page, {database: {2000: {}, 4000: rows}}, SIZES)


def test_a_run_writes_only_the_cells_that_it_measured():
    page = "Before\n<!-- figures -->\n<!-- end of figures -->\nAfter\n"
    page = written(page, "postgresql", close={"close": 6, "rank": 1}, crawl={"before": 100, "after": 120})
    page = written(page, "sqlite", close={"close": 4, "rank": 1})
    page = written(page, "postgresql", crawl=None)
    before, _, heading, _, crawl, close, _, after = page.splitlines()
    assert (before, after) == ("Before", "After")
    assert heading == "| Work, at 4,000 finishes | Target | SQLite | PostgreSQL |"
    assert crawl.endswith("| at most 1.5× | not measured | failed |")
    assert close.endswith("| 4.0 s against 1.0 s: **4.0×** | 6.0 s against 1.0 s: **6.0×**, missed |")
