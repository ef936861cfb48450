"""Cells as statements, and what depends on what."""

import pytest

from autograder.syntax.cells import salvage, shows_value
from autograder.syntax.dependencies import closure, only_defines, read_before_set
from autograder.syntax.statements import parse


@pytest.mark.parametrize(
    ("source", "kind", "binds", "alters", "reads"),
    [
        ("def f(x):\n    return g(x) + k", "function", "f", "", "g k"),
        ("def f():\n    raise NotImplementedError()", "stub", "f", "", "NotImplementedError"),
        ("def f():\n    global n\n    n += 1", "action", "f", "n", "n"),
        ("import os.path", "import", "os", "", ""),
        ("k = -1", "constant", "k", "", ""),
        ("row[0].x = y", "action", "", "row", "row y"),
        ("d = {k: [v for v in k] for k in ks}", "action", "d", "", "ks"),
        ("ys = [x for x in xs]", "action", "ys", "", "xs"),
    ],
)
def test_a_statements_names(source, kind, binds, alters, reads):
    (statement,) = parse(source)
    assert statement.kind == kind
    names = statement.binds, statement.alters, statement.reads
    assert names == tuple(set(text.split()) for text in (binds, alters, reads))


def test_a_typo_does_not_sink_its_neighbours():
    sound, (typo,) = salvage("%time a = 1\ndef f(x)\n    return x\nb = 2")
    assert [statement.source for statement in sound] == ["a = 1", "b = 2"]
    assert (typo.name, typo.line) == ("f", "def f(x)")


def test_the_closure_follows_reads_and_changes_only():
    statements = parse("a = 1\nb = [a]\nc = 3\nb[0] = d\nd = 4\nprint(b)")
    assert closure(statements, ["b"]) == ({0, 1, 3, 4}, {"a", "b", "d"})


def test_a_cell_needs_what_it_reads_before_it_sets_it():
    assert read_before_set(parse("x = x + 1\nfor i in xs:\n    y = i\nz = y")) == {"x", "xs"}


@pytest.mark.parametrize(
    "source",
    ["def f(seen=[]): ...", "@cache\ndef f(): ...", "def f(): open('a')", "import os", "k = f()"],
)
def test_what_other_code_can_sway_is_no_mere_definition(source):
    assert only_defines(*parse("def f(x=1):\n    return x"))
    assert not only_defines(*parse(source))


def test_a_semicolon_hides_the_value():
    assert shows_value("a; b  # c;")
    assert not shows_value("b;  # c\n")
