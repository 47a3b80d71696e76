"""The manual's links lead somewhere, and its Python is true."""

import pkgutil
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYTHON = (ROOT / "docs/python.md").read_text("utf-8")


def headings(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w\- ]", "", title).lower().replace(" ", "-") for title in titles}


def test_every_link_leads_to_a_file_and_its_heading():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)(.*?)\)", page.read_text("utf-8"))]
    broken = []
    for page, link in links:
        name, _, heading = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (heading and heading not in headings(target)):
            broken.append(f"{page.name}: {link}")
    assert links
    assert broken == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/**/*.md") if f"({page.relative_to(ROOT)})" not in readme] == []


@pytest.mark.django_db
def test_the_python_examples_run():
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", PYTHON, re.S)), names)
    assert len(names["seats"]) == 2


def test_each_function_that_is_listed_lives_where_the_page_says():
    rows = re.findall(r"\| (`.*`) \| `([\w.]+)` \|", PYTHON)
    assert len(rows) > 10
    for functions, module in rows:
        for name in re.findall(r"\w+", functions):
            assert pkgutil.resolve_name(f"{module}:{name}").__module__ == module
