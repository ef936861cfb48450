"""Say why a function lost points, from public examples run in a child that saw nothing hidden."""

import builtins
from dataclasses import replace
from typing import Any

from autograder.checks import Question, families
from autograder.checks.diagnosis import Diagnosis, Raised
from autograder.checks.matching import diagnose
from autograder.judge.bridge import Bridge
from autograder.judge.student import StandIns, Student
from autograder.recover.program import Program
from autograder.run.connection import LimitHit
from autograder.syntax.cells import Typo


def undefined(name: str, program: Program, typos: list[Typo]) -> Diagnosis | None:
    """For a name that the notebook never really defines."""
    if any(name in p.statement.writes and p.statement.kind != "stub" for p in program.core):
        return None
    for typo in typos:
        if typo.name == name:
            return Diagnosis("failed", raised=Raised("SyntaxError", typo.message, typo.line))
    return Diagnosis("not_attempted")


def explain(
    name: str,
    question: Question | None,
    recorded: dict[str, Any],
    student: Student,
    program: Program,
    stand_ins: StandIns,
) -> Diagnosis | None:
    own = _observe(name, question, recorded, student, program, StandIns())
    if not stand_ins.names or (own and own.state != "failed"):
        return own
    guarded = {name: _without_quoting(recorded[name])} if question else {}
    helped = _observe(name, question, guarded, student, program, stand_ins)
    return _without_secrets(helped, own, program, stand_ins) if helped else None


def _observe(
    name: str,
    question: Question | None,
    recorded: dict[str, Any],
    student: Student,
    program: Program,
    stand_ins: StandIns,
) -> Diagnosis | None:
    student.use(program, stand_ins)
    student.begin()
    try:
        function = Bridge(student, {}).fetch(name)
    except LimitHit:
        return None
    except Exception:
        errors = [error for placed, error in student.load_errors.items() if placed in program.core]
        return Diagnosis("failed", raised=errors[0]) if errors else None
    if not question or not callable(function):
        return None
    try:
        return diagnose(question, recorded[name], function)
    except LimitHit:
        return None


def _without_quoting(recorded: dict[str, Any]) -> dict[str, Any]:
    """Some messages give the result's shape, and a shape can spell out any text."""
    messages = {id_: (text, "") for id_, text in families.MESSAGES.items()} | recorded["messages"]
    blind = {
        id_: (text.replace("{got}", "something else"), lecture)
        for id_, (text, lecture) in messages.items()
    }
    return recorded | {"messages": blind}


def _without_secrets(
    helped: Diagnosis, own: Diagnosis | None, program: Program, stand_ins: StandIns
) -> Diagnosis:
    """Code that ran beside a right helper could return or raise that helper's source."""
    if own and (helped.example, helped.raised) == (own.example, own.raised):
        return helped
    withheld = f"(shown once you have mended {' and '.join(sorted(stand_ins.names))})"
    example = helped.example and replace(helped.example, got=f"something else {withheld}")
    raised = helped.raised
    if raised:
        lines = {line.strip() for p in program.steps for line in p.statement.source.split("\n")}
        kind = raised.kind if raised.kind in vars(builtins) else "Exception"
        raised = Raised(kind, withheld, raised.line if raised.line in lines else "")
    return replace(helped, example=example, raised=raised)
