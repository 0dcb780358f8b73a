from pathlib import Path

import matplotlib
import pytest

from knn_course.instructor.lesson import Lesson

matplotlib.use("Agg")

ROOT = Path(__file__).parents[1]
LESSONS = [Lesson(ROOT, path.stem) for path in sorted(ROOT.glob("solutions/*/*.py"))]


def pytest_generate_tests(metafunc):
    """A test that asks for `lesson` runs once for each lesson."""
    if "lesson" in metafunc.fixturenames:
        metafunc.parametrize("lesson", LESSONS, ids=[lesson.name for lesson in LESSONS])


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture
def course(tmp_path):
    from tests.courses import ScratchCourse  # Imports nbgrader, which is slow.

    return ScratchCourse(tmp_path / "course")
