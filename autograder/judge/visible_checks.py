"""The `checks` package as graded code finds it."""

import inspect
from collections.abc import Iterable

from autograder import checks
from autograder.assignment.handout import checks_of
from autograder.assignment.load import Assignment
from autograder.authoring.recording import checks_files
from autograder.judge.grading_plan import GradingPlan


def checks_for_grading(assignment: Assignment, plans: Iterable[GradingPlan]) -> dict[str, bytes]:
    """By path. A student's own call of `check` does nothing, unless a test relies on the checks."""
    if not (examples := assignment.folder / "examples.py").is_file():
        return {}
    if any(map(_tests_use_checks, plans)):
        return checks_of(assignment, assignment.masters[0])
    lines = [f"__all__ = {checks.__all__!r}"]
    for name in checks.__all__:
        if inspect.isfunction(value := getattr(checks, name)):
            lines.append(f"def {name}(*arguments, **options): return True")
        else:
            lines.append(f"from {value.__module__.removeprefix('autograder.')} import {name}")
    idle = {"checks/__init__.py": "\n".join(lines).encode(), "examples.py": examples.read_bytes()}
    return checks_files({}, {}) | idle


def _tests_use_checks(plan: GradingPlan) -> bool:
    imports = {s for s in plan.master.statements if "checks" in s.modules}
    names = {name for statement in imports for name in statement.binds}
    return any(t.trusted & names or imports.intersection(t.cell.statements) for t in plan.tests)
