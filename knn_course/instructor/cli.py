import sys
from pathlib import Path


def main() -> None:
    from knn_course.instructor.authoring.build import build
    from knn_course.instructor.course import Course
    from knn_course.instructor.errors import CourseError

    course = Course.at(Path())
    try:
        for name in sys.argv[2:] or course.lessons:
            build(course, course.lesson(name))
    except CourseError as error:
        sys.exit(str(error))
