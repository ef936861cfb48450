"""The command that builds the site: what it does again, what it refuses, and what it leaves out."""

import shutil
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from small_lectures import build, make_lectures, save

SOLUTION = "return sum(value * weight for value, weight in zip(values, weights)) / sum(weights)"
ONE_SLIDER = """\
from lecturekit import sliders, style
sliders.Explorer(lambda k: style.panels(f"k is {k}")[0], k=sliders.slider("k", [1, 2], start=2))"""


@pytest.fixture
def folder(tmp_path):
    folder = make_lectures(tmp_path)
    save(folder / "01_bars.ipynb", new_markdown_cell("# 1. Bars\n\nFirst draft."))
    return folder


@pytest.fixture
def site(tmp_path):
    return tmp_path / "build" / "lectures"


def times(site):
    return {
        path.relative_to(site).as_posix(): path.stat().st_mtime_ns
        for path in site.rglob("*")
        if path.is_file()
    }


def test_week_by_week_a_rebuild_does_only_what_changed(folder, site):
    build(folder, folder / "01_bars.ipynb")
    assert "Words" not in (site / "index.html").read_text("utf-8")
    draft = (folder / "01_bars.ipynb").read_bytes()
    save(folder / "01_bars.ipynb", new_markdown_cell("# 1. Bars\n\nUnfinished."))

    result = build(folder, folder / "02_words.ipynb")
    first = (site / "01_bars.html").read_text("utf-8")
    assert "First draft" in first
    assert 'href="02_words.html"' in first
    assert "Unfinished" not in (site / "notebooks/01_bars.ipynb").read_text("utf-8")
    assert "02_words.ipynb warns" in result.stderr
    assert "mind this" not in (site / "02_words.html").read_text("utf-8")
    with ZipFile(site / "lectures.zip") as archive:
        names = {Path(name).name for name in archive.namelist()}
    assert {"word.txt", "sliders.py", "02_words.ipynb", "requirements.txt"} <= names
    assert "private.csv" not in names

    (folder / "01_bars.ipynb").write_bytes(draft)
    before = times(site)
    assert "Running" not in build(folder).stdout
    assert times(site) == before

    save(folder / "01_bars.ipynb", new_markdown_cell("# 1. Bars\n\nSecond draft."))
    (folder / "data/word.txt").write_text("kleiner", "utf-8")
    said = build(folder).stdout
    assert ("Running 01" in said, "Running 02" in said) == (False, True)
    assert "Second draft" in (site / "01_bars.slides.html").read_text("utf-8")
    assert "kleiner" in (site / "02_words.html").read_text("utf-8")

    (site / "CNAME").write_text("mine")
    (folder / "02_words.ipynb").unlink()
    build(folder)
    assert [name for name in times(site) if "02_words" in name] == []
    assert (site / "CNAME").is_file()


def test_holds_released_assignments_alone_and_refuses_a_printed_solution(folder, site, tmp_path):
    (tmp_path / "course_config.py").write_text("")
    (folder / "02_words.ipynb").unlink()
    source = f"def f(values, weights):\n### BEGIN SOLUTION\n    {SOLUTION}\n### END SOLUTION"
    marks = {"schema_version": 3, "locked": False, "task": False}
    answer = marks | {"grade_id": "f", "grade": False, "solution": True}
    test = marks | {"grade_id": "t", "grade": True, "solution": False, "points": 1, "locked": True}
    for name in ("out", "later"):
        for parent in ("solutions", "notebooks"):
            (tmp_path / parent / name).mkdir(parents=True)
        master = tmp_path / f"solutions/{name}/{name}.ipynb"
        save(
            master,
            new_code_cell(source, metadata={"nbgrader": answer}),
            new_code_cell("assert f([1], [1]) == 1", metadata={"nbgrader": test}),
        )
        shutil.copy(master, tmp_path / "notebooks" / name)  # as if filled in there
    blank = nbformat.writes(nbformat.v4.new_notebook(cells=[new_markdown_cell("# Means")]))
    with ZipFile(tmp_path / "handout.zip", "w") as archive:
        archive.writestr("course/out/out.ipynb", blank)
    (tmp_path / "grading").mkdir()
    (tmp_path / "grading/released.txt").write_text("out\n")

    build(folder)

    assert [name for name in times(site) if "assignments" in name] == ["assignments/out/out.ipynb"]
    assert (site / "assignments/out/out.ipynb").read_text() == blank
    assert "Means" in (site / "index.html").read_text("utf-8")

    before = times(site)
    save(folder / "01_bars.ipynb", new_code_cell(f"print({SOLUTION[::-1]!r}[::-1])"))
    assert "01_bars holds the solution of later" in build(folder, expect=1).stderr
    assert times(site) == before


@pytest.mark.parametrize(
    ("cell", "arguments", "message"),
    [
        (new_code_cell("1 / 0"), [], "01_bars.ipynb fails in this cell:\n\n1 / 0\n\nZeroDivision"),
        (None, [], "01_bars.ipynb is not a notebook"),
        (None, ["--output", "."], "a folder of its own"),
    ],
)
def test_a_fault_is_named(folder, site, cell, arguments, message):
    path = folder / "01_bars.ipynb"
    save(path, cell) if cell else path.write_text("{")
    assert message in build(folder, path, *arguments, expect=1).stderr
    assert not site.exists()


def test_run_saves_a_still_in_place_of_a_slider(folder, site):
    path = folder / "mine.ipynb"
    save(path, new_code_cell(ONE_SLIDER))
    build(folder, "--run", "--no-site", path)
    [output] = nbformat.read(path, as_version=4).cells[0].outputs
    assert set(output.data) == {"image/png", "text/plain"}
    assert output.data["text/plain"] == "k is 2"
    assert not site.exists()
