"""The three calls in a student's notebook: `check`, `ready` and `summary`."""

import json
import os
import runpy
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from .diagnosis import Diagnosis
from .display import LOOKS, Panel
from .matching import diagnose, no_warnings
from .question import Question
from .student import StudentFunction

Namespace = dict[str, Any]
HIDDEN_TESTS = "Hidden tests will try other inputs, so this is a good sign and not yet a grade."


class NotReady(AssertionError):
    """Raised only under `nbgrader validate`, which knows a failure by its exception."""


@dataclass(frozen=True)
class CheckResult:
    question: Question
    diagnosis: Diagnosis
    function: StudentFunction | None = None
    waits_for: str = ""  # a helper that it calls, and that fails

    @property
    def state(self) -> str:
        return "waiting" if self.waits_for else self.diagnosis.state

    @property
    def headline(self) -> str:
        words = {
            "passed": "passes every visible example",
            "failed": "not right yet",
            "not_attempted": "not attempted",
            "waiting": f"mend `{self.waits_for}` first",
        }
        return f"`{self.question.function}`: {words[self.state]}"


def check(function: Callable[..., Any] | str) -> None:
    """Try your function on the public examples, and say what is wrong if anything is."""
    namespace = sys._getframe(1).f_globals
    results = _results([function], namespace)
    for result in results:
        _panel(result).show()
    _tell_validator(results)


def ready(*functions: Callable[..., Any] | str) -> bool:
    """Whether the functions pass their checks. If not, says which one to go back to."""
    results = _results(list(functions), sys._getframe(1).f_globals)
    unready = [result for result in results if result.state != "passed"]
    if unready:
        panel = Panel("not_attempted", "Not ready: this cell runs your own code")
        for result in unready:
            panel.say(f"{result.headline}. Run this cell again once its check passes.")
        panel.show()
    return bool(results) and not unready


def summary() -> None:
    """Say which functions are ready to hand in."""
    results = _results(list(_assignment()[0]), sys._getframe(1).f_globals)
    states = [result.state for result in results]
    state = states[0] if len(set(states)) == 1 else "waiting"
    panel = Panel(state, f"{states.count('passed')} of {len(states)} functions ready to hand in")
    for result in results:
        panel.say(f"{LOOKS[result.state][0]} {result.headline}")
    panel.say(HIDDEN_TESTS if state == "passed" else "Unfinished work still earns partial credit.")
    panel.show()
    _tell_validator(results)


@cache
def _assignment() -> tuple[dict[str, Question], dict[str, Any]]:
    here = Path(__file__).resolve().parent
    questions = runpy.run_path(str(here.parent / "examples.py"))["QUESTIONS"]
    recorded = json.loads((here / "recorded.json").read_text(encoding="utf-8"))
    return {question.function: question for question in questions}, recorded


def _results(functions: list[Any], namespace: Namespace) -> list[CheckResult]:
    questions = _assignment()[0]
    results = []
    for function in functions:
        # A lambda or a wrapped function has no useful name of its own.
        names = [name for name in questions if namespace.get(name) is function]
        name = function if isinstance(function, str) else next(iter(names), "")
        if name not in questions:
            known = ", ".join(f"`{name}`" for name in questions)
            Panel("waiting", f"There are checks for these functions only: {known}").show()
            return []
        results.append(_checked(questions[name], namespace))
    return results


def _checked(question: Question, namespace: Namespace) -> CheckResult:
    questions, recorded = _assignment()
    if question.function not in namespace:
        return CheckResult(question, Diagnosis("not_attempted"))
    function = StudentFunction(namespace[question.function], namespace)
    diagnosis = diagnose(question, recorded[question.function], function)
    for helper in question.needs if diagnosis.state != "passed" else ():
        broken = helper in questions and _checked(questions[helper], namespace).state != "passed"
        if broken and _calls(question, function, helper, namespace):
            return CheckResult(question, diagnosis, function, waits_for=helper)
    return CheckResult(question, diagnosis, function)


def _calls(question: Question, function: StudentFunction, helper: str, names: Namespace) -> bool:
    """Whether the function reaches for the helper, seen by grade in for it."""
    if helper not in names:
        return False
    original, called = names[helper], set()

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        called.add(helper)
        return original(*args, **kwargs)

    names[helper] = stand_in
    try:
        diagnose(question, _assignment()[1][question.function], function)
    finally:
        names[helper] = original
    return bool(called)


def _panel(result: CheckResult) -> Panel:
    question, panel = result.question, Panel(result.state, result.headline)
    if result.state == "waiting":
        panel.say(
            f"It calls `{result.waits_for}`, which does not pass its own check, so the fault may "
            "not be here at all. Mend that first, then run this check again."
        )
        return panel
    if result.state == "not_attempted":
        panel.say("Put your code in place of `raise NotImplementedError()`, and run both cells.")
    elif result.state == "passed":
        panel.say(HIDDEN_TESTS)
    panel.explain(result.diagnosis)
    if result.function and result.function.output.used:
        panel.say("What your function prints is not shown here. Call it in a cell to see that.")
    if result.function and question.picture and result.state != "not_attempted":
        with no_warnings():
            panel.draw(partial(question.picture, result.function))
    if result.state != "passed":
        panel.offer(question.hints)
    return panel


def _tell_validator(results: list[CheckResult]) -> None:
    unready = [result.headline for result in results if result.state != "passed"]
    if unready and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise NotReady("; ".join(unready))
