"""Tables of grades that are safe to open in a spreadsheet, with unknown scores left empty."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from knn_course.instructor.files import write_whole
from knn_course.instructor.lesson import Lesson
from knn_course.instructor.records.standings import Standing

SCORES = ("auto_score", "max_auto_score", "manual_score", "late_penalty", "score")


def grades_csv(lesson: Lesson, standings: Sequence[Standing]) -> str:
    rows: list[list[Any]] = [["student_id", "status", *SCORES, "note", *lesson.exercises]]
    for one in standings:
        scores = [one.auto_score, lesson.code_points, one.manual_score, one.late_penalty, one.score]
        points = [one.points.get(name) for name in lesson.exercises]
        rows.append([one.student_id, one.status, *scores, " ".join(one.notes), *points])
    return _csv(rows)


class WholeGradebook(ExportPlugin):
    """`nbgrader export`, with its usual columns. The stock one writes 0 for unmarked work."""

    def export(self, gradebook: Gradebook) -> None:
        write_whole(Path(self.to or "grades.csv"), _csv(self._rows(gradebook)))

    def _rows(self, gradebook: Gradebook) -> Iterator[list[Any]]:
        yield [
            *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name"),
            *("email", "raw_score", "late_submission_penalty", "score", "max_score"),
        ]
        students = [s for s in gradebook.students if _is_among(s.id, self.student)]
        for task in (a for a in gradebook.assignments if _is_among(a.name, self.assignment)):
            handed_in = {work.student_id: work for work in task.submissions}
            for student in students:
                work = handed_in.get(student.id)
                scores: list[float | None] = [None] * 3
                if work and not work.needs_manual_grade:
                    raw, penalty = work.score, work.late_submission_penalty
                    scores = [round(x, 2) for x in (raw, penalty, max(0.0, raw - penalty))]
                who = [student.id, student.last_name, student.first_name, student.email]
                when = [task.duedate, work and work.timestamp]
                yield [task.name, *when, *who, *scores, task.max_score]


def _is_among(name: str, chosen: Sequence[object]) -> bool:
    return not chosen or name in map(str, chosen)


def _csv(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(value: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, even in quotes."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
