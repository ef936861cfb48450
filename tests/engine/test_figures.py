"""A plot in the feedback is framed as Jupyter frames it."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pytest

from autograder.run import figures


def with_a_legend_outside():
    plt.plot([1, 2], label="a line")
    plt.legend(loc="upper left", bbox_to_anchor=(1.4, 1))


def with_an_image():
    plt.colorbar(plt.imshow(np.eye(3)))
    plt.suptitle("A title that is above it all")


def with_long_labels():
    plt.barh(["a name that is far too long to fit in the margin", "b"], [1e6, 3])


def laid_out():
    _, axes = plt.subplots(1, 2, layout="constrained")
    axes[0].set(xscale="log", ylabel="weight")


def plain():
    plt.plot([1, 3, 2])
    plt.xlabel("at the foot")


def ink(png):
    """Its extent, how much of it there is, and its centre."""
    dark = 1 - plt.imread(io.BytesIO(png))[..., :3].mean(axis=2)
    down, across = np.nonzero(dark)
    weights = dark[down, across]
    centre = [np.average(at - at.min(), weights=weights) for at in (down, across)]
    return [np.ptp(down), np.ptp(across), weights.sum(), *centre]


@pytest.mark.parametrize(
    "draw", [plain, with_a_legend_outside, with_an_image, with_long_labels, laid_out]
)
def test_it_shows_all_that_a_tight_box_does(draw):
    plt.switch_backend("Agg")
    plt.close("all")
    draw()
    plt.savefig(tight := io.BytesIO(), bbox_inches="tight")
    plt.close("all")
    draw()
    (ours,) = figures.pictures()
    figures.discard()
    assert ink(ours) == pytest.approx(ink(tight.getvalue()), rel=0.02)
