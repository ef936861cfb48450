import pytest
from masters import Master


@pytest.fixture(scope="session")
def selection() -> Master:
    return Master("selection")
