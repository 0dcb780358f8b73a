"""The student's feedback page and the instructor's report."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from knn_course.exercises.judge.verdict import with_code
from knn_course.instructor.intake import Skipped
from knn_course.instructor.lesson import Lesson
from knn_course.instructor.records.standings import Standing
from knn_course.instructor.templating import render

BANDS = 10
MISTAKES_SHOWN = 12


def _prose(text: str) -> Markup:
    return Markup(with_code(text))


def feedback_page(lesson: Lesson, standing: Standing) -> str:
    return render("feedback.html", lesson=lesson, one=standing, prose=_prose)


@dataclass(frozen=True)
class ExerciseRate:
    name: str
    passed: int
    blank: int
    mean: float


def report_page(lesson: Lesson, standings: Sequence[Standing], skipped: Sequence[Skipped]) -> str:
    graded = [one.result.exercises for one in standings if one.result]
    scores = [one.auto_score for one in standings if one.auto_score is not None]
    bands = Counter(min(int(BANDS * score / lesson.code_points), BANDS - 1) for score in scores)
    rates = [
        ExerciseRate(
            name,
            passed=sum(marks[name].verdict.passed for marks in graded),
            blank=sum(marks[name].verdict.status == "not attempted" for marks in graded),
            mean=statistics.fmean(marks[name].points for marks in graded),
        )
        for name in (lesson.exercises if graded else ())
    ]
    verdicts = (mark.verdict for marks in graded for mark in marks.values())
    mistakes = Counter((v.exercise, v.reason) for v in verdicts if v.status == "failed")
    return render(
        "report.html",
        lesson=lesson,
        standings=standings,
        statuses=Counter(one.status for one in standings),
        graded=len(graded),
        median=statistics.median(scores) if scores else None,
        bands=[(100 * band // BANDS, bands[band]) for band in range(BANDS)],
        tallest=max(bands.values(), default=1),
        rates=rates,
        mistakes=mistakes.most_common(MISTAKES_SHOWN),
        skipped=skipped,
        prose=_prose,
    )
