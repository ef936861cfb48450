"""The summary's promise, against the real grader. `selection` has the same test."""

from handing_in import summaries_and_grades


def test_ready_means_full_automatic_points(solvers, tmp_path):
    counts, falsely_ready = summaries_and_grades(solvers, tmp_path, sample=8)
    assert falsely_ready == []
    assert counts[True, True] >= 4 and counts[False, False] >= 4
