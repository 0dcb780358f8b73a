"""What the grader's side and the child's side of a sandbox agree on."""

import json
from dataclasses import asdict, dataclass

from knn_course.instructor.errors import CourseError

MB = 2**20


class SandboxError(CourseError):
    """The sandbox itself failed. This is never a student's result."""


@dataclass(frozen=True)
class Limits:
    """What one run may use. A step is the work between two messages; times are CPU seconds."""

    first_step: float = 10
    step: float = 2
    total: float = 60
    wall_factor: float = 10  # Sleepers are stopped at this multiple of each time, by the clock.
    memory: int = 1024 * MB  # Beyond what the preloaded libraries take.
    disk: int = 64 * MB
    files: int = 1000
    open_files: int = 128
    threads: int = 100
    output: int = 16 * MB
    messages: int = 100_000
    nesting: int = 64


@dataclass(frozen=True)
class Settings:
    """All that a template is told. Student code can find it in memory."""

    handler: str
    preload: list[str]
    secrets: list[str]
    confined: bool
    scratch: str
    limits: Limits

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        fields = json.loads(text)
        return cls(**fields | {"limits": Limits(**fields["limits"])})
