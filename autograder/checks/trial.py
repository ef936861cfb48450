"""Calling one function on the public examples, each at most once and only when asked."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import values
from .diagnosis import Raised, Stopped
from .frames import Labelled, is_frame
from .question import Example, Question
from .serialization import decode
from .values import Component, Flat

Unpacking = Callable[
    [Any, list[Component]], list[Component]
]  # (returned value, expected parts) -> its parts


@dataclass(frozen=True)
class CallResult:
    value: Any = None
    raised: Raised | None = None
    changed: dict[str, Any] = field(default_factory=dict)  # overwritten inputs, as they became


class NoResult(LookupError):
    """The call raised, or its result has the wrong form."""


def as_returned(value: Any, expected: list[Component]) -> list[Component]:
    """Several results may come in anything that unpacks into as many."""
    is_series = is_frame(value) and value.ndim == 1
    unpacks = is_series or isinstance(value, tuple | list)
    unpacks |= isinstance(value, np.ndarray) and value.ndim > 0
    if len(expected) > 1 and unpacks and len(value) == len(expected):
        return [values.read(item) for item in value]
    return [values.read(value)]


def call(
    question: Question, function: Callable[..., Any], inputs: Mapping[str, Any], keywords: list[str]
) -> CallResult:
    """On copies of the inputs, with the result as the question reads it."""
    given = {name: copy.deepcopy(value) for name, value in inputs.items()}
    named = {name: value for name, value in given.items() if name in keywords}
    try:
        value = function(*(given[name] for name in given if name not in named), **named)
        if question.reads and value is not None:
            value = question.reads(value, copy.deepcopy(inputs))
    except Exception as error:
        return CallResult(raised=Raised.of(error))
    return CallResult(value, changed={k: v for k, v in given.items() if _differs(v, inputs[k])})


def _differs(now: Any, before: Any) -> bool:
    if is_frame(before):
        return not before.equals(now)
    if isinstance(before, np.ndarray):
        return now.shape != before.shape or now.tobytes() != before.tobytes()
    return isinstance(before, list | dict | set) and values.show(now, 17) != values.show(before, 17)


class Trial:
    """One function's behaviour. Signs ask it what passes, and what came back."""

    def __init__(self, question: Question, recorded: dict[str, Any], function: Callable[..., Any]):
        self.question = question
        self.recorded = recorded
        self.function = function
        self.unpacking: Unpacking = as_returned
        self.usual = [example for example in question.examples if not example.final]
        self.examples = sorted(question.examples, key=lambda example: example.final)
        self.answers = dict(zip(question.examples, map(decode, recorded["expected"]), strict=True))
        self.wanted = {
            example: [values.read(x) for x in (answer if isinstance(answer, tuple) else [answer])]
            for example, answer in self.answers.items()
        }
        self.right = {example: values.flat(parts) for example, parts in self.wanted.items()}
        self._changes: Callable[[Example], dict[str, Any]] = lambda example: {}
        self._outcomes: dict[Example, CallResult] = {}
        self._marks: dict[Example, Flat] = {}
        self._passed: dict[Example, bool] = {}

    def passes(self, *examples: Example) -> bool:
        """Whether the results are right, whatever became of the inputs."""
        for example in examples:
            if example not in self._passed:
                self._passed[example] = self._passes(example)
            if not self._passed[example]:
                return False
        return True

    def got(self, example: Example, **changes: Any) -> Any:
        """The result as a float array, or a tuple of them; with `changes`, of another call."""
        trial = self.with_inputs(lambda _: changes) if changes else self
        if not trial.fits(example):
            raise NoResult(example.holds)
        return _unwrapped(trial.parts(example))

    def returned(self, example: Example, **changes: Any) -> Any:
        """The result itself, whatever its form; with `changes`, of another call."""
        outcome = (self.with_inputs(lambda _: changes) if changes else self).outcome(example)
        if outcome.raised:
            raise NoResult(example.holds)
        return outcome.value

    def wrong_parts(self, example: Example) -> list[int]:
        """Which of several results are wrong, counting from 0."""
        pairs = enumerate(zip(self.parts(example), self.wanted[example], strict=True))
        gaps = {at: values.distance(values.flat([x]), values.flat([y])) for at, (x, y) in pairs}
        return [at for at, gap in gaps.items() if gap > example.tolerance]

    def expected(self, example: Example) -> Any:
        return _unwrapped(self.wanted[example])

    def raised(self, example: Example) -> Raised | None:
        return self.outcome(example).raised

    def outcome(self, example: Example) -> CallResult:
        if example not in self._outcomes:
            inputs = {**example.inputs, **self._changes(example)}
            keywords = self.recorded["keywords"]
            try:
                self._outcomes[example] = call(self.question, self.function, inputs, keywords)
            except Stopped as stopped:
                stopped.example = example
                raise
        return self._outcomes[example]

    def parts(self, example: Example) -> list[Component]:
        outcome = self.outcome(example)
        if outcome.raised:
            return [f"raised {outcome.raised.kind}"]
        parts = self.unpacking(outcome.value, self.wanted[example])
        # Labels count only where the master's result has them: a series will do for an array.
        counted = [at for at, part in enumerate(self.wanted[example]) if isinstance(part, Labelled)]
        return [
            np.asarray(part) if isinstance(part, Labelled) and at not in counted else part
            for at, part in enumerate(parts)
        ]

    def mark(self, example: Example) -> Flat:
        if example not in self._marks:
            self._marks[example] = values.flat(self.parts(example))
        return self._marks[example]

    def fits(self, example: Example) -> bool:
        """Whether the result has the right form, whatever its numbers."""
        return bool(self.mark(example)[0] == self.right[example][0])

    def first_wrong(self) -> Example | None:
        return next((e for e in self.examples if not e.probe and not self.passes(e)), None)

    def tried(self) -> list[Example]:
        """The usual examples, and the final ones too if they are what fails."""
        wrong = self.first_wrong()
        return self.examples if wrong and wrong.final else self.usual

    def with_unpacking(self, unpacking: Unpacking) -> "Trial":
        """The same calls, read another way."""
        other = copy.copy(self)
        other.unpacking, other._marks, other._passed = unpacking, {}, {}
        return other

    def with_inputs(self, changes: Callable[[Example], dict[str, Any]]) -> "Trial":
        """New calls with some inputs changed, held against the same expected results."""
        other = copy.copy(self)
        other._changes, other._outcomes, other._marks, other._passed = changes, {}, {}, {}
        return other

    def _passes(self, example: Example) -> bool:
        got, right = self.mark(example), self.right[example]
        if values.distance(got, right) > example.tolerance:
            return False
        pairs = zip(got[1:], right[1:], strict=True)
        return not example.exact_zeros or all(x == 0 for x, y in pairs if y == 0)


def _unwrapped(parts: list[Component]) -> Any:
    plain = [part.in_order() if isinstance(part, Labelled) else part for part in parts]
    return plain[0] if len(plain) == 1 else tuple(plain)
