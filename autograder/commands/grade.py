"""`autograder grade`: grade a class, and print the results."""

import json
from collections import Counter
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import printable
from autograder.grading import grade_class
from autograder.marking.rubric_edits import follow_rubric_file
from autograder.record.table import as_json
from autograder.run.sandbox import Mode
from autograder.student_grade import StudentGrade

MAX_LISTED = 40


def run(
    course: Course, assignment: str, path: Path, jobs: int, sandbox: Mode, json_only: bool
) -> None:
    follow_rubric_file(course, assignment)
    grades = grade_class(course, assignment, path, jobs, sandbox)
    if json_only:
        print(json.dumps([as_json(course, assignment, s) for s in grades], indent=1))
    else:
        print(summary(course, assignment, grades))
    if failed := sum(grade.status == "grader_error" for grade in grades):
        raise CourseError(f"Submissions with no result: {failed}. Run this again to retry them.")


def summary(course: Course, assignment: str, grades: list[StudentGrade]) -> str:
    listed = grades if len(grades) <= MAX_LISTED else [s for s in grades if s.concerns]
    width = max((len(grade.student) for grade in listed), default=0)
    lines = [_line(grade, width) for grade in listed[:MAX_LISTED]]
    counts = Counter(grade.status for grade in grades)
    waiting = sum(bool(s.unmarked) for s in grades if s.result.auto_score is not None)
    lines += [
        "",
        f"{assignment}: "
        + ", ".join(f"{count} {status}" for status, count in counts.most_common()),
        f"Feedback:     {course.shown(course.feedback('<student>', assignment))}",
        f"Grades:       {course.shown(course.grades_csv(assignment))}",
        f"Class report: {course.shown(course.report(assignment))}",
    ]
    if waiting:
        lines.append(f"Written answers to mark: {waiting}")
    return "\n".join(lines)


def _line(grade: StudentGrade, width: int) -> str:
    result = grade.result
    score = "-" if result.auto_score is None else f"{result.auto_score:g}"
    diagnoses = [answer.diagnosis for answer in result.answers if answer.diagnosis]
    said = [mistake.id for diagnosis in diagnoses for mistake in diagnosis.mistakes]
    said += ["not attempted"] * any(d.state == "not_attempted" for d in diagnoses)
    detail = f"{grade.status}: {grade.concerns[0]}" if grade.concerns else ", ".join(said)
    line = f"{grade.student:<{width}}  {score:>5}/{result.auto_max:g}  {detail}"
    return printable(line).rstrip()
