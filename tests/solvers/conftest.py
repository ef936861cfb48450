import pytest
from masters import Master


@pytest.fixture(scope="session")
def solvers() -> Master:
    return Master("solvers")
