"""The instructor's side of each exercise. Students must not be given this folder.

`lesson*.py` state the kinds of case and the known mistakes; `cases/` holds the hidden draws that
`knn-course build` records from them.
"""

import json
from functools import partial
from pathlib import Path
from typing import Any

from knn_course.exercises.catalogue import examples_of, find, lesson_of, read_recordings
from knn_course.exercises.judge.calling import attempts
from knn_course.exercises.judge.scoring import graded_cases, kinds_passed, points_for

HERE = Path(__file__).parent


def score(name: str, answer: Any) -> float:
    """The hidden test, for unmodified nbgrader, which reads this built-in float as the points."""
    lesson, exercise = lesson_of(name), find(name)
    path = HERE / "cases" / f"{lesson}.json"
    cases = graded_cases(examples_of(lesson)[name], read_recordings(path)[name])
    kinds = kinds_passed(exercise, cases, partial(attempts, exercise, answer))
    if all(kinds.values()) or not (HERE.parent / "solutions" / lesson).exists():
        return points_for(kinds, json.loads(path.read_bytes())["points"][name])
    # The fault may lie in an earlier answer, and it takes the model answers to find that out.
    from knn_course.instructor.grading.in_kernel import points_so_far

    return points_so_far(HERE.parent, lesson, name)
