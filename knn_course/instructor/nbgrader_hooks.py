"""Send nbgrader's commands and Formgrader's buttons down the same path as `knn-course`.

Preprocessors would not be enough: nbgrader drops a renamed notebook, and fails on a damaged one,
before any of them runs. Its converters cannot be swapped by a setting, so their `start` is wrapped.
"""

from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from traitlets.config import Config

from knn_course.instructor.course import Course
from knn_course.instructor.errors import CourseError
from knn_course.instructor.lesson import Lesson


def configure(c: Config, config_file: str) -> None:
    """Called from a course's nbgrader_config.py."""
    c.CourseDirectory.root = str(Path(config_file).resolve().parent)
    c.CourseDirectory.source_directory = "solutions"
    c.CourseDirectory.release_directory = "notebooks"
    c.ExchangeFactory.collect = "knn_course.instructor.exchange.Collect"
    c.ExchangeFactory.release_feedback = "knn_course.instructor.exchange.ReleaseFeedback"
    c.ExportApp.plugin_class = "knn_course.instructor.output.table.WholeGradebook"
    c.KnnCourse = Config()  # Its presence marks a course as one of ours.


def _take_over(converter: Any, action: Callable[[Any, Course, Lesson], list[str]]) -> None:
    stock_start = converter.start

    def start(self: Any) -> None:
        if "KnnCourse" not in self.config:
            stock_start(self)
            return
        try:
            course = Course(self.coursedir, self.config)
            # No spelling may slip through to the stock step, which would release the source.
            pattern = Path(self.coursedir.assignment_id).name.lower()
            lessons = [
                x for name, x in course.lessons.items() if fnmatchcase(name.lower(), pattern)
            ]
            for lesson in lessons:
                for line in action(self, course, lesson):
                    self.log.info("%s", line)
        except CourseError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from error
        if not lessons:  # An assignment that the instructor added is nbgrader's own business.
            stock_start(self)

    converter.start = start


def _build(converter: Any, course: Course, lesson: Lesson) -> list[str]:
    from knn_course.instructor.authoring.build import build

    build(course, lesson)
    return [f"Built {lesson.released}"]


def _grade(converter: Any, course: Course, lesson: Lesson) -> list[str]:
    from knn_course.instructor.grade import Grading

    pattern, excluded = course.folders.student_id, course.folders.student_id_exclude.split(",")

    def wanted(student_id: str) -> bool:
        return (
            student_id == pattern or fnmatchcase(student_id, pattern)
        ) and student_id not in excluded

    with Grading(course, lesson) as grading:
        if isinstance(converter, Autograde):
            grading.run(wanted, converter.force)
        return grading.publish()


_take_over(GenerateAssignment, _build)
_take_over(Autograde, _grade)
_take_over(GenerateFeedback, _grade)
