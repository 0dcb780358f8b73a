"""What is committed is what the sources give, and it holds no secret."""

import json

import nbformat
import pytest

from knn_course import contents
from knn_course.exercises.catalogue import EXAMPLES
from knn_course.instructor.authoring.leaks import refuse_leaks, text_in
from knn_course.instructor.authoring.notebooks import Origin, student_notebook
from knn_course.instructor.authoring.recording import sources_digest
from knn_course.instructor.course import Course
from knn_course.instructor.errors import CourseError

STALE = "Run `make build` and commit the result."


def test_the_student_notebook_is_current(lesson, root):
    expected = student_notebook(lesson, Origin(Course.at(root).settings.repository_url))
    assert nbformat.read(lesson.released, as_version=4) == expected, STALE
    assert list(lesson.released.parent.glob("[!.]*")) == [lesson.released]


def test_the_recordings_are_current(lesson):
    for path in (lesson.hidden_cases, EXAMPLES / f"{lesson.name}.json"):
        assert json.loads(path.read_bytes())["sources"] == sources_digest(lesson), STALE


def test_nothing_that_students_get_holds_a_secret_of_any_lesson(root):
    lessons = Course.at(root).lessons.values()
    texts = contents.student_files() | {x.name: text_in(x.released) for x in lessons}
    refuse_leaks(lessons, texts)
    for lesson in lessons:
        for secret in (lesson.source, lesson.hidden_cases):
            with pytest.raises(CourseError, match="would give students"):
                refuse_leaks([lesson], {"a file": text_in(secret)})


def test_the_series_is_complete(root):
    lessons = Course.at(root).lessons.values()
    cells = [cell for lesson in lessons for cell in lesson.cells]
    names = [name for lesson in lessons for name in lesson.exercises]
    assert len(set(names)) == len(names) >= 36
    assert sum("practice" in cell.metadata.get("tags", ()) for cell in cells) >= 45
    assert sum(len(lesson.written) for lesson in lessons) >= 9


def test_the_repository_setting_gives_a_badge_and_a_source(course):
    course.configure('c.KnnCourse.repository_url = "https://github.com/example/knn.git"')
    course.command("build")
    text = text_in(course.lesson.released)
    assert "/github/example/knn/blob/main/notebooks/01_five_points/01_five_points.ipynb" in text
    assert "source='git+https://github.com/example/knn.git'" in text


def test_nbgraders_generate_assignment_releases_the_notebook_alone(course):
    course.lesson.released.unlink()
    course.command("build")
    built = course.lesson.released.read_bytes()
    course.shell("nbgrader", "generate_assignment", course.lesson.name, "--force")
    assert [path.read_bytes() for path in course.lesson.released.parent.iterdir()] == [built]
