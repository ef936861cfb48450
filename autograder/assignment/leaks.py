"""The check that a handout holds no solution and no hidden test."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from itertools import groupby
from pathlib import Path

from autograder.assignment.load import Assignment
from autograder.assignment.master import MasterCell
from autograder.assignment.packing import unpacked
from autograder.course import PRIVATE_FILES
from autograder.errors import CourseError
from autograder.notebook import Cell, Unreadable, read_cells
from autograder.syntax.statements import UNPARSABLE

MARKER = re.compile(r"(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)")
ON_PURPOSE = "QUOTED ON PURPOSE"
COMMENT = re.compile(r"(?:^|[ \t]+)#.*", re.M)
TOKEN = re.compile(r"\w+|\S")
# A shorter passage turns up by chance, so it counts only as whole lines or as quoted code.
LONG_CHARACTERS = 40
# These say nothing without the line that opens their function.
COMMONPLACE = re.compile(r"(?:\s*(?:pass|return(?: \w+)?|(?:import|from) .*|[\w.]+\(\))$)+", re.M)
# A model answer in a cell that lost its type, or text that the rendered page does not show.
NO_QUESTION = re.compile(r"solution|answer|<!--|<details|hidden|display: *none", re.I)


@dataclass(frozen=True)
class Secret:
    """A passage that the release takes out."""

    squeezed: str
    where: str
    short: re.Pattern[str] | None = None  # how a short one must stand
    about: frozenset[str] = frozenset()  # a file with none of these names has a short one by chance
    in_notebooks: bool = True
    inputs: bool = False  # of a hidden test, which may well try the question's own example


def refuse_leaks(assignments: list[Assignment], files: dict[Path, bytes]) -> None:
    """Names each of these files that holds a solution or a hidden test."""
    secrets = [secret for assignment in assignments for secret in _secrets(assignment)]
    files = files | {
        path / name: content
        for path in files
        if path.suffix == ".ipynb"
        for name, content in unpacked(files[path].decode(errors="replace")).items()
        if path.parent / name.removeprefix("files/") not in files
    }
    found = [
        f"{path} holds {where}{_place(where, secrets, path, content)}"
        for path, content in files.items()
        for where in dict.fromkeys(_held(secrets, path, _text(content)))
    ]
    advice = f"If you mean to show a passage, put the line `# {ON_PURPOSE}` in it, in the master."
    found += [advice] * bool(found)
    private = [path for path in files if any(fnmatch(path.name, p) for p in PRIVATE_FILES)]
    if found := [f"{path} is for instructors only" for path in private] + found:
        raise CourseError(
            "\n  ".join(["Nothing was released. Take these out of the handout:", *found])
        )


def _held(secrets: list[Secret], path: Path, text: str) -> Iterator[str]:
    squeezed = _squeezed(text)
    for secret in secrets:
        if secret.squeezed not in squeezed:
            continue
        if not secret.short or (
            (secret.in_notebooks or path.suffix != ".ipynb")
            and secret.short.search(text)
            and (not secret.about or secret.about.intersection(re.findall(r"\w+", text)))
        ):
            yield secret.where


def _place(where: str, secrets: list[Secret], path: Path, content: bytes) -> str:
    """By its opening words: a handout's cells are not numbered as the master's are."""
    wanted = [secret for secret in secrets if secret.where == where]
    for cell in _cells(content):
        if any(_held([replace(secret, about=frozenset()) for secret in wanted], path, cell.source)):
            return f", in the cell that starts {' '.join(cell.source.split())[:40]!r}"
    return ""


def _secrets(assignment: Assignment) -> Iterator[Secret]:
    for master in assignment.masters:
        prose = _squeezed("".join(c.released.source for c in master.cells if _is_question(c)))
        for cell in master.cells:
            kind = "solution" if cell.by_student else "hidden part"
            where = f"the {kind} of {assignment.name}'s cell {cell.grade_id!r}"
            for secret in _secrets_of(cell, where):
                if not (secret.inputs and secret.squeezed in prose):
                    yield secret


def _is_question(cell: MasterCell) -> bool:
    is_text = cell.role == "given" and cell.full.kind == "markdown"
    return is_text and not NO_QUESTION.search(cell.released.source)


def _secrets_of(cell: MasterCell, where: str) -> Iterator[Secret]:
    passages = [passage for passage in _passages(cell) if ON_PURPOSE not in passage]
    is_code = cell.full.kind == "code"
    bare = [COMMENT.sub("", passage).strip() for passage in passages if is_code]
    for passage in {*passages, *bare}:
        if len(squeezed := _squeezed(passage)) >= LONG_CHARACTERS:
            inputs = cell.role == "test" and len(set(filter(None, bare))) > 1 and _is_data(passage)
            yield Secret(squeezed, where, inputs=inputs)
    whole = "\n".join(filter(None, bare))
    if whole and all(len(_squeezed(passage)) < LONG_CHARACTERS for passage in bare):
        yield from _short(cell, whole, where)


def _is_data(code: str) -> bool:
    """Whether it only gives names to literals, and so checks nothing."""
    try:
        for statement in ast.parse(code).body:
            ast.literal_eval(statement.value if isinstance(statement, ast.Assign) else statement)
    except (*UNPARSABLE, TypeError):
        return False
    return True


def _short(cell: MasterCell, code: str, where: str) -> Iterator[Secret]:
    tokens = r"\s*".join(map(re.escape, TOKEN.findall(code)))
    names = frozenset(name for s in cell.statements if not s.is_import for name in s.binds)
    end = r"[ \t\r]*(?:$|[`#<;])"
    if not COMMONPLACE.fullmatch(code):
        pattern = re.compile(rf"(?:^|[`:>#;])[ \t]*{tokens}{end}", re.M)
        # A hidden test often repeats a visible one.
        yield Secret(_squeezed(code), where, pattern, names, in_notebooks=cell.by_student)
    elif cell.by_student and names:
        pattern = re.compile(rf"def (?:{'|'.join(names)})\(.*:\s*{tokens}{end}", re.M)
        yield Secret(_squeezed(code), where, pattern)


def _passages(cell: MasterCell) -> Iterator[str]:
    """The runs of lines that the release takes out, without their markers."""
    public = set(cell.released.source.split("\n"))

    def is_secret(line: str) -> bool:
        return not line.strip() or not (line in public or MARKER.search(line))

    runs = groupby(cell.full.source.split("\n"), is_secret)
    return ("\n".join(run) for hidden, run in runs if hidden)


def _cells(content: bytes) -> list[Cell]:
    """Of a notebook under any name, such as a backup's. Other files have none."""
    try:
        return read_cells(content) if b'"cells"' in content else []
    except Unreadable:
        return []


def _text(content: bytes) -> str:
    cells = _cells(content)
    return "\n".join(cell.source for cell in cells) if cells else content.decode(errors="replace")


def _squeezed(text: str) -> str:
    return "".join(text.split())
