"""Text, code and questions, each on its own."""

import random
import time

import pytest
from bs4 import BeautifulSoup
from pages.made_up import CODE, read

from autograder.pages.highlight import highlight
from autograder.pages.question import typeset
from autograder.pages.text import clip, lecture_title, number, percent, prose


def parsed(html):
    return BeautifulSoup(html, "html.parser")


def test_backticks_mark_code_and_nothing_else_is_markup():
    assert prose("`a<b` & *c* `") == "<code>a&lt;b</code> &amp; *c* `"


def test_clipping_says_how_much_is_missing():
    assert clip("abcdef", length=4) == "abcd… (2 more characters)"
    assert clip("a\r\nb\nc", lines=2) == "a\nb… (2 more characters)"


def test_unprintable_characters_are_replaced():
    assert clip("λ\t\0\ud800\u202e") == "λ\t\ufffd\ufffd\ufffd"


def test_numbers_are_short():
    assert [number(value) for value in (0, 10, 0.1 + 0.2, 3000)] == ["0", "10", "0.3", "3,000"]


def test_a_percentage_is_never_rounded_to_none_or_all():
    assert [percent(part, 3000) for part in (0, 1, 2999, 3000)] == ["0%", "<1%", ">99%", "100%"]


@pytest.mark.parametrize(
    ("stem", "title"),
    [("03_the_mean", "Lecture 3: The mean"), ("03", "Lecture 3"), ("intro", "Lecture: Intro")],
)
def test_lecture_titles(stem, title):
    assert lecture_title(stem) == title


def test_only_the_docstring_is_shortened():
    assert read(parsed(highlight(CODE)), ".line") == [
        "def variance(x):",
        '"""Return the sample variance of `x`. …"""',
        "centred = x - x.mean()",
        "return (centred**2).sum() / len(x)",
    ]
    two = 'def f():\n    """One."""\n    return 1\ndef g():\n    """Two."""\n'
    assert parsed(f"<pre>{highlight(two)}</pre>").text == two


def test_a_string_keeps_its_colour_over_several_lines():
    assert read(parsed(highlight("x = '''\nif\n'''\nif x: 1")), ".k") == ["if"]


def test_an_ambiguous_line_is_not_marked():
    assert read(parsed(highlight("a()\nb()\na()", "b()")), ".hll") == ["b()"]
    assert read(parsed(highlight("a()\nb()\na()", "a()")), ".hll") == []


@pytest.mark.parametrize("colour", [True, False])
def test_broken_code_keeps_every_character(colour):
    chance = random.Random(0)
    bits = ['"""', "'''", '"', "'", "#", "\n", " ", "\\", "f", "{", "<b>", "&lt;", "def ", "match "]
    for _ in range(300):
        code = "x" + "".join(chance.choices(bits, k=20)) + "x"
        shown = parsed(f"<pre>{highlight(code, colour=colour)}</pre>")
        assert shown.text == code + "\n"


@pytest.mark.parametrize("unit", [" ", '"""', ':\n """', "match ", "a.", ":#", "1", "f'{"])
def test_odd_code_is_shown_quickly(unit):
    start = time.process_time()
    highlight("x" + unit * 100_000)
    assert time.process_time() - start < 1


@pytest.mark.parametrize("unit", [" ", '"""', "match ", "a.", "1", "f'{", "from ", "\\"])
def test_odd_code_of_many_lines_is_shown_quickly(unit):
    start = time.process_time()
    highlight("x" + (unit * (400 // len(unit)) + "\n") * 150 + "x")
    assert time.process_time() - start < 1


def test_mathematics_becomes_mathml():
    shown = parsed(typeset(r"Is $\lambda_1 < \text{<b>}$ so? $$\frac{a}{b}$$"))
    assert read(shown, "math") == ["λ1<<b>", "ab"]
    assert read(shown, "math[display=block] mfrac") == ["ab"]


def test_broken_mathematics_is_shown_as_typed():
    assert read(parsed(typeset(r"Take $x^$.")), "code") == ["x^"]


def test_mathematics_nested_beyond_reason_is_shown_as_typed():
    tex = "{" * 5000 + "x" + "}" * 5000
    assert read(parsed(typeset(f"${tex}$")), "code") == [tex]


def test_a_question_needs_no_other_file():
    question = "# Title\n![plot](p.png) [next](b.ipynb) [web](https://example.org) <img src=x>"
    shown = parsed(typeset(question))
    assert [tag.name for tag in shown.find_all()] == ["h3", "p", "a"]
    assert read(shown, "p") == ["[plot] next web <img src=x>"]


def test_amounts_are_not_formulas():
    shown = BeautifulSoup(typeset(r"$12 or $30 is not $2\pi$, `$4` or \$5."), "html.parser")
    assert len(shown.select("math")) == 1
    assert shown.text.strip() == "$12 or $30 is not 2π, $4 or $5."


def test_a_formula_cannot_link_or_style():
    html = typeset(r"$\href{javascript:go()}{x} \style{position:fixed}{y}$")
    assert "href=" not in html
    assert "style=" not in html
