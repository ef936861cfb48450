"""Turn a master's `### AUTOTEST` lines into asserts, by running its solution in a kernel."""

import logging
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import yaml
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
from nbclient.exceptions import CellExecutionError
from nbgrader import preprocessors, utils

from autograder import checks
from autograder.course import CLUTTER

log = logging.getLogger(__name__)

CELL_SECONDS = 600
# `release` writes checks/ only once the master has loaded. The visible checks decide no value.
NO_CHECKS = f"{' = '.join(checks.__all__)} = lambda *arguments, **options: None\n"


class InstantiateTests(preprocessors.InstantiateTests):
    """nbgrader's step, but in the Python that grades, whatever kernel the master names, and in
    a copy of the folder, so that no file that the solution writes is released."""

    autotest_filename: str

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        asking = [index for index, cell in enumerate(notebook.cells) if self._asks(cell)]
        if not asking:
            return notebook, resources
        resources["cell"] = asking[0]
        named = notebook.metadata.get("kernelspec", {}).get("name", "")
        self._load_templates(resources, named)
        with _kernel(resources["folder"]) as self.kc:
            return preprocessors.NbGraderPreprocessor.preprocess(self, notebook, resources)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if self._asks(cell) and self.enforce_metadata and not utils.is_grade(cell):
            raise ValueError(f"it has an {self.autotest_delimiter} comment, but is not a test")
        return super().preprocess_cell(cell, resources, index)

    def _asks(self, cell: Any) -> bool:
        comments = (line for line in cell.source.split("\n") if line.lstrip().startswith("#"))
        return cell.cell_type == "code" and any(self.autotest_delimiter in c for c in comments)

    def _load_templates(self, resources: Any, kernel: str) -> None:
        if not (path := resources["autotests"]):
            raise ValueError(f"there is no {self.autotest_filename}")
        try:
            sections = yaml.safe_load(path.read_bytes()) or {}
            kernel = next((k for k in (kernel, "python3", "python") if k in sections), "python3")
            self.autotest_filename = str(path)
            self._load_test_template_file({"kernel_name": kernel, "metadata": {"path": ""}})
        except KeyError as error:
            raise ValueError(f"{path.name} has no entry {error}") from None
        except (yaml.YAMLError, TypeError) as error:
            raise ValueError(f"{path.name} cannot be read: {error}") from None
        resources["kernel_name"], self.global_tests_loaded = kernel, True
        self.comment_strs = {kernel: "#"}
        self.sanitizer = self.sanitizers.get(kernel) or self.trait_defaults("sanitizers")["python3"]

    def _execute_code_snippet(self, code: str) -> str | None:
        self.execute_result = None
        hook = self._execute_code_snippet_output_hook
        try:
            self.kc.execute_interactive(
                code, output_hook=hook, allow_stdin=False, timeout=CELL_SECONDS
            )
        except CellExecutionError as error:
            raise ValueError(f"running it raised {error.ename}: {error.evalue}") from None
        except TimeoutError:
            raise ValueError(f"it did not finish in {CELL_SECONDS} seconds") from None
        return self.execute_result


@contextmanager
def _kernel(folder: Path) -> Iterator[Any]:
    log.debug("Starting a kernel for the AUTOTEST lines in %s", folder)
    with ExitStack() as started:
        copy = Path(started.enter_context(tempfile.TemporaryDirectory()), folder.name)
        shutil.copytree(folder, copy, ignore=shutil.ignore_patterns(*CLUTTER))
        if not (copy / "checks.py").exists() and not (copy / "checks").exists():
            (copy / "checks.py").write_text(NO_CHECKS)
        # With no folder to search, the only kernel found is this interpreter's own.
        manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        manager.start_kernel(cwd=copy, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        started.callback(manager.shutdown_kernel, now=True)
        client = manager.client()
        client.start_channels(hb=False)
        started.callback(client.stop_channels)
        client.wait_for_ready(timeout=60)
        yield client
