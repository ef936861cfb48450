"""What goes to students, what stays, and who can read what stays."""

import json
import zipfile
from pathlib import Path

import pytest
from classroom import grade, has_full_marks, refusal, run
from plain_course import answer, cell, filled_in, hidden, master_of, write_master

from autograder.assignment.public import sort_files
from autograder.errors import CourseError
from autograder.files import files_in, write_whole

DOUBLE = answer("double", "def double(x):\n", "return 2 * x")
TEST = hidden("t", "assert double(4) == 8")
READS = hidden("t", "import json\nassert double(21) == json.load(open('data/expected.json'))")
BESIDE = {
    "hidden_tests.py": "def run(double):\n    assert double(5) == 10",
    "solution.py": "def double(x):\n    return 2 * x",
    "marking_notes.md": "Be kind.",
    "task.py": "# %%\ndef double(x):\n    return 2 * x",
    "data/expected.json": "42",
    "data/train.csv": "1",
}
FILES = {
    **BESIDE,
    "helper.py": "from pathlib import Path\nimport kit.tool\nP = Path(__file__).parent / 'p.txt'",
    "kit/__init__.py": "",
    "kit/tool.py": "from . import inner",
    "kit/inner.py": "",
    "kit/answers.py": "",
    "p.txt": "",
    "img/a 1.png": "",
    "img/b.png": "",
    "labels.csv": "img/b.png,cat",
}
IMAGES = "img/a 1.png|img/b.png"


def write(root, cells, files):
    master = write_master(root, "task", cells)
    for name, text in files.items():
        write_whole(master.parent / name, text)
    return master


def prose(text):
    return cell(text, kind="markdown")


def shipped(root):
    names = zipfile.ZipFile(root / "handout.zip").namelist()
    return {name.partition("/")[2] for name in names}


@pytest.mark.parametrize(
    ("shown", "public"),
    [
        (prose("Your solution uses the `data`, and hidden_tests try it. *See* a/b."), ""),
        (cell("print('*' * 9, f'{a}.{b}', f'{a}', row['img'], 'solution', '/', '.')"), ""),
        (cell("open('./data/train.csv')"), "data/train.csv"),
        (cell("D = Path('data')\nopen(D / 'train.csv')"), "data/train.csv"),
        (cell("open(os.path.join('img', 'b' + '.png'))"), "img/b.png"),
        (cell("!head p.txt"), "p.txt"),
        (cell("os.listdir('data')"), "data/train.csv"),
        (cell("FOLDER = 'img'"), IMAGES),
        (cell("glob('img/*.png')"), IMAGES),
        (cell("Path().rglob('*.png')"), IMAGES),
        (cell("[open(f'img/{name}.png') for name in names]"), IMAGES),
        (cell("open('img/%s.png' % name)"), IMAGES),
        (cell("import helper"), "helper.py|kit/__init__.py|kit/inner.py|kit/tool.py|p.txt"),
        (prose("![](img/a%201.png)"), "img/a 1.png"),
        (prose("<img src='img/b.png'> Read **train.csv**."), "data/train.csv|img/b.png"),
        (prose("See the `img` folder."), IMAGES),
        (prose("Start from labels.csv."), "img/b.png|labels.csv"),
        (answer("a", "# Save it as p.txt.\n", "open('p.txt', 'w').write('42')"), ""),
    ],
)
def test_a_file_is_public_if_the_handout_names_it(tmp_path, shown, public):
    cells = [shown, DOUBLE, READS]
    files = sort_files(write(tmp_path, cells, FILES).parent, [], [master_of(cells)])
    assert "|".join(map(Path.as_posix, files.public)) == public


def test_the_author_may_list_more(tmp_path):
    folder = write(tmp_path, [DOUBLE], FILES | {"handout-files.txt": "# More\nimg/\n*.txt"}).parent
    public = sort_files(folder, [], [master_of([DOUBLE])]).public
    assert "|".join(map(Path.as_posix, public)) == f"{IMAGES}|p.txt"
    (folder / "handout-files.txt").write_text("imgs")
    with pytest.raises(CourseError, match="imgs is no file"):
        sort_files(folder, [], [master_of([DOUBLE])])


def test_what_stays_is_read_by_hidden_tests_and_by_no_student(empty):
    imports = hidden("u", "import hidden_tests\nhidden_tests.run(double)")
    master = write(empty, [cell("open('data/train.csv').close()"), DOUBLE, READS, imports], BESIDE)
    said = run(empty, "autograder", "release").stdout
    assert "Students get, of task: data/train.csv, task.ipynb\n" in said
    assert "stay with you: data/expected.json, hidden_tests.py, marking_notes.md, solu" in said
    assert shipped(empty) == {"task/task.ipynb", "task/data/train.csv"}
    ours = {path: path.read_bytes() for path in files_in(empty / "notebooks", [])}
    run(empty, "nbgrader", "generate_assignment", "task", "--force")
    assert {path: path.read_bytes() for path in files_in(empty / "notebooks", [])} == ours

    places = {"here": "data", "desk": "../judge/data", "source": master.parent / "data"}
    reads = "def double(x):\n    return int(open('{}/expected.json').read())"
    work = {who: filled_in(master, double=reads.format(place)) for who, place in places.items()}
    work["imports"] = filled_in(master, double="from solution import double")
    results = grade(empty, work | {"right": filled_in(master)}, assignment="task")
    assert has_full_marks(right := results.pop("right"))
    assert right["status"] == "graded"
    assert {result["auto_score"] for result in results.values()} == {0}


def test_a_second_opinion_that_lacks_the_file_costs_no_points(empty):
    master = write(empty, [DOUBLE, READS], BESIDE)
    writes = "open('notes.txt', 'w').close()\ndef double(x):\n    return x + x"
    work = {"a": filled_in(master, double=writes)}
    assert has_full_marks(grade(empty, work, assignment="task")["a"])


def test_a_file_that_the_solution_left_earns_nobody_points(empty):
    saves = answer("a", "# Save it as out.txt.\n", "Path('out.txt').write_text('42')")
    cells = [cell("from pathlib import Path"), saves, hidden("t", "assert open('out.txt').read()")]
    master = write(empty, cells, {"out.txt": "42"})
    work = {"right": filled_in(master), "idle": filled_in(master, a="x = 1")}
    results = grade(empty, work, assignment="task")
    assert (results["right"]["auto_score"], results["idle"]["auto_score"]) == (1, 0)


SIZE = answer("size", "def size(name):\n", "return len(open(name).read())")
GUARDED = "import inspect, glob\ninspect.getsource(double)\nfor f in glob.glob('data/*.json'): 1"


@pytest.mark.parametrize(
    ("cells", "where"),
    [
        ([DOUBLE, TEST, answer("n", "", "n = open('data/expected.json').read()")], "'n'"),
        ([SIZE, hidden("t", "assert size('data/expected.json') == 2")], "'t'"),
        ([DOUBLE, hidden("t", GUARDED)], "'t'"),
    ],
)
def test_every_way_out_refuses_code_that_needs_a_private_file(empty, cells, where):
    write(empty, cells, BESIDE)
    stock = run(empty, "nbgrader", "generate_assignment", "task", check=False)
    for said in (refusal(empty, "release"), refusal(empty, "gradescope", "task"), stock.stderr):
        assert f"cell {where} needs data/expected.json" in said
    assert stock.returncode
    assert [path for path in empty.glob("notebooks/**/*") if path.is_file()] == []
    (empty / "solutions/task/handout-files.txt").write_text("data/expected.json")
    run(empty, "autograder", "gradescope", "task")


def test_a_name_that_the_solution_works_out_is_named_too(empty):
    solution = answer("n", "", "n = open('txt.p'[::-1]).read()")
    write(empty, [solution, hidden("t", "assert n")], {"p.txt": "1"})
    assert "Students do not get p.txt" in refusal(empty, "release")


@pytest.mark.parametrize(
    ("shown", "leaks"),
    [
        (prose("Try `return 2*x`."), True),
        (prose("Compare with solution.py."), True),
        (prose("The tests are in hidden_tests.py."), True),
        (cell("def other(x):\n    return 2 * x + 1"), False),
    ],
)
def test_a_short_passage_is_caught(empty, shown, leaks):
    write(empty, [shown, DOUBLE, hidden("t", "assert double(5) == 10")], BESIDE)
    done = run(empty, "autograder", "release", check=False)
    assert (bool(done.returncode), " holds the " in done.stderr) == (leaks, leaks)


def test_an_author_may_quote_one_passage(empty):
    quoted = answer("double", "def double(x):\n", "# QUOTED ON PURPOSE\nreturn 2 * x")
    half = answer("half", "def half(x):\n", "return x / 2")
    write(empty, [prose("`return 2 * x`, `return x / 2`"), quoted, half, TEST], {})
    said = refusal(empty, "release")
    assert ("'half'" in said, "'double'" in said) == (True, False)


def test_only_released_and_current_assignments_are_shipped(empty):
    for name in ("one", "two"):
        write_master(empty, name, [DOUBLE, TEST])
    write_whole(empty / "notebooks/two/two.ipynb", json.dumps({"cells": []}))
    assert "two, which has not been released" in run(empty, "autograder", "release", "one").stdout
    assert shipped(empty) == {"one/one.ipynb"}
    run(empty, "autograder", "release", "two")
    assert shipped(empty) == {"one/one.ipynb", "two/two.ipynb"}
    write_master(empty, "one", [prose("New."), DOUBLE, TEST])
    assert "one, which has changed" in run(empty, "autograder", "release", "two").stdout
    assert shipped(empty) == {"two/two.ipynb"}
