"""Right and wrong answers that test the grader. All are model-written and model-labelled.

Each lesson's TOML file lists answers under their exercise's name. An answer with no `says` is
right. A wrong answer's diagnosis must contain its `says`; where that is "", no mistake is known
for it and the check must state the broken property instead of guessing.
"""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Answer:
    exercise: str
    id: str
    code: str
    says: str | None = None

    @property
    def is_right(self) -> bool:
        return self.says is None


def answers(lesson: str) -> list[Answer]:
    path = Path(__file__).with_name(f"{lesson}.toml")
    table = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return [Answer(exercise, **entry) for exercise, entries in table.items() for entry in entries]
