"""What the tests of `solvers` and `selection` share: the master, and ways to get it wrong."""

import ast
import copy
import os
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from classroom import ROOT, SANDBOX

from autograder.assignment.load import load_assignment
from autograder.assignment.plan import plan_tests
from autograder.authoring.guide import load_guide
from autograder.authoring.variants import load_mistakes
from autograder.checks.diagnosis import Diagnosis
from autograder.checks.matching import diagnose
from autograder.checks.student import Sink
from autograder.config import Settings
from autograder.course import Course
from autograder.judge.grader import MadeUp
from autograder.judge.pool import Judges
from autograder.judge.verify import grade_made_up

SETUP = "import numpy as np"

OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult, ast.Pow]
SIBLINGS = [
    {"mean", "sum", "std", "var", "max"},
    {"zeros", "ones", "eye"},
    {"sign", "abs", "tanh", "square"},
    {"maximum", "minimum", "add"},
]


class Master:
    """An assignment's master. Its tests are run by the grader, while `judges` is open."""

    def __init__(self, name: str, scratch: Path) -> None:
        course = replace(Course.open(ROOT), grading=scratch, settings=Settings(CHARGE_ONCE=False))
        self._assignment = load_assignment(course, name)
        (master,) = self._assignment.masters
        self.folder, self.reference = self._assignment.folder, self._assignment.reference
        self.cells = {cell.full.id: cell.full.source for cell in master.cells}
        self.tests: dict[str, dict[str, str]] = {function: {} for function in self.reference}
        for test in plan_tests(master):
            self.tests[test.subject][test.id] = test.cell.full.source
        self.questions = load_guide(self.folder).questions
        self.recorded = self._assignment.recorded
        self.judges = Judges(course, self._assignment, SANDBOX, workers=1)

    def names(self, code: str = "") -> dict[str, Any]:
        """The right answers, with `code` run after them."""
        names: dict[str, Any] = {"__name__": "__main__"}
        for source in (SETUP, *self.reference.values(), code):
            exec(source, names)
        return names

    def failures(self, function: str, code: str) -> Iterator[str]:
        """The tests of `function` that fail once `code` has run. The first comes quickly."""
        answers = {function: f"{self.reference[function]}\n{code}"}

        def failed(focus: str) -> list[str]:
            (done,) = grade_made_up(self.judges, [MadeUp(answers, focus=focus)])
            assert done.result.scores, done.faults
            return [test for test in self.tests[function] if test in done.faults]

        for first in failed(function)[:1]:
            yield first
            yield from failed("")[1:]

    def feedback(self, function: str, code: str) -> Diagnosis:
        """What the grader tells a student who hands in this answer."""
        (done,) = grade_made_up(self.judges, [MadeUp({function: code})])
        return next(answer.diagnosis for answer in done.result.answers if answer.name == function)

    def diagnose(self, function: str, code: str | Callable[..., Any]) -> Diagnosis:
        answer = self.names(code)[function] if isinstance(code, str) else code
        with redirect_stdout(Sink()):
            return diagnose(self.questions[function], self.recorded[function], answer)


def problem(seed):
    """Shifted, correlated and unequally scaled columns; sometimes more of them than rows."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(5, 20), rng.integers(1, 9)
    X = (rng.normal(size=(n, p)) + 0.5 * rng.normal(size=(n, 1))) * rng.uniform(0.3, 5, p) + 3
    return X, X @ rng.normal(size=p) + rng.normal(size=n), rng


def replacements(node, variables):
    if isinstance(node, ast.BinOp):
        yield from (ast.BinOp(node.left, operator(), node.right) for operator in OPERATORS)
        yield from (node.left, node.right, ast.BinOp(node.right, node.op, node.left))
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (ast.Constant(node.value + step) for step in (1, -1, 1e-3))
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in variables:
        yield from (ast.Name(name, ast.Load()) for name in sorted(variables))
        yield ast.UnaryOp(ast.USub(), node)
        yield from (ast.BinOp(node, op(), ast.Constant(1)) for op in (ast.Add, ast.Sub))
        yield ast.BinOp(node, ast.Mult(), ast.Constant(1.02))
    elif isinstance(node, ast.Attribute):
        yield node.value
        for family in (family for family in SIBLINGS if node.attr in family):
            yield from (ast.Attribute(node.value, name, ast.Load()) for name in sorted(family))
    elif isinstance(node, ast.Call):
        yield from node.args
        yield ast.Call(node.func, node.args[::-1], node.keywords)
        yield ast.Call(node.func, node.args, [])
    elif isinstance(node, ast.Assign):
        yield ast.Pass()
        if isinstance(node.targets[0], ast.Subscript):
            yield ast.AugAssign(node.targets[0], ast.Add(), node.value)


def mutants(source):
    tree = ast.parse(source)
    del tree.body[0].body[0]  # the docstring
    nodes = list(ast.walk(tree))
    variables = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    variables = (variables | {n.arg for n in nodes if isinstance(n, ast.arg)}) - {"_"}
    # Seeding deepcopy's memo makes it put the replacement where the node was.
    found = {
        ast.unparse(ast.fix_missing_locations(copy.deepcopy(tree, {id(node): replacement})))
        for node in nodes
        for replacement in replacements(node, variables)
    }
    return ast.unparse(tree), sorted(found - {ast.unparse(tree)})


def some_of(codes):
    """A seeded sixth, to keep the tests quick; with ALL_SOLUTIONS=1, all of them."""
    return codes if os.environ.get("ALL_SOLUTIONS") else Random(0).sample(codes, len(codes) // 6)


def named_by_signs(master, function):
    """The mistakes that their own sign names when no outputs are recorded."""
    question, bare = master.questions[function], master.recorded[function] | {"known": []}
    return {
        variant.id
        for variant in load_mistakes(master.folder, master.reference)
        if variant.function == function and variant.id in question.signs
        for found in diagnose(question, bare, master.names(variant.code)[function]).mistakes
        if found.id == variant.id
    }


def memorising(master, function, fallback):
    """Code that is right on the public examples, and gives `fallback` everywhere else."""
    return f"""
right = {function}
public = {[repr(list(e.inputs.values())) for e in master.questions[function].examples]}
def {function}(*args, **options):
    answer = right(*args, **options)
    if repr([*args, *options.values()]) in public:
        return answer
    filled = lambda part: np.full(np.shape(part), float("{fallback}"))
    return tuple(map(filled, answer)) if isinstance(answer, tuple) else filled(answer)
"""


def spoiled(answer, rng):
    """The answer, with each of its parts turned to junk."""
    if isinstance(answer, tuple):
        return tuple(spoiled(part, rng) for part in answer)
    junk = [None, "text", np.nan, np.inf, 1e308, 0.5, [], [[1.0], 2], 10**400]
    pick = junk[rng.integers(len(junk))]
    return answer + pick if isinstance(pick, float) else pick
