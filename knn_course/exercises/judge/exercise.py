"""What the judge knows about an exercise: its contract, and the cases recorded for it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from knn_course.exercises.judge.plain import Plain, unpack


@dataclass(frozen=True)
class Trial:
    """One call that returned, with its values as NumPy arrays wherever they are rectangular."""

    inputs: dict[str, Any]
    got: Any
    want: Any


@dataclass(frozen=True)
class Symptom:
    """A mistake that is named when `shows` is true of every wrong result."""

    says: str
    shows: Callable[[Trial], Any]


def call_directly(answer: Callable[..., Any], **inputs: Any) -> Any:
    # By position, so that an answer may name its parameters as it likes.
    return answer(*inputs.values())


@dataclass(frozen=True)
class Exercise:
    """An exercise's contract. Nothing here may give its answer away: students can read it.

    Attributes
    ----------
    returns
        Completes the sentence "It should return ...".
    hints
        A nudge, a pointer and an outline.
    parts
        Names for the items of a result that is a tuple.
    call, shown_as
        How to put an answer to work on a case's inputs, and the same as a student would type it.
        `call` may return a dict of named observations.
    verify
        Replaces the comparison with the expected value. Returns a complaint, or None.
    forbidden
        The packages and modules that the answer may not hand its work to.
    """

    name: str
    returns: str
    hints: tuple[str, str, str]
    parts: tuple[str, ...] = ()
    symptoms: tuple[Symptom, ...] = ()
    tolerance: float = 1e-9
    call: Callable[..., Any] = call_directly
    shown_as: str = ""
    verify: Callable[[Trial], str | None] | None = None
    forbidden: tuple[str, ...] = ("sklearn", "knn_course.reference")


@dataclass(frozen=True)
class Case:
    kind: str
    packed: dict[str, Plain]
    expected: Plain

    def inputs(self) -> dict[str, Any]:
        """Fresh copies, so that no call can spoil another."""
        return {name: unpack(value) for name, value in self.packed.items()}


@dataclass(frozen=True)
class KnownMistake:
    """A wrong answer, known only by the fingerprint it leaves on each case ("" where right)."""

    says: str
    prints: list[str]


@dataclass(frozen=True)
class Probe:
    """Case number `base` with one argument changed, in a way that changes the right result."""

    base: int
    argument: str
    packed: Plain


@dataclass(frozen=True)
class Recording:
    """An exercise's cases with the model answer's results. `rules` says what each kind tests."""

    rules: dict[str, str]
    cases: list[Case]
    mistakes: list[KnownMistake] = field(default_factory=list)
    probes: list[Probe] = field(default_factory=list)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Recording":
        return cls(
            data["rules"],
            [Case(**case) for case in data["cases"]],
            [KnownMistake(**mistake) for mistake in data["mistakes"]],
            [Probe(**probe) for probe in data["probes"]],
        )

    def probe_inputs(self) -> list[dict[str, Plain]]:
        return [self.cases[p.base].packed | {p.argument: p.packed} for p in self.probes]
