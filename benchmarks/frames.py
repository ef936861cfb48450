"""A data-analysis assignment for the benchmark: pandas, a data file and a plot."""

import json
from pathlib import Path
from typing import Any

import numpy as np

ANSWERS = {
    "cleaned": (
        "def cleaned(sales):",
        "return sales.dropna().assign(total=lambda rows: rows.price * rows.units)",
        "rows = pd.DataFrame({'price': [2.0, None, 3.0], 'units': [3, 1, 2]})\n"
        "assert cleaned(rows).total.tolist() == [6, 6]",
        "before = sales.copy()\nassert len(cleaned(sales)) == 950\n"
        "pd.testing.assert_frame_equal(sales, before)",
    ),
    "by_region": (
        "def by_region(sales):",
        "return sales.groupby('region').units.sum().sort_values()",
        "rows = pd.DataFrame({'region': list('aba'), 'units': [3, 1, 2]})\n"
        "assert by_region(rows).to_dict() == {'b': 1, 'a': 5}",
        "totals = by_region(sales)\n"
        "assert totals.is_monotonic_increasing and totals.sum() == sales.units.sum()",
    ),
    "draw": (
        "def draw(totals):",
        "_, ax = plt.subplots()\n    ax.bar(totals.index, totals.values)\n"
        "    ax.set_ylabel('units')\n    return ax",
        "ax = draw(pd.Series({'a': 2, 'b': 5}))\n"
        "assert [bar.get_height() for bar in ax.patches] == [2, 5]",
        "assert ax.get_ylabel() == 'units'",
    ),
}
SETUP = "import matplotlib.pyplot as plt\nimport pandas as pd\n\nsales = pd.read_csv('sales.csv')"
MISTAKES = """from autograder.authoring import Mistake

MISTAKES = [
    Mistake("cleaned", "keeps-gaps", "", "", [{".dropna()": ""}]),
    Mistake("by_region", "mean", "", "", [{".sum()": ".mean()"}]),
    Mistake("draw", "label", "", "", [{"set_ylabel": "set_xlabel"}]),
]"""


def write_assignment(folder: Path) -> None:
    """Its `mistakes.py` serves to make up a class, and is to be removed before grading."""
    cells = [_cell(SETUP, "setup")]
    for name, (head, body, *tests) in ANSWERS.items():
        solution = f"{head}\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
        cells.append(_cell(solution, name, solution=True, locked=False))
        for number, test in enumerate(tests):
            hidden = f"### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"
            cells.append(_cell(hidden, f"{name}_{number}", grade=True, points=1))
    cells.append(_cell("draw(by_region(sales));", "plot"))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    master = {
        "cells": cells,
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    random = np.random.default_rng(0)
    rows = [
        f"{random.choice(list('NESW'))},{random.uniform(1, 9) if n % 20 else ''},{n % 7}"
        for n in range(1000)
    ]
    folder.mkdir()
    (folder / f"{folder.name}.ipynb").write_text(json.dumps(master))
    (folder / "sales.csv").write_text("\n".join(["region,price,units", *rows]))
    (folder / "mistakes.py").write_text(MISTAKES)


def _cell(source: str, grade_id: str, **flags: Any) -> dict[str, Any]:
    usual = {"grade": False, "solution": False, "locked": True, "task": False, "schema_version": 3}
    metadata = {"nbgrader": usual | flags | {"grade_id": grade_id}}
    empty: dict[str, Any] = {"outputs": [], "execution_count": None}
    return {"cell_type": "code", "source": source, "metadata": metadata, **empty}
