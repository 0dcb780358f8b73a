"""From an LMS download to one notebook a student, and their feedback back to the LMS."""

from .choice import Skipped
from .download import file_download
from .feedback_zip import write_feedback_zip
from .files import Unreadable
from .lessons import Lessons
from .notebook import read_notebook
from .submitted import Submission, find_submissions

__all__ = [
    "Lessons",
    "Skipped",
    "Submission",
    "Unreadable",
    "file_download",
    "find_submissions",
    "read_notebook",
    "write_feedback_zip",
]
