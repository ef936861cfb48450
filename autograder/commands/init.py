"""`autograder init`: a fresh course folder, from the course that came with the program."""

import shutil
from pathlib import Path

from autograder.course import CLUTTER, CONFIG_FILE, NBGRADER_CONFIG, packaged_course
from autograder.errors import CourseError


def run(folder: Path) -> None:
    source = packaged_course()
    if not (source / CONFIG_FILE).is_file():
        raise CourseError("This installation holds no course. Install the whole package again.")
    if folder.exists() and (not folder.is_dir() or any(p.name[0] != "." for p in folder.iterdir())):
        raise CourseError(f"{folder} is not empty. Name a new folder, so that nothing is replaced.")
    for name in ("solutions", "notebooks"):
        shutil.copytree(source / name, folder / name, ignore=shutil.ignore_patterns(*CLUTTER, ".*"))
    for name in (CONFIG_FILE, NBGRADER_CONFIG):
        shutil.copyfile(source / name, folder / name)
    with (folder / ".gitignore").open("a") as ignored:
        ignored.write("\n/grading/\n/handout.zip\n__pycache__/\n.ipynb_checkpoints/\n")
    print(f"Made a course in {folder}. There, edit {CONFIG_FILE} and try `autograder demo`.")
