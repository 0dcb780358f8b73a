"""Every small change to a model answer is caught, unless its cases say why it is harmless."""

import ast
import copy
import runpy
from functools import partial

from knn_course.exercises.catalogue import examples_of, find, read_recordings
from knn_course.exercises.judge.calling import attempts
from knn_course.exercises.judge.scoring import is_right
from knn_course.instructor.grading.child import load

OPERATORS = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div], ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mod], ast.Mod: [ast.FloorDiv], ast.Pow: [ast.Mult], ast.And: [ast.Or],
    ast.Or: [ast.And], ast.BitAnd: [ast.BitOr], ast.BitOr: [ast.BitAnd], ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq], ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt, ast.LtE], ast.In: [ast.NotIn], ast.NotIn: [ast.In],
}  # fmt: skip
NAMES = {
    "min": "max", "max": "min", "argmin": "argmax", "argmax": "argmin", "sum": "mean",
    "mean": "sum", "any": "all", "all": "any", "std": "var", "ones": "zeros", "maximum": "minimum",
    "sqrt": "abs", "abs": "positive", "argsort": "sort",
}  # fmt: skip


def changes_to(node):
    def but(**fields):
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (but(op=other()) for other in OPERATORS.get(type(op), []))
        case ast.Compare(ops=[op, *rest]):
            yield from (but(ops=[other(), *rest]) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield but(value=not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (but(value=value + step) for step in (1, -1))
        case ast.Attribute(attr=name) if name in NAMES:
            yield but(attr=NAMES[name])
        case ast.Call(keywords=keywords):
            yield from (but(keywords=[k for k in keywords if k is not gone]) for gone in keywords)
        case ast.If():
            yield but(test=ast.Constant(False))


def mutants(source):
    """Each mutant's first changed line, and its code."""
    tree = ast.parse(source)
    original = ast.unparse(tree).splitlines()
    for index, node in enumerate(ast.walk(tree)):
        for changed in changes_to(node):
            mutant = copy.deepcopy(tree)
            target = list(ast.walk(mutant))[index]
            target.__class__, target.__dict__ = type(changed), vars(changed)
            code = ast.unparse(mutant)
            yield (
                next(new.strip() for new, old in zip(code.splitlines(), original) if new != old),
                code,
            )


def survives(exercise, answer, cases):
    run = partial(attempts, exercise, answer)
    return all(is_right(exercise, *pair) for pair in zip(cases, run(case.packed for case in cases)))


def test_mutants_are_caught_by_check_and_by_the_hidden_cases(lesson):
    harmless = runpy.run_path(str(lesson.case_module)).get("HARMLESS_MUTANTS", {})
    recordings = [examples_of(lesson.name), read_recordings(lesson.hidden_cases)]
    survivors, tried = set(), 0
    for name, model in lesson.models.items():
        for line, code in mutants(lesson.graded[name].source):
            answer = load([*model.to_json(), (1, code, [])], {})[0][name]
            tried += 1
            if any(survives(find(name), answer, cases[name].cases) for cases in recordings):
                survivors.add(f"{name}: {line}")
    assert tried
    assert survivors == set(harmless)
