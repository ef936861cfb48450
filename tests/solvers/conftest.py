import pytest
from masters import Master


@pytest.fixture(scope="session")
def solvers(tmp_path_factory):
    master = Master("solvers", tmp_path_factory.mktemp("grading"))
    with master.judges:
        yield master
