"""Run the master's own solution, to learn where each test must run and whether it is sound."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from autograder.assignment.master import Master
from autograder.assignment.plan import PlannedTest
from autograder.assignment.public import ADVICE, Files
from autograder.judge.grading_plan import GradingPlan
from autograder.judge.runner import Run, Runner
from autograder.notebook import cells_of
from autograder.recover.alignment import CellAlignment
from autograder.recover.code import read_code
from autograder.recover.program import as_written
from autograder.syntax.cells import as_python

PATIENCE = 4  # the solution has this many times the time limit
HEADROOM = 2  # students have at least this many times what it took, or chance would fail them


@dataclass(frozen=True)
class Rehearsal:
    """What one master's solution showed. It is kept as JSON."""

    inside: dict[str, str]  # by test: why it runs in the student's process
    asks: dict[str, list[str]]  # by test: what it asked of the solution's objects
    innocent: list[str]
    outside_only: list[str]  # the tests that need a private file
    problems: list[str]  # each would cost every student points
    stretch: int  # of the time limit, for students

    def applied(self, plan: GradingPlan) -> GradingPlan:
        """The plan by which students are graded."""
        tests = [
            replace(
                test,
                inside=self.inside.get(test.id, ""),
                asks=frozenset(self.asks.get(test.id, ())),
                outside_only=test.id in self.outside_only,
            )
            for test in plan.tests
        ]
        plan = _stretched(plan, self.stretch)
        return replace(plan, tests=tests, innocent=frozenset(self.innocent))


def solution_of(master: Master) -> CellAlignment:
    """The notebook that a student with full marks hands in."""
    return CellAlignment(master, cells_of(master.filled(master.model_answers)))


def rehearse(
    plan: GradingPlan, runner_for: Callable[[GradingPlan, CellAlignment], Runner], files: Files
) -> Rehearsal:
    """A test that fails outside moves inside. Those that need what it leaves then follow it."""
    alignment = solution_of(plan.master)
    code = read_code(alignment)
    limit, plan = plan.settings.limits.seconds, _stretched(plan, PATIENCE)
    outside_only = []
    if files.private:  # first, or a second opinion that lacks the file would count as a failure
        tests = [replace(test, inside="to see what it needs") for test in plan.tests]
        trial = runner_for(replace(plan, tests=tests), alignment).run(
            as_written(tests, code), tests
        )
        outside_only = [test.id for test in tests if not trial.results[test].passed]
        tests = [replace(test, outside_only=test.id in outside_only) for test in plan.tests]
        plan = replace(plan, tests=tests)
    while True:
        runner = runner_for(plan, alignment)
        run = runner.run(as_written(plan.tests, code), plan.tests)
        failed = {test: result.fault for test, result in run.results.items() if not result.passed}
        moved = {t: f"apart from the code it fails ({failed[t]})" for t in failed if not t.inside}
        if not moved:
            break
        tests = [replace(test, inside=test.inside or moved.get(test, "")) for test in plan.tests]
        plan = replace(plan, tests=tests)
    return Rehearsal(
        {test.id: test.inside for test in plan.tests if test.inside},
        {test.id: sorted(asked) for test, asked in run.asked.items()},
        sorted(run.findings),
        outside_only,
        [said for test in plan.tests if test.cell.points for said in _problems(test, run, files)],
        max(1, math.ceil(HEADROOM * runner.workspace.budget.longest / limit)),
    )


def _stretched(plan: GradingPlan, factor: int) -> GradingPlan:
    limits = plan.settings.limits
    limits = limits.model_copy(update={"seconds": limits.seconds * factor})
    return replace(plan, settings=plan.settings.model_copy(update={"limits": limits}))


def _problems(test: PlannedTest, run: Run, files: Files) -> Iterator[str]:
    where, result = f"the test in cell {test.id!r}", run.results[test]
    statements = as_python(test.cell.full.source)
    if statements is None:
        yield f"{where} is not valid Python; mend it, or set its points to 0"
    elif any(".run_cell_magic(" in statement.source for statement in statements):
        yield f"{where} is a cell magic, which is not run; write it in Python"
    elif test.inside and (wanted := files.wanted.get(test.id)):
        yield (
            f"{where} needs {wanted[0].as_posix()} in the student's process ({test.inside}), where "
            f"no private file may be. Have the test read the file and pass on its data. {ADVICE}"
        )
    elif not result.passed:
        fault = result.fault + _cause(test, run)
        yield f"the solution fails {where}: {fault}{_lacking(fault, run, files)}"


def _lacking(fault: str, run: Run, files: Files) -> str:
    said = " ".join([fault, *(error.text for error in run.incidents.errors.values())])
    words = set(re.findall(r"[\w.-]*\w", said))
    for file in files.private:
        if file.name in words or (file.suffix == ".py" and f"named '{file.stem}'" in said):
            return f". Students do not get {file.as_posix()}. {ADVICE}"
    return ""


def _cause(test: PlannedTest, run: Run) -> str:
    incidents = run.incidents
    if "refused" in run.results[test].signs:
        return ". Confined code may not start programs, use the network or leave its folder"
    for located in run.program.before(test):
        cell = f". Above it, cell {located.cell + 1}"
        if located in incidents.refused:
            return f"{cell} needs a program or a file elsewhere; put the result beside the master"
        if error := incidents.errors.get(located):
            return f"{cell} raised {error.kind}: {error.text}"
        if limit := incidents.limits.get(located):
            return f"{cell} hit the limit {limit!r}; see LIMITS in the settings"
    return ""
