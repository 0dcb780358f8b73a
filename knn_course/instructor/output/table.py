"""`grades.csv`."""

import csv
import io
from collections.abc import Sequence

from knn_course.instructor.lesson import Lesson
from knn_course.instructor.records.standings import Standing

SCORES = ("auto_score", "max_auto_score", "manual_score", "late_penalty", "score")


def grades_csv(lesson: Lesson, standings: Sequence[Standing]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["student_id", "status", *SCORES, "note", *lesson.exercises])
    for one in standings:
        scores = [one.auto_score, lesson.code_points, one.manual_score, one.late_penalty, one.score]
        points = [one.points.get(name) for name in lesson.exercises]
        note = _as_text(" ".join(one.notes))
        writer.writerow([_as_text(one.student_id), one.status, *scores, note, *points])
    return text.getvalue()


def _as_text(value: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, even in quotes."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
