"""`autograder verify`: the solution earns everything, the stubs nothing, each mistake its name."""

from autograder.assignment.handout import refuse_lacking_files
from autograder.assignment.load import Assignment, load_assignment
from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import cached, digest
from autograder.run.sandbox import Mode

MAX_PROBLEMS = 30


def run(course: Course, assignment: str | None, jobs: int, sandbox: Mode) -> None:
    """Verify one assignment, or all."""
    for name in [assignment] if assignment else course.assignment_names():
        print(verified(course, load_assignment(course, name), jobs, sandbox))


def verified(course: Course, assignment: Assignment, jobs: int, sandbox: Mode) -> str:
    """What there is to say of a sound assignment. It is worked out again only after a change."""
    refuse_lacking_files(assignment)
    path = course.cache / f"{assignment.name}.verified"
    key = digest(assignment.fingerprint, repr(course.settings.limits), sandbox)
    kept = cached(path, key, lambda: {"said": _verify(course, assignment, jobs, sandbox)})
    return "\n  ".join(kept["said"])


def _verify(course: Course, assignment: Assignment, jobs: int, sandbox: Mode) -> list[str]:
    # An unchanged assignment needs none of these.
    from autograder.authoring.guide import load_guide
    from autograder.authoring.variants import load_alternatives, load_mistakes
    from autograder.judge import verify
    from autograder.judge.grader import MadeUp
    from autograder.judge.pool import Judges

    right = load_alternatives(assignment.folder, assignment.reference)
    wrong = load_mistakes(assignment.folder, assignment.reference)
    works = [MadeUp({}, solved=False), *(MadeUp({v.function: v.code}) for v in right)]
    unused = dict.fromkeys(load_guide(assignment.folder).own_results, "")  # slow to work out
    works += [MadeUp(unused | {v.function: v.code}, focus=v.function) for v in wrong]
    with Judges(course, assignment, sandbox, min(jobs, len(works))) as judges:
        naming = judges.name_mistakes()
        blank, *graded = verify.grade_made_up(judges, works)
        names = naming()

    problems, free = [], verify.free_points(blank)
    if free and blank.result.auto_score == assignment.auto_max:
        problems += [
            f"an untouched handout earns points in cell {cell!r}; test an answer there"
            for cell in free
        ]
    for variant, done in zip(right, graded, strict=False):
        problems += verify.right_problems(f"the alternative {variant.id!r}", done)
    for mistake in zip(wrong, graded[len(right) :], names, strict=True):
        problems += verify.mistake_problems(*mistake)
    if problems:
        heading = f"{assignment.name} is not ready ({len(problems)} to mend):"
        raise CourseError("\n  ".join([heading, *problems[:MAX_PROBLEMS]]))

    full, stubs = f"{assignment.auto_max:g}", f"{blank.result.auto_score or 0:g}"
    said = [f"{assignment.name}: the solution earns {full}/{full}, and the stubs {stubs}."]
    said += [f"An untouched handout earns points in cell {cell!r}." for cell in free]
    if right:
        said.append(f"Other right solutions that earn everything: {len(right)}")
    if wrong:
        kinds = len({(variant.function, variant.id) for variant in wrong})
        said.append(
            f"Mistakes that lose points and are named: {kinds} (wrong solutions: {len(wrong)})"
        )
    for rehearsal in judges.rehearsals:
        said += [
            f"Cell {test!r} runs inside the student's process: {reason}."
            for test, reason in rehearsal.inside.items()
        ]
    return said
