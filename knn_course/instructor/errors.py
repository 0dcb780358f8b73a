"""The one error that commands report without a traceback."""


class CourseError(Exception):
    """Something the instructor has to mend. The message names the cause."""
