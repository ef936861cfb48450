"""The checks in a real kernel, started as each editor starts it."""

import json
from contextlib import contextmanager

from classroom import RIGHT
from handing_in import ENVIRONMENT, READY
from jupyter_client.manager import start_new_kernel

from autograder.demo.damage import code_cell

# The signature and the three outcomes of `blocking_request`, as in google/colab/_message.py of
# googlecolab/colabtools: the page's reply, None if there is none in time, or a MessageError.
COLAB_MESSAGE = """
import json, pathlib

class MessageError(Exception):
    pass

def blocking_request(request_type, request='', timeout_sec=5, parent=None):
    assert request_type == 'get_ipynb' and timeout_sec
    reply = json.loads(pathlib.Path(__file__).with_name('reply.json').read_text())
    if 'error' in reply:
        raise MessageError(reply['error'])
    return reply.get('data')
"""


@contextmanager
def kernel(folder, **environment):
    """Yields a function that runs cells, and gives what the last one shows."""
    manager, client = start_new_kernel(
        cwd=folder,
        env=ENVIRONMENT | environment,
        extra_arguments=["--HistoryManager.hist_file=:memory:"],
    )

    def run(*cells, **options):
        for cell in cells:
            seen = []
            client.execute_interactive(cell, output_hook=seen.append, timeout=60, **options)
        shown = [message["content"] for message in seen]
        return "".join(
            c.get("ename") or c.get("text") or c.get("data", {}).get("text/plain", "")
            for c in shown
        )

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_what_is_only_in_memory_or_not_yet_saved_is_never_ready(solvers, tmp_path):
    helper = RIGHT["soft_threshold"].replace("soft_threshold", "shrink")
    work = RIGHT | {"soft_threshold": "def soft_threshold(z, t):\n    return shrink(z, t)"}

    def save(*added, **changes):
        notebook = solvers.solved(**work | changes)
        notebook["cells"][2:2] = map(code_cell, added)
        return solvers.save(notebook, tmp_path)

    with kernel(tmp_path, JPY_SESSION_NAME=str(save(helper))) as run:
        run(solvers.source("setup"), helper, *work.values(), "unsaved_scratch = 1")
        assert READY in run("summary()")

        save()
        assert "uses `shrink`, which no code cell" in run("summary()")
        save(helper, fit_ridge="")
        assert "passes every" in run("check(fit_ridge)")
        assert "no code cell of the file defines it" in run("summary()")

        save(helper)
        assert READY in run(f"{helper}  # only a comment", "summary()")
        for unsaved in (helper.replace(", 0)", ", 0.0)"), helper.replace("):", ")")):
            text = run(unsaved, "summary()")
            assert "not what you have run" in text and "`shrink`" in text and "ready" not in text
        assert READY in run(helper, "summary()")


def test_undefined_functions_and_the_students_own_names_break_nothing(solvers, tmp_path):
    solvers.save(solvers.solved(), tmp_path)
    with kernel(tmp_path) as run:
        run(solvers.source("setup"))
        for cell in ("check(lasso_cd)", "if ready(lasso_cd):\n    1 / 0"):
            assert "`lasso_cd`: not defined" in run(cell)
        assert "these functions only" in run("check(laso_cd)")
        assert run("print(lasso_cd)") == "NameError"

        run("ready = summary = checks = 7\ndef check(x): print('mine')")
        assert run("check(lasso_cd)") == "NameError"
        assert "not defined" in run(solvers.source("check_lasso_cd"))
        assert "Not ready" in run(solvers.source("path_demo"))
        assert READY in run(solvers.source("summary"))
        assert run("check(print(ready, summary, checks))") == "7 7 7\nmine\n"


def test_vs_code_names_the_file_in_a_variable(solvers, tmp_path):
    """microsoft/vscode-jupyter runs this line, unrecorded, as the kernel starts."""
    path = solvers.save(solvers.solved(), tmp_path / "week 1", "mine.ipynb")
    other = solvers.save(solvers.notebook(), tmp_path)
    startup = '__vsc_ipynb_file__ = "{}"'.format(str(path).replace("\\", "\\\\"))
    with kernel(tmp_path, JPY_SESSION_NAME=str(other)) as run:
        run(startup, silent=True, store_history=False)
        text = run(solvers.source("setup"), solvers.source("summary"))
        assert READY in text and str(path) in text
        path.unlink()  # as with a kernel on another machine
        assert "could not be checked" in run(solvers.source("summary"))


def test_colab_sends_the_notebook_on_request(solvers, tmp_path):
    colab = tmp_path / "libraries/google/colab"
    colab.mkdir(parents=True)
    (colab / "_message.py").write_text(COLAB_MESSAGE)
    solvers.save(solvers.solved(), tmp_path / "content")  # an upload, which is not what is open

    def as_colab_keeps(notebook):
        for cell in notebook["cells"]:
            cell.update(source=cell["source"].splitlines(True), metadata={"id": cell.pop("id")})
        return {"data": {"ipynb": notebook | {"nbformat_minor": 0}}}

    with kernel(tmp_path / "content", PYTHONPATH=str(tmp_path / "libraries")) as run:
        run("import google.colab", solvers.source("setup"))
        for reply, words in [
            (as_colab_keeps(solvers.solved()), [READY, "Download .ipynb"]),
            (as_colab_keeps(solvers.notebook()), ["0 of 4 answers"]),
            ({}, ["Colab did not send"]),
            ({"error": "refused"}, ["Colab did not send"]),
        ]:
            (colab / "reply.json").write_text(json.dumps(reply))
            text = run(solvers.source("summary"))
            assert all(each in text for each in words)
