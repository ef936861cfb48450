"""nbgrader's own marking page, as `mark --formgrader` serves it."""

import json

import pytest
from classroom import WINDOWS, run
from lms.samples import zipped
from markers import notebook, scores, serving
from nbgrader.api import Gradebook

MARKUP = "<img src=x class=planted>"
STUDENT = "odd" if WINDOWS else f'"{MARKUP}'  # it names a folder


@pytest.fixture
def root(root):
    work = json.dumps(notebook(root, f"{MARKUP} $x$", f"def double(x):\n    pass  # {MARKUP}"))
    files = {f"{STUDENT}.ipynb": work, f"{MARKUP}_7_assignsubmission_file/task.ipynb": work}
    (root / "download.zip").write_bytes(zipped(files))
    run(root, "autograder", "grade", "task", "download.zip", "--jobs=1")
    return root


def feedback(root):
    return (root / "grading/feedback/ada/task/task.html").read_text("utf-8")


def marking_page(root, base, student):
    with Gradebook(f"sqlite:///{root}/grading/gradebook.db") as book:
        return f"{base}/submissions/{book.find_submission_notebook('task', 'task', student).id}"


def mark(page, root, base):
    page.goto(marking_page(root, base, "ada"), wait_until="networkidle")
    for field, text in [("#why", "0,5"), ("#why-comment", "Say <why> & how.")]:
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator(field).press_sequentially(text)
            page.locator(field).blur()
    box = page.locator("#why")
    for typed in ("3/5", "45"):
        box.fill(typed)
        box.blur()
        assert "Not saved" in box.evaluate("box => box.validationMessage")


def look_for_students_html(page, root, base):
    lists = ["manage_students", f"manage_students/{STUDENT}", "manage_submissions/task"]
    notebooks = [marking_page(root, base, student) for student in (STUDENT, "7")]
    shown = ""
    for address in [*(f"{base}/{path}" for path in ["gradebook/task/task", *lists]), *notebooks]:
        page.goto(address, wait_until="networkidle")
        assert page.locator(".planted").count() == 0, address
        shown += page.locator("body").text_content()
    assert STUDENT in shown


def test_it_takes_marks_as_typed_and_runs_nothing_of_a_students(root, chromium):
    with serving(root, "task", "--formgrader") as server:
        page, (link,) = chromium.new_page(), server.links
        # Its pages ask another site for MathJax.
        page.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
        base = link.partition("/gradebook")[0]

        def post(path):
            return page.evaluate("url => $.post(url, null, null, 'text')", f"{base}/api/{path}")

        page.goto(link.partition("?")[0])
        assert "/login" in page.url
        page.goto(link)
        mark(page, root, base)
        look_for_students_html(page, root, base)
        assert "autograder grade" in post("submission/task/7/autograde")
        ours = feedback(root)
        assert '"success": true' in post("assignment/task/ada/generate_feedback")
    assert server.process.returncode == 0 or WINDOWS
    assert scores(root) == {"ada": 0.5}
    assert feedback(root)[:400] == ours[:400]
    assert "Say &lt;why&gt; &amp; how." in feedback(root)
