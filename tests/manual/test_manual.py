"""The manual's links lead somewhere, and its examples work as they are printed."""

import re

import pytest
from classroom import ROOT, run
from plain_course import answer, cell, hidden, write_master

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(r"^```python\n(.*?)^```", text, re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_authors_examples_verify(empty):
    median, order, questions, mistakes, student, term, sample, own = examples("author.md")
    set_up, centre_questions, own_results, centre_mistakes, alternatives = examples("mistakes.md")
    masters = {
        "averages": [
            cell(median, "median", solution=True),
            cell(order, "order", points=1),
            *(cell(student), cell(term), cell(sample, "sample")),
            answer("my_median", "", "my_median = median(my_values())"),
            cell(own, "own", points=1),
        ],
        "centring": [
            cell(f"import numpy as np\n{set_up}", "setup"),
            answer("centre", "def centre(x):\n", "return x - x.mean()"),
            hidden("centres", "assert list(centre(np.array([1.0, 2, 9]))) == [-3, -2, 5]"),
        ],
    }
    files = {
        "averages/examples.py": questions + own_results,
        "averages/mistakes.py": mistakes,
        "centring/examples.py": centre_questions,
        "centring/mistakes.py": centre_mistakes,
        "centring/alternatives.py": alternatives,
    }
    for name, cells in masters.items():
        write_master(empty, name, cells)
    for name, text in files.items():
        (empty / "solutions" / name).write_text(text, "utf-8")
    said = run(empty, "autograder", "verify").stdout
    assert re.findall(r"lose points and are named: (\d+)", said) == ["1", "2"]
