import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests already run on every core

import pytest
from classroom import make_course


@pytest.fixture
def course(tmp_path):
    """The root of a scratch copy of this course."""
    return make_course(tmp_path / "course")


@pytest.fixture(scope="module")
def shared_course(tmp_path_factory):
    """As `course`, for a module that grades one class and then asks many things of it."""
    return make_course(tmp_path_factory.mktemp("course"))
