"""A top-level statement, and the names that it sets and needs."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass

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
    is_check: bool = False  # Says which function is an answer, as `check("name", mine)` does.
    repair: str = ""  # A note on how it differs from what the student typed.


def unreadable(line: int, code: str) -> Statement:
    """Code that will fail to compile. It is kept so that the student is shown its error."""
    return Statement(line, code, binds=frozenset(re.findall(r"^(?:def|class)\s+(\w+)", code)))


def describe(node: ast.stmt, lines: list[str]) -> Statement:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    own = [line.encode() for line in lines[first - 1 : node.end_lineno]]  # Offsets count bytes.
    own[-1] = own[-1][: node.end_col_offset]
    own[0] = own[0][node.col_offset :]
    code = b"\n".join(own).decode()
    try:
        table = symtable.symtable(code, "cell", "exec")
    except SyntaxError:
        return unreadable(first, code)
    symbols, inner = table.get_symbols(), list(_inner_globals(table))
    altered = frozenset(_altered(node))
    is_lambda = isinstance(getattr(node, "value", None), ast.Lambda)
    defines = isinstance(node, _Definition) or is_lambda and any(s.is_assigned() for s in symbols)
    decorators = getattr(node, "decorator_list", [])
    # As in `@add_to(MyKNN)`, a decorator may change what it is given.
    decorated = (_root(x) for d in decorators if isinstance(d, ast.Call) for x in d.args)
    imports = isinstance(node, ast.Import | ast.ImportFrom)
    called = [call.func for call in ast.walk(node) if isinstance(call, ast.Call) and not defines]
    return Statement(
        first,
        code,
        binds=frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported()),
        uses=frozenset(
            s.get_name() for s in [*filter(symtable.Symbol.is_referenced, symbols), *inner]
        ),
        alters=frozenset(filter(None, decorated)) if defines else altered,
        alters_when_called=frozenset(
            s.get_name() for s in inner if s.is_assigned() or s.get_name() in altered
        ),
        calls=frozenset(filter(None, map(_root, called + decorators))),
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
