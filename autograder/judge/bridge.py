"""A student's names in a test's namespace: copies of variables, and proxies for functions."""

import builtins
import pickle
import random
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from autograder.checks.serialization import NotData, decode
from autograder.judge.student import Student, rebuilt


class Bridge:
    def __init__(self, student: Student, namespace: dict[str, Any]) -> None:
        self._student, self._namespace = student, namespace
        self.fetched: dict[str, Any] = {}
        self.shared: Iterable[str] = ()  # globals that go with each call and come back
        self.seeded = False  # whether the global random generators do too

    def fetch(self, name: str) -> Any:
        """Also puts it in the namespace. Variables that are one object there are one here."""
        reply = self._student.ask_about(name, ("get", name, list(self.fetched)))
        known = list(self.fetched.values())
        value = self._proxy(name) if "function" in reply else _decode(reply, "value", known)
        self._namespace[name] = self.fetched[name] = value
        return value

    def _proxy(self, name: str) -> Callable[..., Any]:
        def proxy(*args: Any, **kwargs: Any) -> Any:
            shared = {key: self._namespace[key] for key in self.shared if key in self._namespace}
            try:
                arguments = pickle.dumps((args, kwargs, shared))
            except Exception as error:
                raise NotData(f"an argument of {name} is not plain data: {error}") from None
            deleted = sorted(self.fetched.keys() - self._namespace.keys())
            state = (random.getstate(), np.random.get_state()) if self.seeded else None
            reply = self._student.ask_about(name, ("call", name, arguments, deleted, state))
            inputs = [*args, *kwargs.values(), *shared.values()]
            self._apply_effects(reply, inputs, shared)
            if "error" in reply:
                raise rebuilt(reply["error"])
            return _decode(reply, "value", inputs)

        proxy.__name__ = name
        return proxy

    def _apply_effects(
        self, reply: dict[str, Any], inputs: list[Any], shared: Iterable[str]
    ) -> None:
        if "inputs" in reply:
            changed = _decode(reply, "inputs", [])
            names = [None] * (len(inputs) - len(list(shared))) + list(shared)
            for key, original, new in zip(names, inputs, changed, strict=True):
                if not _carried_back(original, new) and key and new is not None:
                    self._namespace[key] = new
        if self.seeded:
            python_state, numpy_state = _decode(reply, "random", [])
            random.setstate(python_state)
            np.random.set_state(numpy_state)
        for kind, text in reply.get("warnings", []):
            category = vars(builtins).get(kind)
            known = isinstance(category, type) and issubclass(category, Warning)
            warnings.warn(str(text), category if known else UserWarning, stacklevel=3)


def _decode(reply: dict[str, Any], key: str, known: list[Any]) -> Any:
    try:
        return decode(reply[key], list(known))
    except Exception:
        raise NotData("the value is not plain data") from None


def _carried_back(original: Any, new: Any) -> bool:
    """Make the test's own object look as the function left it, if it is one that can change."""
    if isinstance(original, np.ndarray) and isinstance(new, np.ndarray):
        if original.size != new.size:
            return False
        if original.shape != new.shape:
            original.shape = new.shape
        if not np.array_equal(original, new):
            original[...] = new
    elif isinstance(original, list) and isinstance(new, list):
        original[:] = new
    elif isinstance(original, dict | set) and type(new) is type(original):
        original.clear()
        original.update(new)
    elif isinstance(original, np.random.Generator):
        original.bit_generator.state = new
    elif isinstance(original, np.random.RandomState):
        original.set_state(new)
    elif isinstance(original, random.Random):
        original.setstate(new)
    else:
        return False
    return True
