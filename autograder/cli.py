"""The command line. It imports a command's module only once that command is chosen."""

import argparse
import gc
import importlib
import logging
import os
import sys
from pathlib import Path
from typing import Any

from autograder.errors import CourseError

log = logging.getLogger(__name__)


def main() -> int:
    """Run the command in `sys.argv`, and return the exit status."""
    options = vars(_parser().parse_args())
    name = options.pop("command")
    if options.pop("debug", False):
        _log_to_stderr()
        log.debug("autograder %s, Python %s: %s %s", _version(), sys.version, name, options)
    # Each core gets a judge of its own, and a forked process must not inherit busy threads.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    gc.set_threshold(10_000)  # or a fifth of the time to import goes on looking for cycles
    try:
        if "jobs" in options:
            options["sandbox"] = _sandbox(name, options.pop("no_sandbox", False))
        if name != "init":
            from autograder.course import Course

            options["course"] = Course.open(Path.cwd())
        importlib.import_module(f"autograder.commands.{name}").run(**options)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        from autograder.full_disk import full_disk

        full = full_disk(error)
        if not (full or isinstance(error, CourseError | OSError)):
            raise
        log.debug("The command failed", exc_info=True)
        print(f"autograder: {full or error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        log.debug("The command was stopped", exc_info=True)
        print("\nStopped. The same command carries on from here.", file=sys.stderr)
        return 130
    return 0


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(relativeCreated)6d ms %(name)s: %(message)s"))
    ours = logging.getLogger("autograder")  # not the root: the libraries would drown it out
    ours.addHandler(handler)
    ours.setLevel(logging.DEBUG)


def _version() -> str:
    from importlib.metadata import entry_points

    scripts = entry_points(group="console_scripts", name="autograder")
    return next((script.dist.version for script in scripts if script.dist), "(not installed)")


class _PrintVersion(argparse.Action):
    """argparse's own action would need the version looked up on every run."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        print(f"autograder {_version()}")
        parser.exit()


def _sandbox(command: str, no_sandbox: bool) -> str:
    """Only `grade` runs students' code. The other commands run the instructor's own."""
    from autograder.run.sandbox import landlock_problem

    if not hasattr(os, "fork"):
        raise CourseError("Grading does not run on Windows itself. Run it in WSL 2.")
    trusted = no_sandbox or (command != "grade" and landlock_problem())
    return "none" if trusted else "landlock"


def _parser() -> argparse.ArgumentParser:
    every = argparse.ArgumentParser(add_help=False)
    every.add_argument(
        "--debug",
        action="store_true",
        default=argparse.SUPPRESS,  # or a command's default would undo a --debug before it
        help="log each step to stderr, and show an error's traceback",
    )
    parser = argparse.ArgumentParser(
        prog="autograder",
        description="Release and grade notebook assignments. Run it in a course folder.",
        parents=[every],
    )
    parser.add_argument(
        "--version",
        action=_PrintVersion,
        nargs=0,
        default=argparse.SUPPRESS,
        help="print the version",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(
        name: str, summary: str, *parents: argparse.ArgumentParser
    ) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=summary, parents=[*parents, every]
        )

    one, any_, engine = (argparse.ArgumentParser(add_help=False) for _ in range(3))
    one.add_argument("assignment", metavar="ASSIGNMENT", help="a folder's name in solutions/")
    any_.add_argument(
        "assignment", metavar="ASSIGNMENT", nargs="?", help="a folder's name in solutions/"
    )
    engine.add_argument(
        "--jobs", type=_count, default=_cores(), metavar="N", help="cores to use (default: all)"
    )

    command("demo", "grade a made-up class, leaving real grades alone", any_, engine)
    command("init", "write a fresh course folder").add_argument("folder", metavar="DIR", type=Path)
    command("verify", "check the tests against right and wrong solutions", any_, engine)
    command("release", "verify, write notebooks/ and zip the students' handout", any_, engine)

    grade = command("grade", "grade; write the gradebook, feedback, CSV and report", one, engine)
    grade.add_argument(
        "path", metavar="PATH", type=Path, help="an LMS zip, a folder, or one notebook"
    )
    grade.add_argument("--json", dest="json_only", action="store_true", help="print only JSON")
    grade.add_argument(
        "--no-sandbox", action="store_true", help="run unconfined; only for work that you trust"
    )

    mark = command("mark", "open nbgrader's formgrader, to mark written answers", any_)
    mark.add_argument("--port", type=_count, default=8888, help="if taken, a nearby one is used")
    mark.add_argument(
        "--no-browser", dest="browser", action="store_false", help="only print the address"
    )

    export = command("export", "fill in the grade sheet downloaded from the LMS", one)
    for flag, summary in (
        ("--into", "the sheet; it is not changed"),
        ("--output", "the filled copy"),
    ):
        export.add_argument(flag, metavar="FILE", type=Path, required=True, help=summary)
    export.add_argument("--column", default="", metavar="TITLE", help="the column to fill in")
    export.add_argument("--out-of", default="", metavar="POINTS", help="the column's maximum")
    export.add_argument(
        "--match", action="append", metavar="STUDENT=SHEET_ID", help="say who is who; repeatable"
    )

    command("gradescope", "build the zip that Gradescope takes", one)
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"should be a whole number, 1 or more, not {text!r}")
    return int(text)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
