"""Points stock nbgrader at this course. The settings themselves are in course_config.py."""

from pathlib import Path

from autograder.stock import configure

configure(get_config(), Path(__file__).parent)  # noqa: F821
