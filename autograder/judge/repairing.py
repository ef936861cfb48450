"""Give an answer that is out of place the points that it earns where it was meant to be."""

from autograder.judge.group_result import GroupResult, GroupRun
from autograder.judge.runner import Runner
from autograder.notes import note
from autograder.recover.code import Code
from autograder.recover.program import Program, statements_of
from autograder.recover.repairs import Repairs
from autograder.syntax.dependencies import bound_by

HARMLESS_ERRORS = {"ModuleNotFoundError", "ImportError"}  # the student's machine had the library


def repaired(written: GroupRun, code: Code, runner: Runner) -> GroupResult:
    """`written` is the notebook run in order, which counts unless a repair does better."""
    result, repairs = GroupResult(written), Repairs(written.group, code, written.run.program)
    if written.lost_points:
        if _could_differ(mended := repairs.mended(), written):
            _adopt_if_better(result, _trial(mended, written, runner), repairs, "mended")
        if result.best.lost_points and (early := repairs.at_definition(mended)):
            _adopt_if_better(result, _trial(early, written, runner), repairs, "broken-later")
    if last := repairs.at_end(result.best.core):
        trial = _trial(last, written, runner)
        if trial.points >= result.best.points:
            _adopt(result, trial, repairs, "last-version")
        elif not _borrows(trial, result.best, repairs):
            result.concerns.append(note("worse-version", name=result.subject))
    return result


def _trial(program: Program, written: GroupRun, runner: Runner) -> GroupRun:
    return GroupRun(written.group, runner.run(program, written.group.tests))


def _could_differ(mended: Program, written: GroupRun) -> bool:
    """Most answers that lose points are simply wrong, and need no second run."""
    core = mended.core(written.group.tests[-1], written.group.fetched)
    incidents = written.run.incidents
    program, tests = written.run.program, written.group.tests
    apart = len({len(program.before(test)) for test in tests}) > 1
    if apart or set(statements_of(core)) != set(statements_of(written.core)):
        return True
    failed = [at for at, located in enumerate(core) if located in incidents.errors]
    too_early = any(
        core[at].statement.reads & bound_by(statements_of(core[at + 1 :])) for at in failed
    )
    lacks_import = any(core[at].statement.imports for at in failed)
    return too_early or lacks_import or not incidents.not_reached.isdisjoint(core)


def _adopt_if_better(result: GroupResult, trial: GroupRun, repairs: Repairs, reason: str) -> None:
    if trial.points > result.best.points:
        _adopt(result, trial, repairs, reason)


def _adopt(result: GroupResult, trial: GroupRun, repairs: Repairs, reason: str) -> None:
    gains = trial.points > result.best.points
    if _borrows(trial, result.best, repairs):
        result.concerns += [note("later-question", name=result.subject)] * gains
        return
    if gains and _ran_past_error(trial):
        result.concerns.append(note("past-error", name=result.subject))
    elif gains and _sets_it_twice(trial, result.best):
        result.concerns.append(note("two-answers", name=result.subject))
    elif gains and _uses_scratch_from_below(trial, result.best, repairs):
        result.concerns.append(note("set-below", name=result.subject))
    result.best = trial
    result.notes += [*trial.run.program.notes, note(reason, name=result.subject)]


def _borrows(trial: GroupRun, before: GroupRun, repairs: Repairs) -> bool:
    """What a later question's cell defines is the answer to that question."""
    return any(map(repairs.in_later_question, set(trial.core) - set(before.core)))


def _sets_it_twice(trial: GroupRun, before: GroupRun) -> bool:
    """Or a student could have two guesses at a value: one in order, and one when mended."""
    own = {s.statement for s in (*trial.core, *before.core) if not s.given}
    return sum(s.sets_a_value and trial.group.subject in s.writes for s in own) > 1


def _uses_scratch_from_below(trial: GroupRun, before: GroupRun, repairs: Repairs) -> bool:
    """A function that reads a variable of some trial run may pass by accident."""
    own_cells = {s.cell for s in trial.core if trial.group.subject in s.statement.binds}
    found = [s for s in set(trial.core) - set(before.core) if s.cell not in own_cells]
    values = [s for s in found if s.statement.sets_a_value and not s.given]
    return any(repairs.code.alignment.origins[located.cell] is None for located in values)


def _ran_past_error(trial: GroupRun) -> bool:
    incidents = trial.run.incidents
    errors = [s for s, error in incidents.errors.items() if error.kind not in HARMLESS_ERRORS]
    stops = [*errors, *incidents.limits]
    return any(stop.cell == s.cell and stop < s for stop in stops for s in trial.core)
