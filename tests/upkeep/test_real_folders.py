"""The course that is shipped, and folders that release 0.1.0 wrote.

init-0.1.0.tar.xz is what its `init` wrote, less the lectures' outputs and king_county.csv.
Never rebuild it: it stands for what users have on their disks.
"""

import csv
import json
import re
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from classroom import ROOT, refusal, run
from folders import command, contents, left_by_kills, visible, write

from autograder.commands import doctor
from autograder.course import Course
from autograder.errors import CourseError

# The README says of each that a command writes it later.
WRITTEN_LATER = {"handout.zip", "grading/", "archive/"}
NAMED_FILE = re.compile(r"[\w./-]*\w(?:\.(?:py|md|ipynb|txt|yml|toml|csv|zip|json)|/)(?![\w/])")


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fresh")
    command(folder, "init", folder)
    return folder


@pytest.fixture
def first_release(tmp_path):
    with tarfile.open(Path(__file__).with_name("init-0.1.0.tar.xz")) as stored:
        stored.extractall(tmp_path)
    data = "notebooks/lectures/data/king_county.csv"
    return write(tmp_path, {data: (ROOT / data).read_bytes()})


@pytest.fixture
def graded(tmp_path):
    """A term that 0.1.0 graded, with marks, comments and late work."""
    with zipfile.ZipFile(ROOT / "tests/stored/format-1.zip") as stored:
        stored.extractall(tmp_path)
    return tmp_path


def grades(root):
    with (root / "grading/averages-grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: row | {"notes": ""} for row in csv.DictReader(file)}


def test_a_new_folders_docs_name_no_file_that_it_lacks(fresh):
    pages = list(fresh.rglob("README.md"))
    assert fresh / "README.md" in pages
    for page in pages:
        text = re.sub(r"https?://\S+", "", page.read_text("utf-8"))
        quoted = " ".join(re.findall(r"```.*?```|`[^`]+`|\]\([^)]+\)", text, re.S))
        named = set(NAMED_FILE.findall(quoted)) - WRITTEN_LATER
        assert [name for name in named if not (page.parent / name).exists()] == [], page
    assert "docs/" not in (fresh / "course_config.py").read_text("utf-8")


def test_doctor_says_where_the_manual_is(capsys, monkeypatch):
    monkeypatch.setattr(doctor, "_confinement", lambda: (True, ""))
    doctor.run()
    manual = re.search(r"Manual: +it is in (.*)\.", capsys.readouterr().out)[1]
    assert Path(manual, "instructor.md").is_file()


def test_a_new_folder_is_up_to_date(fresh, capsys):
    before = visible(fresh)
    command(fresh, "upgrade", False)
    assert visible(fresh) == before
    manual = re.search(r"The manual is in (.*)\.", capsys.readouterr().out)[1]
    assert Path(manual, "terms.md").is_file()


def test_init_replaces_nothing(fresh):
    with pytest.raises(CourseError, match=r"not empty.*autograder upgrade"):
        command(fresh, "init", fresh)


def test_init_carries_on_after_a_kill(tmp_path, monkeypatch):
    shipped = {Path("course_config.py"): b"", Path("solutions/a/a.ipynb"): b"{}"}
    monkeypatch.setattr("autograder.commands.init.shipped_files", lambda: shipped)
    root = write(tmp_path / "course", {".gitignore": "mine"})
    killed = left_by_kills(root, lambda: command(root, "init", root))
    assert (root / ".gitignore").read_text().startswith("mine\n/grading/\n")
    for copy in killed[:-1]:
        command(copy, "init", copy)
        assert contents(copy) == contents(root)


def test_the_first_releases_folder_becomes_todays(first_release, fresh):
    command(first_release, "upgrade", True)
    upgraded, expected = visible(first_release), visible(fresh)
    assert upgraded.keys() == expected.keys()
    assert [name for name in expected if upgraded[name] != expected[name]] == []
    assert not list(first_release.glob("*/*/checks"))


def test_edits_to_the_first_releases_folder_stay(first_release, fresh):
    master = first_release / "solutions/solvers/solvers.ipynb"
    master.write_bytes(master.read_bytes().replace(b'"points": 2', b'"points": 9', 1))
    write(first_release, {"course_config.py": 'TIME_ZONE = "Europe/Oslo"'})
    mine = contents(master.parent)
    command(first_release, "upgrade", True)
    assert contents(master.parent) == mine
    assert str(Course.open(first_release).settings.time_zone) == "Europe/Oslo"
    for ours, shipped in [
        ("solutions/new-version.solvers", "solutions/solvers"),
        ("solutions/selection", "solutions/selection"),
    ]:
        assert contents(first_release / ours) == contents(fresh / shipped)


def test_an_upgrade_touches_no_grade(graded):
    before = contents(graded)
    command(graded, "upgrade", True)
    after = contents(graded)
    assert [name for name in before if after.get(name) != before[name]] == []
    assert (graded / "README.md").is_file()


def test_the_archive_exports_the_same_grades_wherever_it_is_moved(graded, tmp_path_factory):
    before = grades(graded)
    command(graded, "new_term", "2027-autumn")
    archive = (graded / "archive/first-term").move_into(tmp_path_factory.mktemp("shelf"))
    (archive / "grading/averages-grades.csv").unlink()
    header = '"Last Name","First Name","Username","Averages [Total Pts: 10 Score] |7"\n'
    write(archive, {"sheet.csv": header + '"Sample","Ann","ann",""\n'})
    run(archive, "autograder", "export", "averages", "--into", "sheet.csv", "--output", "out.csv")
    assert "9.5" in (archive / "out.csv").read_text("utf-8-sig")
    assert all(row.items() <= grades(archive)[name].items() for name, row in before.items())


@pytest.mark.skipif(sys.platform == "win32", reason="grades students' work, which is confined")
def test_an_appeal_is_heard_in_the_archive_while_the_next_term_starts_clean(graded):
    before = grades(graded)
    run(graded, "autograder", "new-term", "2027-autumn")
    archive = graded / "archive/first-term"

    late = (archive / "grading/submitted/cy/averages/averages.ipynb").read_bytes()
    write(graded, {"inbox/zoe.ipynb": late})
    run(graded, "autograder", "grade", "averages", "inbox")
    assert list(grades(graded)) == ["zoe"]

    this_term = contents(graded / "grading")
    (graded / "solutions/averages/averages.ipynb").write_text("rewritten for the new term")
    page = archive / "grading/feedback/cy/averages/averages.html"
    page.unlink()
    done = run(archive, "autograder", "grade", "averages", "grading/submitted", "--json")
    assert [result["student"] for result in json.loads(done.stdout)] == list(before)
    for student, row in before.items():
        assert row.items() <= grades(archive)[student].items()
    assert all(text in page.read_text("utf-8") for text in ("Marked by hand", "2 days late"))
    assert contents(graded / "grading") == this_term


@pytest.mark.parametrize(
    ("signed", "words"),
    [
        (".", ["upgrade", "--yes"]),
        (".", ["new-term", "next"]),
        (".", ["init", "."]),
        ("grading", ["upgrade", "--yes"]),
    ],
)
def test_a_newer_releases_folder_is_refused_and_left_alone(tmp_path, signed, words):
    write(tmp_path, {"course_config.py": "SETTING_OF_THE_FUTURE = 1"})
    write(tmp_path / signed, {".autograder-version": "99.0.0\r\n"})
    before = contents(tmp_path), set(tmp_path.rglob("*"))
    assert "written by autograder 99.0.0" in refusal(tmp_path, *words)
    assert (contents(tmp_path), set(tmp_path.rglob("*"))) == before
