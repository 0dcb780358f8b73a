"""Split a cell into top-level statements, and note which names each one sets and needs.

The code is only parsed here, never run. A magic or a syntax error spoils just its own statement.
"""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

PARSE_BUDGET = 2_000_000  # Characters a cell, counting each new try after a syntax error.
_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun")
_MAGIC = re.compile(r"(\s*)(?:(\w+\s*=\s*)?%time\s+(.+)|(?:\w+\s*=\s*)?[%!?].*|[\w.]+\?+\s*)$")
_BLOCK_START = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Names = frozenset[str]


@dataclass(frozen=True)
class Statement:
    line: int
    code: str
    binds: Names = frozenset()
    uses: Names = frozenset()
    alters: Names = frozenset()  # As in `table[key] = value` or `items.append(item)`.
    alters_when_called: Names = frozenset()
    calls: Names = frozenset()
    is_import: bool = False
    is_definition: bool = False
    is_ambient: bool = False  # Provides names that cannot be listed, as `import *` does.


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
                yield _cut_block(lines, int(header[1]) - 1 if header else at)
        else:
            yield from (_describe(node, lines) for node in tree.body)
            return


def _cut_block(lines: list[str], at: int) -> Statement:
    starts = [number for number, line in enumerate(lines) if _BLOCK_START.match(line)]
    first = max((number for number in starts if number <= at), default=0)
    last = min((number for number in starts if number > at), default=len(lines))
    code = "\n".join(lines[first:last])
    lines[first:last] = [""] * (last - first)
    return _unreadable(first + 1, code)


def _unreadable(line: int, code: str) -> Statement:
    """Code that will fail to compile. It is kept so that the student is shown its error."""
    return Statement(line, code, binds=frozenset(re.findall(r"^(?:def|class)\s+(\w+)", code)))


def _describe(node: ast.stmt, lines: list[str]) -> Statement:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    own = [line.encode() for line in lines[first - 1 : node.end_lineno]]  # Offsets count bytes.
    own[-1] = own[-1][: node.end_col_offset]
    own[0] = own[0][node.col_offset :]
    code = b"\n".join(own).decode()
    try:
        table = symtable.symtable(code, "cell", "exec")
    except SyntaxError:
        return _unreadable(first, code)
    symbols, inner = table.get_symbols(), list(_inner_globals(table))
    altered = frozenset(_altered(node))
    defines = isinstance(node, _Definition) or isinstance(getattr(node, "value", None), ast.Lambda)
    imports = isinstance(node, ast.Import | ast.ImportFrom)
    called = [call.func for call in ast.walk(node) if isinstance(call, ast.Call) and not defines]
    return Statement(
        first,
        code,
        binds=frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported()),
        uses=frozenset(s.get_name() for s in [*symbols, *inner] if s.is_referenced()),
        alters=frozenset() if defines else altered,
        alters_when_called=frozenset(
            s.get_name() for s in inner if s.is_assigned() or s.get_name() in altered
        ),
        calls=frozenset(filter(None, map(_root, called + getattr(node, "decorator_list", [])))),
        is_import=imports,
        is_definition=defines or imports,
        is_ambient=any(isinstance(n, ast.alias) and n.name == "*" for n in ast.walk(node)),
    )


def _inner_globals(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    for child in table.get_children():
        # In a class body, `fit = fit` reads the global.
        in_class = isinstance(child, symtable.Class)
        yield from (
            s for s in child.get_symbols() if s.is_global() or in_class and s.is_referenced()
        )
        yield from _inner_globals(child)


def _root(node: ast.expr) -> str | None:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else None


def _altered(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case (
                ast.Attribute(value=target, ctx=ast.Store())
                | ast.Subscript(value=target, ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name() | ast.Subscript() as target)))
                | ast.Call(ast.Name("setattr"), [target, *_])
            ):
                if name := _root(target):
                    yield name
