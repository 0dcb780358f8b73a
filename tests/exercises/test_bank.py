"""The answer bank, judged by `check` and by the hidden cases."""

from functools import cache, partial

import pytest

from autograde_tests.bank import answers
from knn_course import check
from knn_course.exercises.catalogue import find, lessons, read_recordings
from knn_course.exercises.judge.calling import attempts
from knn_course.exercises.judge.scoring import kinds_passed
from knn_course.instructor.lesson import Lesson
from tools.synthetic import define

BANK = [
    pytest.param(name, answer, id=f"{name}-{answer.exercise}-{answer.id}")
    for name in lessons()
    for answer in answers(name)
]


@cache
def read(root, name):
    lesson = Lesson(root, name)
    return lesson, read_recordings(lesson.hidden_cases)


@pytest.mark.parametrize(("name", "answer"), BANK)
def test_answer_is_judged_as_labelled(root, name, answer):
    lesson, hidden = read(root, name)
    exercise, afresh = find(answer.exercise), partial(define, lesson, answer.exercise, answer.code)
    verdict = check(exercise.name, afresh())
    kinds = kinds_passed(
        exercise, hidden[exercise.name].cases, partial(attempts, exercise, afresh())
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
