"""One confined child, seen through the bridge."""

import warnings
from pathlib import Path

import numpy as np
import pytest
from classroom import SANDBOX, STARTERS, needs_confinement

from autograder.config import Limits
from autograder.judge.bridge import Bridge, BridgeFailure
from autograder.run.connection import Allowance, LimitHit
from autograder.run.starter import Confinement


@pytest.fixture(scope="module", params=STARTERS)
def server(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    (folder / "data.txt").write_text("given")
    server = request.param(Confinement(SANDBOX, Limits(), []), folder, [Path("data.txt")], [])
    yield server
    server.close()


def function(server, source, seconds=5):
    """The `f` that this source defines in a new child, and the bridge to it."""
    bridge = Bridge(server.fresh_child(), {}, ["builtins"])
    bridge.begin(Allowance(seconds))
    bridge.request("run", source, False, ())
    bridge.follow(frozenset("f"))
    return bridge.namespace["f"], bridge


def test_one_object_stays_one_object_and_changes_come_back(server):
    f, _ = function(
        server, "def f(a, rows):\n    a += 1\n    rows.append([a])\n    return a, rows * 2"
    )
    array, rows = np.zeros(2), []
    same, (first, second) = f(array, rows)
    assert same is array is first[0]
    assert first is second is rows[0]
    assert array.tolist() == [1, 1]


def test_what_the_child_keeps_stays_in_step_and_the_rest_is_let_go(server):
    f, bridge = function(
        server,
        "kept = []\ndef f(x):\n    kept.append(x)\n"
        "    return sum(kept.pop(0) if len(kept) > 1 else x)",
    )
    numbers = [1]
    assert f(numbers) == 1
    numbers.append(5)
    assert f((0,)) == 6
    assert not bridge.has_links


def test_a_child_leaves_nothing_for_the_next(server):
    source = "import os\ndef f():\n    text = open('data.txt').read()\n    seen = os.listdir()\n"
    source += "    open('data.txt', 'w').write('mine')\n    os.mkdir('more')\n    return text, seen"
    assert [function(server, source)[0]() for _ in "12"] == [("given", ["data.txt"])] * 2


@pytest.mark.parametrize("idle", ["pass", "time.sleep(99)"])
def test_an_interrupted_child_keeps_its_state(server, idle):
    source = "import time\ncalls = []\ndef f(wait):\n    calls.append(1)\n"
    source += f"    while wait: {idle}\n    return len(calls)"
    f, bridge = function(server, source, seconds=0.2)
    with pytest.raises(LimitHit):
        f(True)
    bridge.begin(Allowance(5))
    assert f(False) == 2


def test_a_crash_is_named_and_the_next_child_is_sound(server):
    source = "import os\ndef f(crash):\n    return os._exit(0) if crash else 1"
    with pytest.raises(LimitHit) as hit:
        function(server, source)[0](True)
    assert hit.value.limit == "crash"
    assert function(server, source)[0](False) == 1


def test_a_function_of_the_tests_can_be_called_and_nothing_more(server):
    f, _ = function(server, "def f(g):\n    return g(2), hasattr(g, '__globals__')")
    assert f(lambda x: x + 1) == (3, False)


@needs_confinement
def test_a_librarys_class_is_never_called_in_the_judge(server, tmp_path):
    f, _ = function(server, "from io import FileIO as f")
    with pytest.raises(PermissionError):
        f(str(tmp_path / "planted"), "w")
    assert not (tmp_path / "planted").exists()


def test_an_array_cannot_point_into_the_judges_memory(server):
    face = "{'shape': (8,), 'typestr': '|u1', 'version': 3, 'data': (1, True)}"
    f, _ = function(server, f"class f:\n    __array_interface__ = {face}")
    assert np.asarray(f()).dtype == object


def test_what_cannot_travel_stops_the_test_whatever_it_catches(server):
    f, bridge = function(server, "def f(x):\n    return 1")
    with pytest.raises(BridgeFailure):
        f(x for x in "ab")
    assert not issubclass(BridgeFailure, Exception)
    assert bridge.stopped


def test_a_used_child_forgets_its_names_and_one_that_wrote_a_file_is_not_used_again(server):
    _, first = function(server, "def f(): pass")
    again = Bridge(server.used_child(), {}, ["builtins"])
    assert again.connection is first.connection
    again.begin(Allowance(5))
    again.request("forget")
    with pytest.raises(NameError):
        again.request("run", "f", False, ())
    again.request("run", "open('notes.txt', 'w').close()", False, ())
    assert server.used_child() is None
    function(server, "def f(): pass")
    assert not first.connection.alive


@pytest.mark.filterwarnings("ignore")  # as in a judge
def test_warnings_act_as_in_a_notebook(server):
    source = "import warnings\ndef f():\n    with warnings.catch_warnings(record=True) as caught:\n"
    source += "        warnings.warn('kept')\n    return len(caught)"
    assert function(server, source)[0]() == 1

    source = "import warnings\nwarnings.simplefilter('error')\ndef f(): warnings.warn('strict')"
    f, _ = function(server, source)
    with pytest.raises(UserWarning):
        f()
    with warnings.catch_warnings(action="ignore"):
        f()
    with pytest.warns(UserWarning, match="strict"):
        f()
