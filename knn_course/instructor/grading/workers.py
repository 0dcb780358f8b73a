"""Grade notebooks on every core. Each worker has a sandbox, and writes only its own results."""

import json
import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from joblib import cpu_count

from knn_course.instructor.errors import CourseError
from knn_course.instructor.files import write_whole
from knn_course.instructor.grading.marking import Marker
from knn_course.instructor.grading.repair import Repair
from knn_course.instructor.grading.result import Result
from knn_course.instructor.grading.review_copy import review_copy
from knn_course.instructor.intake import read_notebook
from knn_course.instructor.lesson import Lesson
from knn_course.instructor.sandbox import Sandbox

MAX_WORKERS = 8  # Each one's sandbox holds its own copy of the libraries.
NOTEBOOKS_A_WORKER = 8  # Fewer are done before another worker has started.
# Imported once a sandbox, so that an answer that imports them spends none of its time on it.
PRELOAD = (
    "knn_course.reference",
    "matplotlib.pyplot",
    "pandas",
    "sklearn.compose",
    "sklearn.impute",
    "sklearn.neighbors",
    "sklearn.pipeline",
)


@dataclass(frozen=True)
class Task:
    notebook: Path
    folder: Path  # For the result and the marker's copy.
    key: str


@dataclass(frozen=True)
class Setting:
    lesson: Lesson
    released: list[dict[str, Any]]
    secrets: list[Path]
    confined: bool


class Grader:
    def __init__(self, setting: Setting) -> None:
        self.lesson, self.released = setting.lesson, setting.released
        preload = [*PRELOAD, f"knn_course.exercises.lesson{self.lesson.name}"]
        handler = "knn_course.instructor.grading.child:run_job"
        self.sandbox = Sandbox(handler, preload, setting.secrets, setting.confined)
        self.marker = Marker(self.lesson, self.released, self._execute)

    def _execute(self, job: dict[str, Any]) -> tuple[list[Any], str | None]:
        run = self.sandbox.run(job)
        return run.messages, run.stopped

    def __call__(self, task: Task) -> str:
        """Grade one notebook. If that cannot be done, say why, so that the others still are."""
        try:
            self._grade(task)
        except (CourseError, OSError):
            raise
        except Exception as error:
            return f"it could not be graded ({type(error).__name__}: {str(error)[:200]})"
        return ""

    def _grade(self, task: Task) -> None:
        repair = Repair(self.lesson, self.released, read_notebook(task.notebook)["cells"])
        marks = self.marker.mark(repair.cells, repair.places)
        notes = list(repair.notes())
        for name, mark in marks.items():
            if mark.cell not in (None, *repair.copies.get(name, [])):
                notes.append(f"{name} was found outside its answer cell.")
            notes += mark.notes
        written = {name: repair.written_answer(name) for name in self.lesson.written}
        copy = json.dumps(review_copy(repair, marks))
        write_whole(task.folder / f"{self.lesson.name}.ipynb", copy)
        # Last, so that a run that is killed before this line does the notebook again.
        Result(task.key, marks, written, repair.has_stray_prose, [*dict.fromkeys(notes)]).save(
            task.folder
        )


def grade_all(setting: Setting, tasks: Sequence[Task]) -> Iterator[str]:
    """For each task in turn, "" or why it could not be done."""
    workers = min(cpu_count(), MAX_WORKERS, len(tasks) // NOTEBOOKS_A_WORKER)
    if workers < 2:
        grader = Grader(setting)
        with grader.sandbox:
            yield from map(grader, tasks)
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with ProcessPoolExecutor(workers, context, _start_worker, (setting,)) as pool:
        yield from pool.map(_work, tasks)


_grader: Grader


def _start_worker(setting: Setting) -> None:
    global _grader
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _grader = Grader(setting)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(task: Task) -> str:
    return _grader(task)
