"""A notebook's namespace, with as much of IPython as cells and tests rely on."""

import ast
import builtins
import codeop
import contextlib
import io
import linecache
import random
import re
import shutil
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

from autograder.run import figures

CELL_FILE = "<cell {}>"
REAL_PRINT = print


class Printed(io.TextIOBase):
    """Keeps the start of what is printed, and drops a flood at almost no cost."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.room = 0
        self._kept: list[str] = []

    def write(self, text: str) -> int:
        if self.room > 0:
            self._kept.append(text[: self.room])
            self.room -= len(text)
        return len(text)

    def take(self) -> str:
        """What has been kept since the last time."""
        text, self._kept = "".join(self._kept), []
        return text


def _print_unless_full(*args: Any, file: Any = None, **options: Any) -> None:
    stream = file or sys.stdout
    if type(stream) is not Printed or stream.room > 0:
        REAL_PRINT(*args, file=file, **options)


_print_unless_full.__name__ = _print_unless_full.__qualname__ = "print"


class NoShell:
    """Stands in for IPython. Magics do nothing, and shell commands are passed over."""

    def __init__(self) -> None:
        self.passed_over = False

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *args, **kwargs: None

    def system(self, command: str) -> None:
        """`!command`. Installing a library that is here already would change nothing."""
        self.passed_over |= " install " not in command

    def getoutput(self, command: str) -> NoReturn:
        """`lines = !command`."""
        raise PermissionError("shell commands are not run while grading")

    @contextlib.contextmanager
    def capture(self) -> Iterator[Any]:
        """`%%capture name`."""
        from IPython.utils.capture import CapturedIO

        out, errors = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(errors):
            yield CapturedIO(out, errors)


def fresh_namespace(shell: NoShell) -> dict[str, Any]:
    """As in a notebook, it is `__main__`, which is where unittest and pickle look for things."""
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(main)["__builtins__"] = builtins
    vars(builtins).update(get_ipython=lambda: shell, display=lambda *args, **kwargs: None)
    # The same submission must always earn the same points.
    random.seed(0)
    np.random.seed(0)
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]
    return vars(main)


def split_closing_expression(source: str) -> tuple[ast.Module, ast.Expression]:
    """A cell's code up to its value, and that value's expression."""
    module, last = ast.parse(source), ast.parse("None", mode="eval")
    if module.body and isinstance(closing := module.body[-1], ast.Expr):
        last.body = closing.value
        module.body.pop()
    return module, last


class Interpreter:
    """Runs code as cells of one notebook. Make one in the student's process only."""

    def __init__(self) -> None:
        self.shell = NoShell()
        self.names = fresh_namespace(self.shell)
        self.stand_ins: dict[str, Any] = {}
        self.stdout, self.stderr = sys.stdout, sys.stderr = Printed(), Printed()
        self._compile = codeop.Compile()  # it remembers `from __future__ import`
        self._compile.flags = 0
        self._files = 0
        self._cells, self._values = [""], dict[int, Any]()
        vars(builtins).update(In=self._cells, _ih=self._cells, Out=self._values, _oh=self._values)
        vars(builtins).update(_="", __="", print=_print_unless_full)
        # Confinement refuses chmod, and a copy in the scratch folder has no use for it.
        shutil.copymode = shutil.copystat = lambda *args, **kwargs: None

    def begin_cell(self, source: str, room: int) -> None:
        """As under Jupyter, the last cell's figures are closed."""
        figures.discard()
        vars(builtins).update(_i=self._cells[-1], _ii="".join(self._cells[-2:-1]))
        self._cells.append(source)
        self.stdout.room = self.stderr.room = room

    def run(self, source: str, shown: bool) -> Any:
        """If the code's value is `shown`, it is returned, and becomes `_`."""
        self._files += 1
        file = CELL_FILE.format(self._files)
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        body, last = split_closing_expression(source) if shown else (source, None)
        try:
            exec(self._compile(body, file, "exec"), self.names)  # type: ignore[arg-type]
            value = last and eval(self._compile(last, file, "eval"), self.names)  # type: ignore[arg-type]
        except SyntaxError as error:
            if error.filename == file and re.search("'(await|async)", error.msg):
                raise PermissionError("`await` is not run: an event loop needs sockets") from None
            raise
        finally:
            self.names.update(self.stand_ins)
        if value is not None:
            vars(builtins).update(_=value, __=vars(builtins)["_"])
            self._values[len(self._cells) - 1] = value
        return value

    def stand_in(self, source: str, names: list[str]) -> None:
        """Put right helpers in place of the student's own."""
        namespace: dict[str, Any] = {}
        exec(source, namespace)
        self.stand_ins = {name: namespace[name] for name in names}
        self.names.update(self.stand_ins)
