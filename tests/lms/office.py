"""An instructor's commands on a homework of 10 points, whose notebooks say what they earn."""

import csv
import io
import json
import re
import shutil
import zipfile
from contextlib import AbstractContextManager

from classroom import ROOT
from lms.samples import zipped
from plain_course import answer, cell, hidden, write_master

from autograder.commands import decide, decisions, export
from autograder.course import Course
from autograder.grading import grade_class
from autograder.judge.pool import Done
from autograder.publish import read_grades
from autograder.recover.choose import choose
from autograder.result import Answer, Result, Score, Written

SECRET = "kept_from_students"
DUE = "2027-03-12 23:59"


def write_homework(root):
    cells = [
        answer("earned", "def earned():\n", "return 8"),
        hidden("points", f"{SECRET} = earned()\n{SECRET}", points=8),
        cell("Because.", "why", "markdown", points=2, solution=True),
    ]
    write_master(root, "hw", cells)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    (root / "course_config.py").touch()


def work(points, remark="", printed=""):
    """A notebook that earns these of the 8 automatic points, and leaves the question blank."""
    code = cell(f"def earned():\n    return {points}  # {remark}", "earned", solution=True)
    code["outputs"] = [{"output_type": "stream", "name": "stdout", "text": printed}]
    return json.dumps({"cells": [code], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


class StandInJudges(AbstractContextManager):
    """Picks the notebook as the real ones do, and takes its word for the points."""

    def __init__(self, course, assignment, *_):
        self.course, self.masters = course, assignment.masters

    def __exit__(self, *_):
        pass

    def grade(self, jobs):
        for job in jobs:
            self.course.autograded(job.name, "hw").mkdir(parents=True, exist_ok=True)
            yield Done(job.name, self.result(choose(job.work, self.masters, {}, [])))

    def result(self, choice):
        concerns = list(map(str, choice.concerns))
        if not choice.alignments:
            return Result("unreadable", 8, concerns=concerns)
        code = choice.alignments["hw"].cells[0].source
        concerns += ["It only wraps a library."] * ("wraps" in code)
        return Result(
            "needs_review" if concerns else "graded",
            8,
            [Score("points", "", "earned", float(re.search(r"return (\d+)", code)[1]), 8)],
            [Answer("earned", code)],
            [Written("why", "Why?", "", 2, blank=not choice.extras)],
            concerns=concerns,
        )


class Office:
    def __init__(self, root, capsys):
        self.root, self.capsys, self.said = root, capsys, ""
        self.configure()

    def configure(self, limits=None, **schedule):
        settings = {"TIME_ZONE": "America/New_York", "ASSIGNMENTS": {"hw": schedule}}
        lines = (f"{k} = {v!r}\n" for k, v in (settings | {"LIMITS": limits or {}}).items())
        (self.root / "course_config.py").write_text("".join(lines))
        self.course = Course.open(self.root)

    def _heard(self):
        self.said = "".join(self.capsys.readouterr())
        return self.said

    def grade(self, files=None, day=20):
        """Without files, grades what is in submitted/."""
        path = self.root.parent / "download.zip" if files else self.course.grading / "submitted"
        if files:
            path.write_bytes(zipped(files, day))
        grades = grade_class(self.course, "hw", path, 1, "none")
        self._heard()
        return {grade.student: grade for grade in grades}

    @property
    def grades(self):
        return {grade.student: grade for grade in read_grades(self.course, "hw")}

    @property
    def totals(self):
        return {student: grade.total for student, grade in self.grades.items()}

    def export(self, sheet, **options):
        """The filled sheet's text."""
        into, output = self.root / "sheet.csv", self.root / "filled.csv"
        into.write_text(sheet)
        export.run(self.course, "hw", into, output, **options)
        self._heard()
        return output.read_text()

    def feedback(self, name="hw-feedback.zip"):
        with zipfile.ZipFile(self.course.grading / name) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def listed(self, heading):
        """The lines that the last command printed under this heading."""
        block = next((b for b in self.said.split("\n\n") if b.startswith(f"{heading}:")), "")
        return [line.strip() for line in block.splitlines()[1:]]

    def decide(self, student=None, **options):
        decide.run(self.course, "hw", student, 1, "none", **options)
        return self._heard()

    def decisions(self, **options):
        decisions.run(self.course, None, 1, "none", **options)
        return self._heard()


def table(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def records(text):
    return list(csv.DictReader(io.StringIO(text)))
