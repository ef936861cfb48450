import compileall
import os
import shutil

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests already run on every core

import pytest
from classroom import ROOT, make_course, prepare


def pytest_configure(config):
    """The tests start hundreds of processes, so spare each one what can be spared."""
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(ROOT / "autograder", quiet=1)
        paths = [str(ROOT / "tests/left_out"), os.environ.get("PYTHONPATH")]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


@pytest.fixture
def course(tmp_path):
    """The root of a scratch copy of this course."""
    return make_course(tmp_path / "course")


@pytest.fixture
def empty(tmp_path):
    """The root of a course with no assignment yet."""
    (tmp_path / "course_config.py").touch()
    shutil.copy(ROOT / "nbgrader_config.py", tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def shared_course(tmp_path_factory):
    """As `course`, for a module that grades one class and then asks many things of it."""
    return make_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="session")
def _prepared_once(tmp_path_factory):
    return prepare(make_course(tmp_path_factory.mktemp("prepared")), "solvers")


@pytest.fixture
def prepared_course(_prepared_once, tmp_path):
    """As `course`, where the first `grade` of `solvers` need not start nbgrader."""
    return shutil.copytree(_prepared_once, tmp_path / "course")
