"""A release, a student's copy of it, and the summary held against the real grader."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from random import Random

from classroom import grade, has_full_marks, make_course, prepare

from autograder.assignment.load import load_assignment
from autograder.authoring.variants import load_alternatives, load_mistakes
from autograder.course import Course
from autograder.demo.damage import DAMAGE

READY = "ready to hand in"
EDITORS = ("JPY_SESSION_NAME", "NBGRADER_EXECUTION")
ENVIRONMENT = {k: v for k, v in os.environ.items() if k not in EDITORS} | {"PYTHONUTF8": "1"}


class Release:
    """An assignment in a scratch course. test_course.py holds it to what `release` writes."""

    def __init__(self, root, name):
        self.root, self.name = prepare(make_course(root), name), name
        self.folder = root / "notebooks" / name
        self.assignment = load_assignment(Course.open(root), name)
        self.reference = self.assignment.reference

    def notebook(self, **sources):
        """The handout, with these sources by cell id."""
        notebook = json.loads((self.folder / f"{self.name}.ipynb").read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = sources.get(cell["id"], "".join(cell["source"]))
        return notebook

    def solved(self, **sources):
        written = dict.fromkeys(["why_units", "why_far"], "Because of the scale.")
        return self.notebook(**self.reference | written | sources)

    def source(self, cell_id):
        return next(cell["source"] for cell in self.notebook()["cells"] if cell["id"] == cell_id)

    def save(self, notebook, folder, name=""):
        """Put it in a student's folder, with whatever else is handed out."""
        skipped = shutil.ignore_patterns("*.ipynb")
        shutil.copytree(self.folder, folder, ignore=skipped, dirs_exist_ok=True)
        path = folder / (name or f"{self.name}.ipynb")
        path.write_text(json.dumps(notebook))
        return path

    def printed(self, folder, code, **environment):
        """What the set-up cell and then `code` print, in plain Python."""
        done = subprocess.run(
            [sys.executable, "-B", "-"],
            input=f"{self.source('setup')}\n{code}",
            cwd=folder,
            env=ENVIRONMENT | environment,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout


def summaries_and_grades(release, folder, sample):
    """How many notebooks had each (told ready, earned full points), and those told so falsely.

    Each known solution comes whole, or with one kind of damage. A seeded `sample` of the right ones
    and of the wrong ones is tried; with ALL_SOLUTIONS=1, each whole and each damaged.
    """
    random, notebooks = Random(11), {}
    for load in (load_alternatives, load_mistakes):
        variants = load(release.assignment.folder, release.reference)
        if os.environ.get("ALL_SOLUTIONS"):
            cases = [
                (v, d) for i, v in enumerate(variants) for d in (None, DAMAGE[i % len(DAMAGE)])
            ]
        else:
            cases = zip(random.sample(variants, sample), [None, *DAMAGE] * sample, strict=False)
        for variant, damage in cases:
            notebook = release.solved(**{variant.function: variant.code})
            if damage:
                damage(notebook["cells"], random)
            kind = damage.__name__ if damage else "whole"
            notebooks[f"n{len(notebooks)}-{variant.function}-{variant.id}-{kind}"] = notebook
    results = grade(release.root, notebooks, assignment=release.name)
    release.save(release.notebook(), folder)
    for name, notebook in notebooks.items():
        (folder / f"{name}.ipynb").write_text(json.dumps(notebook))
    code = f"for name in {list(notebooks)}:\n    summary(name + '.ipynb'); print('=====')"
    texts = release.printed(folder, code)
    (folder / "summaries.txt").write_text(texts, encoding="utf-8")
    pairs = {
        name: (READY in text, has_full_marks(results[name]))
        for name, text in zip(notebooks, texts.split("====="), strict=False)
    }
    print(release.name, "(told ready, full points):", Counter(pairs.values()))
    print("Too cautious:", [name for name, pair in pairs.items() if pair == (False, True)])
    return Counter(pairs.values()), [name for name, pair in pairs.items() if pair == (True, False)]
