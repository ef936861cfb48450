"""Decide which of a student's attempts counts, between this download and earlier ones.

The latest counts, but one with no readable notebook never displaces one that has it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.collect.attempts import Attempt, attempts
from autograder.collect.claims import Claim
from autograder.collect.contents import Contents, read_attempt
from autograder.collect.listing import is_zip, list_folder
from autograder.collect.store import AttemptRecord, SubmissionStore, attempt_digest
from autograder.course import Course
from autograder.files import MB
from autograder.submission import Collection, Submission

# Whether any of these files, given by name and content, is a notebook of the assignment.
HasNotebook = Callable[[list[tuple[str, bytes]]], bool]


def choose_attempt(
    course: Course,
    assignment: str,
    masters: list[str],
    has_notebook: HasNotebook,
    collection: Collection,
    student: str,
    downloaded: list[Claim],
    in_place: list[Claim],
) -> Submission:
    """Store a student's attempts, and return the one that counts."""
    chooser = _Chooser(course, assignment, masters, has_notebook, collection)
    if in_place:
        return chooser.take_in_place(student, in_place, downloaded)
    return chooser.take(student, downloaded)


@dataclass(frozen=True)
class _Chooser:
    course: Course
    assignment: str
    masters: list[str]
    has_notebook: HasNotebook
    collection: Collection

    def take(self, student: str, claims: list[Claim]) -> Submission:
        """Copy a student's attempts out of the download."""
        store = SubmissionStore(self.course, self.assignment, student)
        attempt, new, contents = self._best(store, claims)
        old, paths = store.current() or (None, ())
        if old and old.digest == new.digest:
            new = _merged(old, new)
            if new.submission.time and new.submission.time != old.submission.time:
                store.set_time(new.submission.time)
        elif old and (stays := self._defended(store, old, attempt, new, contents)):
            new = stays
            if any(is_zip(path.name) for path in paths) and not old.copied:
                kept = self._kept(store)
                paths = _laid_out(store, replace(old, digest=attempt_digest(kept.files)), kept)
        else:
            if old and old.is_newer_than(new):
                new = _passing_over(new)
                self._list([self.course.shown(store.folder)], self._no_notebook, store.attempts)
            new = _succeeding(old, new) if old else new
            store.install(new, contents.files, old)
            paths = tuple(store.folder.joinpath(*parts) for parts in sorted(contents.files))
        store.remember(new)
        return replace(new.submission, files=paths)

    def take_in_place(self, student: str, claims: list[Claim], rivals: list[Claim]) -> Submission:
        """Use a folder of submitted/ as it is. `rivals` are the student's files from elsewhere."""
        store = SubmissionStore(self.course, self.assignment, student)
        record, paths = store.current() or (AttemptRecord(Submission(student, ()), ""), ())
        if rivals and record.copied:
            return self.take(student, rivals)
        reason = f"{self.course.shown(store.folder)} counts"
        self.collection.set_aside += [(claim.listed.name, reason) for claim in rivals]
        store.remember(record)
        limit = self.course.settings.limits.notebook_mb * MB
        listing = [claim.listed for claim in claims]
        if any(listed.problem or listed.size > limit or is_zip(listed.name) for listed in listing):
            usable, contents = self._read(student, Attempt(claims))
            paths = _laid_out(store, usable, contents)
            record = _with_notes(record, contents.notes)
        return replace(_with_notes(record, list(claims[0].notes)).submission, files=paths)

    def _best(
        self, store: SubmissionStore, claims: list[Claim]
    ) -> tuple[Attempt, AttemptRecord, Contents]:
        """The attempt that counts within this download. The others are archived."""
        tried = attempts(claims, self.masters)
        read = [(attempt, *self._read(store.student, attempt)) for attempt in tried]
        if len(read) == 1:
            return read[0]
        latest_first = range(len(read))[::-1]
        sound = next((at for at in latest_first if self._is_sound(read[at][2])), None)
        # Failing that, a damaged notebook says more than a picture does.
        best = max(latest_first, key=lambda at: (at == sound, tried[at].has_work))
        for at, other in enumerate(read):
            if at != best:
                why = "another attempt counts" if at < best else self._no_notebook
                self._archive(store, *other, why)
        attempt, record, contents = read[best]
        if sound is not None and (later := tried[sound + 1 :]):
            record = _passing_over(record, by_hand=not any(a.last.lms for a in later))
        return attempt, _with_notes(record, self._doubts(store.student, tried, attempt)), contents

    def _defended(
        self,
        store: SubmissionStore,
        old: AttemptRecord,
        attempt: Attempt,
        new: AttemptRecord,
        contents: Contents,
    ) -> AttemptRecord | None:
        """The record of the work in submitted/, if it still counts; `attempt` is then archived."""
        kept = self._kept(store)
        if old.is_newer_than(new):
            if self._outranks(contents, kept):
                return None
            why = f"newer work in {self.course.shown(store.folder)} counts"
            self._archive(store, attempt, new, contents, why)
            return old
        if not self._outranks(kept, contents):
            return None
        self._archive(store, attempt, new, contents, self._no_notebook)
        return _passing_over(old, by_hand=not attempt.last.lms)

    def _kept(self, store: SubmissionStore) -> Contents:
        """The work in submitted/, with any zip that someone put there unpacked."""
        listing = [listed for listed in list_folder(store.folder) if not listed.is_clutter]
        kept = Attempt([Claim(listed, store.student, listed.parts) for listed in listing])
        return read_attempt(kept, self.masters, self.course.settings.limits.notebook_mb)

    def _is_sound(self, contents: Contents) -> bool:
        return self.has_notebook([(parts[-1], data) for parts, data in contents.files.items()])

    def _outranks(self, older: Contents, newer: Contents) -> bool:
        return not self._is_sound(newer) and self._is_sound(older)

    @property
    def _no_notebook(self) -> str:
        return f"it holds no readable notebook for {self.assignment}, so an earlier attempt counts"

    def _read(self, student: str, attempt: Attempt) -> tuple[AttemptRecord, Contents]:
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
        record = AttemptRecord(submission, attempt_digest(contents.files))
        if claim.time:
            return replace(record, clock="time", tick=claim.time.timestamp()), contents
        if claim.serial or claim.lms == "Canvas":  # its text entries have no number
            return replace(record, clock=claim.lms, tick=claim.serial), contents
        return record, contents

    def _archive(
        self,
        store: SubmissionStore,
        attempt: Attempt,
        record: AttemptRecord,
        contents: Contents,
        why: str,
    ) -> None:
        place = store.archive(record, contents.files)
        self._list([claim.listed.name for claim in attempt.claims], why, place)

    def _list(self, files: list[str], why: str, place: Path) -> None:
        reason = f"superseded: {why}; kept in {self.course.shown(place)}"
        self.collection.set_aside += [(file, reason) for file in files]

    def _doubts(self, student: str, tried: list[Attempt], best: Attempt) -> list[str]:
        if any(attempt.last.lms == "Brightspace" and not attempt.time for attempt in tried):
            doubt = (
                f"The dates of the attempts could not be read; the one of {best.last.attempt} "
                "was graded, and may not be the latest."
            )
            self.collection.warnings.append(f"{student}: {doubt}")
            return [doubt]
        return []


def _laid_out(
    store: SubmissionStore, record: AttemptRecord, contents: Contents
) -> tuple[Path, ...]:
    """A folder that someone put in submitted/ stays as it is; what can be used goes beside it."""
    place = store.archive(record, contents.files)
    return tuple(place.joinpath(*parts) for parts in sorted(contents.files))


def _with_notes(record: AttemptRecord, notes: list[str]) -> AttemptRecord:
    joined = tuple(dict.fromkeys([*record.submission.notes, *notes]))
    return replace(record, submission=replace(record.submission, notes=joined))


def _passing_over(record: AttemptRecord, by_hand: bool = False) -> AttemptRecord:
    """This work counts though later files came, from the LMS or else by hand."""
    last_upload = record.submission.last_upload and by_hand
    submission = replace(record.submission, last_upload=last_upload, passed_over=True)
    return replace(record, submission=submission)


def _merged(old: AttemptRecord, new: AttemptRecord) -> AttemptRecord:
    """The same files came again: keep whatever is known of them."""
    if old.is_newer_than(new) or (old.submission.lms and not new.submission.lms):
        return old
    # Another upload of the same files has a time of its own, which is not known yet.
    uploaded_again = new.clock == old.clock == "Canvas" and new.tick > old.tick
    if new.submission.time or uploaded_again:
        return new
    new = new if new.clock else replace(new, clock=old.clock, tick=old.tick)
    return replace(new, submission=replace(new.submission, time=old.submission.time))


def _succeeding(old: AttemptRecord, new: AttemptRecord) -> AttemptRecord:
    """A file given by hand outranks the download that it replaces, and is the same person's."""
    if new.clock or new.submission.lms:
        return new
    was = old.submission
    person = replace(new.submission, name=was.name, lms=was.lms, lms_label=was.lms_label)
    person = replace(person, marked_late=was.marked_late, last_upload=False)
    return replace(new, submission=person, clock=old.clock, tick=int(old.tick) + 0.5)
