"""Time the lectures, their sliders in a real browser, and lecture 5's search of 400 seeds.

Run with `python benchmarks/lectures.py` on a quiet machine. Sliders need Chromium on PATH.
"""

import os
import platform
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import nbformat
import sklearn
from nbclient import NotebookClient
from playwright.sync_api import Locator, Page

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "tests"))

from browser import chromium_page, jupyterlab, run_all_cells  # noqa: E402

MOVES = ["ArrowLeft"] * 3 + ["ArrowRight"] * 3

# Run after lecture 5, so that the functions timed are the lecture's own.
SEARCH = """
import time
seconds = []
for solve in (exact_path, grid_path):
    start = time.perf_counter()
    total = count_leavers(solve).sum()
    seconds.append(time.perf_counter() - start)
    print(f"{solve.__name__}: {seconds[-1]:.2f} s, {total} features leave")
print(f"the exact search is {seconds[1] / seconds[0]:.0f} times as fast")
"""

TIME_NEXT_REDRAW = """handle => {
    const image = handle.closest(".widget-vbox").querySelector("img");
    window.redraw = new Promise(resolve => {
        document.addEventListener("keydown", key => {
            image.onload = () => resolve(performance.now() - key.timeStamp);
        }, {once: true, capture: true});
    });
}"""


def seconds_to_run(path: Path) -> float:
    """From starting a fresh kernel to shutting it down."""
    notebook = nbformat.read(path, as_version=4)
    start = time.perf_counter()
    NotebookClient(notebook).execute(cwd=str(path.parent))
    return time.perf_counter() - start


def redraw_milliseconds(page: Page, handle: Locator) -> float:
    """The median time from a key press on a slider until the browser has the new figure."""
    handle.scroll_into_view_if_needed()
    delays = []
    for key in MOVES:
        if key == "ArrowLeft" and float(handle.get_attribute("aria-valuenow") or 0) == 0:
            continue
        handle.evaluate(TIME_NEXT_REDRAW)
        handle.press(key)
        delays.append(page.evaluate("window.redraw"))
    return median(delays)


def slider_timings(path: Path) -> list[float]:
    """One figure for each slider of the lecture, from the top."""
    with chromium_page() as page, jupyterlab(path.parent) as lab:
        run_all_cells(page, lab, path.name)
        page.wait_for_timeout(2000)  # JupyterLab goes on typesetting after the last cell has run
        return [redraw_milliseconds(page, handle) for handle in page.locator(".noUi-handle").all()]


def search_report(path: Path) -> str:
    """The exact search against the 400-point grid."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(SEARCH))
    NotebookClient(notebook).execute(cwd=str(path.parent))
    return "".join(output.text for output in notebook.cells[-1].outputs)


def main() -> None:
    """Print the table for docs/lecturer.md."""
    print(f"{os.cpu_count()} cores, {platform.machine()}, scikit-learn {sklearn.__version__}\n")
    print("| lecture | runs in (s) | each slider redraws in (ms) |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(ROOT / "notebooks" / "lectures", Path(scratch) / "lectures")
        for path in sorted(folder.glob("*.ipynb")):
            seconds = seconds_to_run(path)
            sliders = ", ".join(f"{delay:.0f}" for delay in slider_timings(path))
            print(f"| {path.name[1]} | {seconds:.1f} | {sliders} |", flush=True)
        print("\n" + search_report(folder / "05_paths_are_not_monotone.ipynb"))


if __name__ == "__main__":
    main()
