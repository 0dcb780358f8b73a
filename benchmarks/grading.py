"""Grading against unconfigured nbgrader: ``python -m benchmarks.grading [--students 200]``."""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.commands import synthetic_download, timed
from knn_course.instructor.lesson import Lesson
from tools.stock import stock_course, stock_points

LESSON = "02_penguins"


def row(grader: str, students: int, seconds: float, memory: str = "") -> None:
    each = 1000 * seconds / students
    print(f"| {grader} | {students:,} | {seconds:.1f} | {each:.0f} | {memory} |", flush=True)


def ours(root: Path, students: int) -> tuple[Lesson, float]:
    timed("knn-course", "init", root, cwd=root.parent)
    lesson = Lesson(root, LESSON)
    download = synthetic_download(lesson, students)
    runs = [timed("knn-course", "grade", LESSON, download, cwd=root) for _ in range(2)]
    for grader, (seconds, memory) in zip(["`knn-course grade`", "again, nothing changed"], runs):
        row(grader, students, seconds, f"{memory:.0f}")
    return lesson, runs[0][0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    students = parser.parse_args().students
    print("| grader | notebooks | seconds | ms a notebook | peak MB |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        ours(Path(scratch, "large"), 10 * students)
        shutil.rmtree(Path(scratch, "large"))
        lesson, our_seconds = ours(Path(scratch, "ours"), students)
        nbgrader = stock_course(lesson, Path(scratch, "stock"))
        start = time.perf_counter()
        nbgrader("autograde")
        nbgrader("generate_feedback")
        stock_seconds = time.perf_counter() - start
        row("unconfigured `nbgrader autograde` and `generate_feedback`", students, stock_seconds)
        theirs = pd.DataFrame(stock_points(lesson, Path(scratch, "stock"))).T
        table = lesson.root / "reports" / LESSON / "grades.csv"
        grades = pd.read_csv(table, dtype={"student_id": str}, index_col="student_id")
        agree = ((grades[theirs.columns] - theirs).abs() < 1e-9).all(axis=1)
    print(f"\nSpeed-up: {stock_seconds / our_seconds:.1f}x.")
    print(f"Notebooks with the same points for every exercise: {agree.sum()} of {students}.")
    if not agree.all():
        print(f"Those that differ: {', '.join(agree.index[~agree])}.")


if __name__ == "__main__":
    main()
