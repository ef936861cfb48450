"""A real browser and a real JupyterLab, for tests that look at what a reader sees."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import Page, sync_playwright

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
PATIENCE_SECONDS = 60


@contextmanager
def chromium_page(width: int = 1280, height: int = 900) -> Iterator[Page]:
    """Yield a page in headless Chromium, or skip the test where none is on PATH."""
    executable = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if executable is None:
        pytest.skip(f"needs a browser on PATH: one of {', '.join(CHROMIUM_NAMES)}")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable, args=["--disable-quic"]) as browser,
    ):
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield page


@dataclass(frozen=True)
class Lab:
    """A running JupyterLab."""

    base_url: str
    token: str

    def url(self, path: str = "") -> str:
        """The address that opens `path`, which is relative to the folder being served."""
        return f"{self.base_url}lab/tree/{quote(path)}?token={self.token}"


@contextmanager
def jupyterlab(folder: Path, python: str | Path = sys.executable) -> Iterator[Lab]:
    """Serve `folder` on a free loopback port, apart from the user's own Jupyter settings."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        private = {
            f"JUPYTER_{name}_DIR": str(home / name) for name in ("CONFIG", "DATA", "RUNTIME")
        }
        # Otherwise a question about news pops up over the notebook.
        settings = home / "CONFIG/lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        command = [
            *(str(python), "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"),
            # These three would otherwise reach for the network.
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
        with (home / "log").open("w") as log:
            server = subprocess.Popen(
                command, cwd=folder, env=os.environ | private, stdout=log, stderr=log
            )
        try:
            yield _wait_for_start(server, home)
        finally:
            server.terminate()  # The server shuts its kernels down on the way out.
            server.wait(PATIENCE_SECONDS)


def run_all_cells(page: Page, lab: Lab, notebook: str) -> None:
    """Open `notebook`, choose Run All Cells, and return when the last cell has finished."""
    page.goto(lab.url(notebook))
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells')")


def _wait_for_start(server: subprocess.Popen[bytes], home: Path) -> Lab:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        # The server writes this page once its port is known, after the JSON file read below.
        if any((home / "RUNTIME").glob("jpserver-*-open.html")):
            info = json.loads(next((home / "RUNTIME").glob("jpserver-*.json")).read_text())
            return Lab(info["url"], info["token"])
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")
