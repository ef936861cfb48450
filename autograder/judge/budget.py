"""The time that one notebook may take in all."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from autograder.run.connection import Allowance

FULL_OVERRUNS = 3  # then each test and cell gets a share of the limit
REDUCED_SHARE = 1 / 20
MAX_STOPS = 40  # overruns and crashes; then statements that only act are left out


@dataclass
class Budget:
    """Each test and cell has the whole limit, until the notebook has shown itself to be endless."""

    seconds: float  # for one test or cell
    total: float
    spent: float = 0
    longest: float = 0  # of the tests and statements that ended in time
    overruns: int = 0
    crashes: int = 0

    @property
    def exhausted(self) -> bool:
        """Whether even the reduced limit has been given too often."""
        return self.overruns + self.crashes >= MAX_STOPS or self.spent > 2 * self.total

    @contextmanager
    def allowance(self) -> Iterator[Allowance]:
        """The time for one test or statement. What is used of it is charged."""
        reduced = self.overruns >= FULL_OVERRUNS or self.spent > self.total
        granted = self.seconds * (REDUCED_SHARE if reduced else 1)
        allowance = Allowance(granted, "budget" if reduced else "seconds")
        began = time.process_time()
        try:
            yield allowance
        finally:
            self.spent += granted - allowance.seconds
            if allowance.seconds > 0:
                own = time.process_time() - began  # a test's own code has the same limit
                self.longest = max(self.longest, granted - allowance.seconds, own)
            self.overruns += allowance.seconds <= 0
