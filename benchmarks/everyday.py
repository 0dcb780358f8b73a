"""What people wait for, on every lesson: ``python -m benchmarks.everyday``."""

import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

import matplotlib

from autograde_tests.bank import answers
from benchmarks.commands import synthetic_download, timed
from knn_course import check
from knn_course.instructor.course import Course
from knn_course.instructor.lesson import Lesson
from tools.synthetic import as_bytes, define, filled, model_answers

CLASS = 50


def check_times(lesson: Lesson) -> list[float]:
    """Milliseconds for each answer in the bank: the better of two checks."""

    def once(name: str, code: str) -> float:
        answer, start = define(lesson, name, code), time.perf_counter()
        check(name, answer)
        return 1000 * (time.perf_counter() - start)

    return [min(once(a.exercise, a.code) for _ in range(2)) for a in answers(lesson.name)]


def lesson_row(lesson: Lesson) -> str:
    solved = lesson.root / "solved.ipynb"
    solved.write_bytes(as_bytes(filled(lesson, model_answers(lesson))))
    running = timed("jupyter", "execute", solved, cwd=lesson.root)[0]
    download = synthetic_download(lesson, CLASS)
    grading = timed("knn-course", "grade", lesson.name, download, cwd=lesson.root)[0]
    times = check_times(lesson)
    checks = f"{median(times):.0f} | {quantiles(times, n=20)[-1]:.0f} | {max(times):.0f}"
    slow = f"{sum(ms > 100 for ms in times)} of {len(times)}"
    return f"| {lesson.name} | {running:.1f} | {checks} | {slow} | {grading:.1f} |"


def main() -> None:
    matplotlib.use("agg")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        print("| command | seconds |\n|---|--:|")
        for command in [
            ("python", "-c", "import knn_course"),
            ("python", "-c", "from knn_course import check"),
            ("python", "-c", "from knn_course import KNNClassifier"),
            ("python", "-c", "import sklearn.neighbors"),
            ("knn-course", "--help"),
            ("knn-course", "init", "."),
            ("knn-course", "build"),
            ("knn-course", "handout", "handout"),
        ]:
            print(f"| `{' '.join(command)}` | {timed(*command, cwd=root)[0]:.2f} |", flush=True)
        print("\n| lesson | run all (s) | check, median (ms) | 95th percentile | slowest ", end="")
        print(f"| over 100 ms | grade {CLASS} (s) |\n|---|--:|--:|--:|--:|--:|--:|")
        for lesson in Course.at(root).lessons.values():
            print(lesson_row(lesson), flush=True)


if __name__ == "__main__":
    main()
