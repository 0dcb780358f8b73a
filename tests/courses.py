"""A scratch course that tests drive through its commands, as an instructor would."""

import csv
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

from nbgrader.api import Gradebook

from knn_course.instructor.cli import main
from knn_course.instructor.lesson import Lesson
from tools.synthetic import as_bytes, filled, model_answers

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
FIRST = "01_five_points"
SQUARES = "def euclidean_distances(X, x):\n    return ((X - x) ** 2).sum(axis=1)"  # No root.


class ScratchCourse:
    def __init__(self, root, lessons=(FIRST,)):
        self.root, self.lesson = root, Lesson(root, lessons[0])
        files = [ROOT / "nbgrader_config.py", ROOT / "autograde_tests" / "__init__.py"]
        for lesson in (Lesson(ROOT, name) for name in lessons):
            files += [lesson.source, lesson.case_module, lesson.hidden_cases, lesson.released]
        for file in files:
            copy = root / file.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)

    def command(self, *arguments):
        with chdir(self.root):
            main(list(map(str, arguments)))

    def shell(self, program, *arguments, cwd=None, check=True, **environment):
        """Run one of the environment's programs. Return all that it printed."""
        done = subprocess.run(
            [BIN / program, *map(str, arguments)],
            cwd=cwd or self.root,
            env=os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"} | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0 or not check, done.stdout
        return done.stdout

    def configure(self, *lines):
        with (self.root / "nbgrader_config.py").open("a") as config:
            print(*lines, sep="\n", file=config)

    def solved(self, **changes):
        return filled(self.lesson, model_answers(self.lesson) | changes)

    def submit(self, student, notebook, name=None, at=None, lesson=None):
        lesson = lesson or self.lesson.name
        folder = self.root / "submitted" / student / lesson
        folder.mkdir(parents=True, exist_ok=True)
        content = notebook if isinstance(notebook, bytes) else as_bytes(notebook)
        (folder / (name or f"{lesson}.ipynb")).write_bytes(content)
        if at:
            (folder / "timestamp.txt").write_text(f"{at} UTC")

    def grade(self, *arguments):
        self.command("grade", self.lesson.name, *arguments)
        return self.grades()

    def grades(self, lesson=None):
        path = self.root / "reports" / (lesson or self.lesson.name) / "grades.csv"
        with path.open(encoding="utf-8", newline="") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def lost(self, row):
        """The exercises without full points."""
        return {name for name, worth in self.lesson.exercises.items() if float(row[name]) < worth}

    def feedback(self, student):
        name = self.lesson.name
        return (self.root / "feedback" / student / name / f"{name}.html").read_text("utf-8")

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "knn")

    def mark(self, student, cell, score, comment=None):
        """What Formgrader does when a marker enters a mark."""
        where = (cell, self.lesson.name, self.lesson.name, student)
        with self.gradebook() as gradebook:
            grade = gradebook.find_grade(*where)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                gradebook.find_comment(*where).manual_comment = comment
            gradebook.db.commit()
