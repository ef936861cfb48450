"""From a master to its release: old formats, AUTOTEST, headers, points and refusals."""

import copy
import json
import shutil
import threading
import zipfile
from io import BytesIO
from pathlib import Path

import nbformat
import nbgrader
import psutil
import pytest
from classroom import ROOT, grade, hand_in, has_full_marks, run
from nbgrader.api import Gradebook
from plain_course import answer, cell, hidden, write_master

from autograder.assignment import load
from autograder.assignment.handout import released_files
from autograder.course import Course
from autograder.errors import CourseError
from autograder.gradescope.bundle import bundle

TEMPLATES = Path(nbgrader.__file__).parent / "docs/source/user_guide/autotests.yml"
DOUBLE = answer("double", "def double(x):\n", "return 2 * x")
TEST = hidden("t", "assert double(1) == 2")
AUTOTESTS = [
    DOUBLE,
    cell("### AUTOTEST double(1); double('a')", "shown", points=1),
    hidden("secret", "### HASHED AUTOTEST double(21)"),
]
HEADER = "c.IncludeHeaderFooter.header = 'solutions/' + 'header.ipynb'\n"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "course_config.py").touch()
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    return tmp_path


def loaded(root):
    return load.load_assignment(Course.open(root), "task")


def sources(root, form="released"):
    return [made["source"] for made in loaded(root).notebooks["task"][form]["cells"]]


def configure_nbgrader(root, text):
    with (root / "nbgrader_config.py").open("a") as file:
        file.write(text)


def write_header(root, cells):
    write_master(root, "", cells, "header")
    configure_nbgrader(root, HEADER)


def assert_stock_releases_the_same(root):
    run(root, "nbgrader", "generate_assignment", "task", "--force")
    files = (root / "notebooks/task").iterdir()
    stock = {Path(path.name): path.read_text().encode() for path in files}  # Windows adds "\r"
    assert released_files(loaded(root), {}) == stock


def in_schema(version, cells):
    cells = copy.deepcopy(cells)
    for flags in (made["metadata"]["nbgrader"] for made in cells):
        del flags["task"]
        flags["schema_version"] = version
        if not version:
            del flags["schema_version"], flags["locked"]
            flags["points"] = str(flags.get("points", ""))
    return cells


@pytest.mark.parametrize("version", [0, 1, 2])
def test_an_older_schema_is_released_as_the_present_one(root, version):
    write_master(root, "task", [DOUBLE, TEST])
    present = sources(root)
    write_master(root, "task", in_schema(version, [DOUBLE, TEST]))
    assert (sources(root), loaded(root).auto_max) == (present, 1)


def test_both_graders_take_the_oldest_schema_from_author_and_student(root):
    master = write_master(root, "task", in_schema(0, [DOUBLE, TEST]))
    assert_stock_releases_the_same(root)
    hand_in(root / "grading/submitted/a/task", {"task": master.read_bytes()})
    run(root, "nbgrader", "autograde", "task")
    with Gradebook(f"sqlite:///{root}/grading/gradebook.db") as book:
        assert book.find_submission("task", "a").score == 1
    assert has_full_marks(grade(root, {"b": master.read_bytes()}, assignment="task")["b"])


def test_notebook_format_3(root):
    master = write_master(root, "task", in_schema(0, [DOUBLE, TEST]))
    nbformat.write(nbformat.read(master, 4), master, version=3)
    assert "worksheets" in master.read_text()
    first = released_files(loaded(root), {})
    nbformat.validate(json.loads(first[Path("task.ipynb")]))
    assert has_full_marks(grade(root, {"a": master.read_bytes()}, assignment="task")["a"])
    shutil.rmtree(root / "grading")
    assert released_files(loaded(root), {}) == first


@pytest.mark.parametrize("folder", [".", "solutions/task"])
def test_autotests_are_instantiated_as_stock_does(root, folder):
    write_master(root, "task", AUTOTESTS)
    templates = Path(shutil.copy(TEMPLATES, root / folder))
    assert_stock_releases_the_same(root)
    assert loaded(root).files.public == []
    _, shown, secret = sources(root, "full")
    assert '"""aa"""' in shown
    assert "assert sha1(" in secret
    assert "assert" not in sources(root)[2]

    before = loaded(root).fingerprint
    templates.write_text(templates.read_text().replace("Success!", "Well done"))
    assert loaded(root).fingerprint != before
    assert "Well done" in sources(root)[1]


def test_autotests_grade_with_a_kernel_that_is_not_installed(root):
    master = write_master(root, "task", [cell("open('out.txt', 'w').close()"), *AUTOTESTS])
    master.write_text(master.read_text().replace('"python3"', '"conda-env-stats"'))
    shutil.copy(TEMPLATES, root)
    threads, children = threading.active_count(), psutil.Process().children()
    right, wrong = (
        loaded(root).filled({"double": f"def double(x):\n    return x * {n}"})["task"]
        for n in (2, 3)
    )
    assert (threading.active_count(), psutil.Process().children()) == (threads, children)
    assert list(master.parent.iterdir()) == [master]
    results = grade(root, {"right": right, "wrong": wrong}, assignment="task")
    assert (results["right"]["auto_score"], results["wrong"]["auto_score"]) == (2, 0)


def test_no_kernel_starts_without_an_autotest_line(root, monkeypatch):
    monkeypatch.setattr("autograder.assignment.autotests._kernel", pytest.fail)
    write_master(root, "task", [cell("AUTOTEST = 1"), cell("# AUTOTEST", kind="markdown"), DOUBLE])
    shutil.copy(TEMPLATES, root)
    assert sources(root)[0] == "AUTOTEST = 1"


def test_a_header_and_a_footer(root):
    write_master(root, "task", [DOUBLE, TEST])
    write_header(root, [cell("Out of [[total points]].", kind="markdown"), cell("n = 1", "n")])
    write_master(root, "", [cell("Goodbye.", kind="markdown")], "footer")
    configure_nbgrader(root, "c.IncludeHeaderFooter.footer = 'solutions/footer.ipynb'\n")
    assert_stock_releases_the_same(root)
    assert sources(root)[::4] == ["Out of 1.", "Goodbye."]
    packed = zipfile.ZipFile(BytesIO(bundle(Course.open(root), "task"))).namelist()
    assert "course/solutions/header.ipynb" in packed

    write_header(root, [cell("n = 2", "n")])
    assert sources(root)[0] == "n = 2"
    write_header(root, [cell("n = 3", "t")])
    with pytest.raises(CourseError, match=r"task.ipynb, cell 2 \('t'\).*same grade id"):
        loaded(root)
    (root / "solutions/header.ipynb").unlink()
    with pytest.raises(CourseError, match=r"IncludeHeaderFooter\.header"):
        loaded(root)


def test_points_in_the_text_follow_the_cells(root):
    table = (
        "[[points of double]] + [[points of why]] + [[points of half]] = [[total points]]; "
        "[[points of t]]; [[points of half, double, t]]; `df[[points]]`"
    )
    cells = [
        cell(table, "introduction", "markdown"),
        DOUBLE,
        TEST,
        cell("Because.", "why", "markdown", points=5, solution=True),
        hidden("u", "assert double(2) == 4", 2.5),
        answer("half", "def half(x):\n", "return x / 2"),
        hidden("v", "assert half(2) == 1", 2),
    ]
    write_master(root, "task", cells)
    assert sources(root)[0] == "3.5 + 5 + 2 = 10.5; 1; 5.5; `df[[points]]`"
    assert_stock_releases_the_same(root)


@pytest.mark.parametrize(
    "honest",
    [
        cell("# begin hidden layer\nh = 1\n# end hidden layer"),
        cell("# BEGIN HIDDEN STATE UPDATE\nh = 1"),
        cell("# End solution with a return\nx = 1"),
        cell("# begin solution by sorting\nx = 1"),
        cell("x = 1\n# end solution\ny = 2"),
        cell("# hidden tests\nx = 1"),
        cell("## Begin solution\nThink first.", kind="markdown"),
        answer("a", "# Begin solution\n", "x = 1"),
    ],
)
def test_an_honest_comment_is_no_marker(root, honest):
    write_master(root, "task", [honest, DOUBLE, TEST])
    assert len(sources(root)) == 3


def a_test(source):
    return cell(source, "t", points=1)


def test_a_misspelt_pair_of_markers_hides_what_it_marks(root):
    pairs = [
        ("# begin_hidden_tests", "# end_hidden_tests"),
        ("###BEGIN HIDDEN TEST", "### END HIDDENT TEST"),
        ("### BEGIN HIDEN TESTS", "### END HIDDEN TESTS"),
        ("### START HIDDEN TESTS", "### End hidden test cases"),
        ("### BEGIN HIDDEN TESTS", "### END HIDDEN TEST"),
    ]
    tests = [
        cell(f"assert double\n{begin}\nassert double(4) == 8\n{end}\nassert 1", f"t{n}", points=1)
        for n, (begin, end) in enumerate(pairs)
    ]
    scheme = "Why?\n=== BEGIN MARKING SCHEME ===\nBecause.\n=== END MARKING SCHEME ==="
    task = cell(scheme, "why", "markdown", points=1)
    task["metadata"]["nbgrader"] |= {"grade": False, "task": True}
    write_master(root, "task", [DOUBLE, *tests, task])
    assert sources(root)[1:] == ["assert double\nassert 1"] * len(pairs) + ["Why?"]
    assert all("double(4)" in source for source in sources(root, "saved")[1:-1])
    assert_stock_releases_the_same(root)


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        (a_test("### BEGIN HIDDEN TEST\nassert 1"), "spelt 'BEGIN HIDDEN TESTS'"),
        (a_test("# begin_hidden_tests\nassert 1\n# end\nassert 2"), "students would see"),
        (cell("### BEGIN HIDEN TESTS\nassert 1\n### END HIDEN TESTS", "t"), "BEGIN HIDEN TESTS"),
        (cell("=== BEGIN MARKING SCHEME ===\nSay why.", "t", "markdown"), "BEGIN MARK SCHEME"),
        (a_test("### BEGIN HIDDEN TESTS\nassert 1"), "Pair each BEGIN HIDDEN TESTS"),
        (cell("### BEGIN SOLUTION\n1\n### END SOLUTION", "t"), "answer cell"),
        (cell("### BEGIN SOLUTION\n1", "t", solution=True), "END SOLUTION"),
        (cell("Why?", "t", "markdown", solution=True), "Create Assignment"),
        (cell("1", "t", points=-1), "minimum of 0"),
        (cell("[[points of doubel]]", "t", "markdown"), "'doubel'"),
        (a_test("### AUTOTEST double(1)"), "there is no autotests.yml"),
    ],
)
def test_a_refusal_names_the_cell_and_the_change(root, bad, said):
    write_master(root, "task", [DOUBLE, bad, cell("1")])
    with pytest.raises(CourseError, match=r"solutions/task/task.ipynb, cell 2 \('t'\)") as refused:
        loaded(root)
    assert said in str(refused.value)
    assert "\n" not in str(refused.value)


@pytest.mark.parametrize(
    ("bad", "said"),
    [(a_test("### AUTOTEST triple(1)"), "NameError"), (cell("### AUTOTEST 1", "t"), "not a test")],
)
def test_a_failed_autotest_is_named_and_leaves_no_kernel(root, bad, said):
    write_master(root, "task", [DOUBLE, bad])
    shutil.copy(TEMPLATES, root)
    children = psutil.Process().children()
    with pytest.raises(CourseError, match=rf"cell 2 \('t'\).*{said}"):
        loaded(root)
    assert psutil.Process().children() == children
