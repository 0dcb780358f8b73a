"""Give each code exercise its points. The student's code runs elsewhere and only reports back."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache, partial
from itertools import takewhile
from typing import Any

from knn_course.exercises.catalogue import examples_of, find, read_recordings
from knn_course.exercises.judge.calling import TEXT_LIMIT, Outcome
from knn_course.exercises.judge.diagnosis import judge
from knn_course.exercises.judge.plain import Plain, to_plain
from knn_course.exercises.judge.scoring import graded_cases, kinds_passed, points_for
from knn_course.exercises.judge.verdict import Verdict
from knn_course.instructor.grading.program import Program, Step, programs_for, steps_in
from knn_course.instructor.lesson import Lesson, grade_id

# Runs `child.run_job` on a job. Returns what it yielded, and why it was stopped, if it was.
Execute = Callable[[dict[str, Any]], tuple[list[Any], str | None]]


@dataclass(frozen=True)
class ExerciseMark:
    points: float
    verdict: Verdict
    cell: int | None = None  # Where the answer that counted was found.
    code: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Job:
    """What a child runs. Programs are JSON text, so that equal jobs share a result."""

    exercise: str
    program: str
    given: tuple[str, ...]  # Earlier exercises that are replaced by their model answers.
    replaced: str  # The student's own versions of those.

    @property
    def help(self) -> str:
        return f"with the course's {' and '.join(f'`{n}`' for n in self.given)} in place of yours"


@dataclass(frozen=True)
class _Try:
    program: Program
    job: _Job
    kinds: dict[str, bool]

    def earned(self) -> int:
        return sum(self.kinds.values())


class Marker:
    def __init__(self, lesson: Lesson, released: Sequence[dict], execute: Execute) -> None:
        self.lesson, self.execute = lesson, execute
        self.examples, self.hidden = examples_of(lesson.name), read_recordings(lesson.hidden_cases)
        provided = [cell for cell in released if grade_id(cell) not in lesson.exercises]
        self.released = [step for step in steps_in(provided) if not step.is_text]
        # A run is deterministic, so answers that recur, such as blank ones, are run only once.
        self._kinds = lru_cache(maxsize=256)(self._run_kinds)
        self._verdict = lru_cache(maxsize=256)(self._run_examples)

    def mark(self, cells: Sequence[dict], places: Mapping[str, int]) -> dict[str, ExerciseMark]:
        """`places` says which of `cells` is which of the lesson's graded cells."""
        steps, marks, unsound = steps_in(cells), {}, list[str]()
        for name, worth in self.lesson.exercises.items():
            tries = self._tries(name, steps, places, unsound)
            if not tries:
                missing = Verdict(name, "not attempted", f"Your notebook does not define `{name}`.")
                marks[name] = ExerciseMark(0.0, missing)
                unsound.append(name)
                continue
            best = max(tries, key=_Try.earned)
            helped = max(tries, key=lambda one: (one.earned(), bool(one.job.given)))
            own = next(
                t for t in [best, *tries] if t.program.cell == best.program.cell and not t.job.given
            )
            marks[name] = ExerciseMark(
                points_for(best.kinds, worth),
                self._explain(best, own, helped, tuple(unsound)),
                best.program.cell,
                cells[best.program.cell]["source"],
                _notes(name, best, own is tries[0] or own.program.cell != tries[0].program.cell),
            )
            if not all(tries[0].kinds.values()):
                unsound.append(name)
        return marks

    def _tries(
        self, name: str, steps: list[Step], places: Mapping[str, int], unsound: list[str]
    ) -> list[_Try]:
        """Each reading of the notebook, up to the first that earns every point."""
        readings = partial(
            programs_for,
            name,
            steps,
            answer_cell=places.get(name),
            test_cell=places.get(f"test_{name}"),
            released=self.released,
        )
        tries = list[_Try]()

        def succeeds(program: Program, given: tuple[str, ...]) -> bool:
            job = _Job(name, _text(program), given, _text(tries[0].program) if given else "[]")
            tries.append(_Try(program, job, self._kinds(job)))
            return all(tries[-1].kinds.values())

        if any(succeeds(program, ()) for program in readings()):
            return tries
        # One mistake costs once, so try again with the wrong earlier answers put right. Then with
        # all of them: a right one may return a list where this answer counts on an array.
        earlier = takewhile(lambda other: other != name, self.lesson.exercises)
        used = tuple(n for n in earlier if any(n in one.program.uses for one in tries))
        for given in dict.fromkeys([tuple(n for n in used if n in unsound), used]):
            if given and any(succeeds(program, given) for program in readings(given=given)):
                break
        return tries

    def _explain(self, best: _Try, own: _Try, helped: _Try, unsound: tuple[str, ...]) -> Verdict:
        name = best.job.exercise
        if all(best.kinds.values()):
            reason = f"Right, {best.job.help}." if best.job.given else "Right on every case."
            return Verdict(name, "passed", reason)
        # This run has neither hidden inputs nor model answers, so it cannot put them in feedback.
        verdict = self._verdict(own.job, unsound)
        if verdict.status == "not attempted":
            return verdict
        failed = [kind for kind, passed in best.kinds.items() if not passed]
        rule = self.hidden[name].rules[failed[0]]
        if verdict.passed:
            reason = "Your answer passes the cases in `check`, but not new ones of the same kind."
            verdict = Verdict(name, "failed", f"{reason} {rule}")
        elif not set(helped.job.given).isdisjoint(unsound):
            # Beside model answers, code could return their text, so only our own words get out.
            ours = {mistake.says for mistake in self.examples[name].mistakes}
            ours |= {symptom.says for symptom in find(name).symptoms}
            says = self._verdict(helped.job, ()).reason
            reason = f"Even {helped.job.help}, this is not right. {says if says in ours else rule}"
            verdict = Verdict(name, "failed", reason, says in ours)
        return replace(verdict, details=verdict.details | {"Points lost on": ", ".join(failed)})

    def _run_kinds(self, job: _Job) -> dict[str, bool]:
        cases = graded_cases(self.examples[job.exercise], self.hidden[job.exercise])
        return kinds_passed(find(job.exercise), cases, partial(self._run, job))

    def _run_examples(self, job: _Job, unsound: tuple[str, ...]) -> Verdict:
        name = job.exercise
        return judge(find(name), self.examples[name], partial(self._run, job), unsound.__contains__)

    def _run(self, job: _Job, inputs: list[dict[str, Plain]]) -> list[Outcome]:
        models = [step for other in job.given for step in self.lesson.models[other].to_json()]
        programs = {"program": json.loads(job.program), "replaced": json.loads(job.replaced)}
        messages, stopped = self.execute(
            vars(job) | programs | {"models": models, "inputs": inputs}
        )
        outcomes = []
        for message in messages[1 : len(inputs) + 1]:
            outcomes.append(_outcome(message))
            if outcomes[-1].stopped:
                return outcomes
        unfinished = len(outcomes) < len(inputs)
        return outcomes + [Outcome(stopped=stopped or "ended Python")] * unfinished


def _text(program: Program) -> str:
    return json.dumps(program.to_json())


def _notes(name: str, best: _Try, is_plain_reading: bool) -> list[str]:
    notes = [step.statement.repair for step in best.program.steps if step.statement.repair]
    if best.job.given:
        notes.append(f"{name} was graded with the course's {' and '.join(best.job.given)}.")
    elif not is_plain_reading:
        notes.append(f"{name} was graded with other code set aside or reordered.")
    return notes


def _outcome(message: Any) -> Outcome:
    """An outcome from the child, which may have sent anything at all."""
    if not isinstance(message, dict):
        return Outcome(stopped="sent the grader something it could not read")
    outcome = Outcome(value=to_plain(message.get("value")))
    for name in _DESCRIPTIONS:
        if value := message.get(name):
            if isinstance(getattr(outcome, name), str):
                setattr(outcome, name, str(value)[: 2 * TEXT_LIMIT])
            elif isinstance(value, list):
                setattr(outcome, name, [str(item)[:TEXT_LIMIT] for item in value[:50]])
    return outcome


_DESCRIPTIONS = [item.name for item in fields(Outcome) if item.name != "value"]
