"""`autograder decisions`: list what has been decided, by whom and when, or undo one decision."""

import json
from datetime import datetime

from autograder.course import Course
from autograder.decision import Decision
from autograder.errors import CourseError
from autograder.files import printable
from autograder.grading import regrade
from autograder.lms.times import shown_time
from autograder.marking.rubric_edits import follow_rubric_file
from autograder.publish import publish, read_grades
from autograder.record import decisions as recorded
from autograder.run.sandbox import Mode
from autograder.student_grade import StudentGrade


def run(
    course: Course,
    assignment: str | None,
    jobs: int,
    sandbox: Mode,
    undo: int | None = None,
    by: str = "",
) -> None:
    """Undone decisions stay in the list."""
    if assignment:
        course.source(assignment)
    found = recorded.read_decisions(course, assignment)
    if not undo:
        lines = listing(course, found) or ["Nothing has been decided."]
    elif decision := next((each for each in found if each.number == undo), None):
        lines = _undo(course, decision, by, jobs, sandbox)
    else:
        raise CourseError(f"There is no decision {undo}. `autograder decisions` lists them.")
    print("\n".join(map(printable, lines)))


def listing(course: Course, decisions: list[Decision]) -> list[str]:
    """A line for each, which starts with the number that undoes it."""

    def signed(who: str, when: datetime | None) -> str:
        return f"{who}, {shown_time(when, course.settings.time_zone)}" if when else who

    return [
        f"{each.number:>3}  {each.assignment}  {each.student}: {_what(course, each)}"
        + f' "{each.reason}"' * bool(each.reason)
        + f" ({signed(each.who, each.when)})"
        + f" UNDONE ({signed(each.undone_by, each.undone_when)})" * bool(each.undone_by)
        for each in decisions
    ]


def outcome(before: StudentGrade | None, after: StudentGrade) -> str:
    """Where a student stands now, and stood before if that differs."""
    was = f" (was {_points(before)})" if before and _points(before) != _points(after) else ""
    waiting = f"; {after.status}: {' '.join(after.concerns)}" if after.concerns else ""
    return f"{after.student}: {_points(after)}{was}{waiting}"


def _undo(course: Course, decision: Decision, by: str, jobs: int, sandbox: Mode) -> list[str]:
    assignment = decision.assignment
    with course.locked():
        follow_rubric_file(course, assignment)
        before = {each.student: each for each in read_grades(course, assignment)}
        undone = recorded.undo(course, decision.number, by)
        if undone.bears_on_attempts:
            after = regrade(course, assignment, jobs, sandbox)
        else:
            after = publish(course, assignment)
    changed = [outcome(before.get(g.student), g) for g in after if g.student == undone.student]
    return listing(course, [undone]) + changed


def _what(course: Course, decision: Decision) -> str:
    value = decision.value
    match decision.kind:
        case "attempt":
            return f"attempt {value.removeprefix(f'{decision.student}/')} counts"
        case "grade":
            return f"final grade {float(value):g}"
        case "test":
            return f"{float(value):g} for {decision.subject}"
        case "time":
            when = shown_time(datetime.fromisoformat(value), course.settings.time_zone)
            return f"attempt {decision.subject.removeprefix(f'{decision.student}/')} came at {when}"
        case "match":
            return f"in the sheet as {' and '.join(json.loads(value)) or 'nobody'}"
        case "settle":
            return "review settled"
        case "waive":
            return "late penalty waived"


def _points(grade: StudentGrade) -> str:
    if grade.total is not None:
        return f"{grade.total:g} of {grade.max_total:g}"
    if grade.result.auto_score is None:
        return "no grade"
    return f"{max(0, grade.earned - grade.penalty):g} of {grade.max_total:g} so far"
