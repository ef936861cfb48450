"""The marking page in a real browser, by keyboard."""

import signal

from classroom import WINDOWS, grade, needs_posix
from markers import MARKUP, Marker, grades, notebook, scores, serving

from autograder.course import Course
from autograder.record.decisions import read_decisions

TEAM = ("--marker", "Ann", "--marker", "Bo")


def feedback(root, student):
    return (root / f"grading/feedback/{student}/task/task.html").read_text()


def test_one_marker_from_the_first_answer_to_the_last_review(root, chromium):
    with serving(root) as server:
        ann = Marker(chromium, server.links[0], viewport={"width": 1280, "height": 720})
        page = ann.page
        assert page.locator(".typeset").bounding_box()["y"] < 150
        assert "Because of the model answer." in ann.text("#guide")
        assert page.locator("#guide math").count() == 1

        ann.find("frac")
        assert page.locator(".typeset mfrac").count() == 1
        assert "ada" not in ann.text("#answer")
        ann.press("n")
        assert "ada" in ann.text("#answer")
        ann.press("n", "o")
        assert "return x + x" in ann.text("#notebook")
        ann.press("o")

        for typed, points in [("0,5", 0.5), ("3,5", 3.5)]:
            ann.type("a", typed, "Escape")
            ann.saved()
            assert scores(root) == {"ada": points}
        for typed, why in [("3/5", "not a number"), ("45", "out of range")]:
            ann.type("a", typed, "Enter")
            assert why in ann.text("#refusal")
            assert ann.text("#status") == "Not saved"
            assert page.locator(".typeset mfrac").count() == 1
            assert scores(root) == {"ada": 3.5}
            ann.press("Escape")
        ann.type("a", "2")
        page.hover("#adjustment")
        page.mouse.wheel(0, -300)
        ann.press("Escape")
        ann.type("c", "Say *why*.", "Control+Enter")
        assert scores(root) == {"ada": 2}

        ann.find("same words")
        assert "2 identical answers" in ann.text("#answer")
        ann.press("1", "3", "c", "ArrowDown", "Enter", "Control+Enter")
        assert scores(root) == {"ada": 2, "ben": 2, "cai": 2}
        assert grades(root)["cai"].marks["why"].rubric.comment == "Say *why*."
        ann.press("u")
        assert "same words" in ann.text(".typeset")
        assert scores(root) == {"ada": 2}

        ann.press("1", "Enter")
        for _ in range(4):
            ann.press("2", "Enter")
        assert "All done" in ann.text("#answer")
        assert scores(root) == {"ben": 3, "cai": 3} | dict.fromkeys(
            ["ada", "dee", "eve", "fay", "gus"], 2
        )

        ann.press("e")
        page.locator("#editor [name=points]").nth(1).fill("1,5")
        ann.press("Enter")
        page.wait_for_selector("#editor form:last-child :focus")
        ann.press("Escape")
        assert scores(root)["dee"] == scores(root)["gus"] == 1.5
        assert "points = 1.5" in (root / "solutions/task/rubric.toml").read_text()

        ann.press("q")
        assert page.locator("#answer img").evaluate("img => img.naturalWidth") == 40
        ann.press("q")
        ann.find("module")
        assert "import own_helpers" in ann.text("#answer")
        ann.press("t", "ArrowDown")
        ann.type("Tab", "3", "Enter")
        ann.sees("output", "out of range")
        ann.type("Backspace", "1", "Enter")
        ann.sees("#answer", "set doubles to 1")
        ann.press("a", "Enter")
        ann.sees("#answer h2", "settled")
        ann.press("Enter")
        assert "cut short" in ann.text("#answer")
        ann.type("g", "4", "Tab")
        page.keyboard.type("Shown in person.\n")
        ann.sees("#answer h2", "settled")
        assert ann.errors == []
    decided = [(d.student, d.kind) for d in read_decisions(Course.open(root))]
    assert decided == [("gus", "test"), ("gus", "settle"), ("hal", "grade")]
    assert (grades(root)["gus"].status, grades(root)["hal"].total) == ("graded", 4)
    assert server.process.returncode == 0 or WINDOWS
    assert "Gives an example." in feedback(root, "dee")


def test_two_markers_share_the_work_and_never_overwrite_each_other(root, chromium):
    with serving(root, *TEAM) as server:
        ann, bo = (Marker(chromium, link) for link in server.links)
        handed = []
        for _ in range(3):
            handed += [ann.text("#answer h2"), bo.text("#answer h2")]
            for marker, key in [(ann, "1"), (bo, "2")]:
                marker.press(key)
            for marker in (ann, bo):
                marker.press("Enter")
        assert len(set(handed)) == 6
        rows = bo.page.locator("#progress tr").all_inner_texts()
        assert [row.split()[:3] for row in rows[1:]] == [["Ann", "3", "3"], ["Bo", "3", "2"]]

        for marker in (ann, bo):
            marker.find("frac")
        assert "Ann has this answer" in bo.text("#answer")
        ann.press("3")
        ann.saved()
        theirs = scores(root)["ada"]
        bo.type("c", "Mine")
        bo.sees("#conflict", f"Ann has since given this answer {theirs:g} point")
        bo.sees("#theirs", "Too long.")
        bo.page.keyboard.type(" may do")  # letters that are also keys
        bo.press("Control+Enter")
        assert bo.page.input_value("#comment") == "Mine may do"
        assert scores(root)["ada"] == theirs
        bo.press("Escape", "m")
        bo.saved()
        assert scores(root)["ada"] == theirs + 1

        ann.press("u")
        assert "not undone" in ann.text("#answer")
        assert "Marked by Bo" in ann.text("#answer")

        for marker in (ann, bo):
            marker.press("q", "q")
        assert ann.text("#answer h2") != bo.text("#answer h2")
        for marker in (ann, bo):
            marker.find("cut short")
        for marker, points, outcome in [(ann, "1", "settled"), (bo, "2", "nothing was decided")]:
            marker.type("g", points, "Tab")
            marker.page.keyboard.type("Seen.\n")
            marker.sees("#answer", outcome)
        assert (grades(root)["hal"].total, grades(root)["hal"].final.who) == (1, "Ann")
        assert ann.errors == bo.errors == []


@needs_posix
def test_nothing_is_lost_to_a_reload_a_kill_or_a_regrade(root, chromium):
    with serving(root) as server:
        ann = Marker(chromium, server.links[0])
        ann.find("frac")
        ann.type("c", "Before the reload.")
        ann.reload()
        assert ann.page.input_value("#comment") == "Before the reload."
        ann.type("a", "4")
        ann.reload()
        assert (ann.page.input_value("#adjustment"), ann.text("#status")) == ("4", "Not saved")
        ann.press("2")
        ann.saved()

        server.stop(signal.SIGKILL)
        assert "Gives an example." in feedback(root, "ada")
        ann.press("1", "Enter")
        assert "Not saved: kept in this browser" in ann.text("#status")
        assert scores(root) == {"ada": 2}
        ann.page.goto("about:blank")
        server.start()
        ann.page.goto(server.links[0])
        ann.settle()
        assert scores(root) == {"ada": 5}

        ann.find("is why")
        ann.press("1")
        ann.saved()
        grade(root, {"dee": notebook(root, "A better answer.")}, "--jobs=1", assignment="task")
        ann.press("2")
        ann.sees("#conflict", "handed in another answer")
        ann.sees("#answer", "A better answer.")
        ann.press("d")
        assert grades(root)["dee"].status == "needs_review"
        ann.press("s")
        ann.saved()
        assert (scores(root)["dee"], grades(root)["dee"].status) == (3, "graded")
        assert ann.errors == []


def test_students_content_is_inert_and_the_page_fetches_nothing(root, chromium):
    with serving(root, "--marker", MARKUP[:30]) as server:
        ann = Marker(chromium, server.links[0], color_scheme="dark")
        page = ann.page
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 24, 29)"
        ann.find("attachment")
        assert page.locator("#answer img").evaluate("img => img.naturalWidth") == 40
        ann.find("planted")
        assert "<script>" in ann.text(".typeset")
        assert page.locator("#answer a").count() == 0
        ann.type("c", MARKUP, "Escape", "1", "e")
        page.keyboard.type("1")
        ann.press("Tab")
        page.keyboard.insert_text(MARKUP)
        ann.press("Enter")
        ann.sees("#items", "planted")
        for keys in [
            ("Escape", "n", "o"),
            ("o", "l"),
            ("Escape", "Enter"),
            ("q",),
            ("q",),
            ("Enter",),
        ]:
            ann.press(*keys)
            assert page.locator(".planted").count() == 0
        assert page.title() == "Marking task"
        origin = server.links[0].partition("/token=")[0]
        assert [url for url in ann.requests if not url.startswith((origin, "data:"))] == []
