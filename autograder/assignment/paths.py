"""The paths that a piece of Python reads and writes, as far as its text shows."""

import ast
import re
from dataclasses import dataclass, field

from autograder.syntax.cells import joined, salvage

UNKNOWN = "\0"  # stands for a part that is known only when the code runs
PLACEHOLDER = re.compile(r"\{[^{}]*\}|%[-\d.]*[sdif]")
JOINING = {"join", "joinpath", "Path", "PurePath", "glob", "rglob", "str", "abspath", "resolve"}
WRITING = re.compile(r"save|imsave|imwrite|write_|dump|to_(?!datetime|numeric)")
WRITING_MAGIC = re.compile(r"^%%(?:write)?file +(\S+)", re.M)
RUNS_MODULE = re.compile(r"(?:^%(?:run|load_ext|aimport) +|import_module\(['\"])([\w.]+)", re.M)


@dataclass
class Paths:
    """Any string may be among them. Only those that fit a file matter."""

    read: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    modules: set[str] = field(default_factory=set)  # by dotted name; a relative one has no lead


def paths_in(sources: list[str]) -> Paths:
    """The sources are cells of one notebook, in order, or one module."""
    walk = _Walk()
    for source in sources:
        walk.visit(ast.parse(joined(salvage(source)[0])))
        walk.paths.written.update(WRITING_MAGIC.findall(source))
        walk.paths.modules.update(RUNS_MODULE.findall(source))
    # `DATA = Path("data")` means the whole folder only if no code picks files from it.
    walk.paths.read.update(path for name, path in walk.variables.items() if name not in walk.used)
    return walk.paths


class _Walk(ast.NodeVisitor):
    def __init__(self) -> None:
        self.paths, self.variables, self.used = Paths(), dict[str, str](), set[str]()

    def visit(self, node: ast.AST) -> None:
        match node:
            case ast.Import(names):
                self.paths.modules.update(alias.name for alias in names)
            case ast.ImportFrom(module, names):
                self.paths.modules.update(f"{module or ''}.{a.name}".lstrip(".") for a in names)
            case ast.Assign([ast.Name(name)], value) if path := self._known(value):
                if name in self.variables.keys() - self.used:
                    self.paths.read.add(self.variables[name])
                self.variables[name] = path
                self.used.discard(name)
            case ast.Call() if target := self._target(node):
                self.paths.written.add(target)
                for other in node.args[1:]:
                    self.visit(other)
            case ast.Subscript(value, ast.Constant()):  # `row["data"]` names no folder
                self.visit(value)
            case ast.expr() if path := self._known(node):
                self.paths.read.add(path)
            case _:
                self.generic_visit(node)

    def _target(self, call: ast.Call) -> str:
        name, owner = _callee(call)
        modes = [*call.args[-1:], *(k.value for k in call.keywords if k.arg == "mode")]
        replaces = any(re.fullmatch("'[wx][bt+]*'", ast.unparse(mode)) for mode in modes)
        if name in ("write_text", "write_bytes") and owner:
            return self._known(owner)
        if (name == "open" and replaces) or WRITING.match(name):
            return next(filter(None, map(self._known, [owner or call.func, *call.args[:1]])), "")
        return ""

    def _known(self, node: ast.expr) -> str:
        path = self._text(node, parts := list[ast.expr]())
        if not path.strip(f"{UNKNOWN}/"):
            return ""
        for part in parts:
            self.generic_visit(part)
        return path

    def _text(self, node: ast.expr, unknown: list[ast.expr]) -> str:
        match node:
            case ast.Constant(str(text)):
                return PLACEHOLDER.sub(UNKNOWN, text)
            case ast.Name(name) if name in self.variables:
                self.used.add(name)
                return self.variables[name]
            case ast.JoinedStr(parts):
                return "".join(self._text(part, unknown) for part in parts)
            case (
                ast.FormattedValue(value)
                | ast.BinOp(value, ast.Mod())
                | ast.Call(ast.Attribute(value, "format"))
            ):
                return self._text(value, unknown)
            case ast.BinOp(left, ast.Add() | ast.Div() as sign, right):
                between = "/" * isinstance(sign, ast.Div)
                return self._text(left, unknown) + between + self._text(right, unknown)
            case ast.Call(_, arguments) if (callee := _callee(node))[0] in JOINING:
                name, owner = callee
                start = self._text(owner, []).strip(UNKNOWN) if owner else ""
                rest = [self._text(argument, unknown) for argument in arguments]
                return "/".join(filter(None, [start, "**" * (name == "rglob"), *rest])) or UNKNOWN
        unknown.append(node)
        return UNKNOWN


def _callee(call: ast.Call) -> tuple[str, ast.expr | None]:
    if isinstance(call.func, ast.Attribute):
        return call.func.attr, call.func.value
    return getattr(call.func, "id", ""), None
