"""Lets `check(f)` answer when `f` is undefined. Python would raise before it made the call."""

import ast
from typing import Any

from .display import ipython


class QuoteUndefined(ast.NodeTransformer):
    """Reads `check(f)` as `check("f")`, where it would otherwise end in a NameError."""

    def __init__(self, namespace: dict[str, Any], calls: list[Any]) -> None:
        self.namespace = namespace
        self.calls = calls

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        for statement in cell.body:
            match statement:
                case ast.Expr(value=ast.Call() as call) | ast.If(test=ast.Call() as call):
                    self._quote(call)
                case _:
                    break  # it may define the function, or another `check`
        return cell

    def _quote(self, call: ast.Call) -> None:
        if any(self.namespace.get(getattr(call.func, "id", "")) is own for own in self.calls):
            for at, argument in enumerate(call.args):
                if isinstance(argument, ast.Name) and argument.id not in self.namespace:
                    call.args[at] = ast.copy_location(ast.Constant(argument.id), argument)


def forgive_undefined(*calls: Any) -> None:
    """From the next cell on."""
    if hasattr(shell := ipython(), "ast_transformers"):
        shell.ast_transformers.append(QuoteUndefined(shell.user_ns, list(calls)))
