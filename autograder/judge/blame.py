"""Find out whether a function or its helper is at fault, so that one slip is charged once."""

from autograder.judge.group_result import GroupResult, GroupRun
from autograder.judge.runner import Runner
from autograder.notes import listed, note
from autograder.recover.program import statements_of
from autograder.syntax.dependencies import bound_by


def blame_helpers(results: list[GroupResult], runner: Runner) -> None:
    """Test each function that lost points again, with right helpers in place of the student's."""
    wrong = {result.subject for result in results if result.best.lost_points}
    for result in results:
        core = statements_of(result.best.core) if result.best.lost_points else []
        if result.subject not in bound_by(core):
            continue
        used = runner.plan.helpers(result.subject) & {name for s in core for name in s.reads}
        if used & wrong:
            if _charge_once(result, used & wrong, runner) and not result.best.lost_points:
                wrong.discard(result.subject)
        elif culprit := _faulty_helper(result, used, runner):
            # Its own tests missed the slip, so this first caller is where it is charged.
            wrong.add(culprit)
            result.stand_ins = runner.plan.stand_ins([culprit])
            remark = note("helper-at-fault", name=result.subject, helpers=listed([culprit]))
            result.remarks.append(remark)
            for helper in (other for other in results if other.subject == culprit):
                helper.fails_a_caller = True
                helper.remarks.append(note("fails-a-caller", name=culprit, caller=result.subject))


def _charge_once(result: GroupResult, helpers: set[str], runner: Runner) -> bool:
    """Whether right helpers earn more."""
    result.stand_ins = runner.plan.stand_ins(helpers)
    names = {"name": result.subject, "helpers": listed(helpers)}
    if not runner.plan.settings.charge_once:
        result.remarks.append(note("mend-first", **names))
        return False
    group, program = result.best.group, result.best.run.program
    helped = GroupRun(group, runner.run(program, group.tests, result.stand_ins))
    if gains := helped.points > result.best.points:
        result.best = helped
    result.remarks.append(note("charged-once" if gains else "own-slip", **names))
    return gains


def _faulty_helper(result: GroupResult, helpers: set[str], runner: Runner) -> str | None:
    """The helper, if any, whose right version makes the first failed test earn more."""
    run = result.best.run
    test = next(t for t in result.best.group.tests if run.results[t].points < t.cell.points)

    def helps(names: list[str]) -> bool:
        helped = runner.run(run.program, [test], runner.plan.stand_ins(names))
        return helped.results[test].points > run.results[test].points

    ordered = sorted(helpers, key=lambda name: (len(runner.plan.helpers(name)), name))
    if not ordered or run.results[test].limit or not helps(ordered):
        return None
    return next((name for name in ordered[:-1] if helps([name])), ordered[-1])
