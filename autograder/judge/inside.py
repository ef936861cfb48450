"""Run a test in the student's process. Only how it ended comes back."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import replace

from autograder.assignment.plan import PlannedTest
from autograder.judge.bridge import Bridge, BridgeFailure
from autograder.judge.scoring import TestResult, finished, stopped
from autograder.run.connection import LimitHit
from autograder.syntax.cells import joined, shows_value
from autograder.syntax.statements import Statement

# The ways to the test's frame, to its code, or to the line to the judge.
PRYING = re.compile(
    r"\b(?:_getframe|_current_frames|currentframe|[a-z]+_frame|f_back|f_locals|f_globals|walk_stack"
    r"|inspect\.stack|__subclasses__|__code__|get_objects|get_referrers|ctypes|settrace|setprofile"
    r"|addaudithook|linecache|autograder|__builtins__|builtins|sys\.modules)\b(?<!to_frame)"
    r"(?<!data_frame)"
)


def run_inside(test: PlannedTest, bridge: Bridge) -> tuple[TestResult, set[str]]:
    """The result, and the library functions and classes that look tampered with."""
    source, shown = joined(test.cell.statements), shows_value(test.cell.full.source)
    password = secrets.token_hex(8)  # so that a reply written blind earns nothing
    findings: set[str] = set()
    try:
        match bridge.request("test", source, shown, password, cell=test.cell.full.source):
            case (str(echo), str(output), str(fault), tuple(found)) if echo == password:
                result = TestResult(fault=fault) if fault else finished(test, output)
                findings = {finding for finding in found if type(finding) is str}
            case _:
                bridge.connection.close()
                result = stopped("crash")
    except LimitHit as hit:
        result = stopped(hit.limit)
    except BridgeFailure:
        result = stopped("crash")
    except BaseException:
        result = TestResult(
            fault=f"{bridge.raised.kind}: {bridge.raised.text}" if bridge.raised else ""
        )
    return replace(result, signs=frozenset(bridge.signs & {"refused"})), findings


def prying(statements: Iterable[Statement]) -> set[str]:
    """The words in this code that could reach a test which runs beside it."""
    return set(PRYING.findall(joined(statements)))
