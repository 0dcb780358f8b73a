"""Due dates, extensions and what lateness costs."""

import math
from datetime import datetime, timedelta

from knn_course.instructor.course import CONFIG, Course
from knn_course.instructor.errors import CourseError
from knn_course.instructor.intake import Submission
from knn_course.instructor.lesson import Lesson


class Deadline:
    """A lesson's deadline: from the settings, or else as it was set in Formgrader."""

    def __init__(self, course: Course, lesson: Lesson, due_in_gradebook: datetime | None) -> None:
        settings = course.settings
        dates = {course.lesson(k).name: course.moment(v) for k, v in settings.due_dates.items()}
        extensions = {course.lesson(k).name: v for k, v in settings.extensions.items()}
        self.due = dates.get(lesson.name, due_in_gradebook)
        self.points_a_day = settings.late_penalty_per_day * lesson.points
        self.extended: dict[str, datetime] = {}
        for student, until in extensions.get(lesson.name, {}).items():
            if self.due is None:
                raise CourseError(f"In {CONFIG}: {lesson.name} has extensions but no due date.")
            in_days = isinstance(until, int | float)
            self.extended[str(student).casefold()] = (
                self.due + timedelta(until) if in_days else course.moment(until)
            )

    def penalty(self, work: Submission, extension: timedelta | None) -> tuple[float | None, str]:
        """The points to take off, or None if that cannot be known, and a note to say why."""
        if self.due is None or work.submitted_at is None:
            if work.marked_late:
                note = f"{work.lms} marks it late but does not say how late: no penalty was taken."
                return None if self.points_a_day else 0.0, note
            return 0.0, ""
        due = self.extended.get(work.student_id.casefold(), self.due + (extension or timedelta()))
        days = math.ceil((work.submitted_at - due) / timedelta(days=1))
        if days <= 0:
            return 0.0, ""
        return round(days * self.points_a_day, 2), f"{days} day{'s' * (days > 1)} late."
