"""Put results into the gradebook, around the marker's own marks and comments."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from nbgrader import api
from sqlalchemy import Column, Float, String
from sqlalchemy.orm import declarative_base, selectinload

from knn_course.instructor.grading.result import Result
from knn_course.instructor.intake import Submission
from knn_course.instructor.lesson import Lesson, digest

_Base: Any = declarative_base()


class Answered(_Base):
    """The one table that we add: which answer a grade is for, to notice when it is replaced."""

    __tablename__ = "knn_course_answered"
    grade_id = Column(String(32), primary_key=True)
    digest = Column(String(16))
    outdated_mark = Column(Float())  # The marker's mark, if it was given for an earlier answer.


class Sheet:
    """One lesson's part of the gradebook, read in a few queries however large the class is."""

    def __init__(self, gradebook: api.Gradebook, lesson: Lesson) -> None:
        _Base.metadata.create_all(gradebook.engine)
        self.db, self.lesson = gradebook.db, lesson
        self.notebook = gradebook.find_notebook(lesson.name, lesson.name)
        self.grade_cells = {cell.id: cell.name for cell in self.notebook.grade_cells}
        self.solution_cells = {cell.id: cell.name for cell in self.notebook.solution_cells}
        self.students = {student.id: student for student in gradebook.students}
        self.answered = {row.grade_id: row for row in self.db.query(Answered)}
        table = api.SubmittedNotebook
        query = self.db.query(table).filter_by(notebook_id=self.notebook.id)
        loaded = query.options(*map(selectinload, (table.grades, table.comments, table.assignment)))
        self.entries = {entry.assignment.student_id: entry for entry in loaded}

    def grades(self, student_id: str) -> dict[str, Any]:
        """By the name of the exercise or the written answer."""
        grades = self.entries[student_id].grades
        return {self.grade_cells[g.cell_id].removeprefix("test_"): g for g in grades}

    def comments(self, student_id: str) -> dict[str, str]:
        comments = self.entries[student_id].comments
        return {
            self.solution_cells[c.cell_id]: c.manual_comment for c in comments if c.manual_comment
        }

    def is_outdated(self, grade: Any) -> bool:
        """Whether the answer was replaced after its mark, and the marker has not looked since."""
        outdated = self.answered[grade.id].outdated_mark
        return grade.needs_manual_grade and outdated is not None and outdated == grade.manual_score

    def enter(self, submissions: Sequence[Submission], results: Mapping[str, Result]) -> None:
        for work in submissions:
            self._enrol(work)
            if result := results.get(work.student_id):
                self._entry(work.student_id).assignment.timestamp = work.submitted_at
                for name, grade in self.grades(work.student_id).items():
                    self._score(grade, name, result)
            elif work.problem and work.student_id in self.entries:
                for grade in self.entries[work.student_id].grades:  # Of an earlier submission.
                    grade.auto_score, grade.needs_manual_grade = None, True

    def _enrol(self, work: Submission) -> None:
        if (student := self.students.get(work.student_id)) is None:
            self.db.add(
                student := self.students.setdefault(
                    work.student_id, api.Student(id=work.student_id)
                )
            )
        if not (student.first_name or student.last_name):
            # Formgrader puts names into its pages unescaped.
            names = (
                name and re.sub(r'[<>"]', "", name) for name in (work.first_name, work.last_name)
            )
            student.first_name, student.last_name = names

    def _entry(self, student_id: str) -> Any:
        if student_id not in self.entries:
            entry = api.SubmittedNotebook(
                notebook_id=self.notebook.id,
                assignment=api.SubmittedAssignment(
                    assignment_id=self.notebook.assignment_id, student=self.students[student_id]
                ),
                grades=[api.Grade(id=api.new_uuid(), cell_id=cell) for cell in self.grade_cells],
                comments=[api.Comment(cell_id=cell) for cell in self.solution_cells],
            )
            self.db.add(self.entries.setdefault(student_id, entry))
        return self.entries[student_id]

    def _score(self, grade: Any, name: str, result: Result) -> None:
        if name in result.exercises:
            answer, grade.auto_score = result.exercises[name].code, result.exercises[name].points
        else:
            answer = result.written[name]
            grade.auto_score = None if answer or result.has_stray_prose else 0.0
        if (answered := self.answered.get(grade.id)) is None:
            answered = self.answered[grade.id] = Answered(grade_id=grade.id, digest=digest(answer))
            self.db.add(answered)
        if answered.digest != digest(answer):
            answered.digest, answered.outdated_mark = digest(answer), grade.manual_score
            grade.needs_manual_grade = True
        if not self.is_outdated(grade):
            answered.outdated_mark = None
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
