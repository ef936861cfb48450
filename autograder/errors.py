"""The one error that is the user's to mend."""


class CourseError(Exception):
    """Bad input or set-up. The command line prints the message alone, with no traceback."""
