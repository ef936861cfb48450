"""A beginner's slips in a real JupyterLab, from the first Run All to the file to hand in."""

from browser import chromium_page, jupyterlab, run_all_cells
from classroom import RIGHT, starting_with
from handing_in import READY
from playwright.sync_api import expect

from autograder.demo.damage import code_cell

CELL = """id => {
    const notebook = window.jupyterapp.shell.currentWidget.content;
    notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.id == id);
    notebook.deselectAll();
    return notebook.scrollToItem(notebook.activeCellIndex, 'center');
}"""


def test_from_every_slip_to_a_file_that_is_ready(solvers, tmp_path):
    notebook = solvers.notebook(
        soft_threshold=starting_with("soft_threshold", "while t >= 0:\n    z = z + 0"),
        lasso_cd="",
        fit_ridge=starting_with("fit_ridge", "raise NotImplementedError()"),
    )
    notebook["cells"].insert(2, code_cell("check = ready = summary = 0") | {"id": "own"})
    path = solvers.save(notebook, tmp_path / "week 1", "my work.ipynb")
    with chromium_page() as page, jupyterlab(tmp_path) as lab:
        active = page.locator(".jp-Cell.jp-mod-active")

        def command(name):
            page.evaluate(f"window.jupyterapp.commands.execute('{name}').then(() => null)")

        def shows(cell, words, run=False):
            page.evaluate(CELL, cell)
            if run:
                command("notebook:run-cell")
            expect(active).to_contain_text(words, timeout=30_000)

        def write(cell, source):
            page.evaluate(CELL, cell)
            if cell == "why_units":
                active.get_by_role("emphasis").dblclick()
            active.locator(".cm-content").click()
            page.keyboard.press("Control+A")
            page.keyboard.insert_text(source)
            page.keyboard.press("Shift+Enter")

        run_all_cells(page, lab, "week 1/my work.ipynb")
        shows("setup", "Set-up: run this cell first")
        expect(active.locator(".jp-InputPlaceholder")).to_be_visible()
        shows("check_soft_threshold", "endless loop")
        shows("check_lasso_cd", "not defined")
        shows("check_fit_ridge", "below it never runs")
        shows("why_units", "Double-click this cell")
        shows("summary", "0 of 4 answers")

        for function, source in RIGHT.items():
            write(function, source)
        shows("summary", "not what you have run", run=True)
        command("docmanager:save")
        shows("summary", "3 of 4 answers", run=True)
        write("why_units", "It is the standardising.")
        command("docmanager:save")
        shows("summary", READY, run=True)
        expect(active).to_contain_text(str(path))
