import re
from types import SimpleNamespace

import pytest

from knn_course.instructor.lesson import Lesson


@pytest.fixture(scope="module")
def ran(request, root):
    """The variables left by the lesson that the test module is named after."""
    lesson, variables = (
        Lesson(root, request.path.stem.removeprefix("test_")),
        {"__name__": "__main__"},
    )
    for cell in lesson.cells:
        if cell.cell_type == "code":
            exec(re.sub(r"(?s)### BEGIN HIDDEN TESTS.*", "", cell.source), variables)
    return SimpleNamespace(**variables)
