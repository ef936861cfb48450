"""How a fresh interpreter becomes a confined child, whether it then forks or not.

It is never told of a master, a test or a submission, because the student's code gets its memory.
"""

import contextlib
import gc
import io
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any, BinaryIO

from autograder.checks import tables  # noqa: F401  (a child cannot read this package)
from autograder.run.child import Child
from autograder.run.libraries import draw_once, preload
from autograder.run.sandbox import Sandbox
from autograder.run.scratch import copy_before_writing


class WarmProcess:
    """Making one does all that need not be done for each child."""

    def __init__(self, options: dict[str, Any], forks: bool) -> None:
        scratch = Path(options["home"], "scratch")
        with contextlib.redirect_stderr(io.StringIO()):  # where their warnings go
            preload(["numpy.linalg", "numpy.random", *options["modules"]])
            if forks:
                with contextlib.suppress(Exception):
                    draw_once()
        self._sandbox = Sandbox(scratch=scratch, **options["sandbox"])
        self._child = Child(**options["child"])
        # Nothing may be imported after this: another student's files may still lie there.
        os.chdir(scratch)
        os.environ.update(HOME=str(scratch), MPLCONFIGDIR=str(scratch))
        sys.dont_write_bytecode = True  # an import would pass for a change to the handout's files
        tempfile.tempdir = sys.path[0] = str(scratch)
        gc.set_threshold(10_000)
        gc.freeze()  # or a forked child's collector would copy every page that it looks at

    def serve(self, requests: BinaryIO, replies: BinaryIO) -> None:
        """Confine this process, tell the judge whether that worked, and serve it for good."""
        null = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(null, standard)
        os.close(null)
        try:
            self._sandbox.enter()
            copy_before_writing()
            problem = ""
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
        replies.write(json.dumps(problem).encode() + b"\n")
        replies.flush()
        if not problem:
            self._child.connect(requests, replies)


def streams(descriptor: int) -> tuple[BinaryIO, BinaryIO]:
    """A socket as two plain files, since a confined child may make no call that is for sockets."""
    return os.fdopen(descriptor, "rb"), os.fdopen(descriptor, "wb", closefd=False)
