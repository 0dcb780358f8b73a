"""Find an exercise's answer in a notebook, with just the statements that it depends on.

Demonstrations and leftover experiments are never picked, so they cost no time and no points.
"""

import builtins
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from knn_course.instructor.grading.salvage import statements_in
from knn_course.instructor.grading.statements import Statement

MAX_VERSIONS = 6


@dataclass(frozen=True)
class Step:
    cell: int
    statement: Statement
    is_text: bool = False  # Found in a Markdown or raw cell.

    @property
    def place(self) -> tuple[int, int]:
        return self.cell, self.statement.line


@dataclass(frozen=True)
class Program:
    """One way to read a notebook. `cell` holds the version of the answer that it tries."""

    cell: int
    steps: tuple[Step, ...]

    @property
    def uses(self) -> set[str]:
        return {name for step in self.steps for name in step.statement.uses}

    def to_json(self) -> list[tuple[int, str, list[str]]]:
        return [(s.statement.line, s.statement.code, sorted(s.statement.binds)) for s in self.steps]


def steps_in(cells: Sequence[dict]) -> list[Step]:
    """Every statement of the code cells, and of text cells that define something."""
    steps = []
    for index, cell in enumerate(cells):
        source, is_text = cell["source"], cell["cell_type"] != "code"
        if is_text:
            if not re.search(r"(?m)^\s*(def|class|import|from) \w|= *lambda", source):
                continue
            source = re.sub(r"(?m)^\s*```.*$", "", source)
        steps += [Step(index, statement, is_text) for statement in statements_in(source)]
    return steps


def _versions_of(name: str, steps: Sequence[Step], answer_cell: int | None) -> list[Step]:
    """The steps that define `name`: those in its answer cell first, and from the last one back."""
    found = [step for step in reversed(steps) if name in step.statement.binds]
    return sorted(found, key=lambda step: step.cell != answer_cell)[:MAX_VERSIONS]


def programs_for(
    name: str,
    steps: Sequence[Step],
    *,
    answer_cell: int | None = None,
    test_cell: int | None = None,
    released: Sequence[Step] = (),
    given: Collection[str] = (),
) -> Iterator[Program]:
    """Each different program that the student may have meant, the likeliest first.

    `released` stands in for lesson cells that were deleted. Names in `given` are supplied later.
    """
    seen = set()
    spare = [Step(-1, step.statement) for step in released]
    for version in _versions_of(name, steps, answer_cell):
        cell = version.cell
        pool = [s for s in steps if s.place <= version.place or name not in s.statement.binds]
        pool = [s for s in pool if s.statement.binds.isdisjoint(given)]
        pool = [s for s in pool if s is version or not s.statement.is_check]
        own = [s for s in pool if s.cell == cell]
        end = max(cell, test_cell or 0)
        before = [s for s in pool if s.cell == cell or (s.cell <= end and not s.is_text)]
        definitions = [s for s in pool if s.statement.is_definition]
        earlier = [s for s in definitions if s.cell < cell]
        readings: tuple[tuple[list[list[Step]], list[list[Step]], list[Step]], ...] = (
            ([before], [pool, spare], []),  # As Run All has it when it reaches the check.
            ([pool], [spare], []),  # As the notebook ends up.
            ([own, earlier, spare], [definitions, pool], []),  # Without a stray `sum = 0`.
            ([own, spare], [definitions, pool], []),  # With the lesson's names as they were.
            ([before], [pool, spare], own),  # With whatever else its own cell does.
        )
        for preferred, otherwise, forced in readings:
            chosen = _slice(name, preferred, otherwise, forced, given)
            ordered = tuple(step for step in [*spare, *pool] if id(step) in chosen)
            if (text := frozenset(step.statement.code for step in ordered)) not in seen:
                seen.add(text)
                yield Program(cell, ordered)


def _slice(
    target: str,
    preferred: list[list[Step]],
    otherwise: list[list[Step]],
    forced: list[Step],
    given: Collection[str],
) -> set[int]:
    """Follow names from `target`. Each comes from the first group of steps that sets it."""
    chosen: set[int] = set()
    wanted, done = {target}, set(given)

    def take(steps: list[Step]) -> None:
        chosen.update(map(id, steps))
        wanted.update(name for step in steps for name in step.statement.uses)

    take(forced + [step for step in preferred[0] if step.statement.is_ambient])
    while missing := wanted - done:
        done.add(name := missing.pop())
        is_builtin = hasattr(builtins, name)
        groups = preferred if is_builtin else preferred + otherwise
        found = next(filter(None, (_setting(name, group, target) for group in groups)), [])
        if not found and not is_builtin:
            found = [step for group in groups for step in group if step.statement.is_ambient]
        take(found)
    return chosen


def _setting(name: str, steps: list[Step], target: str) -> list[Step]:
    """The steps that give `name` its value, or none if they only alter it."""
    binding = [s for s in steps if name in s.statement.binds]
    if binding and all(step.statement.is_import for step in binding):
        return binding  # Calls on a module, such as `plt.plot(...)`, are not part of an answer.
    setters = {
        f for s in steps if name in s.statement.alters_when_called for f in s.statement.binds
    }
    callers = [s for s in steps if s.statement.calls & (setters - {target})]
    altering = [s for s in steps if name in s.statement.alters] if binding else []
    return binding + altering + callers
