"""The selection master, with its test cells run in this process."""

import pytest
from solvers.conftest import Solvers


class Selection(Solvers):
    folder = Solvers.folder.with_name("selection")


@pytest.fixture(scope="session")
def selection() -> Selection:
    return Selection()
