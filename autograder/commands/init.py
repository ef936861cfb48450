"""`autograder init`: a fresh course folder, from the course that came with the program."""

from pathlib import Path

from autograder.course import CLUTTER, CONFIG_FILE, NBGRADER_CONFIG, packaged_course
from autograder.errors import CourseError
from autograder.files import files_in, write_whole


def run(folder: Path) -> None:
    """Refuses a folder that holds anything but hidden files."""
    source = packaged_course()
    if not (source / CONFIG_FILE).is_file():
        raise CourseError("This installation holds no course. Install the whole package again.")
    if folder.exists() and (not folder.is_dir() or any(p.name[0] != "." for p in folder.iterdir())):
        raise CourseError(f"{folder} is not empty. Name a new folder, so that nothing is replaced.")
    files = [source / CONFIG_FILE, source / NBGRADER_CONFIG]
    for name in ("solutions", "notebooks"):
        files += files_in(source / name, [*CLUTTER, ".*", "checks"])
    for file in files:
        write_whole(folder / file.relative_to(source), file.read_bytes())
    with (folder / ".gitignore").open("a") as ignored:
        ignored.write(
            "\n/grading/\n/handout.zip\n/solutions/*/checks/\n__pycache__/\n.ipynb_checkpoints/\n"
        )
    print(f"Made a course in {folder}. There, edit {CONFIG_FILE} and try `autograder demo`.")
