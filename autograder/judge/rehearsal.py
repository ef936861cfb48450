"""Run the master's own solution, to learn where each test must run and whether it is sound."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from autograder.assignment.master import Master
from autograder.assignment.plan import PlannedTest
from autograder.judge.grading_plan import GradingPlan
from autograder.judge.runner import Run, Runner
from autograder.notebook import cells_of
from autograder.recover.alignment import CellAlignment
from autograder.recover.code import read_code
from autograder.recover.program import as_written
from autograder.syntax.cells import as_python


@dataclass(frozen=True)
class Rehearsal:
    """What one master's solution showed. It is kept as JSON."""

    inside: dict[str, str]  # by test: why it runs in the student's process
    asks: dict[str, list[str]]  # by test: what it asked of the solution's objects
    innocent: list[str]
    problems: list[str]  # each would cost every student points

    def applied(self, plan: GradingPlan) -> GradingPlan:
        """The plan by which students are graded."""
        tests = [
            replace(t, inside=self.inside.get(t.id, ""), asks=frozenset(self.asks.get(t.id, ())))
            for t in plan.tests
        ]
        return replace(plan, tests=tests, innocent=frozenset(self.innocent))


def solution_of(master: Master) -> CellAlignment:
    """The notebook that a student with full marks hands in."""
    return CellAlignment(master, cells_of(master.filled(master.model_answers)))


def rehearse(
    plan: GradingPlan, runner_for: Callable[[GradingPlan, CellAlignment], Runner]
) -> Rehearsal:
    """A test that fails outside moves inside. Those that need what it leaves then follow it."""
    alignment = solution_of(plan.master)
    code = read_code(alignment)
    while True:
        run = runner_for(plan, alignment).run(as_written(plan.tests, code), plan.tests)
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
        [problem for test in plan.tests if test.cell.points for problem in _problems(test, run)],
    )


def _problems(test: PlannedTest, run: Run) -> Iterator[str]:
    where, result = f"the test in cell {test.id!r}", run.results[test]
    statements = as_python(test.cell.full.source)
    if statements is None:
        yield f"{where} is not valid Python; mend it, or set its points to 0"
    elif any(".run_cell_magic(" in statement.source for statement in statements):
        yield f"{where} is a cell magic, which is not run; write it in Python"
    elif not result.passed:
        yield f"the solution fails {where}: {result.fault}{_cause(test, run)}"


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
