"""What a module in `autograde_tests/` uses to state an exercise's cases and known mistakes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

# Gets a generator and a size from 1 up. Returns the arguments by name, in order; or those paired
# with the expected value, where that is not the model answer's result.
Draw = Callable[[np.random.Generator, int], Any]

# A wrong function or class, or the replacements that turn the model answer's text into one.
WrongAnswer = Callable[..., Any] | dict[str, str]


@dataclass(frozen=True)
class Kind:
    name: str
    rule: str
    draw: Draw
    draws: int


@dataclass
class Cases:
    """The kinds of case for one exercise. Each kind earns an equal share of its points."""

    exercise: str
    kinds: list[Kind] = field(default_factory=list)
    mistakes: list[tuple[str, WrongAnswer]] = field(default_factory=list)

    def kind(self, rule: str, draws: int = 6) -> Callable[[Draw], Draw]:
        """Add a kind, named after the function. `rule` states the property that it tests."""

        def add(draw: Draw) -> Draw:
            self.kinds.append(Kind(draw.__name__.replace("_", " "), rule, draw, draws))
            return draw

        return add

    def mistake(self, says: str, *wrong_answers: WrongAnswer) -> None:
        """Tell a student `says` when their answer behaves like one of `wrong_answers`."""
        self.mistakes += [(says, answer) for answer in wrong_answers]
