"""A student opens the start page, fills in a stub, and sees the check pass."""

import json
import re
import shutil

from browser import chromium_page, jupyterlab, run_all_cells
from classroom import HARD_THRESHOLD, RIGHT, ROOT


def test_the_start_page_links_every_notebook():
    cells = json.loads((ROOT / "notebooks/start.ipynb").read_text())["cells"]
    links = re.findall(r"\]\((.*?)\)", "".join(cells[0]["source"]))
    notebooks = (ROOT / "notebooks").glob("[!.]*/*.ipynb")
    assert sorted(links) == sorted(f"{path.parent.name}/{path.name}" for path in notebooks)


def test_from_the_start_page_to_a_passing_check(tmp_path):
    folder = shutil.copytree(ROOT / "notebooks", tmp_path / "handout")
    with chromium_page() as page, jupyterlab(folder) as lab:
        run_all_cells(page, lab, "start.ipynb")
        page.locator(".jp-OutputArea", has_text="You are ready.").wait_for()
        page.get_by_role("link", name="Solvers").click()
        page.wait_for_function(
            """() => {
                const panel = window.jupyterapp.shell.currentWidget;
                const kernel = panel.sessionContext?.session?.kernel;
                return panel.title.label == 'solvers.ipynb' && kernel?.status == 'idle';
            }"""
        )
        page.get_by_role("heading", name="Solvers:").click()
        for _ in ("introduction", "imports", "text"):
            page.keyboard.press("Shift+Enter")

        def try_answer(source, verdict):
            page.locator(".jp-NotebookPanel:visible .cm-content", has_text="def soft_thr").click()
            page.keyboard.press("Control+A")
            page.keyboard.insert_text(source)
            page.keyboard.press("Shift+Enter")
            page.keyboard.press("Shift+Enter")
            output = page.locator(".jp-OutputArea:visible", has_text=verdict)
            output.wait_for()
            return output.inner_text().lower()

        assert "hint" in try_answer(HARD_THRESHOLD, "not right yet")
        assert "hidden tests" in try_answer(RIGHT["soft_threshold"], "passes every visible example")
