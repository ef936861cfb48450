"""Recording outputs at release, so that the visible checks ship no solver code."""

import inspect
import json
import math
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from autograder import checks
from autograder.authoring.files import own_checks
from autograder.authoring.guide import Guide, load_guide
from autograder.authoring.variants import Variant, load_mistakes
from autograder.checks import Question, Trial, families, known
from autograder.checks.matching import diagnosis_of, no_warnings
from autograder.checks.serialization import NotData, decode, encode
from autograder.checks.student import Sink, figures_apart
from autograder.checks.trial import call
from autograder.checks.values import simplified
from autograder.errors import CourseError
from autograder.files import write_whole

RECORDED = "recorded.json"
ABOUT = "assignment.json"


class Recording:
    """The solution and each known mistake, run on the public examples in this process."""

    def __init__(self, folder: Path, reference: Mapping[str, str], setup: str) -> None:
        """`setup` is what the `reference` solutions need of the handout's cells."""
        guide, self._folder = load_guide(folder), folder
        self._mistakes = load_mistakes(folder, reference)
        _refuse_strays(folder, guide, reference, self._mistakes)
        self._trials: dict[Variant, Trial] = {}
        self._right: dict[str, Any] = {"__name__": "__main__"}
        with self._running():
            for source in (setup, *(reference[n] for n in reference if n not in guide.own_results)):
                exec(source, self._right)
            self.outputs = {name: self._outputs(each) for name, each in guide.questions.items()}

    def names(self) -> list[list[str]]:
        """What the checks call each of the known mistakes, in order."""
        with self._running():
            return [_named(self._trials[mistake]) for mistake in self._mistakes]

    @contextmanager
    def _running(self) -> Iterator[None]:
        os.environ["MPLBACKEND"] = "Agg"  # a solution that draws must open no window
        with chdir(self._folder), no_warnings(), redirect_stdout(Sink()), own_checks():
            try:
                yield
            except CourseError as error:
                raise CourseError(f"{self._folder.name}/{error}") from None

    def _outputs(self, question: Question) -> dict[str, Any]:
        function = figures_apart()(self._right[question.function])
        parameters = inspect.signature(function).parameters.values()
        given = {name for example in question.examples for name in example.inputs}
        for name in given.difference(p.name for p in parameters):
            raise CourseError(f"examples.py: {question.function} has no parameter {name!r}.")
        keywords = [
            p.name for p in parameters if p.default is not p.empty or p.kind is p.KEYWORD_ONLY
        ]
        mistakes = [each for each in self._mistakes if each.function == question.function]
        recorded = {
            "keywords": keywords,
            "expected": _expected(question, function, keywords),
            "messages": _messages(question, mistakes),
            "known": [],
        }
        found: list[list[Any]] = []
        for mistake in mistakes:
            trial = self._trials[mistake] = Trial(
                question, recorded, _defined(mistake, self._right)
            )
            if _needs_a_record(mistake, trial):
                entry = [mistake.id, known.behaviour(trial)]
                if not any(same_but_for_rounding(entry, other) for other in found):
                    found.append(entry)
        recorded["known"] = found  # only now, so that no mistake above was named by another's
        return recorded


def _refuse_strays(
    folder: Path, guide: Guide, reference: Mapping[str, str], mistakes: list[Variant]
) -> None:
    for name in guide.questions.keys() - reference.keys():
        raise CourseError(f"{folder.name}/examples.py: {name} is not a graded function.")
    for name in guide.own_results.keys() - reference.keys():
        raise CourseError(f"{folder.name}/examples.py: {name} is not a variable of an answer.")
    for name in {mistake.function for mistake in mistakes} - guide.questions.keys():
        raise CourseError(f"{folder.name}/mistakes.py: {name} has no question in examples.py.")


def _needs_a_record(mistake: Variant, trial: Trial) -> bool:
    has_sign = mistake.id in trial.question.signs
    if has_sign and "random" in mistake.code:
        return False  # Its outputs would differ from one release to the next.
    if mistake.id in families.MESSAGES and mistake.id in _named(trial):
        return False
    failed = trial.first_wrong()
    # One final example says too little to overrule the sign that was written for it.
    return bool(failed and known.is_telling(trial) and not (failed.final and has_sign))


def _named(trial: Trial) -> list[str]:
    return [finding.id for finding in diagnosis_of(trial).mistakes]


def _expected(question: Question, function: Callable[..., Any], keywords: list[str]) -> list[Any]:
    results = []
    for number, example in enumerate(question.examples, 1):
        where = f"examples.py: on example {number} of {question.function}, the master's solution"
        outcome = call(question, function, example.inputs, keywords)
        if outcome.raised:
            raise CourseError(f"{where} raises {outcome.raised.kind}: {outcome.raised.text}")
        if outcome.changed:
            raise CourseError(f"{where} changes its input {', '.join(outcome.changed)}.")
        try:
            results.append(encode(outcome.value))
        except NotData as error:
            raise CourseError(f"{where} returns what cannot be recorded: {error}.") from None
    return results


def _messages(question: Question, variants: list[Variant]) -> dict[str, list[str]]:
    messages = {v.id: [v.message or families.MESSAGES.get(v.id, ""), v.lecture] for v in variants}
    for mistake in [*messages, *question.signs]:
        if not messages.get(mistake, [families.MESSAGES.get(mistake)])[0]:
            raise CourseError(f"mistakes.py: {question.function}, {mistake}: it needs a message.")
    return messages


def _defined(variant: Variant, right: dict[str, Any]) -> Callable[..., Any]:
    names = dict(right)
    try:
        exec(variant.code, names)
    except Exception as error:
        raise CourseError(
            f"mistakes.py: {variant.function}, {variant.id}: {type(error).__name__}: {error}"
        ) from None
    function = figures_apart()(names[variant.function])
    return lambda *args, **kwargs: simplified(function(*args, **kwargs))


def checks_files(recorded: dict[str, Any], about: dict[str, Any]) -> dict[str, bytes]:
    """The `checks` package with an assignment's data, by path."""
    modules = sorted(Path(checks.__file__).parent.glob("*.py"))
    texts = {path.name: path.read_text("utf-8") for path in modules}
    for name, data in {RECORDED: recorded, ABOUT: about}.items():
        texts[name] = json.dumps(data, ensure_ascii=False, separators=(",", ":")) + "\n"
    return {f"checks/{name}": text.encode() for name, text in texts.items()}


def write_checks(
    folder: Path, recorded: dict[str, Any], about: dict[str, Any] | None = None
) -> None:
    """Refresh `folder/checks/`, leaving alone each file that is already right."""
    files = {folder / name: data for name, data in checks_files(recorded, about or {}).items()}
    for stale in set(folder.glob("checks/*.py")) - files.keys():
        stale.unlink()
    with suppress(OSError, ValueError):
        path = folder / "checks" / RECORDED
        if same_but_for_rounding(json.loads(path.read_bytes()), recorded):
            del files[path]
    for path, content in files.items():
        if not path.is_file() or path.read_bytes() != content:
            write_whole(path, content)


def same_but_for_rounding(old: Any, new: Any) -> bool:
    """Equal, but for the last digits, which differ between machines."""
    if old == new:
        return True
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=1e-7, abs_tol=1e-10) or (old != old and new != new)
    if isinstance(old, list) and isinstance(new, list):
        if old[:1] == ["array"] and old[:-1] == new[:-1]:
            return same_but_for_rounding(decode(old).tolist(), decode(new).tolist())
        return len(old) == len(new) and all(map(same_but_for_rounding, old, new))
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(
            same_but_for_rounding(old[key], new[key]) for key in old
        )
    return False
