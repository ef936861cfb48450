"""Sort scores into few enough bars to label on a phone."""

import itertools
from dataclasses import dataclass

MOST_BARS = 14


@dataclass(frozen=True)
class Bar:
    start: float
    students: int


def histogram(scores: list[float], full: float) -> list[Bar]:
    """Each bar runs from its start up to the next one's. Full marks have the last to themselves."""
    full = round(full, 6)
    widths = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    width = next(width for width in widths if full <= width * (MOST_BARS - 1))
    starts: list[float] = [*itertools.takewhile(lambda at: at < full, itertools.count(0, width))]
    heights = [0] * (len(starts) + 1)
    for score in scores:
        heights[-1 if score >= full else int(max(score, 0) // width)] += 1
    return [Bar(*bar) for bar in zip([*starts, full], heights, strict=True)]
