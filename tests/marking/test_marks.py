"""Marks and rubrics, held to nbgrader's own reading of the gradebook."""

import tomllib
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest
from classroom import ROOT, hand_in, run
from markers import MASTER, RIGHT, RUBRIC, change, grades, scores
from nbgrader.api import Gradebook
from plain_course import cell, filled_in, write_master

from autograder.assignment.load import fingerprint
from autograder.course import Course
from autograder.errors import CourseError
from autograder.marking.classwork import Classwork
from autograder.marking.marks import Conflict
from autograder.marking.progress import averages
from autograder.marking.questions import read_questions
from autograder.marking.rubric_file import RubricFile
from autograder.marking.views import markdown, render
from autograder.student_grade import Item


def nbgrader(root):
    return Gradebook(f"sqlite:///{root}/grading/gradebook.db")


def piled(work, question):
    return sorted(sorted(row.student for row in pile.rows) for pile in work.piles(question))


def test_answers_are_piled_only_if_words_and_plots_are_the_same(work):
    assert [pile for pile in piled(work, "why") if len(pile) > 1] == [["ben", "cai"]]
    assert piled(work, "sketch") == [["ada"], ["ben", "cai", "dee", "eve", "fay", "gus"]]


def test_nbgrader_sees_our_marks_and_we_keep_its_own(root, work):
    work.save([change(work, "ada", [1, 3], "0,5", "Good.")], "Ann")
    late = change(work, "dee", [2])
    with nbgrader(root) as book:
        assert book.find_submission("task", "ada").score == 2 + 2.5
        said = book.find_comment("why", "task", "task", "ada").comment
        assert all(words in said for words in ("Names the cause", "Too long.", "Good."))
        for student in ("ada", "dee"):
            book.find_grade("why", "task", "task", student).manual_score = 4
        book.db.commit()
    assert "formgrader" in work.save([late], "Ann")[late.visit]
    first = next(iter(work.items("why").values()))
    work.rubric.change("why", first, replace(first, points=1))
    assert scores(root) == {"ada": 4, "dee": 4}
    assert grades(root)["ada"].marks["why"].rubric is None
    assert sum(pile.is_waiting for pile in work.piles("why")) == 4


@pytest.mark.parametrize(
    ("items", "typed"),
    [([], "-1"), ([], "nan"), ([], "1e0"), ([1], "2.5"), ([2], "-3"), ([], "1,000,5")],
)
def test_points_that_cannot_be_meant_save_nothing(root, work, items, typed):
    with pytest.raises(CourseError, match="points"):
        work.save([change(work, "dee", [1]), change(work, "ada", items, typed)], "Ann")
    assert scores(root) == {}


def test_any_run_of_marks_edits_and_undos_adds_up(root, work):
    random, points = Random(13), [3, 2, -1]
    history = {student: [] for student in ("ada", "dee", "eve")}
    for _ in range(60):
        student, number = random.choice(list(history)), random.randrange(3)
        match random.choice(["mark", "mark", "edit", "undo"]):
            case "mark":
                items = random.sample([1, 2, 3], number + 1)
                mark = change(work, student, items)
                assert work.save([mark], "Ann") == work.save([mark], "Ann") == {}  # sent twice
                history[student].append((mark.visit, items))
            case "edit":
                points[number] = random.choice([0.5, 1, 4] + [-2] * (number > 0))
                item = list(work.items("why").values())[number]
                work.rubric.change("why", item, replace(item, points=points[number]))
            case "undo" if history[student]:
                work.take_back("why", history[student].pop()[0])
        sums = {
            s: sum(points[n - 1] for n in marks[-1][1]) for s, marks in history.items() if marks
        }
        assert scores(root) == {student: min(max(total, 0), 5) for student, total in sums.items()}


def test_edits_keep_the_files_comments_and_cause_no_regrade(root, work):
    path, before = root / "solutions/task/rubric.toml", fingerprint(work.course, "task")
    first, second, _ = work.items("why").values()
    work.save([change(work, "ada", [1, 2])], "Ann")
    work.rubric.change("why", first, replace(first, comment='A "cause", $\\alpha$.'))
    work.rubric.change("why", second, None)
    work.rubric.change("sketch", None, Item("new", -1, "No labels."))
    with pytest.raises(Conflict):
        work.rubric.change("why", first, replace(first, points=1))
    assert "# Agreed at the meeting." in path.read_text()
    assert "# the main thing" in path.read_text()
    written = tomllib.loads(path.read_text())
    assert [item["comment"] for item in written["why"]] == ['A "cause", $\\alpha$.', "Too long."]
    assert [item["points"] for item in written["sketch"]] == [2, -1]
    mark = grades(root)["ada"].marks["why"]
    assert (mark.points, mark.rubric.items[0].comment) == (5, 'A "cause", $\\alpha$.')
    assert fingerprint(work.course, "task") == before
    assert not grades(root)["ada"].stale


def test_marks_follow_their_items_through_an_edit_of_the_file(root, work):
    work.save([change(work, "ada", [2])], "Ann")
    tables = RUBRIC.replace("points = 2", "points = 1.5").split("[[why]]\n")[:0:-1]
    text = "".join(f"[[why]]\n{table}" for table in [tables[1], tables[0], tables[2]])
    (root / "solutions/task/rubric.toml").write_text(text, "utf-8-sig", newline="\r\n")
    assert work.follow_changes()
    assert scores(root) == {"ada": 1.5}


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("points = 2", "points = 1,5", "not valid TOML"),
        ("points = 2", "points = 20", "Item 2 of why: 20 points is out of range"),
        ("points = 2", "point = 2", "'point' is not one of its keys"),
        ("[[why]]", "[[how]]", "no written question 'how'"),
        ("Too long.", "", "needs a comment"),
    ],
)
def test_a_wrong_rubric_is_refused_and_left_alone(root, old, new, said):
    (path := root / "solutions/task/rubric.toml").write_text(RUBRIC.replace(old, new))
    with pytest.raises(CourseError, match=f"rubric.toml: .*{said}"):
        Classwork(Course.open(root), "task")
    assert path.read_text() == RUBRIC.replace(old, new)


def test_the_demo_leaves_the_real_rubric_alone(root):
    work = Classwork(Course.open(root), "task", demo=True)
    work.rubric.change("why", None, Item("new", 1, "Tried out."))
    assert len(work.items("why")) == 4
    assert (root / "solutions/task/rubric.toml").read_text() == RUBRIC


@pytest.mark.parametrize("name", [path.parent.name for path in ROOT.glob("solutions/*/*.ipynb")])
def test_each_shipped_question_has_a_rubric_from_nothing_to_full_marks(name, tmp_path):
    questions = read_questions(replace(Course.open(ROOT), grading=tmp_path), name)
    file = RubricFile(ROOT / "solutions" / name / "rubric.toml", questions)
    for key, question in questions.items():
        assert question.text and question.model
        assert sum(max(item.points, 0) for item in file.items(key)) >= question.max_points
        assert min(item.points for item in file.items(key)) <= 0
    assert not list((ROOT / "notebooks" / name).glob("*rubric*"))


def test_a_harsh_marker_stands_out_and_chance_does_not():
    def found(**given):
        rows = [(marker, points) for marker, marks in given.items() for points in marks]
        piles = [
            SimpleNamespace(row=SimpleNamespace(manual_score=p, is_ours=True, marker=m))
            for m, p in rows
        ]
        return {each.marker: (each.mean, each.stands_out) for each in averages(piles, 5)}

    assert found(Ann=[4, 5] * 5, Bo=[1, 2] * 5)["Bo"] == (1.5, True)
    assert found(Ann=[0, 5] * 5, Bo=[0, 4] * 5)["Bo"] == (2, False)


def test_a_long_answer_is_shown_to_its_end():
    assert "the very end" in markdown("Words. " * 5000 + "the very end")
    assert "the very end" in markdown("A line.\n" * 500 + "the very end")


def test_typed_text_and_a_groups_members_reach_the_marker(work):
    pile = next(pile for pile in work.piles("why") if pile.row.student == "ada")
    submission = replace(pile.answer.entry.submission, typed="<b>See", members=("ada", "zed"))
    answer = replace(pile.answer, entry=replace(pile.answer.entry, submission=submission))
    values = {"pile": replace(pile, answer=answer), "everyone": [submission], "holder": ""}
    hidden, shown = (render("answer", names=names, **values) for names in (False, True))
    assert "&lt;b&gt;See" in hidden
    assert "Group of 2" in hidden
    assert ("zed" in hidden, "zed" in shown) == (False, True)
    assert answer.version != pile.answer.version


def test_a_task_in_the_second_of_two_notebooks_is_marked(empty):
    task = cell(
        "Say more.\n\n=== BEGIN MARK SCHEME ===\nAnything.\n=== END MARK SCHEME ===",
        "why",
        "markdown",
        3,
    )
    task["metadata"]["nbgrader"] |= {"task": True, "grade": False}
    masters = {"one": MASTER[:4], "two": [cell("# Part two", kind="markdown"), task]}
    for name, cells in masters.items():
        made = filled_in(write_master(empty, "task", cells, name), double=RIGHT)
        made["cells"] = [*made["cells"], cell(f"My own cell in {name}.", kind="markdown")]
        hand_in(empty / "class/ada/task", {name: made})
    run(empty, "autograder", "grade", "task", "class", "--jobs=1")
    work = Classwork(Course.open(empty), "task")
    assert (work.questions["two/why"].text.strip(), work.questions["two/why"].model) == (
        "Say more.",
        "Anything.",
    )
    (pile,) = work.piles("two/why")
    assert "My own cell in two." in render("answer", pile=pile, everyone=[], holder="", names=False)
    work.rubric.change("two/why", None, Item("more", 2.5, "Says more."))
    work.save([change(work, "ada", [1], question="two/why")], "Ann")
    marks = grades(empty)["ada"].marks
    assert (marks["one/why"].points, marks["two/why"].points) == (None, 2.5)
    assert marks["two/why"].rubric.items[0].comment == "Says more."

    made["cells"][-1] = cell("Another text.", kind="markdown")
    hand_in(empty / "class/ada/task", {"two": made})
    run(empty, "autograder", "grade", "task", "class", "--jobs=1")
    assert grades(empty)["ada"].marks["two/why"].outdated


def test_the_marker_reads_the_question_as_students_did(empty):
    asked = cell("Why? ([[points of why]] points)", kind="markdown")
    write_master(empty, "task", [asked, cell("So.", "why", "markdown", points=3, solution=True)])
    assert read_questions(Course.open(empty), "task")["why"].text == "Why? (3 points)"


@pytest.mark.parametrize(
    "command",
    [
        "term",
        "export task --into sheet.csv --output filled.csv",
        "grade task inbox",
        "decide task ben --grade 1 --reason Agreed",
    ],
)
def test_grades_leave_with_the_rubric_as_its_file_now_has_it(root, work, command):
    work.save([change(work, "ada", [2])], "Ann")
    (root / "solutions/task/rubric.toml").write_text(RUBRIC.replace("points = 2", "points = 1.5"))
    (root / "sheet.csv").write_text("Username,task [Total Pts: 9 Score] |1\nada,\n")
    run(root, "autograder", *command.split())
    assert scores(root) == {"ada": 1.5}
