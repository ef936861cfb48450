"""How Canvas, Moodle, Blackboard and Brightspace name the files of a download."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from zoneinfo import ZoneInfo

from autograder.collect.claims import Claim
from autograder.collect.listing import ListedFile, is_notebook
from autograder.collect.times import read_time
from autograder.submission import RECEIPT

CANVAS = re.compile(
    r"(?:(?P<name>[^_]\S*?)??_)??(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{5}|(?<=_)\d{1,20})_"
    r"(?:(?P<upload>\d{1,20})_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
MOODLE = re.compile(
    r"(?P<label>(?P<name>.*?)_(?P<id>\d+))_assignsubmission_[a-z]+(?:_(?P<file>.*))?"
)
BLACKBOARD = re.compile(
    r"(?P<label>.+?_.+?)_(?:attempt|[^\W\d_]{4,12})_(?P<when>\d{4}(?:-\d\d){5})"
    r"(?:_(?P<file>.+)|\.txt)"
)
BRIGHTSPACE = re.compile(
    r"(?P<label>(?P<id>\d+)-\d+ - (?P<name>.+?)) ?- "
    r"(?P<when>(?P<day>(?:(?! - ).)*?\d{4}(?:-\d\d-\d\d)?),? (?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[AaPp])\.?[Mm]\.?)?)(?: ?- (?P<file>.+))?"
)


def service_claims(listing: Iterable[ListedFile], zone: ZoneInfo) -> list[Claim]:
    """A claim for each file that bears a service's name, at whatever depth."""
    found = defaultdict(list)
    for listed in listing:
        if claim := _claim(listed, zone):
            found[claim.lms].append(claim)
    return [
        *_true_canvas(found["Canvas"]),
        *found["Moodle"],
        *_with_usernames(found["Blackboard"]),
        *found["Brightspace"],
    ]


def _claim(listed: ListedFile, zone: ZoneInfo) -> Claim | None:
    for depth, part in enumerate(listed.parts, 1):
        below = listed.parts[depth:]
        if len(part) > 500:
            return None
        if match := MOODLE.fullmatch(part):
            return _moodle(listed, match, _file(match, below))
        if match := BRIGHTSPACE.fullmatch(part):
            return _brightspace(listed, match, _file(match, below), zone)
        if match := BLACKBOARD.fullmatch(part):
            return _blackboard(listed, match, _file(match, below), zone)
    match = CANVAS.fullmatch(listed.parts[-1])
    return _canvas(listed, match) if match else None


def _file(match: re.Match[str], below: tuple[str, ...]) -> tuple[str, ...]:
    return (match["file"], *below) if match["file"] else below


def _canvas(listed: ListedFile, match: re.Match[str]) -> Claim:
    name, late = match["name"] or "", bool(match["late"])
    if name == "LATE":
        name, late = "", True
    return Claim(
        listed,
        match["id"],
        (match["file"] or match["page"],),
        name=name,
        lms="Canvas",
        label=f"{name}_{match['id']}",
        serial=int(match["upload"] or 0),
        marked_late=late,
    )


def _true_canvas(claims: list[Claim]) -> list[Claim]:
    """`hw_2027_01_ada.ipynb` only looks like Canvas, where an id has one name and an upload one
    file. Taking it for Canvas would merge a class into one student."""
    names, files = defaultdict(set), defaultdict(set)
    for claim in claims:
        names[claim.student].add(claim.name)
        if is_notebook(claim.file[-1]):
            files[claim.student, claim.serial].add(claim.file)
    false = {student for student, found in names.items() if len(found) > 1}
    false |= {student for (student, _), found in files.items() if len(found) > 1}
    return [claim for claim in claims if claim.student not in false]


def _moodle(listed: ListedFile, match: re.Match[str], file: tuple[str, ...]) -> Claim:
    return Claim(
        listed,
        match["id"],
        file or ("file",),
        name=match["name"],
        lms="Moodle",
        label=match["label"],
        serial=listed.packed,
    )


def _brightspace(
    listed: ListedFile, match: re.Match[str], file: tuple[str, ...], zone: ZoneInfo
) -> Claim:
    half = f"{match['half']}m" if match["half"] else ""
    return Claim(
        listed,
        match["id"],
        file or ("file",),
        name=match["name"].strip(),
        lms="Brightspace",
        label=match["label"].strip(),
        attempt=match["when"],
        time=read_time(f"{match['day']} {match['hour']}:{match['minute']} {half}", zone),
    )


def _blackboard(
    listed: ListedFile, match: re.Match[str], file: tuple[str, ...], zone: ZoneInfo
) -> Claim:
    when = match["when"]
    return Claim(
        listed,
        "",  # known once all names have been seen
        file or (RECEIPT,),
        lms="Blackboard",
        label=match["label"],
        attempt=when,
        time=read_time(f"{when[:10]} {when[11:].replace('-', ':')}", zone),
    )


def _with_usernames(claims: list[Claim]) -> list[Claim]:
    """Split `{title}_{username}`, though either may hold underscores."""
    people = {}
    for claim in claims:
        if claim.file == (RECEIPT,) and (person := _person(claim)):
            people[claim.label] = person
    labels = {claim.label for claim in claims}
    titles = {label.removesuffix(people[label][1]) for label in people} or {_shared_title(labels)}
    for label in labels.difference(people):
        title = max(filter(label.startswith, titles), key=len, default="") or _shared_title({label})
        people[label] = "", label.removeprefix(title)
    return [
        replace(claim, name=people[claim.label][0], student=people[claim.label][1])
        for claim in claims
    ]


def _person(receipt: Claim) -> tuple[str, str] | None:
    """A receipt begins `Name: First Last (username)`."""
    with suppress(Exception), receipt.listed.open() as file:  # damage is reported on keeping it
        line = file.read(1000).decode("utf-8-sig", errors="replace").splitlines()[0].strip()
        match = re.fullmatch(r"[^:：]*[:：]\s*(.*?)\s*\(([^()]+)\)", line)
        if match and receipt.label.endswith(f"_{match[2]}"):
            return match[1], match[2]
    return None


def _shared_title(labels: set[str]) -> str:
    title = []
    for words in zip(*(label.split("_")[:-1] for label in labels), strict=False):
        if len(set(words)) > 1:
            break
        title.append(f"{words[0]}_")
    return "".join(title)
