"""What holds for all seven lectures."""

import re
from pathlib import Path

import pytest

NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?")
CITATION_YEAR = re.compile(r"(?<=\()20\d\d(?=\))|(?<=in )20\d\d")


@pytest.fixture(scope="module", params=range(1, 8))
def number(request):
    return request.param


@pytest.fixture(scope="module")
def lecture(executed, number):
    return executed(number)


def sources(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def printed(notebook):
    texts = (out.get("text") or out.data.get("text/html", "") for out in outputs(notebook))
    return "".join(texts).splitlines()


def test_runs_without_warnings(lecture):
    assert [out.text for out in outputs(lecture.fresh) if out.get("name") == "stderr"] == []


def test_saved_outputs_are_what_the_code_prints_today(lecture):
    def comparable(notebook):
        # The stopping rule, and so the count of sweeps, differs between scikit-learn's versions.
        return [line for line in printed(notebook) if "sweeps cold" not in line]

    assert comparable(lecture.saved) == comparable(lecture.fresh)


def test_every_control_changes_its_picture(lecture):
    assert min(lecture.pictures_per_control) >= 2


def test_each_figure_and_slider_is_saved_as_a_still(lecture):
    saved, fresh = ([o.get("data", {}) for o in outputs(n)] for n in (lecture.saved, lecture.fresh))
    assert sum("image/png" in data for data in saved) == sum("image/png" in data for data in fresh)
    assert {kind for data in saved for kind in data} <= {"image/png", "text/html", "text/plain"}


def test_has_objectives_a_time_and_folded_answers(lecture):
    opening, *rest = sources(lecture.saved, "markdown")
    assert re.search(r"About \d+ minutes", opening)
    assert "By the end you can" in opening
    exercises = [text for text in rest if "**Exercise" in text]
    assert len(exercises) >= 3
    assert all("<summary>Answer</summary>" in text for text in exercises)


def test_cells_are_short(lecture):
    assert max(len(code.splitlines()) for code in sources(lecture.saved, "code")) <= 20


def test_each_number_in_the_prose_is_computed_or_tested(lecture, number):
    """A tripwire: a new figure in the prose fails here until the lecture or a test has it too."""
    prose = re.sub(r"About \d+ minutes", "", "\n".join(sources(lecture.saved, "markdown")))
    prose = CITATION_YEAR.sub("", prose.replace(r"\tfrac12", ""))
    [tests] = Path(__file__).parent.glob(f"test_{number:02}_*.py")
    evidence = [*sources(lecture.saved, "code"), *printed(lecture.fresh), tests.read_text("utf-8")]

    def values(text):
        return {float(found.replace(",", "")) for found in NUMBER.findall(text.replace("_", ""))}

    assert values(prose) - set(range(10)) <= values("\n".join(evidence))


def test_holds_none_of_the_usual_spellings_of_an_assignments_answer(lecture, lectures_folder):
    helpers = [path.read_text("utf-8") for path in lectures_folder.glob("lecturekit/**/*.py")]
    answers = re.compile(
        r"def (soft_threshold|lasso_cd|fit_ridge|lambda_max|lasso_path|cv_lasso)"
        r"|np\.sign\(|copysign|\.scale_|\.mean_|array_split|abs\(X\.T @ y"
    )
    for text in [cell.source for cell in lecture.saved.cells] + helpers:
        assert not answers.search(text)
