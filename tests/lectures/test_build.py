"""The command that builds pages and slides."""

import subprocess
import sys

import nbformat
import pytest
from browser import chromium_page


def build(lectures_folder, *arguments, cwd):
    command = [sys.executable, lectures_folder / "build.py", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


@pytest.fixture(scope="module")
def built(lectures_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    result = build(lectures_folder, cwd=folder)
    assert result.returncode == 0, result.stderr
    return folder / "build" / "lectures"


def test_builds_a_page_and_slides_for_each_lecture(built):
    assert (len(list(built.glob("*.html"))), len(list(built.glob("*.slides.html")))) == (14, 7)


def test_a_page_shows_described_figures_and_folded_answers_without_a_network(built):
    with chromium_page() as page:
        page.route(lambda url: not url.startswith("file:"), lambda route: route.abort())
        page.goto((built / "01_ridge_and_lasso.html").as_uri())
        assert page.title() == "1. Ridge and lasso"
        assert page.get_by_alt_text("Lasso: soft threshold").evaluate("img => img.naturalWidth") > 0
        answer = page.get_by_text("Ridge halves each")
        assert not answer.is_visible()
        page.locator("summary").first.click()
        assert answer.is_visible()


def test_slides_keep_the_lesson_and_drop_the_drawing_code(built):
    slides = (built / "03_the_path.slides.html").read_text("utf-8")
    assert "next_event" in slides
    assert "Explorer" not in slides


def test_run_saves_a_still_in_place_of_a_slider(lectures_folder, tmp_path):
    code = f"""
import sys; sys.path.append({str(lectures_folder)!r})
from lecturekit import sliders, style
sliders.Explorer(lambda k: style.panels(f"k is {{k}}")[0], k=sliders.slider("k", [1, 2], start=2))
"""
    path = tmp_path / "mine.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), path)
    assert build(lectures_folder, "--run", path, cwd=tmp_path).returncode == 0
    [output] = nbformat.read(path, as_version=4).cells[0].outputs
    assert set(output.data) == {"image/png", "text/plain"}
    assert output.data["text/plain"] == "k is 2"
