"""Split a cell into statements, so that a magic or a syntax error spoils just its own one.

The code is only parsed here, never run.
"""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from knn_course.instructor.grading.statements import Statement, describe, unreadable

PARSE_BUDGET = 2_000_000  # Characters a cell, counting each new try after a syntax error.
_PLACEHOLDER = "raise NotImplementedError()"
_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun")
_MAGIC = re.compile(r"(\s*)(?:(\w+\s*=\s*)?%time\s+(.+)|(?:\w+\s*=\s*)?[%!?].*|[\w.]+\?+\s*)$")
_BLOCK_START = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")


@lru_cache(maxsize=2048)
def statements_in(source: str) -> tuple[Statement, ...]:
    source = textwrap.dedent(re.sub(r"\r\n?", "\n", source).replace("\0", ""))
    if magic := re.match(r"\s*%%(\w+)(.*)\n", source):
        body = source[magic.end() :]
        if magic[1] in ("writefile", "file") and magic[2].strip():
            code = f"open({magic[2].split()[-1]!r}, 'w').write({body!r})"
            return (Statement(1, code, is_ambient=True),)
        if magic[1] not in _PYTHON_CELL_MAGICS:
            return ()
        source = "\n" * magic[0].count("\n") + body
    lines = re.sub(r"(?m)^%pylab.*", "from pylab import *", source).split("\n")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return tuple(sorted(_salvage(lines), key=lambda statement: statement.line))
    except (RecursionError, MemoryError, ValueError):  # Nested or encoded beyond what Python reads.
        return ()


def _salvage(lines: list[str]) -> Iterator[Statement]:
    """Parse, and after each syntax error take out the line or block at fault and try again."""
    for _ in range(min(200, PARSE_BUDGET // (sum(map(len, lines)) + 1))):
        try:
            tree = ast.parse("\n".join(lines))
        except SyntaxError as error:
            header = re.search(r"expected an indented block.* line (\d+)", error.msg)
            at = min(error.lineno or 1, len(lines)) - 1
            if magic := _MAGIC.match(lines[at]):
                lines[at] = magic[1] + ((magic[2] or "") + magic[3] if magic[3] else "pass")
            else:
                trails = error.msg.startswith("unindent") and _follows_return(lines, at)
                yield _cut_block(lines, int(header[1]) - 1 if header else at, keep_start=trails)
        else:
            for node in tree.body:
                yield from _imports(node) or [_renamed(node) or _unblocked(node, lines)]
            return


def _follows_return(lines: list[str], at: int) -> bool:
    """Whether this line comes after what looks like the end of a function."""
    *_, last, this = (line.split()[0] for line in ["start", *lines[: at + 1]] if line.strip())
    return last == "return" and this != "return"


def _imports(node: ast.stmt) -> list[Statement]:
    """One statement for each module of `import a, b`, so that a missing one spares the rest."""
    codes = [f"import {ast.unparse(a)}" for a in node.names] if isinstance(node, ast.Import) else []
    return [replace(describe(ast.parse(c).body[0], [c]), line=node.lineno) for c in codes]


def _renamed(node: ast.stmt) -> Statement | None:
    match node:
        case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)), ast.Name(mine)])):
            if name != mine and name.isidentifier():
                return Statement(
                    node.lineno,
                    f"{name} = {mine}",
                    binds=frozenset([name]),
                    uses=frozenset([mine]),
                    is_check=True,
                    repair=f"{mine} was graded as {name}.",
                )
    return None


def _unblocked(node: ast.stmt, lines: list[str]) -> Statement:
    """Describe a statement, without any placeholder that has the student's code below it."""
    bodies = (part.body for part in ast.walk(node) if isinstance(part, ast.FunctionDef))
    raises = (part for body in bodies for part in body[:-1] if isinstance(part, ast.Raise))
    blocked = [part.lineno - 1 for part in raises if lines[part.lineno - 1].strip() == _PLACEHOLDER]
    for at in blocked:
        lines[at] = lines[at].replace(_PLACEHOLDER, "pass")
    repair = f"A leftover `{_PLACEHOLDER}` was ignored." if blocked else ""
    return replace(describe(node, lines), repair=repair)


def _cut_block(lines: list[str], at: int, keep_start: bool) -> Statement:
    starts = [number for number, line in enumerate(lines) if _BLOCK_START.match(line)]
    first = at if keep_start else max((number for number in starts if number <= at), default=0)
    last = min((number for number in starts if number > at), default=len(lines))
    code = "\n".join(lines[first:last])
    lines[first:last] = [""] * (last - first)
    return unreadable(first + 1, code)
