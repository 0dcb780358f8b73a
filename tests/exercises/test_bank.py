"""The answer bank, judged by `check` and by the hidden cases."""

from functools import partial

import pytest

from autograde_tests.bank import answers
from knn_course import check
from knn_course.exercises.catalogue import find, lessons, read_recordings
from knn_course.exercises.judge.calling import attempts
from knn_course.exercises.judge.scoring import kinds_passed
from knn_course.instructor.grading.child import load
from knn_course.instructor.lesson import Lesson

BANK = [
    pytest.param(name, answer, id=f"{name}-{answer.exercise}-{answer.id}")
    for name in lessons()
    for answer in answers(name)
]


@pytest.fixture(scope="module")
def solved(root):
    """By lesson: its hidden cases, and the steps of its set-up cell and model answers."""
    found = {}

    def read(name):
        lesson = Lesson(root, name)
        setup = [(1, lesson.graded["setup"].source, [])]
        steps = setup + [step for model in lesson.models.values() for step in model.to_json()]
        return read_recordings(lesson.hidden_cases), steps

    return lambda name: found.get(name) or found.setdefault(name, read(name))


@pytest.mark.parametrize(("name", "answer"), BANK)
def test_answer_is_judged_as_labelled(solved, name, answer):
    hidden, steps = solved(name)
    exercise = find(answer.exercise)

    def define():
        namespace, errors = load([*steps, (1, answer.code, [exercise.name])], {})
        assert not errors
        return namespace[exercise.name]

    verdict = check(exercise.name, define())
    kinds = kinds_passed(
        exercise, hidden[exercise.name].cases, partial(attempts, exercise, define())
    )
    assert verdict.passed == answer.is_right, verdict.message
    assert all(kinds.values()) == answer.is_right, kinds
    if not answer.is_right:
        assert verdict.named == bool(answer.says), verdict.message
        assert answer.says in verdict.reason


def test_each_banked_exercise_has_six_wrong_answers_and_three_right(lesson):
    bank = answers(lesson.name)
    assert bank
    for exercise in {answer.exercise for answer in bank}:
        rights = [answer.is_right for answer in bank if answer.exercise == exercise]
        assert rights.count(False) >= 6 and rights.count(True) >= 3, exercise
