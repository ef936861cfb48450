"""Sort claimed files into students, and each student's into attempts."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

from autograder.collect.claims import Claim, safe_name
from autograder.collect.listing import is_notebook, is_zip


@dataclass(frozen=True)
class Attempt:
    """The files that one student handed in together."""

    claims: list[Claim]

    @property
    def last(self) -> Claim:
        """The file uploaded last, which speaks for the attempt."""
        return max(self.claims, key=lambda claim: claim.serial)

    @property
    def time(self) -> datetime | None:
        return self.claims[0].time

    @property
    def has_work(self) -> bool:
        """Going by names alone, it may hold a notebook."""
        return any(".ipynb" in c.file[-1].lower() or is_zip(c.file[-1]) for c in self.claims)


def by_student(claims: list[Claim], warnings: list[str]) -> dict[str, list[Claim]]:
    """Files by student id. People who would share an id get their folder or name added to it."""
    people = defaultdict(list)
    for claim in claims:
        if not claim.in_place:
            people[safe_name(claim.student), claim.lms, claim.label].append(claim)
    # A notebook named after an id is that student's, put beside the download to replace theirs.
    from_service = {student: (lms, label) for student, lms, label in people if lms}
    for student, lms, label in list(people):
        if not lms and student in from_service:
            by_hand = people.pop((student, lms, label))
            people[student, *from_service[student]] += by_hand
    holders = Counter(student for student, _, _ in people)
    students: dict[str, list[Claim]] = {}
    for (wanted, _, label), files in sorted(people.items()):
        student = wanted
        if holders[wanted] > 1:
            student = safe_name(label.replace("/", "-"))
            while student in students or (student != wanted and student in holders):
                student += "+"
            warnings.append(f"Several people would have the id {wanted}: {label} is {student}.")
        students[student] = files
    return students


def attempts(claims: list[Claim], masters: list[str]) -> list[Attempt]:
    """One student's attempts, the latest last. A file given by hand is the latest."""
    groups = defaultdict(list)
    for claim in _resubmissions_apart(claims, masters):
        groups[claim.lms, claim.attempt].append(claim)
    return sorted(map(Attempt, groups.values()), key=_recency)


def _recency(attempt: Attempt) -> tuple[bool, float, int]:
    time = attempt.time.timestamp() if attempt.time else 0
    return not attempt.last.lms, time, attempt.last.serial


def _resubmissions_apart(claims: list[Claim], masters: list[str]) -> list[Claim]:
    """Canvas calls the second upload of `a.ipynb` `a-1.ipynb`; the first is then an old attempt."""

    def first_name(claim: Claim) -> str:
        name = claim.file[-1]
        return name if name in masters else re.sub(r"-\d+(?=\.\w+$)", "", name)

    newest = {first_name(claim): claim for claim in sorted(claims, key=lambda c: c.serial)}
    return [
        replace(claim, attempt=str(claim.serial))
        if claim.lms == "Canvas"
        and is_notebook(claim.file[-1])
        and newest[first_name(claim)] != claim
        else claim
        for claim in claims
    ]
