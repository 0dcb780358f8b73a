"""Turn the outcomes of a check into a verdict, naming the mistake when the evidence allows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from knn_course.exercises.judge.calling import Outcome
from knn_course.exercises.judge.errors import explain_error
from knn_course.exercises.judge.exercise import Exercise, Recording, Trial
from knn_course.exercises.judge.plain import OPAQUE, Plain, as_array, fingerprint, same, tokens
from knn_course.exercises.judge.scoring import Runner, complaint, is_right, mark_left, trial
from knn_course.exercises.judge.slips import always, close, general_slip
from knn_course.exercises.judge.verdict import Verdict

ENOUGH_COINCIDENCES = 3
CASES_REPEATED = 3

Finding = tuple[str, list[int]]  # What to say, and the cases that show it.


@dataclass
class Evidence:
    exercise: Exercise
    recording: Recording
    outcomes: list[Outcome]
    run: Runner

    @cached_property
    def prints(self) -> list[str]:
        return [
            mark_left(self.exercise, *pair) for pair in zip(self.recording.cases, self.outcomes)
        ]

    def failed(self, where: Callable[[Outcome], Any] = lambda outcome: True) -> list[int]:
        return [i for i, mark in enumerate(self.prints) if mark and where(self.outcomes[i])]

    def smallest(self, cases: list[int]) -> int:
        return min(cases, key=lambda i: len(list(tokens(self.recording.cases[i].packed))))

    def trials(self, cases: list[int]) -> list[Trial]:
        return [trial(self.exercise, self.recording.cases[i], self.outcomes[i]) for i in cases]


def _broken_rules(evidence: Evidence) -> Iterator[Finding]:
    if cases := evidence.failed(lambda outcome: outcome.delegated_to):
        library = evidence.outcomes[cases[0]].delegated_to.replace("sklearn", "scikit-learn")
        yield (
            f"Your answer hands its work to {library}. This exercise is about building it "
            "yourself, with Python and NumPy.",
            cases,
        )
    if cases := evidence.failed(lambda outcome: outcome.stopped):
        stopped = evidence.outcomes[cases[0]].stopped
        advice = " Is there a loop that never ends?" if "long" in stopped else ""
        yield f"Your code {stopped}.{advice}", cases
    if cases := evidence.failed(lambda outcome: outcome.changed):
        argument = evidence.outcomes[evidence.smallest(cases)].changed[0]
        yield (
            f"Your code changed its input `{argument}`, which belongs to the caller. `-=`, "
            "`.sort()` and assigning to a slice all work in place: make a new array instead.",
            cases,
        )
    if cases := evidence.failed(lambda outcome: outcome.read):
        variable = evidence.outcomes[cases[0]].read[0]
        yield (
            f"Your code reads the notebook's variable `{variable}`, so it depends on more than "
            "the arguments that it is given.",
            cases,
        )


def _known_mistakes(evidence: Evidence) -> Iterator[Finding]:
    prints, failed = evidence.prints, evidence.failed()
    for mistake in evidence.recording.mistakes:
        if mistake.prints == prints:
            yield mistake.says, failed


def _partly_known_mistakes(evidence: Evidence) -> Iterator[Finding]:
    """A known mistake beside a second one, or in one branch only.

    Labels and indices can agree by chance, so only results with fractions count as evidence.
    """

    def has_fractions(outcome: Outcome) -> bool:
        return any(isinstance(v, float) and v % 1 > 0 for v in tokens(outcome.value))

    prints, failed = evidence.prints, evidence.failed()
    for mistake in evidence.recording.mistakes:
        shared = [i for i in failed if mistake.prints[i] == prints[i]]
        telling = {prints[i] for i in shared if has_fractions(evidence.outcomes[i])}
        covers_one = len(shared) in (len(failed), sum(map(bool, mistake.prints)))
        if covers_one and len(telling) >= ENOUGH_COINCIDENCES:
            yield mistake.says, shared


def _exceptions(evidence: Evidence) -> Iterator[Finding]:
    if cases := evidence.failed(lambda outcome: outcome.error):
        outcome = evidence.outcomes[case := evidence.smallest(cases)]
        if not outcome.line and "positional argument" in outcome.message:
            yield "Your answer does not take the arguments that the exercise gives it.", [case]
        elif says := explain_error(outcome.error, outcome.message):
            yield says, [case]


def _nothing_returned(evidence: Evidence) -> Iterator[Finding]:
    if cases := evidence.failed(lambda outcome: outcome.returned and outcome.value is None):
        if len(cases) < len(evidence.outcomes):
            yield (
                "Your code returned None for this input. Does every path end in `return`, and "
                "with a value that has been set?",
                cases,
            )
        elif evidence.outcomes[cases[0]].printed:
            yield (
                "Your code prints something but returns None. It has to `return` its result.",
                cases,
            )
        else:
            yield (
                "Your code returned None. Is `return` missing, or does it return what an in-place "
                "method such as `.sort()` gives?",
                cases,
            )


def _unchanged(before: Outcome, after: Outcome) -> bool:
    return before.error == after.error and same(after.value, before.value, 1e-12)


def _state_kept(evidence: Evidence) -> Iterator[Finding]:
    cases = evidence.failed(lambda outcome: outcome.returned)
    if not cases or evidence.exercise.verify:
        return
    inputs = [case.packed for case in evidence.recording.cases[:CASES_REPEATED]]
    again = list(evidence.run(2 * inputs))[len(inputs) :]  # Twice, as a run may start afresh.
    if not all(map(_unchanged, evidence.outcomes, again)):
        yield (
            "The same input gave two different results. Something is random, or survives from "
            "one call to the next, such as a list in a default argument or outside the function.",
            cases,
        )


def _inputs_ignored(evidence: Evidence) -> Iterator[Finding]:
    recording, outcomes = evidence.recording, evidence.outcomes
    cases = evidence.failed(lambda outcome: outcome.returned)
    if not cases or evidence.exercise.verify:
        return
    values = {fingerprint(outcome.value) if outcome.returned else None for outcome in outcomes}
    if len(values) == 1 and OPAQUE not in str(outcomes[0].value):
        yield "Your code returns the same answer for every input.", cases
    extra = list(evidence.run(recording.probe_inputs()))
    for argument in dict.fromkeys(probe.argument for probe in recording.probes):
        pairs = [
            (outcomes[p.base], o) for p, o in zip(recording.probes, extra) if p.argument == argument
        ]
        # A result that hardly varies at all says nothing about any one argument.
        varies = len({str(t) for base, _ in pairs for t in tokens(base.value)} - {"[", "]"}) > 1
        if len(pairs) > 1 and varies and all(a.returned and _unchanged(a, b) for a, b in pairs):
            yield f"Your code ignores `{argument}`: changing it does not change the result.", cases


def _symptoms(evidence: Evidence) -> Iterator[Finding]:
    cases = evidence.failed(lambda outcome: outcome.returned)
    trials = evidence.trials(cases)
    for symptom in evidence.exercise.symptoms:
        if always(trials, symptom.shows):
            yield symptom.says, cases


def _slips(evidence: Evidence) -> Iterator[Finding]:
    exercise, cases = evidence.exercise, evidence.failed(lambda outcome: outcome.returned)
    if not cases or exercise.verify:
        return
    trials, parts = evidence.trials(cases), exercise.parts
    subjects: dict[Any, str] = {}
    if parts:
        order = f"({', '.join(parts)})"
        if not always(trials, lambda t: isinstance(t.got, list) and len(t.got) == len(parts)):
            yield f"Your code should return {len(parts)} things together: {order}.", cases
        elif always(trials, lambda t: all(map(close, t.got[::-1], t.want))):
            yield f"Your results are right but swapped. The order is {order}.", cases
        subjects = {i: f"The `{part}` part of your result" for i, part in enumerate(parts)}
    elif always(trials, lambda t: t.got.keys() == t.want.keys()):
        subjects = {key: f"`{key}`" for t in trials for key in t.want}
    elif says := general_slip(trials, "Your result"):
        yield says, cases
    for key, subject in subjects.items():
        wrong = {
            i: replace(t, got=t.got[key], want=t.want[key])
            for i, t in zip(cases, trials)
            if always([t], lambda t, key=key: not close(t.got[key], t.want[key]))  # type: ignore[misc]
        }
        if says := general_slip(list(wrong.values()), subject):
            yield says, list(wrong)


# From the most certain and specific to the most general. The first finding is the one reported.
_DETECTIVES = (
    _broken_rules,
    _known_mistakes,
    _nothing_returned,
    _exceptions,
    _state_kept,
    _symptoms,
    _partly_known_mistakes,
    _inputs_ignored,
    _slips,
)


def _show(value: Any) -> str:
    if isinstance(value, np.ndarray):
        if value.ndim == 0:
            return repr(value.item())
        # Plain decimals read best, but would show a tiny number as 0.
        plain = value.dtype.kind == "f" and not ((value != 0) & (abs(value) < 1e-4)).any()
        return np.array2string(value, 90, suppress_small=plain, separator=", ", threshold=120)
    if hasattr(value, "columns"):
        return f"\n{value.to_string(max_rows=6)}"
    return repr(value)


def _assignments(values: dict[str, Any]) -> str:
    return "\n".join(
        f"{name} = " + _show(value).replace("\n", "\n" + " " * (len(name) + 3))
        for name, value in values.items()
    )


def _show_result(exercise: Exercise, value: Plain) -> str:
    if isinstance(value, list) and len(value) == len(exercise.parts) > 0:
        value = dict(zip(exercise.parts, value))
    if isinstance(value, dict) and OPAQUE in value:
        return f"a {value[OPAQUE]}"
    if isinstance(value, dict) and value:
        return _assignments(as_array(value))[:2000]
    array = as_array(value)
    return (_show(array) if isinstance(array, np.ndarray) else repr(value))[:2000]


def _details(evidence: Evidence, index: int) -> dict[str, str]:
    exercise, case, outcome = (
        evidence.exercise,
        evidence.recording.cases[index],
        evidence.outcomes[index],
    )
    call = exercise.shown_as or f"{exercise.name}({', '.join(case.packed)})"
    details = {
        "Your line": outcome.line,
        "Error": outcome.error and f"{outcome.error}: {outcome.message}",
        "Smallest input that shows it": f"{_assignments(case.inputs())}\n{call}",
        "Expected": "" if exercise.verify else _show_result(exercise, case.expected),
        "Came back": _show_result(exercise, outcome.value) if outcome.returned else "",
        "Your code printed": outcome.printed.strip(),
    }
    return {label: text for label, text in details.items() if text}


def _broken_property(evidence: Evidence, index: int) -> str:
    exercise, case, outcome = (
        evidence.exercise,
        evidence.recording.cases[index],
        evidence.outcomes[index],
    )
    rule = evidence.recording.rules[case.kind]
    if outcome.error:
        return f"Your code raised {outcome.error} on this input. {rule}"
    if exercise.verify:
        return f"{complaint(exercise, case, outcome)} {rule}"
    failing = {evidence.recording.cases[i].kind for i in evidence.failed()}
    if passing := [kind for kind in evidence.recording.rules if kind not in failing]:
        right = " and ".join(f"“{kind}”" for kind in passing)
        return f"Your code is right on {right}, but not on “{case.kind}”. {rule}"
    return f"This is not the expected result. {rule} It should return {exercise.returns}."


def judge(
    exercise: Exercise, recording: Recording, run: Runner, is_unfinished: Callable[[str], bool]
) -> Verdict:
    """Judge an answer on the visible cases.

    `is_unfinished(name)` says whether `name` is another exercise whose answer does not pass.
    """
    name, cases = exercise.name, recording.cases
    outcomes = list(run([case.packed for case in cases]))
    if all(is_right(exercise, *pair) for pair in zip(cases, outcomes)):
        return Verdict(
            name, "passed", f"Right on all {len(cases)} cases: {', '.join(recording.rules)}."
        )
    evidence = Evidence(exercise, recording, outcomes, run)
    if all(o.error == "NotImplementedError" and o.function in (name, "") for o in outcomes):
        advice = (
            "Replace `raise NotImplementedError()` with your code, run that cell, then this one."
        )
        return Verdict(name, "not attempted", advice)
    helpers = {helper for i in evidence.failed() for helper in outcomes[i].called} - {name}
    if culprit := next(filter(is_unfinished, sorted(helpers)), None):
        says = f"This answer builds on your `{culprit}`, which does not pass yet. Mend that first."
        details = _details(evidence, evidence.smallest(evidence.failed()))
        return Verdict(name, "failed", says, True, details)
    for detective in _DETECTIVES:
        for says, shown in detective(evidence):
            return Verdict(name, "failed", says, True, _details(evidence, evidence.smallest(shown)))
    first_kind = cases[evidence.failed()[0]].kind  # Kinds run from the ordinary to the edge cases.
    index = evidence.smallest([i for i in evidence.failed() if cases[i].kind == first_kind])
    return Verdict(
        name, "failed", _broken_property(evidence, index), False, _details(evidence, index)
    )
