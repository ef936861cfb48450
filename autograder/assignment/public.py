"""Which of the files beside a master go to students."""

from fnmatch import fnmatch
from pathlib import Path

from autograder.course import CLUTTER, PRIVATE_FILES
from autograder.files import files_in


def public_files(folder: Path, withheld: list[Path]) -> list[Path]:
    """What students get beside the notebooks, relative to the assignment's folder."""
    return [
        path.relative_to(folder)
        for path in files_in(folder, CLUTTER)
        if path not in withheld
        and not any(fnmatch(path.name, private) for private in [*PRIVATE_FILES, "*.ipynb"])
        and not is_master_as_text(path)
    ]


def is_generated(folder: Path, file: Path) -> bool:
    """`release` writes `checks/`, if the author has examples or mistakes."""
    sources = (folder / name for name in ("examples.py", "mistakes.py"))
    return file.is_relative_to(folder / "checks") and any(map(Path.is_file, sources))


def is_master_as_text(path: Path) -> bool:
    """jupytext keeps such a copy, solutions and all, beside the notebook that it is paired with."""
    if path.suffix.lower() not in (".md", ".py", ".rmd", ".qmd"):
        return False
    text = path.read_bytes()
    return b"jupytext:" in text[:1000] and b"grade_id" in text
