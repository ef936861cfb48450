"""Run test cells. One passes only if it ran to its end here."""

import ast
import contextlib
import signal
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from numbers import Real
from types import CodeType
from typing import Any

from autograder.assignment.plan import Group, Test
from autograder.checks.plain import NotPlain
from autograder.judge.student import Student
from autograder.run.child import NoShell, seed_everything
from autograder.run.connection import LimitHit
from autograder.syntax.statements import Statement


@dataclass(frozen=True)
class Outcome:
    points: float
    limit: str = ""
    fault: str = ""  # may quote hidden inputs: for the author, never for a student


def fresh_namespace() -> dict[str, Any]:
    seed_everything()
    return {"__name__": "__main__", "get_ipython": NoShell, "display": print}


def run_group(
    group: Group, student: Student, namespace: dict[str, Any], seconds: float
) -> list[Outcome]:
    outcomes = []
    fetched: set[str] = set()
    for test in group.tests:
        student.begin()
        obstacles: list[str] = []
        try:
            with own_time_limit(seconds):
                for name in sorted(test.uses - fetched):
                    obstacles += _fetch(name, student, namespace, fetched)
                outcomes.append(Outcome(_run(test, namespace)))
        except LimitHit as hit:
            outcomes.append(Outcome(0, hit.limit, f"it hit the limit {hit.limit!r}"))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest's failures are not `Exception`s
            fault = f"{type(error).__name__}: {str(error).strip()}"
            crossing = isinstance(error, NotPlain) or obstacles
            reason = obstacles[0] if obstacles else str(error)
            outcomes.append(Outcome(0, "", f"cannot cross: {reason}" if crossing else fault))
    return outcomes


@contextlib.contextmanager
def own_time_limit(seconds: float) -> Iterator[None]:
    """A returned value can send the test's own code into a loop."""

    def stop(*_: object) -> None:
        raise LimitHit("seconds")

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _fetch(name: str, student: Student, namespace: dict[str, Any], fetched: set[str]) -> list[str]:
    """Put a student's name in the namespace, or say what keeps it out."""
    namespace.pop(name, None)
    try:
        namespace[name] = student.get(name, lambda: sorted(fetched - namespace.keys()))
        fetched.add(name)
    except NotPlain as error:
        return [f"`{name}`: {error}"]
    except Exception:
        # Shadow any built-in of that name, which could otherwise pass the test.
        namespace[name] = _Undefined(name)
    return []


class _Undefined:
    def __init__(self, name: str) -> None:
        self._name = name

    def _refuse(self, *args: Any, **kwargs: Any) -> Any:
        raise NameError(f"name {self._name!r} is not defined")

    __call__ = __bool__ = __eq__ = __ne__ = __getattr__ = _refuse


def _run(test: Test, namespace: dict[str, Any]) -> float:
    for statement in test.prelude:
        with contextlib.suppress(Exception):  # as in a notebook, the next cell still runs
            exec(_compiled((statement,))[0], namespace)
            eval(_compiled((statement,))[1], namespace)
    body, last = _compiled(test.cell.statements)
    exec(body, namespace)
    value = eval(last, namespace)
    # nbgrader reads a number that ends the cell as partial credit.
    if type(value) in (int, float) and isinstance(value, Real) and not value < 0:
        if not value <= test.cell.points:
            raise ValueError(f"the cell's value {value} is more than its points")
        return float(value)
    return test.cell.points


@cache
def _compiled(statements: tuple[Statement, ...]) -> tuple[CodeType, CodeType]:
    """The code up to a closing expression, and that expression."""
    module = ast.parse("\n".join(statement.source for statement in statements))
    last = ast.parse("None", mode="eval")
    if module.body and isinstance(closing := module.body[-1], ast.Expr):
        last.body = closing.value
        module.body.pop()
    # optimize=0 keeps the asserts even under `python -O`.
    return compile(module, "<test>", "exec", optimize=0), compile(last, "<test>", "eval")
