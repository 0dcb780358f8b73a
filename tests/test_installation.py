"""The distribution, installed outside the checkout."""

import subprocess
import sys

import pytest

from knn_course.instructor.lesson import Lesson
from tests.courses import BIN, FIRST, ROOT
from tools.synthetic import as_bytes, filled, model_answers


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def install(requirement, folder):
    run(BIN / "uv", "venv", "-q", "--python", sys.executable, "env", cwd=folder)
    run(BIN / "uv", "pip", "install", "-q", "--python", "env", requirement, cwd=folder)
    return folder / "env" / "bin"


def test_init_then_nbgrader_autograde_works_without_activating_the_environment(wheel, tmp_path):
    programs, root = install(f"{wheel}[instructor]", tmp_path), tmp_path / "my course"
    run("env", "PATH=/usr/bin:/bin", programs / "knn-course", "init", root, cwd=tmp_path)
    lesson = Lesson(root, FIRST)
    assert lesson.source.with_suffix(".ipynb").exists()
    folder = root / "submitted" / "a" / FIRST
    folder.mkdir(parents=True)
    (folder / f"{FIRST}.ipynb").write_bytes(as_bytes(filled(lesson, model_answers(lesson))))
    run(programs / "nbgrader", "autograde", FIRST, cwd=root)
    full = lesson.code_points
    assert f'"a","graded",{full},{full}' in (root / "reports" / FIRST / "grades.csv").read_text()


def test_without_the_extra_there_is_no_nbgrader_or_jupyterlab(wheel, tmp_path):
    programs = install(str(wheel), tmp_path)
    installed = run(BIN / "uv", "pip", "freeze", "--python", "env", cwd=tmp_path)
    assert "nbgrader" not in installed and "jupyterlab==" not in installed
    uses = "from knn_course import *; print(check('majority_vote', min).passed)"
    assert run(programs / "python", "-c", uses, cwd=tmp_path) == "False\n"
    said = subprocess.run([programs / "knn-course", "build"], capture_output=True, text=True)
    assert "needs the instructor extra" in said.stderr


def test_importing_the_package_and_asking_for_help_load_no_heavy_library():
    loads = "import sys, knn_course.instructor.cli; print({'numpy', 'nbgrader'} & {*sys.modules})"
    assert run(sys.executable, "-c", loads, cwd=ROOT) == "set()\n"
