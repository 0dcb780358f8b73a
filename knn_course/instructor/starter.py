"""`knn-course init`: lay out a new course folder."""

import shutil
from pathlib import Path

import knn_course
from knn_course.instructor.authoring.build import build
from knn_course.instructor.course import CONFIG, Course
from knn_course.instructor.errors import CourseError
from knn_course.instructor.templating import render

_FILES = ("solutions/*/*.py", "autograde_tests/*.py", "autograde_tests/cases/*.json", CONFIG)


def init(root: Path) -> Course:
    # A wheel carries these files in a folder here; in a checkout they are at its top.
    packaged = Path(__file__).with_name("course_files")
    source = packaged if packaged.exists() else Path(knn_course.__file__).parents[1]
    files = [path.relative_to(source) for pattern in _FILES for path in source.glob(pattern)]
    if root.is_file():
        raise CourseError(f"{root} is a file. Give a new or empty folder.")
    if taken := [name for name in [*files, Path("gradebook.db")] if (root / name).exists()]:
        raise CourseError(f"{root / taken[0]} already exists. Give a new or empty folder.")
    for name in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, root / name)
    with (root / ".gitignore").open("a", encoding="utf-8") as ignored:
        ignored.write(f"\n{render('gitignore')}\n")
    course = Course.at(root)
    for lesson in course.lessons.values():
        build(course, lesson)
    return course
