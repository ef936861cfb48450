"""Grade one notebook against one master."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from autograder.assignment.plan import PlannedTest, TestGroup
from autograder.judge.blame import blame_helpers
from autograder.judge.explain import explain
from autograder.judge.group_result import GroupResult, GroupRun
from autograder.judge.public_run import draw_plots, find_errors
from autograder.judge.repairing import repaired
from autograder.judge.runner import Run, Runner
from autograder.judge.samples import sample_concerns
from autograder.judge.scoring import TestResult
from autograder.notes import Note, limit_hit, listed, note
from autograder.recover.alignment import CellAlignment
from autograder.recover.code import Code, read_code
from autograder.recover.program import as_written, statements_of
from autograder.result import Answer
from autograder.syntax.dependencies import closure

MAX_CELLS_NAMED = 10


@dataclass(frozen=True)
class GradedNotebook:
    """All that running one notebook found."""

    results: dict[PlannedTest, TestResult]
    answers: list[Answer] = field(default_factory=list)
    pictures: dict[int, list[bytes]] = field(default_factory=dict)  # by the answer's position
    notes: list[Note] = field(default_factory=list)
    concerns: list[Note] = field(default_factory=list)
    sample_id: str = ""


def grade_notebook(alignment: CellAlignment, runner: Runner) -> GradedNotebook:
    """Run the cells in order, repair what is out of place, blame helpers, and explain."""
    plan, code = runner.plan, read_code(alignment)
    in_order, groups = _tested(plan.groups, code, runner)
    blame_helpers(groups, runner)
    subjects = dict.fromkeys(group.subject for group in groups if group.subject)
    answers = [_answer([g for g in groups if g.subject == name], code, runner) for name in subjects]
    pictures = draw_plots(code, runner)
    notes = [
        *alignment.notes(),
        *code.notes,
        *(each for group in groups for each in group.notes),
        *_on_errors(in_order, runner),
        *_on_places(groups, code),
    ]
    samples = {t: s for g in groups for t in g.best.group.tests if (s := g.best.run.samples.get(t))}
    blank = {a.name for a in answers if a.diagnosis and a.diagnosis.state == "not_attempted"}
    used = [sample for test, sample in samples.items() if test.subject not in blank]
    concerns = [*_concerns(groups, code, runner), *sample_concerns(used, plan.settings.term)]
    sample_id = next((sample.id for sample in (*used, *samples.values())), "")
    return GradedNotebook(_results(groups), answers, pictures, notes, concerns, sample_id)


def try_answer(alignment: CellAlignment, runner: Runner, name: str) -> GradedNotebook:
    """Only whether this answer loses a point. Children are shared, so never give it a student's."""
    wanted = [group for group in runner.plan.groups if group.subject == name]
    hasty = replace(runner, workspace=replace(runner.workspace, shares_children=True), hasty=True)
    return GradedNotebook(_results(_tested(wanted, read_code(alignment), hasty)[1]))


def _tested(groups: list[TestGroup], code: Code, runner: Runner) -> tuple[Run, list[GroupResult]]:
    tests = [test for group in groups for test in group.tests]
    in_order = runner.run(as_written(runner.plan.tests, code), tests)
    return in_order, [repaired(GroupRun(group, in_order), code, runner) for group in groups]


def _results(groups: list[GroupResult]) -> dict[PlannedTest, TestResult]:
    return {test: g.best.run.results[test] for g in groups for test in g.best.group.tests}


def _answer(groups: list[GroupResult], code: Code, runner: Runner) -> Answer:
    """The tests of one name may stand in several places. The first that lost points speaks."""
    failed = [group for group in groups if group.best.lost_points or group.fails_a_caller]
    shown = (failed or groups)[0]
    name, limits = shown.subject, runner.plan.settings.limits
    others = runner.plan.master.asked.keys() - {name}
    statements = [s for s in statements_of(shown.best.core) if not s.binds & others]
    kept = [statements[at] for at in sorted(closure(statements, [name])[0])]
    sources = [statement.source for statement in kept if statement.kind != "import"]
    sources += [typo.source for typo in code.typos if typo.name == name]
    hit = [g.best.run.results[test].limit for g in groups for test in g.best.group.tests]
    remarks = [note("limit", name=name, limit=limit_hit(limit, limits)) for limit in hit if limit]
    remarks += [remark for group in groups for remark in group.remarks]
    diagnosis = explain(shown, code.typos, runner) if failed else None
    return Answer(name, "\n\n\n".join(sources), diagnosis, list(dict.fromkeys(map(str, remarks))))


def _on_errors(in_order: Run, runner: Runner) -> Iterator[Note]:
    """Even a cell's number is taken only from a process that has seen no test."""
    public, seen = runner.workspace.public, in_order.incidents
    unconfirmed = (seen.errors.keys() - public.errors.keys()) | (
        seen.limits.keys() - public.limits.keys()
    )
    if any(not located.given for located in unconfirmed):
        find_errors(in_order.program, runner)
    for located, limit in public.limits.items():
        words = limit_hit(limit, runner.plan.settings.limits)
        yield note("cell-limit", cell=located.cell + 1, limit=words)
    for cell in sorted({located.cell for located in public.errors if not located.given}):
        yield note("cell-raised", cell=cell + 1)


def _on_places(groups: list[GroupResult], code: Code) -> Iterator[Note]:
    for group in groups:
        cells = [s.cell for s in group.best.core if group.subject in s.statement.binds]
        if cells and cells[-1] >= 0 and not group.best.core[-1].given:
            origin = code.alignment.origin(cells[-1])
            if not (origin and origin.by_student):
                yield note("found-elsewhere", name=group.subject, cell=cells[-1] + 1)
    programs = {group.best.run.program for group in groups}
    used = {step for program in programs for step in program.steps if step not in program.skipped}
    scratch = [s for s in code.running if s.statement.kind in ("action", "constant")]
    idle = [s.cell for s in scratch if not s.given and s not in used]
    origins = {cell + 1: code.alignment.origin(cell) for cell in idle}
    if numbers := [n for n, origin in origins.items() if not (origin and origin.role == "written")]:
        more = ", …" * (len(numbers) > MAX_CELLS_NAMED)
        yield note("scratch", cells=", ".join(map(str, numbers[:MAX_CELLS_NAMED])) + more)


def _concerns(groups: list[GroupResult], code: Code, runner: Runner) -> Iterator[Note]:
    forbidden = set(runner.plan.guide.forbidden)
    for group in groups:
        run = group.best.run
        if used := {m for s in group.best.core for m in s.statement.modules & forbidden}:
            yield note("forbidden", who=f"`{group.subject}`", modules=listed(used))
        if run.hidden_imports:
            yield note("forbidden", who="The notebook", modules=listed(run.hidden_imports))
        yield from group.concerns
        scored = [run.results[test] for test in group.best.group.tests if test.cell.points]
        yield from (result.concern for result in scored if result.concern)
    if code.guessed and any(group.best.lost_points for group in groups):
        yield note("scattered")
