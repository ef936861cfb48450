"""Each lecture runs once, in a real kernel, from a copy of its folder. All tests share that run."""

import pickle
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from filelock import FileLock
from nbclient import NotebookClient

LECTURES = Path(__file__).parents[2] / "notebooks" / "lectures"
sys.path.append(str(LECTURES))

from sitekit.stills import freeze  # noqa: E402

# Run after the lecture: push each control to both ends, then save the lecture's variables.
EPILOGUE = """
def _epilogue(namespace):
    import cloudpickle

    namespace["pictures_per_control"] = counts = []
    for explorer in [out for out in Out.values() if isinstance(out, Explorer)]:
        row, image, _ = explorer.children
        for control in (controls := row.children):
            start, pictures = control.index, {bytes(image.value)}
            back = [start] if control is not controls[-1] else []
            for control.index in (0, len(control.options) - 1, *back):
                pictures.add(bytes(image.value))
            counts.append(len(pictures))
    shell = get_ipython().user_ns_hidden
    own = {k: v for k, v in namespace.items() if k not in shell and not k.startswith("_")}
    with open("variables.pickle", "wb") as file:
        cloudpickle.dump(own, file)

_epilogue(globals())
"""


@pytest.fixture(scope="session")
def lectures_folder():
    return LECTURES


@pytest.fixture(scope="session")
def executed(tmp_path_factory, worker_id):
    """`executed(3)` holds lecture 3's variables, and its `saved` and `fresh` notebooks."""
    shared = tmp_path_factory.getbasetemp()
    if worker_id != "master":
        shared = shared.parent

    def load(number):
        [source] = LECTURES.glob(f"{number:02}_*.ipynb")
        copy = shared / source.stem
        with FileLock(f"{copy}.lock"):
            if not (copy / "fresh.ipynb").exists():
                shutil.copytree(LECTURES, copy, dirs_exist_ok=True)
                notebook = nbformat.read(source, as_version=4)
                notebook.cells.append(nbformat.v4.new_code_cell(EPILOGUE))
                NotebookClient(notebook).execute(cwd=str(copy))
                freeze(notebook)
                nbformat.write(notebook, copy / "fresh.ipynb")
        return SimpleNamespace(
            **pickle.loads((copy / "variables.pickle").read_bytes()),
            saved=nbformat.read(source, as_version=4),
            fresh=nbformat.read(copy / "fresh.ipynb", as_version=4),
        )

    return load
