"""`autograder decide`: make a decision about a student's grade, or show what there is to decide."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder import deciding
from autograder.choosing import graded_chooser, stores_at_rest
from autograder.collect.counting import Author
from autograder.commands.decisions import listing, outcome
from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import printable
from autograder.finding import Finder
from autograder.grading import regrade
from autograder.lms.times import shown_time
from autograder.lms.times_table import read_times
from autograder.marking.rubric_edits import follow_rubric_file
from autograder.publish import publish, read_grades
from autograder.record.decisions import record
from autograder.run.sandbox import Mode
from autograder.student_grade import StudentGrade


def run(
    course: Course,
    assignment: str,
    student: str | None,
    jobs: int,
    sandbox: Mode,
    attempt: int | None = None,
    grade: str | None = None,
    test: str | None = None,
    waive: bool = False,
    time: str | None = None,
    settle: bool = False,
    times: Path | None = None,
    reason: str = "",
    by: str = "",
) -> None:
    """The feedback, the CSV and the report follow at once."""
    course.source(assignment)
    if bool(student) == bool(times):
        raise CourseError("Name one student, or give --times FILE for the class.")
    with course.locked():
        follow_rubric_file(course, assignment)
        grades = {each.student: each for each in read_grades(course, assignment)}
        stores = stores_at_rest(course, assignment)
        everyone = Finder(graded_chooser(course, assignment).authors(stores), grades)
        zone = course.settings.time_zone
        skipped: list[str] = []
        if times:
            decisions, skipped = everyone.timed(read_times(times, zone), reason, by)
        else:
            author, own = everyone.named(student or "")
            if attempt:
                keys = [each.key for each in author.arrived]
                decisions = [deciding.chosen_attempt(own, keys, attempt, reason, by)]
            elif grade is not None:
                decisions = [deciding.final_grade(own, grade, reason, by)]
            elif test is not None:
                decisions = [deciding.overridden_test(own, *_test_points(test), reason, by)]
            elif time is not None:
                when = deciding.typed_time(time, zone)
                decisions = [deciding.hand_in_time(own, author.counting.key, when, reason, by)]
            elif waive or settle:
                decide = deciding.waived_penalty if waive else deciding.settled_review
                decisions = [decide(own, reason, by)]
            else:
                _say(_overview(course, author, own))
                return
        for store in stores:
            store.save()
        recorded = record(course, assignment, decisions)
        if any(each.bears_on_attempts for each in recorded):
            after = regrade(course, assignment, jobs, sandbox)
        else:
            after = publish(course, assignment)
    decided = {each.student for each in recorded}
    _say(listing(course, recorded) or ["Nothing has changed."])
    _say(outcome(grades.get(each.student), each) for each in after if each.student in decided)
    _say(f"Skipped, since no work was graded for them: {name}" for name in skipped)


def _test_points(text: str) -> tuple[str, str]:
    test, sign, points = text.rpartition("=")
    if not sign:
        raise CourseError(f"--test should look like ID=POINTS, not {text!r}.")
    return test, points


def _overview(course: Course, author: Author, grade: StudentGrade) -> Iterator[str]:
    yield outcome(None, grade)
    yield from ["", "Attempts:"]
    for number, attempt in enumerate(author.arrived, 1):
        work = attempt.submission
        facts = [
            shown_time(work.time, course.settings.time_zone) if work.time else "time not known",
            "marked late" * work.marked_late,
            f"from {work.student}" * (len(author.stores) > 1),
            "edited here" * bool(attempt.edit_of),
            "no readable notebook" * (not author.is_sound(attempt)),
            course.shown(author.owner(attempt).place(attempt)),
        ]
        counts = "counts" if attempt.key == author.counting.key else ""
        yield f"{number:>3}  {counts:<6}  {', '.join(filter(None, facts))}"
    if author.decisions:
        yield from ["", "Decisions:", *listing(course, author.decisions)]


def _say(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))
