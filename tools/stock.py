"""The same lesson and submissions under unconfigured nbgrader, to compare points and speed."""

import os
import shutil
import subprocess
import sysconfig
from collections.abc import Callable
from pathlib import Path

from nbgrader.api import Gradebook

from knn_course.instructor.lesson import Lesson


def stock_course(lesson: Lesson, root: Path) -> Callable[[str], None]:
    """Copy a built lesson and its course's `submitted/`. Return a runner of nbgrader's commands."""
    source = root / "source" / lesson.name
    source.mkdir(parents=True)
    shutil.copy(lesson.source.with_suffix(".ipynb"), source)
    shutil.copytree(lesson.root / "submitted", root / "submitted")
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(lesson.root)}

    def nbgrader(command: str) -> None:
        arguments = ["nbgrader", command, lesson.name, "--log-level=ERROR"]
        subprocess.run(arguments, cwd=root, env=environment, check=True)

    nbgrader("generate_assignment")
    return nbgrader


def stock_points(lesson: Lesson, root: Path) -> dict[str, dict[str, float]]:
    """By student, then by exercise."""
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        return {
            work.student.id: {
                grade.name.removeprefix("test_"): grade.auto_score
                for grade in work.grades
                if grade.name.startswith("test_")
            }
            for work in gradebook.notebook_submissions(lesson.name, lesson.name)
        }
