"""Open the gradebook, and keep its assignments in step with the lessons without losing marks."""

import json
import os
import sysconfig
from typing import Any
from unittest.mock import patch

from nbformat import NotebookNode
from nbgrader import api, utils

from knn_course.instructor.course import Course
from knn_course.instructor.errors import CourseError
from knn_course.instructor.lesson import Lesson, grade_id, grading_of


def open_gradebook(course: Course) -> api.Gradebook:
    # A new gradebook runs `alembic`, which is off the PATH in an environment that is not active.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    with patch.dict(os.environ, PATH=path):
        return api.Gradebook(course.folders.db_url, course.folders.course_id or "default_course")


def save_assignment(gradebook: api.Gradebook, lesson: Lesson, notebook: NotebookNode) -> None:
    """Record a lesson's cells. Unlike nbgrader's own step, this works once there are grades."""
    db = gradebook.db
    gradebook.update_or_create_assignment(lesson.name)
    record = gradebook.update_or_create_notebook(
        lesson.name, lesson.name, kernelspec=json.dumps(notebook.metadata.kernelspec)
    )
    existing = {
        (type(row), row.name): row
        for row in [*record.grade_cells, *record.solution_cells, *record.source_cells]
    }
    for cell in filter(grade_id, notebook.cells):
        for table, columns in _rows_for(cell).items():
            row = existing.pop((table, grade_id(cell)), None)
            if row is None:
                db.add(row := table(name=grade_id(cell), notebook=record, **columns))
                if entry := {api.GradeCell: api.Grade, api.SolutionCell: api.Comment}.get(table):
                    db.add_all([entry(cell=row, notebook=work) for work in record.submissions])
            for column, value in columns.items():
                setattr(row, column, value)
    for row in existing.values():
        _remove(db, lesson, row)
    db.commit()


def _rows_for(cell: NotebookNode) -> dict[Any, dict[str, Any]]:
    rows: dict[Any, dict[str, Any]] = {
        api.SourceCell: {
            "cell_type": cell.cell_type,
            "locked": utils.is_locked(cell),
            "source": cell.source,
            "checksum": grading_of(cell).get("checksum"),
        }
    }
    if utils.is_grade(cell):
        rows[api.GradeCell] = {"cell_type": cell.cell_type, "max_score": grading_of(cell)["points"]}
    if utils.is_solution(cell):
        rows[api.SolutionCell] = {}
    return rows


def _remove(db: Any, lesson: Lesson, row: Any) -> None:
    grades, comments = getattr(row, "grades", None) or [], getattr(row, "comments", None) or []
    marked = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
    if marked or any(comment.manual_comment for comment in comments):
        raise CourseError(
            f"{lesson.name} no longer has the cell {row.name}, which holds a marker's work. "
            "Put the cell back, or clear its marks and comments in Formgrader first."
        )
    for item in [*grades, *comments, row]:
        db.delete(item)
