"""Run a program's tests, each where the master says, and check a doubtful result the other way."""

import contextlib
import logging
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from autograder.assignment.plan import PlannedTest
from autograder.judge.grading_plan import GradingPlan
from autograder.judge.inside import prying, run_inside
from autograder.judge.outside import run_outside, run_statements, settings_kept
from autograder.judge.samples import Sample, sample_of
from autograder.judge.scoring import TestResult
from autograder.judge.student_process import Incidents, StandIns, StudentProcess, Workspace
from autograder.notes import note
from autograder.recover.program import Program, statements_of
from autograder.run.connection import Allowance
from autograder.run.interpreter import NoShell, fresh_namespace
from autograder.syntax.statements import Statement

log = logging.getLogger(__name__)
# nbgrader has none of these, so honest work may meet them.
OUR_OWN_LIMITS = {"memory_mb", "processes", "result_mb", "disk_mb", "file_mb"}
NO_MODULE = ModuleNotFoundError.__name__


@dataclass
class Run:
    """What came of one program."""

    program: Program
    results: dict[PlannedTest, TestResult] = field(default_factory=dict)
    incidents: Incidents = field(default_factory=Incidents)
    hidden_imports: set[str] = field(default_factory=set)  # forbidden, and named by no statement
    asked: dict[PlannedTest, frozenset[str]] = field(default_factory=dict)  # of handles
    findings: set[str] = field(default_factory=set)  # of tampering
    samples: dict[PlannedTest, Sample] = field(default_factory=dict)  # whose data each test used


@dataclass(frozen=True)
class Runner:
    """Runs the programs of one notebook."""

    plan: GradingPlan
    workspace: Workspace
    hasty: bool = False  # stop at the first lost point, and count the tests after it as lost

    def run(
        self, program: Program, tests: Collection[PlannedTest], stand_ins: StandIns | None = None
    ) -> Run:
        """Where a test runs follows from the master. A second opinion never adds points."""
        run, stand_ins = Run(program), stand_ins or StandIns()
        outside = [test for test in tests if not test.inside]
        if outside:
            self._outside(run, program.only(outside), stand_ins)
        doubtful = {t for t in outside if _in_doubt(run.results[t]) or program.entangled(t)}
        if self.hasty and any(run.results[test].points < test.cell.points for test in outside):
            doubtful.clear()  # no second opinion could bring that point back
        for test in [test for test in doubtful if test.outside_only]:
            run.results[test] = _without_second_opinion(test, run.results[test])
            doubtful.remove(test)
        if inside := [test for test in tests if test.inside or test in doubtful]:
            opinions = self._inside(run, program.only(inside).unabridged(), stand_ins)
            for test in inside:
                run.results[test] = (
                    opinions[test]
                    if test.inside
                    else _weighed(test, run.results[test], opinions[test], program)
                )
        run.results = {test: run.results[test] for test in tests}
        return run

    def _outside(self, run: Run, program: Program, stand_ins: StandIns) -> None:
        namespace, done = fresh_namespace(NoShell()), 0
        process = StudentProcess(self.workspace, program, namespace, stand_ins)
        with settings_kept(), process:
            for at, test, passed_over in self._walk(program, inside=False):
                for earlier in passed_over:
                    run_statements([*earlier.setup[done:], *_definitions(earlier)], namespace)
                    done = max(done, len(earlier.setup))
                run_statements(test.setup[done:], namespace)
                done = max(done, len(test.setup))
                process.advance(at)
                with process.timed(secret=True) as bridge:
                    if test.personal:
                        run.samples[test] = sample_of(bridge)
                    result = run_outside(
                        test, bridge, program.rebound(test), program.borrowed(test)
                    )
                run.results[test] = self._explained(test, result, process, program)
                run.asked[test] = frozenset(bridge.handles.asked)
                if self.hasty and result.points < test.cell.points:
                    run.results = dict.fromkeys(program.tests, result) | run.results
                    break
            self._close(run, process, program)

    def _inside(
        self, run: Run, program: Program, stand_ins: StandIns
    ) -> dict[PlannedTest, TestResult]:
        results = {}
        workspace = replace(self.workspace, seeded=False)
        # Tampering cannot pay in a second opinion, and watching for it loads `unittest` and more.
        watched = self.plan.imports if any(test.inside for test in program.tests) else None
        with StudentProcess(workspace, program, {}, stand_ins, watched) as process:
            for at, test, passed_over in self._walk(program, inside=True):
                process.advance(at)
                with process.timed(secret=True) as bridge:
                    for statement in (s for earlier in passed_over for s in _definitions(earlier)):
                        with contextlib.suppress(BaseException):
                            bridge.request("run", statement.source, False, ())
                    if test.personal and test.inside:
                        run.samples[test] = sample_of(bridge)
                    result, findings = run_inside(test, bridge)
                own = statements_of(s for s in program.before(test) if not s.given)
                findings |= prying(own) | program.shadowed(test)
                run.findings |= findings
                innocent = findings if self.plan.innocent is None else self.plan.innocent
                if result.points and findings - innocent:
                    result = replace(result, concern=note("tampering", test=test.id))
                results[test] = self._explained(test, result, process, program)
            self._close(run, process, program)
        return results

    def _walk(
        self, program: Program, inside: bool
    ) -> Iterator[tuple[int, PlannedTest, list[PlannedTest]]]:
        """Each test with its step, and the master's tests above it that have not run."""
        reached = 0
        for at, step in enumerate(program.steps):
            if isinstance(step, PlannedTest) and (inside or not step.inside):
                number = self.plan.tests.index(step)
                yield at, step, self.plan.tests[reached:number]
                reached = max(reached, number + 1)

    def _explained(
        self, test: PlannedTest, result: TestResult, process: StudentProcess, program: Program
    ) -> TestResult:
        """A failure that may be the grader's doing is for a person to judge."""
        log.debug("%s: %g points. %s", test.id, result.points, result.fault)
        if result.passed or result.concern:
            return result
        incidents, limits, refused = process.incidents, {result.limit}, "refused" in result.signs
        lacks_module = result.fault.startswith(NO_MODULE)
        if incidents.limits or incidents.refused or incidents.errors:
            cells = {located.cell for located in program.core(test, test.fetched)}
            near = [s for s in program.before(test) if s.cell in cells or not test.independent]
            limits |= {incidents.limits[located] for located in near if located in incidents.limits}
            refused |= not incidents.refused.isdisjoint(near)
            errors = [error for s, error in incidents.errors.items() if s.cell in cells]
            lacks_module |= any(error.kind == NO_MODULE for error in errors)
        reasons = {
            "budget": "budget" in limits,
            "refused": refused,
            "no-module": lacks_module,
            "own-limit": bool(limits & OUR_OWN_LIMITS),
            "restarted": process.lost_state and not test.independent,
        }
        reason = next((reason for reason, holds in reasons.items() if holds), None)
        return replace(result, concern=note(reason, test=test.id)) if reason else result

    def _close(self, run: Run, process: StudentProcess, program: Program) -> None:
        run.incidents.add(process.incidents)
        forbidden = self.plan.guide.forbidden
        # An open import in scratch work is allowed, and may bring in any of the others.
        if forbidden and program.modules.isdisjoint(forbidden):
            process.bridge.begin(Allowance(1))
            with contextlib.suppress(BaseException):
                loaded = process.bridge.request("imported", forbidden)
                run.hidden_imports |= {module for module in forbidden if module in loaded}


def _definitions(test: PlannedTest) -> list[Statement]:
    """What a later test may need of one that is passed over."""
    return [s for s in test.cell.statements if s.is_import or s.is_definition]


def _in_doubt(result: TestResult) -> bool:
    return "inexact" in result.signs or ("indirect" in result.signs and not result.passed)


def _without_second_opinion(test: PlannedTest, result: TestResult) -> TestResult:
    """Inside, it would lack its private file. Handles alone are no reason to doubt a result."""
    if "inexact" in result.signs and not result.concern:
        return replace(result, concern=note("no-second-opinion", test=test.id))
    return result


def _weighed(
    test: PlannedTest, outside: TestResult, inside: TestResult, program: Program
) -> TestResult:
    """The lower result counts, unless something other than the answer may have lowered it."""
    if inside.points > outside.points:
        return replace(outside, concern=note("passes-inside", test=test.id))
    if inside.points == outside.points:
        return outside
    if inside.limit or inside.concern or program.shadowed(test):
        return replace(outside, concern=note("fails-inside", test=test.id))
    return inside
