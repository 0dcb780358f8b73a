"""The one grading path: intake, confined run, gradebook, then feedback and reports.

Every step can be repeated. A result is saved under a key of its submission and its tests, and all
else is derived from the saved results, so a run that was killed is mended by running it again.
"""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from filelock import FileLock
from tqdm import tqdm

from knn_course import __version__
from knn_course.exercises.catalogue import EXAMPLES
from knn_course.instructor import intake
from knn_course.instructor.authoring.notebooks import (
    Origin,
    instructor_notebook,
    student_notebook,
    without_answers,
)
from knn_course.instructor.authoring.recording import record
from knn_course.instructor.course import CONFIG, Course
from knn_course.instructor.errors import CourseError
from knn_course.instructor.files import write_whole
from knn_course.instructor.grading.result import Result
from knn_course.instructor.grading.workers import Setting, Task, grade_all
from knn_course.instructor.intake.record import read_record
from knn_course.instructor.lesson import Lesson, digest
from knn_course.instructor.output.pages import feedback_page, report_page
from knn_course.instructor.output.summary import summary
from knn_course.instructor.output.table import grades_csv
from knn_course.instructor.records.assignments import open_gradebook, save_assignment
from knn_course.instructor.records.deadlines import Deadline
from knn_course.instructor.records.marks import Sheet
from knn_course.instructor.records.standings import Standing, standings
from knn_course.instructor.sandbox import why_unconfinable

EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")  # They address the returned feedback.


class Grading:
    """One lesson's submissions on their way to grades. Use it in a `with` block."""

    def __init__(self, course: Course, lesson: Lesson) -> None:
        self.course, self.lesson = course, lesson
        self.submitted = course.folder("submitted")
        self._lock = FileLock(course.folder("autograded") / ".lock")
        self._downloads: list[Path] = []
        self._not_filed = course.reports(lesson) / ".not_filed.json"  # Of the latest download.
        self._failures: dict[str, str] = {}
        self._newly_graded = 0

    def __enter__(self) -> "Grading":
        self._lock.acquire()
        return self

    def __exit__(self, *exception: object) -> None:
        self._lock.release()

    def take_in(self, download: Path) -> None:
        self._downloads.append(download)
        skipped = intake.file_download(
            download, self.submitted, self.lesson.name, self._known, timezone=self.course.timezone
        )
        write_whole(self._not_filed, json.dumps(list(map(asdict, skipped))))

    def run(
        self,
        wanted: Callable[[str], bool] = lambda student_id: True,
        force: bool = False,
        unconfined: bool = False,
    ) -> None:
        """Grade the notebooks that have changed, or whose tests have."""
        if not self._found[0]:
            causes = "".join(f"\n  {s.file}: {s.cause}" for s in self._skipped[:10])
            raise CourseError(f"There is no submission of {self.lesson.name} to grade.{causes}")
        chosen = [work for work in self._found[0] if wanted(work.student_id)]
        if not chosen:
            raise CourseError(f"No such student has handed in {self.lesson.name}.")
        tasks = {
            work.student_id: Task(
                work.path, self._folder("autograded", work.student_id), self._key(work)
            )
            for work in chosen
            if work.path and (force or not self._result(work))
        }
        if not tasks:
            return
        secrets = [self.course.root, self.submitted, *self._downloads]
        setting = Setting(self.lesson, self._released, secrets, self._can_confine(unconfined))
        outcomes = grade_all(setting, list(tasks.values()))
        progress = tqdm(outcomes, "Grading", len(tasks), unit=" notebooks", leave=False)
        self._failures = {student: why for why, student in zip(progress, tasks) if why}
        self._newly_graded = len(tasks) - len(self._failures)

    def settle(self) -> tuple[list[Standing], list[str]]:
        """Bring the gradebook up to date, in one transaction. Return standings and warnings."""
        submissions = [
            replace(work, problem=self._failures.get(work.student_id, work.problem))
            for work in self._found[0]
        ]
        results = {w.student_id: r for w in submissions if not w.problem and (r := self._result(w))}
        with open_gradebook(self.course) as gradebook:
            notebook = without_answers(instructor_notebook(self.lesson, Origin()))
            save_assignment(gradebook, self.lesson, notebook)
            sheet = Sheet(gradebook, self.lesson)
            deadline = Deadline(self.course, self.lesson, sheet.notebook.assignment.duedate)
            sheet.enter(submissions, results)
            others = set(filter(self._is_moodle_participant, sheet.students))
            found = standings(sheet, deadline, submissions, results, others)
            strangers = deadline.extended.keys() - set(map(str.casefold, sheet.students))
            gradebook.db.commit()
        warnings = [
            f"{name} has an extension but is not in the gradebook." for name in sorted(strangers)
        ]
        warnings += [
            f"{o.student_id}: {o.notes[-1]}" for o in found if o.result and o.late_penalty is None
        ]
        return found, warnings

    def publish(self) -> list[str]:
        """Write the feedback and the reports, and return the lines of a summary."""
        found, warnings = self.settle()
        name, reports = self.lesson.name, self.course.reports(self.lesson)
        for one in found:
            folder = self._folder("feedback", one.student_id)
            if one.result or one.status == "unreadable":
                write_whole(folder / f"{name}.html", feedback_page(self.lesson, one))
                for file in EXCHANGE_FILES:
                    if (original := self._folder("submitted", one.student_id) / file).is_file():
                        with original.open(errors="replace") as text:
                            write_whole(folder / file, text.read(1000))
        write_whole(reports / "grades.csv", grades_csv(self.lesson, found))
        write_whole(reports / "report.html", report_page(self.lesson, found, self._skipped))
        feedback = self.course.folder("feedback")
        intake.write_feedback_zip(self.submitted, feedback, name, reports / "feedback.zip")
        return summary(name, found, self._skipped, warnings, self._newly_graded, reports)

    def _can_confine(self, unconfined: bool) -> bool:
        reason = why_unconfinable()
        if reason and not (unconfined or self.course.settings.allow_unconfined):
            raise CourseError(
                f"Students' code cannot be confined here: {reason}. It could read and change your "
                "files. To grade anyway, pass --unconfined, or set "
                f"c.KnnCourse.allow_unconfined = True in {CONFIG}."
            )
        if reason:
            tqdm.write(f"Students' code is running unconfined: {reason}.")
        return not reason

    def _folder(self, step: str, student_id: str) -> Path:
        return self.course.folder(step) / student_id / self.lesson.name

    def _is_moodle_participant(self, student_id: str) -> bool:
        """Moodle numbers students afresh for each assignment, so such an id is never missing."""
        return any(read_record(f).lms == "Moodle" for f in (self.submitted / student_id).glob("*/"))

    def _key(self, work: intake.Submission) -> str:
        return digest(work.digest, self._tests)

    def _result(self, work: intake.Submission) -> Result | None:
        return Result.load(self._folder("autograded", work.student_id), self._key(work))

    @cached_property
    def _tests(self) -> str:
        record(self.lesson)
        cases = [
            path.read_bytes()
            for path in (self.lesson.hidden_cases, EXAMPLES / f"{self.lesson.name}.json")
        ]
        return digest(
            __version__,
            cases,
            json.dumps([(c.source, c.metadata.nbgrader) for c in self.lesson.graded.values()]),
        )

    @cached_property
    def _released(self) -> list[dict]:
        return list(
            student_notebook(self.lesson, Origin(self.course.settings.repository_url)).cells
        )

    @cached_property
    def _known(self) -> intake.Lessons:
        built = {n: x.released for n, x in self.course.lessons.items() if x.released.exists()}
        others = {name: intake.read_notebook(path) for name, path in built.items()}
        return intake.Lessons(others | {self.lesson.name: {"cells": self._released}})

    @cached_property
    def _found(self) -> tuple[list[intake.Submission], list[intake.Skipped]]:
        return intake.find_submissions(self.submitted, self.lesson.name, self._known)

    @cached_property
    def _skipped(self) -> list[intake.Skipped]:
        saved = json.loads(self._not_filed.read_bytes()) if self._not_filed.exists() else []
        return [intake.Skipped(**file) for file in saved] + self._found[1]
