"""`make demo`: grade a synthetic Canvas download of lesson 01 in a scratch course."""

import contextlib
import tempfile
from copy import deepcopy
from pathlib import Path

import pandas as pd

from autograde_tests.bank import answers
from knn_course.instructor.cli import main as knn_course
from knn_course.instructor.lesson import Lesson
from tools.synthetic import as_bytes, canvas_zip, cell_named, filled, model_answers

LESSON = "01_five_points"


def synthetic_class(lesson: Lesson) -> dict[str, tuple[str, bytes]]:
    """By what is special about it: a file's name and content."""
    name, right = f"{LESSON}.ipynb", model_answers(lesson)
    wrong = {a.exercise: a.code for a in reversed(answers(LESSON)) if not a.is_right}

    def saved(**changes: str) -> tuple[str, bytes]:
        return name, as_bytes(filled(lesson, right | changes))

    copied, stripped = filled(lesson, right), filled(lesson, right)
    copied["cells"].append(deepcopy(cell_named(copied, "majority_vote")))
    for cell in stripped["cells"]:
        cell["metadata"] = {}
    return {
        "right": saved(),
        "right, with prose to mark": saved(**dict.fromkeys(lesson.written, "A synthetic answer.")),
        "partly right": saved(
            majority_vote=wrong["majority_vote"], voting_weights=wrong["voting_weights"]
        ),
        "wrong first function": saved(euclidean_distances=wrong["euclidean_distances"]),
        "blank": (name, as_bytes(filled(lesson, {}))),
        "a cell copied": (name, as_bytes(copied)),
        "metadata stripped": (name, as_bytes(stripped)),
        "renamed, byte-order mark": ("Copy of hw (1).ipynb", b"\xef\xbb\xbf" + saved()[1]),
        "endless loop": saved(
            majority_vote="def majority_vote(labels):\n    while True:\n        pass"
        ),
        "cut short": (name, saved()[1][:5000]),
    }


def main() -> None:
    root = Path(tempfile.mkdtemp(prefix="knn-course-demo-")).resolve()
    with contextlib.redirect_stdout(None):
        knn_course(["init", str(root)])
    files = synthetic_class(Lesson(root, LESSON))
    download = canvas_zip(root / "submissions.zip", dict(enumerate(files.values(), 1001)))
    print(f"Grading a synthetic Canvas download in {root}\n")
    with contextlib.chdir(root):
        # These notebooks are our own, so they may run where the system cannot confine them.
        knn_course(["grade", LESSON, str(download), "--unconfined"])
    grades = pd.read_csv(root / "reports" / LESSON / "grades.csv").assign(notebook=list(files))
    columns = ["student_id", "notebook", "status", "auto_score", "max_auto_score", "score"]
    print(f"\n{grades[columns].to_string(index=False, na_rep='')}\n")
    print(
        f"Feedback: {root / 'feedback' / '1003' / LESSON / LESSON}.html, and one for each student"
    )
    print(f"Report:   {root / 'reports' / LESSON / 'report.html'}")


if __name__ == "__main__":
    main()
