"""Draw each exercise's cases and record what the model answer and the known mistakes give.

The visible draws go into the package, for `check`; the hidden ones stay in `autograde_tests/`.
"""

import json
import runpy
import zlib
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from knn_course.exercises.catalogue import EXAMPLES, exercises_of, find
from knn_course.exercises.judge.calling import attempt
from knn_course.exercises.judge.exercise import Case, KnownMistake, Probe, Recording
from knn_course.exercises.judge.plain import pack, same, to_plain, tokens
from knn_course.exercises.judge.scoring import is_right, mark_left
from knn_course.instructor.authoring.cases import Cases, WrongAnswer
from knn_course.instructor.errors import CourseError
from knn_course.instructor.files import write_whole
from knn_course.instructor.grading.child import load
from knn_course.instructor.lesson import Lesson, digest

PROBES_AN_ARGUMENT = 3


def sources_digest(lesson: Lesson) -> str:
    """Changes whenever a lesson's recordings have to be made again."""
    models = [[step.statement.code for step in model.steps] for model in lesson.models.values()]
    contracts = EXAMPLES.with_name(lesson.case_module.name)
    if not contracts.exists() or lesson.exercises.keys() - exercises_of(lesson.name).keys():
        raise CourseError(f"{contracts} needs an Exercise for each exercise of {lesson.name}.")
    texts = [path.read_text(encoding="utf-8") for path in (lesson.case_module, contracts)]
    return digest(texts, models, lesson.exercises)


def record(lesson: Lesson) -> None:
    """Bring a lesson's recordings up to date. Only a checkout can change the package's."""
    _record(lesson, lesson.hidden_cases, _hidden)
    if EXAMPLES.is_relative_to(lesson.root / "knn_course"):
        _record(lesson, EXAMPLES / f"{lesson.name}.json", _visible)


def _record(lesson: Lesson, path: Path, make: Callable[[Lesson, Cases, int], Recording]) -> None:
    if not lesson.case_module.exists():
        raise CourseError(f"{lesson.name} has no cases: {lesson.case_module} is missing.")
    sources = sources_digest(lesson)
    if path.exists() and json.loads(path.read_bytes())["sources"] == sources:
        return
    module = runpy.run_path(str(lesson.case_module), run_name="autograde_tests.cases")
    stated = {item.exercise: item for item in module.values() if isinstance(item, Cases)}
    if missing := [name for name in lesson.exercises if name not in stated]:
        raise CourseError(f"{lesson.case_module} has no Cases({missing[0]!r}).")
    seed = module["HIDDEN_SEED"]
    recordings = {name: asdict(make(lesson, stated[name], seed)) for name in lesson.exercises}
    text = json.dumps(
        {"sources": sources, "points": lesson.exercises, "exercises": recordings},
        separators=(",", ":"),
    )
    write_whole(
        path, text.replace('{"kind":', '\n{"kind":').replace('{"says":', '\n{"says":') + "\n"
    )


def _hidden(lesson: Lesson, cases: Cases, seed: int) -> Recording:
    return Recording(
        {kind.name: kind.rule for kind in cases.kinds}, list(_draw(lesson, cases, seed))
    )


def _visible(lesson: Lesson, cases: Cases, hidden_seed: int) -> Recording:
    drawn = _hidden(lesson, cases, seed=0)
    exercise, mistakes = find(cases.exercise), list[KnownMistake]()
    for says, wrong in cases.mistakes:
        answer = _answer(lesson, cases.exercise, wrong)
        outcomes = [attempt(exercise, answer, case.packed) for case in drawn.cases]
        prints = [mark_left(exercise, *pair) for pair in zip(drawn.cases, outcomes)]
        twin = next((known for known in mistakes if known.prints == prints), None)
        if not any(prints):
            raise CourseError(f"No case of {exercise.name} catches the mistake {says!r}.")
        if all(
            str(token) in ("None", "nan", "[", "]") for o in outcomes for token in tokens(o.value)
        ):
            raise CourseError(
                f"The mistake {says!r} only raises or gives NaN, as many others would."
            )
        if twin and twin.says != says:
            raise CourseError(f"No case of {exercise.name} tells {says!r} from {twin.says!r}.")
        mistakes += [] if twin else [KnownMistake(says, prints)]
    return Recording(drawn.rules, drawn.cases, mistakes, list(_probes(lesson, cases, drawn.cases)))


def _answer(lesson: Lesson, name: str, wrong: WrongAnswer) -> Any:
    """A wrong answer as something to call. With no replacements, that is the model answer."""
    if callable(wrong):
        return wrong
    model = lesson.models[name]
    steps = model.to_json()
    for old, new in wrong.items():
        own = [
            i
            for i, step in enumerate(model.steps)
            if step.cell == model.cell and old in steps[i][1]
        ]
        if not own:
            raise CourseError(f"The model answer to {name} has no {old!r} to replace.")
        for i in own:
            steps[i] = (steps[i][0], steps[i][1].replace(old, new), steps[i][2])
    namespace, errors = load(steps, {"np": np})
    for error in errors.values():
        raise CourseError(f"{name} {wrong or ''} fails at {error.line}: {error.message}")
    return namespace[name]


def _draw(lesson: Lesson, cases: Cases, seed: int) -> Iterator[Case]:
    exercise, model = find(cases.exercise), _answer(lesson, cases.exercise, {})
    for kind in cases.kinds:
        rng = np.random.default_rng([seed, zlib.crc32(f"{exercise.name} {kind.name}".encode())])
        for size in range(1, kind.draws + 1):
            drawn = kind.draw(rng, size)
            inputs, stated = drawn if isinstance(drawn, tuple) else (drawn, None)
            packed = json.loads(json.dumps({name: pack(value) for name, value in inputs.items()}))
            outcome = attempt(exercise, model, packed)
            case = Case(kind.name, packed, outcome.value if stated is None else to_plain(stated))
            if not is_right(exercise, case, outcome):
                raise CourseError(
                    f"The model answer to {exercise.name} fails {kind.name!r}: {outcome}"
                )
            yield case


def _variations(value: Any, others: list[Any]) -> Iterator[Any]:
    """Other values that an argument could take while the rest of its case stays valid."""
    if not isinstance(value, dict):
        yield from (other for other in others if other != value)
    elif items := value.get("array"):
        if "f" in value["dtype"]:
            yield value | {"array": [item * (2 + i % 3) + 1 for i, item in enumerate(items[::-1])]}
        yield value | {"array": items[-1:] * len(items)}
        yield value | {"array": items[1:] + items[:1]}


def _probes(lesson: Lesson, cases: Cases, drawn: list[Case]) -> Iterator[Probe]:
    exercise, model = find(cases.exercise), _answer(lesson, cases.exercise, {})
    if exercise.verify:
        return

    def telling(base: int, argument: str, others: list[Any]) -> Probe | None:
        case = drawn[base]
        for value in _variations(case.packed[argument], others):
            outcome = attempt(exercise, model, case.packed | {argument: value})
            if outcome.returned and not same(outcome.value, case.expected, 1e-4):
                return Probe(base, argument, value)
        return None

    for argument in dict.fromkeys(name for case in drawn for name in case.packed):
        bases = [i for i, case in enumerate(drawn) if argument in case.packed]
        others = [drawn[i].packed[argument] for i in bases]
        found = list(filter(None, (telling(base, argument, others) for base in bases)))
        # From across the kinds, since an argument may matter in some and not in others.
        yield from found[:: max(1, len(found) // PROBES_AN_ARGUMENT)]
        if found and isinstance(found[-1].packed, dict):
            # An answer that really ignores an array does not even need it to be one.
            yield Probe(found[-1].base, argument, None)
