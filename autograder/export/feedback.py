"""Zip the feedback pages."""

import re
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.course import Course
from autograder.submission import Submission


def zip_feedback(course: Course, assignment: str, work: list[Submission]) -> Path:
    """Returns the zip, which appears whole or not at all."""
    path = course.grading / f"{assignment}-feedback.zip"
    draft = path.with_name(f".{assignment}-feedback.draft")
    try:
        with ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for submission in work:
                page = course.feedback(submission.student, assignment)
                archive.write(page, feedback_name(submission, assignment))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return path


def feedback_name(submission: Submission, assignment: str) -> str:
    """Moodle hands a file back by its name; the other services take any."""
    if submission.lms != "Moodle":
        return f"{submission.student}-{assignment}-feedback.html"
    # Moodle splits the name at underscores, and skips one that begins with a dot or a tilde.
    name = re.sub(r"^[.~]+|[_/\\]", " ", submission.name).strip()
    participant = submission.lms_label.rpartition("_")[2]
    return f"{name}_{participant}_assignsubmission_file_{assignment}-feedback.html"
