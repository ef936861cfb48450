"""Whose a file is where no service named it: nbgrader's tree, or files named after students."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from zoneinfo import ZoneInfo

from autograder.lms.claims import Claim
from autograder.lms.listing import ListedFile, is_notebook
from autograder.lms.markup import text_of
from autograder.lms.times import EXAMPLE, TIMESTAMP_FILE, read_time

# What people hand in instead of a notebook counts too, so that it is reported and not missed.
WORK = re.compile(r"(.+?)(?:\.ipynb(?:\.\w+)?|\.(?:zip|pdf|docx?|py|html))", re.IGNORECASE)


def with_student(
    listing: list[ListedFile],
    folder: Path,
    assignment: str,
    assignments: list[str],
    masters: list[str],
) -> list[ListedFile]:
    """If `folder` is a tree's `{student}` or `{student}/{assignment}`, add what lies above."""
    above = folder.parts[-2:] if folder.name == assignment else folder.parts[-1:]
    notebooks = [(*above, *e.parts) for e in listing if is_notebook(e.name) and not e.is_clutter]
    # A notebook with another name, or in another place, may be another student's.
    others = [parts for parts in notebooks if len(parts) != 3 or parts[1] not in assignments]
    ours = [_is_unrenamed(parts[-1], masters) for parts in notebooks if parts[1] == assignment]
    if others or not (ours and all(ours) and folder.is_dir()):
        return listing
    return [replace(listed, parts=(*above, *listed.parts)) for listed in listing]


def tree_depth(listing: list[ListedFile], assignments: list[str], masters: list[str]) -> int | None:
    """How many folders lie above `{student}/{assignment}/`, or None if this is no such tree."""
    depths = {
        depth
        for listed in listing
        for depth, folder in enumerate(listed.parts[1:-1])
        if folder in assignments
    }
    if not depths:
        return None
    # `downloads/solvers/` with a notebook for each student is a plain folder.
    depth = min(depths)
    inside = [listed.parts for listed in listing if len(listed.parts) > depth + 2]
    notebooks = [parts[-1] for parts in inside if is_notebook(parts[-1])]
    usual = any(parts[-1] == TIMESTAMP_FILE or parts[-1].startswith(parts[-2]) for parts in inside)
    usual = usual or any(_is_unrenamed(notebook, masters) for notebook in notebooks)
    several = len({parts[depth] for parts in inside}) > 1
    return depth if usual or several or len(notebooks) < 2 else None


def tree_claims(
    listing: list[ListedFile], depth: int, assignment: str, zone: ZoneInfo
) -> list[Claim]:
    """For files in `{student}/{assignment}/`, with `depth` folders above."""
    folders = defaultdict(list)
    for listed in listing:
        if len(listed.parts) > depth + 2 and listed.parts[depth + 1] == assignment:
            folders[listed.parts[: depth + 1]].append(listed)
    return [claim for folder, found in folders.items() for claim in _timed(folder, found, 1, zone)]


def plain_claims(listing: list[ListedFile], masters: list[str], zone: ZoneInfo) -> list[Claim]:
    """The student is a file's stem, or its folder where files keep the assignment's name."""
    depth = _student_folder_depth(listing, masters)
    folders, claims, seen = defaultdict(list), [], Counter[str]()
    for listed in listing:
        if depth is not None and len(listed.parts) > depth + 1:
            folders[listed.parts[: depth + 1]].append(listed)
        elif match := WORK.fullmatch(listed.parts[-1]):
            # Two files can have one name in a zip, or once their Unicode is normalised.
            seen[listed.name] += 1
            copy = f" ({seen[listed.name]})" if seen[listed.name] > 1 else ""
            label = "/".join([*listed.parts[:-1], match[1] + copy])
            claims.append(
                Claim(listed, match[1], listed.parts[-1:], label=label, named_by_student=False)
            )
    for folder, found in folders.items():
        claims += _timed(folder, found, 0, zone)
    return claims


def _is_unrenamed(file: str, masters: list[str]) -> bool:
    stems = "|".join(re.escape(master.removesuffix(".ipynb")) for master in masters)
    return bool(re.fullmatch(rf"(?:{stems})[\W\d]*\.ipynb", file, re.IGNORECASE))


def _student_folder_depth(listing: list[ListedFile], masters: list[str]) -> int | None:
    notebooks = [listed.parts for listed in listing if is_notebook(listed.parts[-1])]
    nested = [parts for parts in notebooks if len(parts) > 1]
    if len({parts[:-1] for parts in notebooks}) == 1 and len(notebooks) > len(masters):
        return None  # one folder that wraps the whole class
    depths = [len(parts) - 2 for parts in nested if _is_unrenamed(parts[-1], masters)]
    return min(depths, default=None)


def _timed(
    folder: tuple[str, ...], listing: list[ListedFile], skip: int, zone: ZoneInfo
) -> Iterator[Claim]:
    """Claims for one student's folder, with the time from its timestamp.txt."""
    start = len(folder) + skip
    common = Claim(listing[0], folder[-1], (), label="/".join(folder))
    for listed in listing:
        if listed.parts[start:] == (TIMESTAMP_FILE,):
            text = text_of(listed)[:200].strip()
            time = read_time(text, zone)
            doubt = f"{TIMESTAMP_FILE} says {text!r}, which is not one clear time; {EXAMPLE}"
            common = replace(common, time=time, notes=() if time else (doubt,))
    for listed in listing:
        yield replace(common, listed=listed, file=listed.parts[start:])
