"""Find an exercise, and the visible cases that `knn-course build` recorded for it."""

import json
import pkgutil
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path

from knn_course.exercises.judge.exercise import Exercise, Recording

EXAMPLES = Path(__file__).with_name("examples")


@cache
def lessons() -> list[str]:
    modules = (module.name for module in pkgutil.iter_modules([str(EXAMPLES.parent)]))
    return [name.removeprefix("lesson") for name in modules if name.startswith("lesson")]


@cache
def exercises_of(lesson: str) -> dict[str, Exercise]:
    module = import_module(f"knn_course.exercises.lesson{lesson}")
    return {item.name: item for item in vars(module).values() if isinstance(item, Exercise)}


def lesson_of(name: str) -> str:
    for lesson in lessons():
        if name in exercises_of(lesson):
            return lesson
    names = [known for lesson in lessons() for known in exercises_of(lesson)]
    similar = "".join(f" Did you mean {m!r}?" for m in get_close_matches(str(name), names, n=1))
    raise ValueError(f"There is no exercise called {name!r}. Give its name in quotes.{similar}")


def find(name: str) -> Exercise:
    return exercises_of(lesson_of(name))[name]


def read_recordings(path: Path) -> dict[str, Recording]:
    """A lesson's recordings by exercise, in the lesson's order."""
    recorded = json.loads(path.read_bytes())["exercises"]
    return {name: Recording.from_json(data) for name, data in recorded.items()}


@cache
def examples_of(lesson: str) -> dict[str, Recording]:
    return read_recordings(EXAMPLES / f"{lesson}.json")
