"""Loading an author's files, and recording from them."""

import json
import sys

import pytest

from autograder.authoring.guide import Guide, load_guide
from autograder.authoring.recording import Recording, write_checks
from autograder.authoring.variants import load_alternatives, load_mistakes
from autograder.errors import CourseError


def test_a_plain_assignment_needs_none_of_the_files(tmp_path):
    assert load_guide(tmp_path) == Guide()
    assert load_mistakes(tmp_path, {}) == load_alternatives(tmp_path, {}) == []
    assert Recording(tmp_path, {}, "").outputs == {}


def test_the_guide_loads_and_leaves_no_alias_behind(toy):
    guide = load_guide(toy.folder)
    assert (guide.forbidden, guide.questions["damp"].needs) == (("scipy",), ["total"])
    assert "checks" not in sys.modules


def test_a_variant_is_a_whole_cell(toy):
    assert load_mistakes(toy.folder, toy.reference)[0].code == (
        "def damp(x, k):\n    return x / (2.25 - k), total(x)"
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        (
            "mistakes.py",
            '{"(2 + k)"',
            '{"(3 + k)"',
            "damp, minus: the edit of .* no longer applies",
        ),
        ("mistakes.py", '{"(2 + k)"', '{"x"', "occurs 3 times"),
        ("mistakes.py", '"(2.25 - k)"', '"(("', "minus: SyntaxError"),
        ("mistakes.py", '"too-large"', '"minus"', "used twice"),
        ("mistakes.py", '"too-large"', '"huge"', "too-large: it needs a message"),
        ("mistakes.py", '"shout", "wh', '"yell", "wh', "graded functions are total, damp, shout"),
        ("mistakes.py", "MISTAKES =", "ERRORS =", "MISTAKES should be a list of Mistake"),
        ("examples.py", '["total"]', '["sum"]', "damp needs 'sum'"),
        ("examples.py", 'penalty="k"', 'penalty="lam"', "which no example passes"),
        ("examples.py", '{"word": ""}', '{"word": 3}', "example 2 of shout.*AttributeError"),
        ("examples.py", '["scipy"]', "scipy", r"examples.py, line \d+: NameError"),
    ],
)
def test_an_authors_slip_is_named(toy, file, old, new, complaint):
    path = toy.folder / file
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(CourseError, match=complaint):
        toy.record()


def test_the_record_is_repeatable_json_without_code(toy):
    text = json.dumps(toy.record())
    assert json.loads(text) == toy.recorded
    assert "2 + k" not in text and "def " not in text


def test_only_what_really_changed_is_rewritten(toy):
    folder = toy.folder / "checks"

    def stamps():
        return {path.name: path.stat().st_ino for path in folder.iterdir()}

    before = stamps()
    toy.reference["total"] = "def total(x):\n    return sum(x) * (1 + 1e-13)"
    write_checks(toy.folder, toy.record())
    assert stamps() == before

    (folder / "retired.py").touch()
    toy.reference["total"] = "def total(x):\n    return sum(x) * 1.001"
    write_checks(toy.folder, toy.record())
    assert {name for name, stamp in stamps().items() if stamp != before[name]} == {"recorded.json"}
