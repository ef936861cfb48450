"""Open whatever the instructor points at, and say whose each file is."""

import os
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path

from autograder.collect.claims import Claim
from autograder.collect.folders import WORK, plain_claims, tree_claims, tree_depth
from autograder.collect.listing import (
    MAX_ENTRIES,
    BadArchive,
    ListedFile,
    file_entry,
    folder_entries,
    is_notebook,
    is_zip,
    zip_entries,
)
from autograder.collect.services import service_claims
from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import MB, NO_ROOM


def open_download(course: Course, path: Path, opened: ExitStack) -> list[ListedFile]:
    """Its files, which can be read until `opened` closes."""
    try:
        entries = _entries(course, path, opened)
    except BadArchive as error:
        raise CourseError(f"{path} {error}. Nothing was taken from it.") from None
    except OSError as error:
        raise CourseError(f"Cannot read {path}: {error.strerror}.") from None
    entries = _unwrapped(course, entries, opened)
    limits = course.settings.limits
    # A file over its own limit is never unpacked, and is one student's trouble alone.
    size = sum(entry.size for entry in entries if entry.size <= limits.notebook_mb * MB)
    if size > limits.download_mb * MB:
        raise CourseError(
            f"{path} holds {size / MB:,.0f} MB, over the limit of {limits.download_mb} MB. "
            "If that is right, raise download_mb in course_config.py."
        )
    return entries


def claim(
    course: Course, assignment: str, masters: list[str], entries: list[ListedFile]
) -> list[Claim]:
    zone = course.settings.time_zone
    assignments = course.assignment_names()
    ours = str(course.grading.resolve() / "submitted") + os.sep
    kept = [
        entry
        for entry in entries
        if str(entry.path).startswith(ours) and set(entry.parts[1:-1][:1]) & set(assignments)
    ]
    rest = _without(entries, kept)
    claims = [replace(c, in_place=True) for c in tree_claims(kept, 0, assignment, zone)]
    depth = tree_depth(rest, assignments, masters)
    named = service_claims(rest, zone)
    # In a tree, a student's own file may be named anything; in a download, their own folder.
    if depth is not None and 2 * len(named) <= len(rest):
        return claims + tree_claims(rest, depth, assignment, zone)
    rest = _without(rest, [claim.entry for claim in named])
    if named or kept:
        rest = [entry for entry in rest if is_notebook(entry.name)]
    return claims + named + plain_claims(rest, masters, zone)


def _entries(course: Course, path: Path, opened: ExitStack) -> list[ListedFile]:
    real = path.resolve()
    if not real.exists():
        raise CourseError(f"There is no file or folder {path}.")
    ours = course.grading.resolve() / "submitted"
    if real != ours and (ours.is_relative_to(real) or course.root.is_relative_to(real)):
        raise CourseError(f"{path} holds the course's own files. Name the download itself.")
    if real.is_relative_to(course.solutions.resolve()):
        raise CourseError(
            f"{path} is the course's solutions, not students' work. "
            "To test the solutions, run `autograder verify`."
        )
    # Part of submitted/ is named as in the whole, so that its student is known.
    above = real.relative_to(ours).parts if real.is_relative_to(ours) else ()
    if real.is_dir():
        entries = list(islice(folder_entries(real, above), MAX_ENTRIES + 1))
        if len(entries) > MAX_ENTRIES:
            raise CourseError(f"{path} holds more than {MAX_ENTRIES:,} files.")
        return entries
    if len(above) > 2:
        return list(folder_entries(ours.joinpath(*above[:2]), above[:2]))
    if WORK.fullmatch(path.name) and not is_zip(path.name):
        return [file_entry(real, (path.name,))]
    if not real.is_file():
        raise CourseError(f"{path} is neither a file nor a folder.")
    return zip_entries(opened.enter_context(real.open("rb")))


def _unwrapped(course: Course, entries: list[ListedFile], opened: ExitStack) -> list[ListedFile]:
    """A download that lies in a folder, or was zipped again, stands for its own files."""
    zone, limit = course.settings.time_zone, course.settings.limits.download_mb * MB
    zips = [entry for entry in entries if is_zip(entry.name) and not entry.is_clutter]
    others = (entry for entry in entries if not entry.is_clutter and is_notebook(entry.name))
    if len(zips) != 1 or zips[0].size > limit or any(others) or service_claims(zips, zone):
        return entries
    try:
        copy = opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        with zips[0].open() as source:
            shutil.copyfileobj(source, copy)
        copy.flush()
        members = zip_entries(copy)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in NO_ROOM:
            raise OSError(error.errno, error.strerror, tempfile.gettempdir()) from None
        return entries  # it is one student's bad zip
    if not service_claims(members, zone):
        return entries
    inside = [replace(member, parts=(*zips[0].parts, *member.parts)) for member in members]
    return _without(entries, zips) + inside


def _without(entries: list[ListedFile], unwanted: list[ListedFile]) -> list[ListedFile]:
    ids = set(map(id, unwanted))
    return [entry for entry in entries if id(entry) not in ids]
