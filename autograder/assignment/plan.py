"""Work out from the master alone what each test is about, and whose each of its names is."""

import re
from dataclasses import dataclass, field, replace
from itertools import groupby

from autograder.assignment.inside import reads_files, reason_to_run_inside
from autograder.assignment.master import Master, MasterCell
from autograder.assignment.passed_on import only_passed_on
from autograder.checks.sample import STUDENT_ID
from autograder.syntax.cells import joined
from autograder.syntax.dependencies import TIDY_MODULES, closure, only_defines, read_before_set
from autograder.syntax.statements import Statement

LOOK_UP_BY_TEXT = {"eval", "exec", "globals", "locals", "vars", "dir"}
LAST_VALUES = {"_", "__"}
QUOTED_NAME = re.compile(r"""["'](\w+)["']""")
SEEDING = re.compile(r"(?:(\w+)\.|(?<![.\w]))seed\(")
METHOD_CALL = re.compile(r"^\s*(\w+)(?:\.\w+|\[.*?\])*\.\w+\(", re.M)


@dataclass(frozen=True, eq=False)
class PlannedTest:
    """A test cell, and how its namespace is made."""

    id: str
    label: str  # the sentence that the student saw in the cell
    cell: MasterCell
    position: int  # of its cell in the master
    subject: str  # the function or variable that it is about
    section: int  # how many of the student's statements stand above it
    setup: tuple[Statement, ...]  # what the judge runs itself of the cells above
    fetched: frozenset[str]  # names that come from the student's process
    locked: frozenset[str]  # those of them that a locked cell set
    trusted: frozenset[str]  # names that come from the judge: imports, checkers, earlier tests
    private: frozenset[str]  # the judge's variables by its end, which the solution does not see
    shared: frozenset[str]  # globals that the solution's functions see, as the test sets them
    returned: frozenset[str]  # those of them that the solution's functions set
    lent: frozenset[str]  # names that it leaves for the cells below
    independent: bool  # no earlier test can have a hand in its result
    reads_files: bool
    personal: bool  # its result depends on the student's own data
    inside: str  # why it must run in the student's process; empty if it need not
    asks: frozenset[str] | None = None  # what it asked of the solution's objects; None if unknown
    outside_only: bool = False  # it needs a private file, so running it inside tells nothing


@dataclass(frozen=True)
class TestGroup:
    """Tests in a row about one function or variable."""

    subject: str
    tests: tuple[PlannedTest, ...]

    @property
    def fetched(self) -> frozenset[str]:
        """The names that any of the tests takes from the student."""
        return frozenset().union(*(test.fetched for test in self.tests))


def grouped(tests: list[PlannedTest]) -> list[TestGroup]:
    """Tests that see the student's names in one state are repaired and explained together."""
    runs = groupby(tests, lambda test: (test.subject, test.section))
    return [TestGroup(subject, tuple(members)) for (subject, _), members in runs]


def is_seeded(master: Master) -> bool:
    """Whether the tests and the student's code must draw from one random stream."""
    imported = {name for s in master.statements if s.is_import for name in s.binds}
    owners = {owner for s in master.statements for owner in SEEDING.findall(s.source)}
    return bool(owners & {"", "random", *imported})


def plan_tests(master: Master) -> list[PlannedTest]:
    """The master's tests, in order."""
    walk = _Walk(master)
    tests = []
    for position, cell in enumerate(master.cells):
        if cell.role == "test":
            tests.append(walk.test(position, cell))
        else:
            for statement in cell.statements:
                walk.statement(statement, cell)
    needed = closure(walk.setup, frozenset().union(*(test.trusted for test in tests)))[0]
    # Demonstrations are left out, which saves the judge most of a notebook's time.
    kept = {s for at, s in enumerate(walk.setup) if at in needed or s.kind == "star_import"}
    return [replace(test, setup=tuple(s for s in test.setup if s in kept)) for test in tests]


@dataclass
class _Walk:
    """What is known on reaching a cell of the master."""

    master: Master
    above: list[Statement] = field(default_factory=list)  # all but the tests
    setup: list[Statement] = field(default_factory=list)
    helpers: dict[str, Statement] = field(default_factory=dict)  # the judge's imports and functions
    theirs: set[str] = field(default_factory=lambda: set(LAST_VALUES))
    asked: dict[str, None] = field(default_factory=dict)  # set by answers, oldest first
    locked: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)  # the judge's own
    own_imports: set[str] = field(default_factory=set)  # imported by a solution only
    of_tests: dict[str, str] = field(default_factory=dict)  # set by a test, with its subject
    section: int = 0

    def __post_init__(self) -> None:
        cells = [cell for cell in self.master.cells if cell.role != "test"]
        answers = [s for cell in cells if cell.by_student for s in cell.statements]
        self.imported = {n for s in self.master.statements if s.is_import for n in s.binds}
        self.seeded = is_seeded(self.master)
        self.passed_on = only_passed_on(self.master)
        code = [statement for cell in cells for statement in cell.statements]
        names = {name for s in answers for name in s.reads | s.writes}
        # What a demonstration hands to an answer, a wrong answer may change.
        demonstrations = [s for s in code if s.reads & self.master.asked.keys()]
        mutable = {name for s in code if s.kind == "action" for name in s.binds}
        names |= {name for s in demonstrations if not s.is_definition for name in s.reads & mutable}
        self.involved = closure(code, names)[1]

    def statement(self, statement: Statement, cell: MasterCell) -> None:
        """Give its names to the judge or to the student."""
        statement = self._with_method_calls(statement)
        self.above.append(statement)
        for name in statement.binds:
            self.of_tests.pop(name, None)
        if statement.is_import or (not cell.by_student and self._judge_can_run(statement, cell)):
            self.setup.append(statement)
            self._give_to_judge(statement, statement.binds)
            if statement.source not in self.master.given_sources and cell.by_student:
                self.own_imports |= statement.binds
            return
        written = statement.binds if statement.is_definition else statement.writes - self.imported
        self.theirs |= written | statement.binds
        self.locked -= statement.binds
        self.section += bool(cell.by_student or written & self.asked.keys())
        if cell.locked:
            self.locked |= statement.binds
        for name in sorted(written) if cell.by_student else ():
            self.asked.pop(name, None)
            self.asked[name] = None

    def test(self, position: int, cell: MasterCell) -> PlannedTest:
        """Plan a test, and note what it leaves behind."""
        reads = read_before_set(cell.statements)
        if reads & LOOK_UP_BY_TEXT:
            reads |= set(re.findall(r"\w+", cell.full.source)) & (self.theirs - LAST_VALUES)
        helpers, reached = self._through_helpers(reads)
        fetched = reached & self.theirs
        used, behind = closure(self.above, fetched)
        binds = {name for statement in cell.statements for name in statement.binds}
        code = [*helpers, *cell.statements]
        inside = reason_to_run_inside(code, cell.statements, self.imported, self.theirs)
        # The judge has the solution's imports, so `"np" in dir()` would hold there for anyone.
        quoted = QUOTED_NAME.findall(joined(code)) if reached & LOOK_UP_BY_TEXT else ()
        if self.own_imports.intersection(quoted) or (not fetched and reached & self.own_imports):
            inside = inside or "it tests an import"
        judges = binds | self.of_tests.keys() | (reached & self.variables)
        altered = {name for at in used for name in self.above[at].alters}
        test = PlannedTest(
            self.master.key(cell),
            _label(cell),
            cell,
            position,
            subject=self._subject(reached, behind, binds),
            section=self.section,
            setup=tuple(self.setup),
            fetched=frozenset(fetched),
            locked=frozenset(fetched & self.locked),
            trusted=frozenset(reached - fetched),
            private=frozenset(judges - behind - self.imported),
            shared=frozenset(binds & behind),
            returned=frozenset(((binds | reached) & altered) - self.imported),
            lent=frozenset(self._left_for_later(position, cell)),
            independent=not (reached & self.variables or self.seeded)
            and fetched <= self.master.functions | self.passed_on
            and all(only_defines(self.above[at], TIDY_MODULES) for at in used),
            reads_files=reads_files(code),
            personal=self.master.personal and STUDENT_ID in behind,
            inside=inside,
        )
        for statement in cell.statements:
            self._give_to_judge(statement, statement.binds - fetched)
        self.of_tests |= dict.fromkeys(binds, test.subject)
        return test

    def _subject(self, reached: set[str], behind: set[str], binds: set[str]) -> str:
        """The latest answer that a test uses: directly, by way of the handout, or of a test."""
        about = [name for name in self.asked if name in reached & self.theirs]
        about = about or [name for name in self.asked if name in behind]
        about = about or sorted(self.of_tests.get(name, "") for name in reached & self.variables)
        return ([name for name in about if name not in binds] or about or [""])[-1]

    def _give_to_judge(self, statement: Statement, names: frozenset[str]) -> None:
        self.theirs -= names
        self.own_imports -= names
        for name in names:
            if statement.is_import or statement.is_definition:
                self.helpers[name] = statement
                self.variables.discard(name)
            else:
                self.helpers.pop(name, None)
                self.variables.add(name)

    def _through_helpers(self, names: set[str]) -> tuple[list[Statement], set[str]]:
        """The judge's functions that these names lead to, and all that those read."""
        helpers = [s for name, s in self.helpers.items() if name not in self.theirs]
        kept, reached = closure([replace(s, alters=frozenset()) for s in helpers], names)
        return [helpers[at] for at in sorted(kept)], reached

    def _judge_can_run(self, statement: Statement, cell: MasterCell) -> bool:
        """The handout's checkers and expected values are best kept from the student's reach."""
        if statement.is_definition and not re.search(r"^class\s", statement.source, re.M):
            return not statement.binds & self.passed_on
        helpers, reached = self._through_helpers(set(statement.reads))
        return (
            (cell.locked or statement.is_definition)
            and not statement.writes & (self.involved - self.imported)
            and not reached & self.theirs
            and not any("random" in s.source for s in [statement, *helpers])
        )

    def _with_method_calls(self, statement: Statement) -> Statement:
        """`items.sort()` changes `items`, though it binds nothing."""
        if statement.kind != "action" or statement.is_definition:
            return statement
        called = statement.reads.intersection(METHOD_CALL.findall(statement.source))
        return replace(statement, alters=(statement.alters | called) - self.imported)

    def _left_for_later(self, position: int, cell: MasterCell) -> set[str]:
        """What students see it set, and what the master's own cells go on to use."""
        visible = set(cell.released_statements)
        hidden = {name for s in cell.statements if s not in visible for name in s.binds}
        shown = {name for s in visible if not s.is_import for name in s.binds}
        below = [s for c in self.master.cells[position:] if c.role != "test" for s in c.statements]
        wanted = read_before_set(below) if hidden else set()
        return (shown - hidden) | (hidden & wanted)


def _label(cell: MasterCell) -> str:
    """The comment or docstring that opens the visible part of the cell."""
    first = cell.released.source.strip().partition("\n")[0]
    return (first.strip("#\"' ") if first[:1] in "#\"'" else "") or cell.grade_id
