"""Every notebook in a real kernel, and through nbgrader: ours, and unconfigured."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.validator import Validator

from knn_course.instructor.lesson import grade_id
from tests.courses import ScratchCourse
from tools.stock import stock_course, stock_points
from tools.synthetic import filled, mixed_answers


def test_the_untouched_copy_runs_cleanly_and_says_not_attempted(lesson, tmp_path):
    notebook = nbformat.read(lesson.released, as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = {grade_id(cell): cell.get("outputs", []) for cell in notebook.cells}
    for name in lesson.exercises:
        assert "not attempted" in shown[f"test_{name}"][-1].data["text/html"]
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]


def test_validate_fails_each_unanswered_exercise(lesson):
    report = Validator().validate(str(lesson.released))
    failed = [cell["source"] for cell in report["failed"] if "not attempted" in cell["raw_error"]]
    assert len(failed) == len(lesson.exercises)


def test_nbgrader_gives_model_answers_all_and_blanks_nothing_with_or_without_us(lesson, tmp_path):
    course = ScratchCourse(tmp_path / "ours", [lesson.name])
    course.submit("model", course.solved())
    course.submit("blank", filled(lesson, {}))
    course.submit("mixed", filled(lesson, mixed_answers(lesson, student=2, wrong_share=0.5)))
    course.command("build")
    course.shell("nbgrader", "autograde", lesson.name)
    grades = course.grades()
    ours = {
        who: {name: float(row[name]) for name in lesson.exercises} for who, row in grades.items()
    }
    assert ours["model"] == lesson.exercises
    assert ours["blank"] == dict.fromkeys(lesson.exercises, 0)
    assert 0 < sum(ours["mixed"].values()) < lesson.code_points
    assert grades["model"]["note"] == grades["blank"]["note"] == ""

    nbgrader = stock_course(course.lesson, tmp_path / "stock")
    nbgrader("autograde")
    assert stock_points(lesson, tmp_path / "stock") == {
        who: pytest.approx(p) for who, p in ours.items()
    }
