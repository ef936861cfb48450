"""What `collect` hands to the rest of the pipeline."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

PASSED_OVER = (
    "A later attempt held no readable notebook for this assignment, "
    "so the last one that did was graded."
)

RECEIPT = "blackboard-receipt.txt"  # among a submission's files, but not the student's work


@dataclass(frozen=True)
class Submission:
    """The attempt that counts for one student."""

    student: str  # safe as a folder name
    files: tuple[Path, ...]  # byte-for-byte copies under grading/submitted/; may be empty
    name: str = ""
    time: datetime | None = None  # in UTC; None where the download gives no time
    marked_late: bool = False  # the LMS says so, without saying by how much
    lms: str = ""
    lms_label: str = ""  # how the download named this student's work
    last_upload: bool = True  # if not, the time that the LMS shows is that of other files
    notes: tuple[str, ...] = ()  # for the student and the instructor


@dataclass
class Collection:
    submissions: list[Submission]
    set_aside: list[tuple[str, str]] = field(default_factory=list)  # file, and the reason
    warnings: list[str] = field(default_factory=list)  # sentences for the instructor
