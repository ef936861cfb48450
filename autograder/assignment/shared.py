"""The files besides a master that go into it: a header, a footer and the AUTOTEST templates."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.course import NBGRADER_CONFIG, Course
from autograder.errors import CourseError
from autograder.files import cached, digest


@dataclass(frozen=True)
class SharedFiles:
    """Each is None where the course has none."""

    header: Path | None
    footer: Path | None
    autotests: Path | None

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.header, self.footer, self.autotests) if path]


def shared_files(course: Course, assignment: str) -> SharedFiles:
    """Found where `nbgrader generate_assignment` looks for them."""
    names = _configured_names(course)
    for setting in ("header", "footer"):
        if names.get(setting) and not (course.root / names[setting]).is_file():
            raise CourseError(
                f"{NBGRADER_CONFIG}: IncludeHeaderFooter.{setting} is {names[setting]!r}, but "
                "there is no such file. Give its path from the course folder."
            )
    header, footer = (
        course.root / names[s] if names.get(s) else None for s in ("header", "footer")
    )
    templates = names.get("autotest_filename", "autotests.yml")
    places = (folder / templates for folder in (course.source(assignment), course.root))
    return SharedFiles(header, footer, next(filter(Path.is_file, places), None))


def nbgrader_config(course: Course) -> Any:
    """The course's settings for nbgrader. Reading them imports nbgrader, which is slow."""
    from traitlets.config import Config, PyFileConfigLoader

    if not (course.root / NBGRADER_CONFIG).is_file():
        return Config()
    try:
        return PyFileConfigLoader(NBGRADER_CONFIG, str(course.root)).load_config()
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"
        raise CourseError(f"{NBGRADER_CONFIG} does not run: {reason}") from None


def _configured_names(course: Course) -> dict[str, str]:
    path = course.root / NBGRADER_CONFIG
    text = path.read_bytes() if path.is_file() else b""
    if b"IncludeHeaderFooter" not in text and b"InstantiateTests" not in text:
        return {}

    def read() -> dict[str, str]:
        config = nbgrader_config(course)
        settings = {**config.IncludeHeaderFooter, **config.InstantiateTests}
        wanted = ("header", "footer", "autotest_filename")
        return {name: str(settings[name]) for name in wanted if name in settings}

    return cached(course.cache / "nbgrader.names", digest(path), read)
