"""Run test cells. One passes only if it ran to its end here."""

import ast
import builtins
import contextlib
import signal
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import CodeType, ModuleType
from typing import Any

from autograder.assignment.plan import Group, Test
from autograder.checks.serialization import NotData
from autograder.judge.bridge import Bridge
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
    """As in a notebook, it is `__main__`, which is where unittest looks for its tests."""
    seed_everything()
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(get_ipython=NoShell, display=print)
    return vars(main)


def run_group(
    group: Group, student: Student, namespace: dict[str, Any], seconds: float
) -> list[Outcome]:
    outcomes = []
    bridge = Bridge(student, namespace)
    for test in group.tests:
        student.begin()
        bridge.shared, bridge.seeded = sorted(test.shared), test.seeded
        obstacles: list[str] = []
        try:
            with own_time_limit(seconds):
                for name in sorted(test.uses - bridge.fetched.keys()):
                    obstacles += _fetch(name, bridge, namespace)
                _run_prelude(test, namespace)
                for name in sorted(test.given - bridge.fetched.keys()):
                    # A locked variable may be changed in place, but not swapped for an easier one.
                    if name in test.editable or not student.rebinds(name):
                        with contextlib.suppress(Exception):
                            bridge.fetch(name)
                outcomes.append(Outcome(_run(test, namespace)))
        except LimitHit as hit:
            outcomes.append(Outcome(0, hit.limit, f"it hit the limit {hit.limit!r}"))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest's failures are not `Exception`s
            obstacles += [str(error)] if isinstance(error, NotData) else []
            fault = f"{type(error).__name__}: {str(error).strip()}".rstrip(": ")
            outcomes.append(Outcome(0, "", f"cannot cross: {obstacles[0]}" if obstacles else fault))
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


def _fetch(name: str, bridge: Bridge, namespace: dict[str, Any]) -> list[str]:
    """Put a student's name in the namespace, or say what keeps it out."""
    namespace.pop(name, None)
    try:
        bridge.fetch(name)
    except NotData as error:
        return [f"`{name}`: {error}"]
    except Exception:
        if hasattr(builtins, name):
            namespace[name] = None  # or Python's own would pass the test for them
    return []


def _run_prelude(test: Test, namespace: dict[str, Any]) -> None:
    for statement in test.prelude:
        with contextlib.suppress(Exception):  # as in a notebook, the next cell still runs
            for code in _compiled((statement,)):
                eval(code, namespace)


def _run(test: Test, namespace: dict[str, Any]) -> float:
    body, last = _compiled(test.cell.statements)
    exec(body, namespace)
    value = eval(last, namespace)
    # nbgrader reads a number that ends the cell as partial credit.
    if type(value) in (int, float) and not value < 0:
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
