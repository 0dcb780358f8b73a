"""Decide whether a call was right, and what share of an exercise's points an answer earns."""

from collections.abc import Callable, Iterable
from itertools import groupby

from knn_course.exercises.judge.calling import Outcome
from knn_course.exercises.judge.exercise import Case, Exercise, Recording, Trial
from knn_course.exercises.judge.plain import Plain, as_array, fingerprint, same

# Calls one answer on each set of inputs, and ends early only on an outcome that was stopped.
Runner = Callable[[list[dict[str, Plain]]], Iterable[Outcome]]
HOPELESS_AFTER = 2  # Stops without a single result, after which the other kinds are not tried.


def trial(exercise: Exercise, case: Case, outcome: Outcome) -> Trial:
    def convert(value: Plain) -> object:
        in_parts = exercise.parts and isinstance(value, list)
        return [as_array(part) for part in value] if in_parts else as_array(value)

    return Trial(case.inputs(), convert(outcome.value), convert(case.expected))


def complaint(exercise: Exercise, case: Case, outcome: Outcome) -> str | None:
    """What the exercise's own `verify` has against a result."""
    assert exercise.verify
    try:
        return exercise.verify(trial(exercise, case, outcome))
    except (TypeError, ValueError, LookupError, AttributeError):
        return f"The result does not have the right form. It should be {exercise.returns}."


def is_right(exercise: Exercise, case: Case, outcome: Outcome) -> bool:
    if not outcome.returned or outcome.changed or outcome.delegated_to:
        return False
    if exercise.verify:
        return complaint(exercise, case, outcome) is None
    return same(outcome.value, case.expected, exercise.tolerance)


def mark_left(exercise: Exercise, case: Case, outcome: Outcome) -> str:
    """The fingerprint of a wrong call, and "" for a right one."""
    if is_right(exercise, case, outcome):
        return ""
    return fingerprint(outcome.value) if outcome.returned else f"!{outcome.error}"


def kinds_passed(exercise: Exercise, cases: list[Case], run: Runner) -> dict[str, bool]:
    """Whether every case of each kind came out right. A hang or a crash costs only its kind."""
    passed = dict.fromkeys((case.kind for case in cases), True)
    waiting = [case for kind in passed for case in cases if case.kind == kind]
    stops, anything_returned = 0, False
    while waiting and (anything_returned or stops < HOPELESS_AFTER):
        done = list(zip(waiting, run([case.packed for case in waiting])))
        for kind, results in groupby(done, key=lambda pair: pair[0].kind):
            passed[kind] = all(is_right(exercise, *result) for result in results)
        if any(outcome.delegated_to for _, outcome in done):
            return dict.fromkeys(passed, False)
        anything_returned |= any(outcome.returned for _, outcome in done)
        stops += 1
        waiting = [case for case in waiting[len(done) :] if case.kind != done[-1][0].kind]
    return passed | {case.kind: False for case in waiting}


def graded_cases(visible: Recording, hidden: Recording) -> list[Case]:
    """The hidden cases, and the visible ones too, so that what fails `check` never earns all."""
    return [case for case in visible.cases if case.kind in hidden.rules] + hidden.cases


def points_for(kinds: dict[str, bool], worth: float) -> float:
    return round(worth * sum(kinds.values()) / len(kinds), 2)
