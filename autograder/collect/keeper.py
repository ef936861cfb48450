"""Decide which of a student's attempts counts, between this download and earlier ones."""

from dataclasses import dataclass, replace

from autograder.collect.attempts import Attempt, attempts
from autograder.collect.claims import Claim
from autograder.collect.contents import Contents, read_attempt
from autograder.collect.entries import is_zip
from autograder.collect.shelf import Record, Shelf, digest
from autograder.course import Course
from autograder.files import MB
from autograder.submission import Collection, Submission


@dataclass(frozen=True)
class Keeper:
    course: Course
    assignment: str
    masters: list[str]
    collection: Collection

    def take(self, student: str, claims: list[Claim]) -> Submission:
        """Copy a student's attempts out of the download."""
        shelf = Shelf(self.course, self.assignment, student)
        *earlier, latest = attempts(claims, self.masters)
        for attempt in earlier:
            self._archive(shelf, attempt, *self._read(student, attempt), "another attempt counts")
        new, contents = self._read(student, latest)
        new = _with_notes(new, self._doubts(student, earlier, latest))
        old, paths = shelf.current() or (None, ())
        if old and old.digest == new.digest:
            new = _merged(old, new)
            if new.submission.time and new.submission.time != old.submission.time:
                shelf.set_time(new.submission.time)
        elif old and old.is_newer_than(new):
            newer = f"newer work in {self.course.shown(shelf.folder)} counts"
            self._archive(shelf, latest, new, contents, newer)
            new = old
        else:
            new = _succeeding(old, new) if old else new
            shelf.install(new, contents.files, old)
            paths = tuple(shelf.folder.joinpath(*parts) for parts in sorted(contents.files))
        shelf.remember(new)
        return replace(new.submission, files=paths)

    def take_in_place(self, student: str, claims: list[Claim], rivals: list[Claim]) -> Submission:
        """Use a folder of submitted/ as it is. `rivals` are the student's files from elsewhere."""
        shelf = Shelf(self.course, self.assignment, student)
        record, paths = shelf.current() or (Record(Submission(student, ()), ""), ())
        if rivals and record.copied:
            return self.take(student, rivals)
        reason = f"{self.course.shown(shelf.folder)} counts"
        self.collection.set_aside += [(claim.entry.name, reason) for claim in rivals]
        shelf.remember(record)
        limit = self.course.settings.limits.notebook_mb * MB
        entries = [claim.entry for claim in claims]
        if any(entry.problem or entry.size > limit or is_zip(entry.name) for entry in entries):
            # The folder must stay as it is, so what can be used is laid out beside it.
            usable, contents = self._read(student, Attempt(claims))
            place = shelf.archive(usable, contents.files)
            paths = tuple(place.joinpath(*parts) for parts in sorted(contents.files))
            record = _with_notes(record, contents.notes)
        return replace(_with_notes(record, list(claims[0].notes)).submission, files=paths)

    def _read(self, student: str, attempt: Attempt) -> tuple[Record, Contents]:
        contents = read_attempt(attempt, self.masters, self.course.settings.limits.notebook_mb)
        self.collection.set_aside += contents.set_aside
        claim = attempt.last
        submission = Submission(
            student,
            (),
            name=claim.name,
            time=claim.time,
            marked_late=claim.marked_late,
            lms=claim.lms,
            lms_label=claim.label if claim.lms else "",
            notes=(*claim.notes, *contents.notes),
        )
        record = Record(submission, digest(contents.files))
        if claim.time:
            return replace(record, clock="time", tick=claim.time.timestamp()), contents
        if claim.serial or claim.lms == "Canvas":  # its text entries have no number
            return replace(record, clock=claim.lms, tick=claim.serial), contents
        return record, contents

    def _archive(
        self, shelf: Shelf, attempt: Attempt, record: Record, contents: Contents, why: str
    ) -> None:
        place = self.course.shown(shelf.archive(record, contents.files))
        reason = f"superseded: {why}; kept in {place}"
        self.collection.set_aside += [(claim.entry.name, reason) for claim in attempt.claims]

    def _doubts(self, student: str, earlier: list[Attempt], latest: Attempt) -> list[str]:
        if any(a.time and latest.time and a.time > latest.time for a in earlier):
            return ["A later attempt held no notebook, so the last one that did was graded."]
        if earlier and any(a.last.lms == "Brightspace" and not a.time for a in [*earlier, latest]):
            doubt = (
                f"The dates of the attempts could not be read; the one of {latest.last.attempt} "
                "was graded, and may not be the latest."
            )
            self.collection.warnings.append(f"{student}: {doubt}")
            return [doubt]
        return []


def _with_notes(record: Record, notes: list[str]) -> Record:
    joined = tuple(dict.fromkeys([*record.submission.notes, *notes]))
    return replace(record, submission=replace(record.submission, notes=joined))


def _merged(old: Record, new: Record) -> Record:
    """The same files came again: keep whatever is known of them."""
    if old.is_newer_than(new) or (old.submission.lms and not new.submission.lms):
        return old
    # Another upload of the same files has a time of its own, which is not known yet.
    uploaded_again = new.clock == old.clock == "Canvas" and new.tick > old.tick
    if new.submission.time or uploaded_again:
        return new
    new = new if new.clock else replace(new, clock=old.clock, tick=old.tick)
    return replace(new, submission=replace(new.submission, time=old.submission.time))


def _succeeding(old: Record, new: Record) -> Record:
    """A file given by hand outranks the download that it replaces, and is the same person's."""
    if new.clock or new.submission.lms:
        return new
    was = old.submission
    person = replace(new.submission, name=was.name, lms=was.lms, lms_label=was.lms_label)
    person = replace(person, marked_late=was.marked_late)
    return replace(new, submission=person, clock=old.clock, tick=int(old.tick) + 0.5)
