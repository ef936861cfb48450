"""A reader opens a lecture in JupyterLab, runs it, and moves a slider."""

import shutil

from browser import chromium_page, jupyterlab, run_all_cells
from playwright.sync_api import expect


def test_moving_a_slider_redraws_its_figure(lectures_folder, tmp_path):
    folder = shutil.copytree(lectures_folder, tmp_path / "lectures")
    with chromium_page() as page, jupyterlab(folder) as lab:
        run_all_cells(page, lab, "01_ridge_and_lasso.ipynb")
        explorer = page.locator(".widget-vbox").last
        explorer.scroll_into_view_if_needed()
        figure, readout = explorer.locator("img"), explorer.locator(".widget-readout")
        expect(readout).to_have_text("1.1")
        before = figure.screenshot()
        figure.evaluate("img => { img.onload = () => { window.redrawn = true } }")

        explorer.get_by_role("slider").press("ArrowLeft")

        page.wait_for_function("window.redrawn")
        expect(readout).to_have_text("1")
        assert figure.screenshot() != before
        assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
