"""Every small mechanical change to a solution loses points, unless it changes nothing."""

import ast
import copy

import numpy as np
import pytest

OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult, ast.Pow]
SIBLINGS = [
    {"mean", "sum", "std", "var", "max"},
    {"zeros", "ones", "eye"},
    {"sign", "abs", "tanh", "square"},
    {"maximum", "minimum", "add"},
]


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


def inputs(function, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(7, 4)) * [1, 3, 0.4, 2] + 2, rng.normal(size=7) + 3
    return {
        "soft_threshold": (X.ravel() - 2, 0.8),
        "lasso_cd": (X - X.mean(axis=0), y, 0.1, 3),
        "fit_ridge": (X, y, 2.0),
    }[function]


@pytest.mark.parametrize(
    ("function", "at_least"), [("soft_threshold", 30), ("lasso_cd", 300), ("fit_ridge", 300)]
)
def test_only_equivalent_mutants_survive(solvers, function, at_least):
    original, changed = mutants(solvers.reference[function])
    assert len(changed) >= at_least
    for code in changed:
        survives = next(solvers.failures(function, code), None) is None
        # The visible check must agree: it neither reassures wrong work nor alarms right work.
        assert survives == (solvers.diagnose(function, code).state == "passed"), code
        if survives:
            for seed in range(5):
                got, right = (
                    np.hstack(solvers.names(source)[function](*inputs(function, seed)))
                    for source in (code, original)
                )
                np.testing.assert_allclose(got, right, atol=1e-9, err_msg=code)
