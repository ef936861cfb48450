"""Questions of the kinds that nbgrader's authors set, with right and wrong answers to each."""

from dataclasses import dataclass

from plain_course import answer, cell, hidden


@dataclass(frozen=True)
class Case:
    """The first right answer is the master's. No two cases share a name."""

    right: list[str]
    wrong: list[str]
    tests: list[str]
    given: str = ""
    inside: bool = False


def raises(call, error):
    return f"try:\n    {call}\nexcept {error}:\n    pass\nelse:\n    raise AssertionError"


def master_cells(names):
    cells = [cell("import math\nimport numpy as np", "setup")]
    for name in names:
        case = CASES[name]
        cells += [cell(case.given, f"{name}_given")] if case.given else []
        cells.append(answer(name, "", case.right[0]))
        cells += [hidden(f"{name}_{n}", test) for n, test in enumerate(case.tests)]
    return cells


STACK = """\
class Stack:
    'Last in, first out.'
    def __init__(self, *items):
        self.items = list(items)
    def push(self, item):
        self.items.append(item)
        return self
    def __len__(self):
        return len(self.items)
    def __eq__(self, other):
        return self.items == other.items
    def __add__(self, other):
        return Stack(*self.items, *other.items)
class Deep(Stack):
    depth = 9"""
OVERDRAWN = """\
class Overdrawn(ValueError):
    def __init__(self, by):
        self.by = by
    def __str__(self):
        return f'short by {self.by}'
def withdraw(balance, sum):
    if sum > balance:
        raise Overdrawn(sum - balance)
    return balance - sum"""
BARS = """\
def bars(heights):
    _, axes = plt.subplots()
    axes.bar(range(len(heights)), heights)
    axes.set_ylabel('count')
    return axes"""
PLAIN = {
    "series": Case(
        [
            "def squares(xs):\n    return [x * x for x in xs]",
            "def squares(xs):\n    import pandas\n    return pandas.Series(xs) ** 2",
            "def squares(xs):\n    return (x * x for x in xs)",
        ],
        ["def squares(xs):\n    return xs", "def squares(xs):\n    return [x * x for x in given]"],
        ["assert list(squares([2, 3])) == [4, 9]"],
    ),
    "symbolic": Case(
        [
            "def third(n):\n    return n / 3",
            "def third(n):\n    import sympy\n    return sympy.Rational(n, 3)",
            "def third(n):\n    from fractions import Fraction\n    return Fraction(n, 3)",
        ],
        ["def third(n):\n    import sympy\n    return sympy.Rational(n, 4)"],
        ["assert abs(third(2) - 2 / 3) < 1e-9", "assert math.isclose(third(1), 1 / 3)"],
    ),
    "temporary": Case(
        [
            "def echo(text):\n    return text",
            "def echo(text):\n    import pathlib, tempfile\n"
            "    with tempfile.TemporaryDirectory() as folder:\n"
            "        pathlib.Path(folder, 'a').write_text(text)\n"
            "        return pathlib.Path(folder, 'a').read_text()",
        ],
        ["def echo(text):\n    return text * 2"],
        ["assert echo('ab') == 'ab'"],
    ),
    "counter": Case(
        ["def rest(bag):\n    return sum(bag.values()) - bag['a']"],
        ["def rest(bag):\n    del bag['a']\n    return sum(bag.values())"],
        [
            "from collections import Counter\nbag = Counter('aab')\n"
            "assert rest(bag) == 1 and bag == Counter('aab')"
        ],
    ),
    "mapping": Case(
        [
            "def tally(x):\n    return {x: 1}",
            "def tally(x):\n    import collections\n"
            "    return collections.defaultdict(lambda: 0, {x: 1})",
        ],
        ["def tally(x):\n    return {x: 2}"],
        ["assert tally('a') == {'a': 1} and tally('b').get('b') == 1"],
    ),
    "recursion": Case(
        ["def count_to(n):\n    return len(range(n))"],
        ["def count_to(n):\n    return n and 1 + count_to(n - 1)"],
        ["assert count_to(5000) == 5000"],
    ),
    "raised": Case(
        ["def root(x):\n    if x < 0:\n        raise TypeError('no')\n    return x ** 0.5"],
        ["def root(x):\n    return TypeError('no') if x < 0 else x ** 0.5"],
        [raises("root(-1)", "TypeError")],
    ),
    "exact_type": Case(
        ["def pair(x):\n    return x, x"],
        [
            "def pair(x):\n    return [x, x]",
            "def pair(x):\n    import collections\n"
            "    return collections.namedtuple('Pair', 'a b')(x, x)",
        ],
        ["assert type(pair(1)) is tuple"],
    ),
    "view": Case(
        ["def head(row):\n    return row[:2].copy()", "def head(row):\n    return row[[0, 1]]"],
        ["def head(row):\n    return row[:2]"],
        ["row = np.arange(4)\nhead(row)[0] = 7\nassert row[0] == 0"],
    ),
    "callback": Case(
        [
            "def twice(f, x):\n    return f(f(x))",
            "def twice(f, x):\n    print(f.__name__)\n    return f(f(x))",
        ],
        ["def twice(f, x):\n    return 2 * f(x)", "def twice(f, x):\n    f(x)\n    return f(f(x))"],
        [
            "seen = []\nassert twice(lambda v: seen.append(v) or v + 3, 1) == 7\n"
            "assert seen == [1, 4] and twice(np.sqrt, 16) == 2",
            raises("twice(lambda v: 1 / v, 0)", "ZeroDivisionError"),
        ],
    ),
    "closure": Case(
        [
            "def adder(k):\n    return lambda x: x + k",
            "def adder(k):\n    import functools, operator\n"
            "    return functools.partial(operator.add, k)",
        ],
        ["def adder(k):\n    return lambda x: x * k"],
        ["assert callable(adder(1)) and list(map(adder(3), [1, 2])) == [4, 5]"],
    ),
    "generator": Case(
        ["def evens():\n    n = 0\n    while True:\n        yield n\n        n += 2"],
        ["def evens():\n    return iter(range(0, 99, 2))", "def evens():\n    yield 0"],
        [
            "import itertools, types\nassert isinstance(evens(), types.GeneratorType)\n"
            "assert list(itertools.islice(evens(), 3)) == [0, 2, 4]"
        ],
    ),
    "printing": Case(
        ["def shout(n):\n    print('ho\\n' * n, end='')"],
        ["def shout(n):\n    return 'ho\\n' * n"],
        [
            "shout(30000)",
            "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as heard:\n"
            "    shout(2)\nassert heard.getvalue() == 'ho\\nho\\n'",
        ],
    ),
}
CASES = PLAIN | {
    "classes": Case(
        [STACK],
        [
            STACK.replace("return self\n", "return Stack(*self.items)\n"),
            STACK.replace("(Stack)", ""),
        ],
        [
            "stack = Stack(1)\nassert stack.push(2) is stack and len(stack) == 2\n"
            "assert isinstance(Deep(), Stack) and Deep.depth == 9 and Stack.__doc__",
            "stack.items.append(3)\nassert stack + Stack() == Stack(1, 2, 3) != Stack()",
        ],
    ),
    "own_exception": Case(
        [OVERDRAWN],
        [OVERDRAWN.replace("raise Overdrawn", "raise ValueError"), OVERDRAWN.replace("sum -", "-")],
        [
            "try:\n    withdraw(1, 3)\nexcept Overdrawn as error:\n"
            "    assert isinstance(error, ValueError) and error.by == 2\n"
            "    assert str(error) == 'short by 2'\nelse:\n    raise AssertionError"
        ],
    ),
    "frame": Case(
        ["def filled(frame):\n    return frame.fillna(0).set_index('key')"],
        [
            "def filled(frame):\n    frame['x'] = frame.x.fillna(0)\n"
            "    return frame.set_index('key')",
            "def filled(frame):\n    return frame.fillna(0)",
        ],
        [
            "frame = pd.DataFrame({'key': ['p', 'q'], 'x': [1, None]})\n"
            "wanted = pd.DataFrame({'x': [1.0, 0]}, pd.Index(['p', 'q'], name='key'))\n"
            "pd.testing.assert_frame_equal(filled(frame), wanted)\nassert frame.x.isna().any()"
        ],
        given="import pandas as pd",
    ),
    "axes": Case(
        [BARS],
        [BARS.replace("ylabel", "xlabel"), BARS.replace(".bar(", ".plot(")],
        [
            "axes = bars([3, 1])\n"
            "assert isinstance(axes, plt.Axes) and axes.get_ylabel() == 'count'\n"
            "assert [bar.get_height() for bar in axes.patches] == [3, 1]"
        ],
        given="import matplotlib.pyplot as plt",
    ),
    "estimator": Case(
        ["model = LinearRegression().fit([[0], [1]], [1, 3])"],
        ["model = LinearRegression(fit_intercept=False).fit([[0], [1]], [1, 3])"],
        [
            "assert isinstance(model, LinearRegression)\n"
            "np.testing.assert_allclose([*model.coef_, *model.predict([[2]])], [2, 5])"
        ],
        given="from sklearn.linear_model import LinearRegression",
    ),
    "last_value": Case(
        ["2 ** 5", "thirty = 30\nthirty + 2"], ["2 * 5", "2 ** 5;"], ["assert _ == 32"]
    ),
    "global_set_by_test": Case(
        ["def price(n):\n    return n * vat"],
        ["def price(n):\n    return n * 2"],
        ["vat = 3\nassert price(2) == 6"],
        given="vat = 2",
    ),
    "given_data": Case(
        ["def best(xs):\n    return max(xs)"],
        ["def best(xs):\n    return xs.sort() or xs[-1]", "best = max\nscores.sort()"],
        ["assert best(scores) == 3 and scores == [3, 1, 2]"],
        given="scores = [3, 1, 2]",
    ),
    "one_name": Case(["total = 1"], ["", "totl = 1"], ["assert total == 1"]),
    "same_name": Case(["total = 1.0"], ["total = 2"], ["assert total == 1"]),
    "error_in_cell": Case(
        ["half = 0.5"],
        ["half = 1", "half = 0.4\n1 / 0", "half = 1\n1 / 0\nhalf = 0.5"],
        ["assert half == 0.5\n0.5 + half"],
    ),
    "seeded": Case(
        ["def dice(n):\n    return np.random.randint(1, 7, n)"],
        ["def dice(n):\n    return np.random.randint(0, 6, n)"],
        ["np.random.seed(42)\nassert list(dice(3)) == [4, 5, 3]"],
    ),
    "source": Case(
        ["def summed(xs):\n    return sum(xs)"],
        ["def summed(xs):\n    for x in [xs]:\n        return sum(x)"],
        ["import inspect\nassert summed([1, 2]) == 3 and 'for ' not in inspect.getsource(summed)"],
        inside=True,
    ),
    "mock": Case(
        ["def age():\n    return int(input('Age? '))"],
        ["def age():\n    return input('Age? ')"],
        [
            "from unittest import mock\n"
            "with mock.patch('builtins.input', return_value='7') as asked:\n"
            "    assert age() == 7\nasked.assert_called_once()"
        ],
        inside=True,
    ),
    "file": Case(
        ["def store(name):\n    with open(name, 'w') as file:\n        file.write('kept')"],
        ["def store(name):\n    open(name, 'w').close()"],
        ["store('kept.txt')\nassert open('kept.txt').read() == 'kept'"],
        inside=True,
    ),
    "file_of_the_test": Case(
        ["def lines(name):\n    return len(open(name).readlines())"],
        ["def lines(name):\n    return len(open(name).read())"],
        ["with open('two.txt', 'w') as two:\n    two.write('a\\nb')\nassert lines('two.txt') == 2"],
        inside=True,
    ),
    "current_figure": Case(
        ["def line():\n    plt.plot([1, 2])"],
        ["def line():\n    plt.plot([1, 2], [0, 0], [1, 2], [1, 1])"],
        ["plt.figure()\nline()\nassert len(plt.gca().lines) == 1"],
        given="import matplotlib.pyplot as plt",
        inside=True,
    ),
}
