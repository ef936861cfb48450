import pytest
from masters import Master


@pytest.fixture(scope="session")
def selection(tmp_path_factory):
    master = Master("selection", tmp_path_factory.mktemp("grading"))
    with master.judges:
        yield master
