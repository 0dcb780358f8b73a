"""`knn-course build`: everything that is generated from a lesson's source."""

import nbformat

from knn_course.instructor.authoring.leaks import refuse_leaks, text_of
from knn_course.instructor.authoring.notebooks import (
    Origin,
    instructor_notebook,
    student_notebook,
    without_answers,
)
from knn_course.instructor.authoring.recording import record
from knn_course.instructor.course import Course
from knn_course.instructor.errors import CourseError
from knn_course.instructor.files import write_whole
from knn_course.instructor.lesson import Lesson, digest
from knn_course.instructor.records.assignments import open_gradebook, save_assignment


def build(course: Course, lesson: Lesson) -> None:
    """Nothing that students or grades depend on is touched until every check has passed."""
    origin = Origin(course.settings.repository_url)
    full, released = instructor_notebook(lesson, origin), student_notebook(lesson, origin)
    _refuse_to_overwrite_edits(lesson, full)
    record(lesson)
    refuse_leaks([lesson], {str(lesson.released): text_of(released)})
    with open_gradebook(course) as gradebook:
        save_assignment(gradebook, lesson, without_answers(full))
    full.metadata.knn_course["built"] = digest(text_of(full))
    write_whole(lesson.source.with_suffix(".ipynb"), nbformat.writes(full) + "\n")
    write_whole(lesson.released, nbformat.writes(released) + "\n")


def _refuse_to_overwrite_edits(lesson: Lesson, new: nbformat.NotebookNode) -> None:
    path = lesson.source.with_suffix(".ipynb")
    if path.exists():
        old = nbformat.read(path, as_version=4)
        built = old.metadata.get("knn_course", {}).get("built")
        if digest(text_of(old)) not in (built, digest(text_of(new))):
            raise CourseError(
                f"{path} has been edited, but the lesson's source is {lesson.source.name}. "
                f"Keep the edits with `jupytext --to py:percent {path}`, or delete the notebook."
            )
