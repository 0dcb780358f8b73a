"""Each student's standing on a lesson: automatic points, the marker's, and lateness, together."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from knn_course.instructor.grading.result import Result
from knn_course.instructor.intake import Submission
from knn_course.instructor.records.deadlines import Deadline
from knn_course.instructor.records.marks import Sheet


@dataclass(frozen=True)
class Standing:
    """A score that is not known is None."""

    student_id: str
    first_name: str | None
    last_name: str | None
    status: Literal["graded", "needs_marking", "unreadable", "missing"]
    notes: list[str]
    result: Result | None = None
    points: dict[str, float | None] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    auto_score: float | None = None
    manual_score: float | None = None  # Written marks, extra credit, and changes to code marks.
    late_penalty: float | None = None
    score: float | None = None

    @property
    def name(self) -> str:
        return " ".join(filter(None, [self.first_name, self.last_name]))

    @property
    def why_no_score(self) -> str:
        return "it needs marking in Formgrader" if self.result else self.notes[0]


def standings(
    sheet: Sheet,
    deadline: Deadline,
    submissions: Sequence[Submission],
    results: Mapping[str, Result],
    not_in_class: Collection[str],
) -> list[Standing]:
    """One for each student, in order of id. Late penalties are noted in the gradebook too."""
    handed_in, found = {work.student_id: work for work in submissions}, []
    for student_id, student in sorted(sheet.students.items()):
        who = (student_id, student.first_name, student.last_name)
        if (work := handed_in.get(student_id)) is None:
            if student_id not in not_in_class:
                found.append(Standing(*who, "missing", ["Nothing was handed in."]))
        elif work.problem:
            found.append(Standing(*who, "unreadable", [work.problem]))
        elif student_id not in results:
            found.append(
                Standing(*who, "needs_marking", ["Not graded yet: run `knn-course grade`."])
            )
        else:
            found.append(_graded(sheet, deadline, work, results[student_id]))
    return found


def _graded(sheet: Sheet, deadline: Deadline, work: Submission, result: Result) -> Standing:
    student, entry = sheet.students[work.student_id], sheet.entries[work.student_id]
    lesson, notes, points = sheet.lesson, [*work.notes, *result.notes], dict[str, float | None]()
    for name, grade in sheet.grades(student.id).items():
        mark = grade.auto_score if grade.manual_score is None else grade.manual_score
        if sheet.is_outdated(grade):
            notes.append(f"{name} has changed since it was marked {mark:g}: check the mark.")
            mark = None
        elif mark is not None and mark > (worth := (lesson.exercises | lesson.written)[name]):
            notes.append(f"{name} was marked {mark:g} but is now worth {worth:g}: mark it again.")
            mark = None
        points[name] = None if mark is None else round(mark + (grade.extra_credit or 0), 2)
    auto = round(sum(mark.points for mark in result.exercises.values()), 2)
    so_far, is_marked = sum(filter(None, points.values())), None not in points.values()
    penalty, lateness = deadline.penalty(work, entry.assignment.extension)
    entry.late_submission_penalty = taken = min(penalty or 0.0, max(so_far, 0.0))
    return Standing(
        student.id,
        student.first_name,
        student.last_name,
        "graded" if is_marked else "needs_marking",
        notes + [lateness] * bool(lateness),
        result,
        points,
        sheet.comments(student.id),
        auto_score=auto,
        manual_score=round(so_far - auto, 2) + 0.0 if is_marked else None,
        late_penalty=penalty and (round(taken, 2) if is_marked else min(penalty, lesson.points)),
        score=round(so_far - taken, 2) if is_marked else None,
    )
