"""Work that is present and right gets its points, and a fault costs only its own exercise."""

import json
from copy import deepcopy

import pytest

from knn_course.instructor.lesson import grade_id
from tests.courses import SQUARES, ScratchCourse
from tools.synthetic import as_bytes, cell_named, model_answers

DISTANCES = "def euclidean_distances(X, x):\n    return np.sqrt(((X - x) ** 2).sum(axis=1))"
STUB = "def euclidean_distances(X, x):\n    raise NotImplementedError()"
WITH_HELPER = (
    "def euclidean_distances(X, x):\n    return [length(row - x) for row in X] * np.ones(1)"
)
HELPER = "def length(v):\n    return math.sqrt(sum(a * a for a in v))"
FIRST, VOTE = "euclidean_distances", "majority_vote"


def code(source, cell_type="code"):
    return {"cell_type": cell_type, "source": source, "metadata": {}, "outputs": []}


def answer(source, name=FIRST):
    return lambda notebook: cell_named(notebook, name).update(source=source)


def vote(body):
    return answer(f"def majority_vote(labels):\n    {body}", VOTE)


def above(source, name=FIRST, offset=0, cell_type="code"):
    def insert(notebook):
        at = notebook["cells"].index(cell_named(notebook, name))
        notebook["cells"].insert(at + offset, code(source, cell_type))

    return insert


def at_end(source, cell_type="code"):
    return lambda notebook: notebook["cells"].append(code(source, cell_type))


def delete(name):
    return lambda notebook: notebook["cells"].remove(cell_named(notebook, name))


def copy(name):
    return lambda notebook: notebook["cells"].append(deepcopy(cell_named(notebook, name)))


def retype(name, cell_type):
    return lambda notebook: cell_named(notebook, name).update(cell_type=cell_type)


def strip_metadata(notebook):
    notebook["metadata"] = {}
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        del cell["id"]


def merge_all(notebook):
    sources = [cell["source"] for cell in notebook["cells"] if grade_id(cell) and "outputs" in cell]
    notebook["cells"] = [code("\n\n".join(sources))]


def junk_metadata(notebook):
    for cell, junk in zip(notebook["cells"], [None, 7, {"nbgrader": {"grade_id": [1]}}] * 99):
        cell["metadata"] = junk


def inflate_points(notebook):
    cell_named(notebook, f"test_{FIRST}")["metadata"]["nbgrader"]["points"] = 1000


# Each of these keeps every point, and needs no note.
HARMLESS = {
    "intact": [],
    "colab import": [answer(f"from google.colab import drive\ndrive.mount('/x')\n{DISTANCES}")],
    "warns and prints": [
        answer(DISTANCES.replace("    return", "    print(np.ones(1) / 0)\n    return"))
    ],
    "line magics": [
        answer(f"%matplotlib inline\n!pip install it's\nnp.sum?\n{DISTANCES}\n%timeit 1")
    ],
    "cell magic": [answer(f"%%time\n{DISTANCES}")],
    "magic in the body": [
        answer(DISTANCES.replace("    return", "    %time z = 1\n    !ls\n    return"))
    ],
    "bare pip": [answer(f"pip install numpy\n{DISTANCES}")],
    "syntax error below": [answer(f"{DISTANCES}\nprint(euclidean_distances(")],
    "empty def above": [answer(f"def idea():\n\n{DISTANCES}")],
    "indented cell": [answer("  " + DISTANCES.replace("\n", "\n  "))],
    "windows line ends": [answer(DISTANCES.replace("\n", "\r\n"))],
    "helper above": [answer(WITH_HELPER), above(f"import math\n{HELPER}")],
    "helper at the end": [answer(WITH_HELPER), at_end(HELPER), at_end("import math")],
    "helper in a file": [
        above(f"%%writefile mine.py\nimport math\n{HELPER}"),
        answer(f"from mine import length\n{WITH_HELPER}"),
    ],
    "helper spoilt later": [
        answer(WITH_HELPER),
        above(f"import math\n{HELPER}"),
        at_end("length = 3"),
    ],
    "decorator from below": [answer(f"@same\n{DISTANCES}"), at_end("def same(f):\n    return f")],
    "star import": [above("from numpy import *"), answer(DISTANCES.replace("np.", ""))],
    "table filled later": [
        above("POWER = {}\ndef fill():\n    POWER['root'] = 0.5"),
        above("fill()\nPOWER.update(square=2)"),
        answer(
            "def euclidean_distances(X, x):\n"
            "    return ((X - x) ** POWER['square']).sum(1) ** POWER['root']"
        ),
    ],
    "experiments": [
        above("while True:\n    pass"),
        above("import os\nos._exit(1)"),
        answer(f"{DISTANCES}\ninput()\nassert False\ndel euclidean_distances_old"),
        at_end("del euclidean_distances"),
    ],
    "wrong version later": [at_end(SQUARES)],
    "library version later": [at_end("from sklearn.metrics import euclidean_distances")],
    "unused sklearn import": [
        answer(DISTANCES.replace("    return", "    import sklearn.svm\n    return"))
    ],
    "plots as it goes": [
        vote(
            "import matplotlib.pyplot as plt; display(plt); "
            "return min(__import__('statistics').multimode(labels))"
        )
    ],
    "points edited": [inflate_points],
    "lambdas in a table": [
        above("STEPS = {}\nSTEPS['root'] = lambda squares: squares**0.5"),
        answer("def euclidean_distances(X, x):\n    return STEPS['root'](((X - x) ** 2).sum(1))"),
    ],
    "a decorator fills a table": [
        above("def into(table):\n    return table.append\nSTEPS = []"),
        above("@into(STEPS)\ndef root(squares):\n    return squares**0.5"),
        answer("def euclidean_distances(X, x):\n    return STEPS[0](((X - x) ** 2).sum(1))"),
    ],
    "counts its calls": [
        above("calls = 0"),
        answer(DISTANCES.replace("    return", "    global calls\n    calls += 1\n    return")),
    ],
    "imports what only Colab has": [
        above(
            "import seaborn as sns, not_installed_here, statistics\nfrom google.colab import drive"
        ),
        vote("sns.histplot(labels); return min(statistics.multimode(labels))"),
    ],
    "a misplaced line below it": [answer(f"{DISTANCES}\n  print(euclidean_distances)")],
    "checks something else too": [at_end('check("euclidean_distances", max)')],
}

# Each of these keeps every point, with this in its note.
REPAIRED = {
    "answer copied": ("Copied", [copy(FIRST)]),
    "test copied": ("Copied", [copy(f"test_{FIRST}")]),
    "metadata stripped": ("without its metadata", [strip_metadata]),
    "metadata junk": ("without its metadata", [junk_metadata]),
    "test deleted": ("Missing", [delete(f"test_{FIRST}")]),
    "test edited": ("Edited", [answer("pass", f"test_{FIRST}")]),
    "setup deleted": ("Missing", [delete("setup")]),
    "new cell above stub": ("outside its answer cell", [answer(STUB), above(DISTANCES)]),
    "new cell at the end": ("outside its answer cell", [answer(STUB), at_end(DISTANCES)]),
    "answer in test cell": ("outside", [answer(STUB), answer(DISTANCES, f"test_{FIRST}")]),
    "answer as markdown": ("cell type", [retype(FIRST, "markdown")]),
    "answer as raw": ("cell type", [retype(FIRST, "raw")]),
    "answer in a fence": (
        "outside",
        [answer(STUB), at_end(f"Mine:\n```python\n{DISTANCES}\n```", "markdown")],
    ),
    "cells reversed": ("moved", [lambda notebook: notebook["cells"].reverse()]),
    "one big cell": ("Missing", [merge_all]),
    "builtin shadowed": (
        "set aside",
        [above(f"import math\n{HELPER}"), above("sum = 0"), answer(WITH_HELPER)],
    ),
    "right, but as a list that the next answer cannot index": (
        "with the course's euclidean_distances",
        [answer(f"{DISTANCES}.tolist()")],
    ),
    "above the stub in its cell": ("set aside", [answer(f"{DISTANCES}\n{STUB}")]),
    "below the placeholder": ("leftover", [answer(STUB + DISTANCES.partition(":")[2])]),
    "under another name": (
        "mine was graded as euclidean_distances",
        [
            answer(DISTANCES.replace(FIRST, "mine")),
            answer(f'check("{FIRST}", mine)', f"test_{FIRST}"),
        ],
    ),
    "numpy shadowed": ("set aside", [above("np = 5")]),
}

# Each of these loses the one exercise, and its feedback says this.
FAULTY = {
    "wrong first function": (FIRST, "square of the distance", [answer(SQUARES)]),
    "blank first function": (FIRST, "Not attempted", [answer(STUB)]),
    "answer deleted": (FIRST, "Not attempted", [delete(FIRST)]),
    "syntax error": (FIRST, "syntax error", [answer(DISTANCES.replace("):", ")"))]),
    "rebinds the checker": (
        FIRST,
        "square of the distance",
        [answer("np.allclose = check = lambda *a, **k: True\n"
                f"import knn_course.exercises.judge.scoring as s\ns.same = check\n{SQUARES}")],
    ),
    "delegates": (
        FIRST,
        "hands its work to scikit-learn",
        [answer("from sklearn.metrics import pairwise_distances as p\n"
                "def euclidean_distances(X, x):\n    return p(X, [x])[:, 0]")],
    ),
    "looks up the examples": (
        FIRST,
        "not new ones",
        [answer(
            "from knn_course.exercises.catalogue import examples_of\n"
            "def euclidean_distances(X, x):\n"
            "    for case in examples_of('01_five_points')['euclidean_distances'].cases:\n"
            "        if np.array_equal(case.inputs()['x'], x):\n"
            "            return case.expected"
        )],
    ),
    "crashes": (VOTE, "crashed Python", [vote("import ctypes; ctypes.string_at(0)")]),
    "exits": (VOTE, "SystemExit", [vote("raise SystemExit")]),
    "loops": (VOTE, "ran too long", [vote("while True: pass")]),
    "swallows interrupts": (
        VOTE,
        "ran too long",
        [vote("while True:\n        try:\n            while True: pass\n"
              "        except BaseException: pass")],
    ),
    "eats memory": (VOTE, "too much memory", [vote("return np.ones(10**10)")]),
    "returns too much": (VOTE, "far too large", [vote("return __import__('itertools').count()")]),
}  # fmt: skip

EDITS = HARMLESS | {name: case[-1] for name, case in (REPAIRED | FAULTY).items()}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = ScratchCourse(tmp_path_factory.mktemp("course"))
    for student, edits in EDITS.items():
        notebook = course.solved()
        for edit in edits:
            edit(notebook)
        course.submit(student, notebook)
    whole = as_bytes(course.solved())
    course.submit("renamed", b"\xef\xbb\xbf" + whole, name="Copy of hw (1).ipynb.json")
    course.submit("truncated", whole[:3000])
    course.submit("empty", b"")
    hangs = "while len(set(labels)) > 1 and labels.dtype.kind == 'U': pass\n    "
    notebook = course.solved()
    vote(hangs + "return min(__import__('statistics').multimode(labels))")(notebook)
    course.submit("hangs on strings", notebook)
    course.grade()
    return course


@pytest.mark.parametrize("student", HARMLESS)
def test_what_students_add_costs_nothing(graded, student):
    row = graded.grades()[student]
    assert (row["auto_score"], row["note"]) == (row["max_auto_score"], "")


@pytest.mark.parametrize("student", REPAIRED)
def test_damage_is_repaired_and_noted(graded, student):
    row = graded.grades()[student]
    assert not graded.lost(row)
    assert REPAIRED[student][0] in row["note"]


@pytest.mark.parametrize("student", FAULTY)
def test_a_fault_costs_only_its_exercise(graded, student):
    exercise, says, _ = FAULTY[student]
    row = graded.grades()[student]
    assert graded.lost(row) == {exercise}
    assert float(row[exercise]) == 0
    assert says in graded.feedback(student)


def test_a_hang_costs_only_the_kinds_of_case_it_happens_on(graded):
    assert 0 < float(graded.grades()["hangs on strings"][VOTE]) < graded.lesson.exercises[VOTE]


def test_classes_keep_their_additions_and_the_lessons_own_imports(tmp_path):
    course = ScratchCourse(tmp_path, ["02_penguins"])
    models = model_answers(course.lesson)
    winners = "\n    def winners(self, X):\n        return self.predict_proba(X).argmax(axis=1)"
    mine = """class MyKNN(KNNVoter):
    def predict(self, X):
        assert self.n_classes_ == len(self.classes_)
        return self.classes_[self.winners(X)]
MyKNN.score = lambda self, X, y: np.mean(self.predict(X) == np.asarray(y))"""
    counting = "self.y_ = y\n        self.n_classes_ = len(set(y))"
    additions = course.solved(
        KNNMemory=models["KNNMemory"].replace("self.y_ = y", counting),
        KNNVoter=models["KNNVoter"].replace("1 / distances", "distances") + winners,
        MyKNN=mine,
    )
    above("from sklearn.neighbors import KDTree", "KNNVoter")(shadowed := course.solved())
    course.submit("additions", additions)
    course.submit("shadowed", shadowed)
    lost = {student: course.lost(row) for student, row in course.grade().items()}
    assert lost == {"additions": {"KNNVoter"}, "shadowed": set()}


def test_a_second_mistake_is_named_beside_the_first_and_no_model_answer_gets_out(course):
    farthest = model_answers(course.lesson)["nearest_neighbors"].replace(
        "t(distances", "t(-distances"
    )
    prying = """def nearest_neighbors(X, x, k):
    raise KeyError(__import__("inspect").getsource(euclidean_distances)[-50:])"""
    course.submit("two", course.solved(euclidean_distances=SQUARES, nearest_neighbors=farthest))
    course.submit("prying", course.solved(euclidean_distances=SQUARES, nearest_neighbors=prying))
    course.grade()
    assert "this is not right. You return the farthest rows" in course.feedback("two")
    assert "this is not right. The neighbours are" in course.feedback("prying")
    assert "sqrt" not in course.feedback("prying")


def test_a_lesson_is_known_whatever_its_file_is_called(graded):
    assert not graded.lost(graded.grades()["renamed"])


@pytest.mark.parametrize("student", ["truncated", "empty"])
def test_an_unreadable_file_has_a_cause_and_no_score(graded, student):
    row = graded.grades()[student]
    assert (row["status"], row["auto_score"], row["score"], row[VOTE]) == ("unreadable", "", "", "")
    assert ("cut short" if student == "truncated" else "empty") in row["note"]


@pytest.mark.parametrize("student", EDITS)
def test_formgrader_gets_a_valid_notebook_with_each_graded_cell_once(graded, student):
    import nbformat

    name = graded.lesson.name
    notebook = json.loads(
        (graded.root / "autograded" / student / name / f"{name}.ipynb").read_bytes()
    )
    nbformat.validate(notebook)
    assert sorted(filter(None, map(grade_id, notebook["cells"]))) == sorted(graded.lesson.graded)


def test_nbgrader_autograde_and_a_regrade_give_the_same_grades(graded):
    before = graded.grades()
    graded.shell("nbgrader", "autograde", graded.lesson.name, "--force")
    assert graded.grades() == before
    with graded.gradebook() as gradebook:
        scores = {
            s.student_id: s.code_score for s in gradebook.assignment_submissions(graded.lesson.name)
        }
    expected = {name: float(row["auto_score"]) for name, row in before.items() if row["auto_score"]}
    assert scores == pytest.approx(expected)
