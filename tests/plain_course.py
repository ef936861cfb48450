"""An ordinary nbgrader assignment on another subject, with none of this grader's extras."""

import json
import re

from autograder.assignment.master import Master


def cell(source, grade_id=None, kind="code", points=None, solution=False):
    made = {"cell_type": kind, "source": source, "metadata": {}}
    if kind == "code":
        made |= {"outputs": [], "execution_count": None}
    if grade_id:
        flags = {"grade": points is not None, "solution": solution, "locked": not solution}
        flags |= {"grade_id": grade_id, "schema_version": 3, "task": False}
        made["metadata"]["nbgrader"] = flags | ({} if points is None else {"points": points})
    return made


def answer(grade_id, before, solution):
    indent = "    " if before.endswith(":\n") else ""
    lines = ["### BEGIN SOLUTION", *solution.split("\n"), "### END SOLUTION"]
    return cell(before + "\n".join(indent + line for line in lines), grade_id, solution=True)


def hidden(grade_id, source, points=1):
    return cell(f"### BEGIN HIDDEN TESTS\n{source}\n### END HIDDEN TESTS", grade_id, points=points)


def write_master(root, assignment, cells, name=None):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4}
    path = root / "solutions" / assignment / f"{name or assignment}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook | {"nbformat_minor": 4}))
    return path


def filled_in(path, **sources):
    """The notebook at `path`, with these sources in place of the cells with their ids."""
    notebook = json.loads(path.read_text())
    for made in notebook["cells"]:
        grade_id = made["metadata"].get("nbgrader", {}).get("grade_id")
        made["source"] = sources.get(grade_id, made["source"])
    return notebook


def master_of(cells):
    """For tests that run nothing, and so need not wait for nbgrader."""
    secret = re.compile(r"### BEGIN.*### END [A-Z ]+", re.S)
    released = [made | {"source": secret.sub("pass", made["source"])} for made in cells]
    return Master("task", "", {"cells": list(cells)}, {"cells": released})


WORDS = [
    cell("# Counting words", kind="markdown"),
    cell("import math\nfrom pathlib import Path\ntext = Path('poem.txt').read_text()", "setup"),
    answer(
        "split", "def words(line):\n", "if not line:\n    raise ValueError\nreturn line.split()"
    ),
    cell("assert words('a b') == ['a', 'b']", "words_plain", points=1),
    hidden(
        "words_empty",
        "try:\n    words('')\nexcept ValueError:\n    pass\nelse:\n    raise AssertionError",
    ),
    answer("count", "def count(line):\n", "return len(words(line))"),
    hidden(
        "count_uses_words",
        "assert count(text) == 5\nkept = words\ndel words\ntry:\n    count('a')\n"
        "except NameError:\n    pass\nelse:\n    raise AssertionError\nfinally:\n    words = kept",
    ),
    answer("first", "", "value = {len(word) for word in words(text)}"),
    hidden("lengths", "assert value == {3, 4, 5}"),
    answer("second", "", "value = math.sqrt(count(text))"),
    hidden("root", "assert math.isclose(value, 5 ** 0.5)"),
    cell("letters = ['b', 'a']"),
    answer("third", "", "letters.sort()"),
    hidden("half_marks", "assert letters[0] == 'a'\n2 if len(letters) == 2 else 1", points=2),
    cell("Why?", kind="markdown"),
    cell("Because.", "why", "markdown", points=1, solution=True),
]


def write_words(root):
    write_master(root, "words", WORDS, "problem1")
    (root / "solutions/words/poem.txt").write_text("one two three four five")
