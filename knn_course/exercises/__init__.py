"""What a student calls: `check`, `hint` and `progress`.

Each `lesson*.py` states its exercises' contracts and hints. `examples/` holds inputs with the
model answers' results, so the judge can tell right from wrong without containing an answer.
"""

import inspect
import os
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

from knn_course.exercises.catalogue import examples_of, find, lesson_of
from knn_course.exercises.judge.calling import attempts
from knn_course.exercises.judge.diagnosis import judge
from knn_course.exercises.judge.verdict import Note, Verdict

_hints_given: Counter[str] = Counter()


def check(name: str, answer: Any) -> Verdict:
    """Try `answer` on the visible cases of the exercise `name`, and say what is wrong with it."""
    verdict = _verdict(name, answer, namespace_of(answer))
    # `nbgrader validate` counts a cell as failed only if it raises.
    if not verdict.passed and os.environ.get("NBGRADER_EXECUTION") == "validate":
        raise AssertionError(verdict.message)
    return verdict


def hint(name: str) -> Note:
    """Give one more hint for the exercise `name` each time it is called."""
    hints = find(name).hints
    given = _hints_given[name] = min(_hints_given[name] + 1, len(hints))
    more = ["Run this again for the next hint."] if given < len(hints) else []
    lines = [f"{number}. {text}" for number, text in enumerate(hints[:given], 1)]
    return Note(f"{name}: hint {given} of {len(hints)}", lines + more)


def progress(lesson: str, namespace: Mapping[str, Any]) -> Note:
    """Check every exercise of a lesson as it stands in `namespace`, usually `globals()`."""
    verdicts = [_verdict(name, namespace.get(name), namespace) for name in examples_of(lesson)]
    passed = sum(verdict.passed for verdict in verdicts)
    return Note(
        f"{passed} of {len(verdicts)} code exercises pass",
        [verdict.title for verdict in verdicts],
        "passed" if passed == len(verdicts) else "hint",
    )


def namespace_of(answer: Any) -> dict[str, Any]:
    """The globals that a function, or a class's methods, were written in."""
    functions = vars(answer).values() if inspect.isclass(answer) else [answer]
    return next((f.__globals__ for f in functions if inspect.isfunction(f)), {})


def _verdict(name: str, answer: Any, namespace: Mapping[str, Any]) -> Verdict:
    exercise, examples = find(name), examples_of(lesson_of(name))
    if answer is None or answer is ...:
        return Verdict(name, "not attempted", f"Define `{name}` and run its cell first.")
    if not callable(answer):
        reason = f"`check` needs `{name}` itself, not a result: leave out the round brackets."
        return Verdict(name, "failed", reason, named=True)
    earlier = list(examples)[: list(examples).index(name)]

    def is_unfinished(other: str) -> bool:
        known = other in earlier and other in namespace
        return known and not _verdict(other, namespace[other], namespace).passed

    return judge(exercise, examples[name], partial(attempts, exercise, answer), is_unfinished)
