"""`autograder verify`: the solution earns everything, the stubs nothing, each mistake its name."""

from autograder.assignment.load import Assignment, load_assignment
from autograder.authoring.variants import load_alternatives, load_mistakes
from autograder.course import Course
from autograder.errors import CourseError
from autograder.judge import verify as proof
from autograder.judge.pool import make_grader
from autograder.run.sandbox import Mode

MAX_PROBLEMS = 30


def run(course: Course, assignment: str | None, jobs: int, sandbox: Mode) -> None:
    for name in [assignment] if assignment else course.assignment_names():
        verify(course, load_assignment(course, name), jobs, sandbox)


def verify(course: Course, assignment: Assignment, jobs: int, sandbox: Mode) -> None:
    grader = make_grader(course, assignment, sandbox)
    proof.require_sound(grader)
    right = load_alternatives(assignment.folder, assignment.reference)
    wrong = load_mistakes(assignment.folder, assignment.reference)
    handed_in = [assignment.filled({variant.function: variant.code}) for variant in right + wrong]
    blank, *graded = proof.grade_notebooks(grader, [assignment.filled({}, False), *handed_in], jobs)

    problems = list(proof.blank_problems(blank))
    for variant, done in zip(right, graded, strict=False):
        problems += proof.right_problems(f"the alternative {variant.id!r}", done)
    for variant, done in zip(wrong, graded[len(right) :], strict=True):
        problems += proof.mistake_problems(variant, done)
    if problems:
        heading = f"{assignment.name} is not ready ({len(problems)} to mend):"
        raise CourseError("\n  ".join([heading, *problems[:MAX_PROBLEMS]]))

    full = f"{assignment.auto_max:g}"
    print(f"{assignment.name}: the solution earns {full}/{full}, and the stubs 0.")
    if right:
        print(f"  Other right solutions that earn everything: {len(right)}")
    if wrong:
        kinds = len({(variant.function, variant.id) for variant in wrong})
        print(f"  Mistakes that lose points and are named: {kinds} (wrong solutions: {len(wrong)})")
