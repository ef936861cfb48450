"""How late a submission is, and what that costs."""

from dataclasses import dataclass

from autograder.config import Settings
from autograder.submission import Submission


@dataclass(frozen=True)
class Lateness:
    percent: float = 0  # of the assignment's full marks
    note: str = ""  # a sentence for the student and the instructor; empty if on time
    unsure: bool = False  # a person has to decide


def lateness(settings: Settings, assignment: str, submission: Submission) -> Lateness:
    raise NotImplementedError
