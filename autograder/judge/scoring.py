"""How one test ended, and the points for that."""

from dataclasses import dataclass

from autograder.assignment.plan import PlannedTest
from autograder.notes import Note, note


@dataclass(frozen=True)
class TestResult:
    """One run of one test."""

    points: float = 0
    passed: bool = False  # with all of its points, which may be none
    limit: str = ""
    fault: str = ""  # may quote hidden inputs: for the author, never for a student
    signs: frozenset[str] = frozenset()  # as `Bridge` has them
    concern: Note | None = None


def finished(test: PlannedTest, output: str) -> TestResult:
    """For a test that ran to its end. nbgrader reads a number in its output as partial credit."""
    try:
        points = float(output)
    except ValueError:
        points = -1
    if not points >= 0:
        return TestResult(test.cell.points, passed=True)
    if points > test.cell.points:
        fault = f"it ends in the number {output}, which nbgrader takes for points: too many"
        return TestResult(fault=fault, concern=note("too-much-credit", test=test.id))
    passed = points == test.cell.points
    return TestResult(points, passed, fault="" if passed else f"it gives {points:g} points")


def stopped(limit: str) -> TestResult:
    """For a test that hit a limit."""
    return TestResult(limit=limit, fault=f"it hit the limit {limit!r}; see LIMITS in the settings")
