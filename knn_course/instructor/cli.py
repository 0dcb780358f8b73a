"""The `knn-course` command. Each action imports what it needs, so that `--help` is quick."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from knn_course import __version__
from knn_course.instructor.errors import CourseError

if TYPE_CHECKING:
    from knn_course.instructor.course import Course


def _course() -> "Course":
    from knn_course.instructor.course import Course

    return Course.at(Path())


def _init(folder: Path) -> None:
    from knn_course.instructor.starter import init

    course = init(folder)
    print(f"{folder} is a course with {len(course.lessons)} lessons. Its settings are in")
    print(
        "nbgrader_config.py. From that folder, run `knn-course handout DIR` or `knn-course grade`."
    )


def _build(lessons: list[str]) -> None:
    from knn_course.instructor.authoring.build import build

    course = _course()
    for lesson in map(course.lesson, lessons or course.lessons):
        build(course, lesson)
        print(f"Built {lesson.released.relative_to(course.root)}")


def _handout(folder: Path, url: str, hub: str, lessons: list[str] | None) -> None:
    from knn_course.instructor.authoring.handout import write_handout

    course = _course()
    names = [name for given in lessons or course.lessons for name in given.split(",")]
    chosen = list(dict.fromkeys(map(course.lesson, names)))
    write_handout(course, chosen, folder, url, hub)
    print(f"Wrote {', '.join(lesson.name for lesson in chosen)} to {folder}.")


def _grade(lesson: str, download: Path | None, force: bool, unconfined: bool) -> None:
    from knn_course.instructor.grade import Grading

    course = _course()
    with Grading(course, course.lesson(lesson)) as grading:
        if download:
            grading.take_in(download)
        grading.run(force=force, unconfined=unconfined)
        print(*grading.publish(), sep="\n")


def _export(lesson: str, into: Path, to: Path, column: str | None) -> None:
    from knn_course.instructor.export import Mark, fill_gradebook
    from knn_course.instructor.grade import Grading

    course = _course()
    chosen = course.lesson(lesson)
    with Grading(course, chosen) as grading:
        standings = grading.settle()[0]
    if not any(one.result for one in standings):
        raise CourseError(f"{chosen.name} has no grades yet. Run `knn-course grade` first.")
    marks = [
        Mark(
            one.student_id,
            one.first_name,
            one.last_name,
            one.score,
            chosen.points,
            one.why_no_score,
        )
        for one in standings
    ]
    filled = fill_gradebook(into, to, chosen.name, marks, column)
    print(f'Wrote {to}. Scores put in the column "{filled.column}": {filled.count}.')
    for line in filled.lines:
        print(line)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="knn-course",
        description="Hand out and grade the kNN lessons. All but init run in a course folder.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(action: object, name: str, does: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=does, description=does)
        added.set_defaults(action=action)
        return added

    init = command(_init, "init", "lay out a course that is ready to grade")
    init.add_argument("folder", type=Path, metavar="DIR")

    build = command(_build, "build", "rebuild notebooks/ and the gradebook's assignments")
    build.add_argument("lessons", nargs="*", metavar="LESSON", help="default: all")

    handout = command(_handout, "handout", "write what students may have, and nothing else")
    handout.add_argument("folder", type=Path, metavar="DIR")
    handout.add_argument("--url", default="", help="where DIR will be published with git")
    handout.add_argument("--hub", default="", help="your JupyterHub, for nbgitpuller links")
    handout.add_argument("--lessons", nargs="+", metavar="LESSON", help="default: all")

    lesson = {"metavar": "LESSON", "help": "a name such as 02_penguins, or its number"}
    grade = command(_grade, "grade", "grade submissions and write feedback and reports")
    grade.add_argument("lesson", **lesson)  # type: ignore[arg-type]
    grade.add_argument(
        "download",
        nargs="?",
        type=Path,
        metavar="DOWNLOAD",
        help="an LMS zip or a folder; default: submitted/",
    )
    grade.add_argument("--force", action="store_true", help="grade unchanged notebooks again")
    grade.add_argument(
        "--unconfined", action="store_true", help="go on where code cannot be confined"
    )

    export = command(_export, "export", "fill a copy of your LMS's gradebook file")
    export.add_argument("lesson", **lesson)  # type: ignore[arg-type]
    export.add_argument("--into", type=Path, required=True, metavar="FILE", help="the LMS's export")
    export.add_argument("--to", type=Path, required=True, metavar="OUT", help="the file to write")
    export.add_argument("--column", metavar="TITLE", help="default: the one named after the lesson")
    return parser


def main(argv: list[str] | None = None) -> None:
    arguments = vars(_parser().parse_args(argv))
    if not find_spec("nbgrader"):
        sys.exit('knn-course: this command needs the instructor extra: pip install ".[instructor]"')
    try:
        arguments.pop("action")(**arguments)
    except (CourseError, OSError) as error:
        sys.exit(f"knn-course: {error}")
    except KeyboardInterrupt:
        sys.exit("knn-course: stopped. Run the same command to carry on.")
