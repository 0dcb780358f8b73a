"""nbgrader's cycle, by its own commands, on a real exchange folder."""

import os
import shutil
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory
from traitlets.config import PyFileConfigLoader

from knn_course.instructor.authoring.leaks import refuse_leaks, text_in
from tests.courses import FIRST, SQUARES, ScratchCourse
from tools.synthetic import as_bytes, canvas_zip, filled, model_answers

NOTEBOOK = f"{FIRST}.ipynb"


def with_exchange(folder):
    course, exchange = ScratchCourse(folder / "course"), folder / "exchange"
    exchange.mkdir()
    course.configure(f"c.Exchange.root = {str(exchange)!r}")
    return course, exchange


class Student:
    """Has a folder and settings of their own, and no way to the course folder."""

    def __init__(self, name, course, exchange):
        self.course, self.home = course, exchange.with_name(name)
        self.notebook = self.home / FIRST / NOTEBOOK
        self.home.mkdir()
        (self.home / "nbgrader_config.py").write_text(
            "c = get_config()\n"
            'c.CourseDirectory.course_id = "knn"\n'
            f"c.Exchange.root = {str(exchange)!r}\n"
            f"c.Exchange.cache = {str(self.home / '.cache')!r}\n"
            f"c.CourseDirectory.student_id = {name!r}\n"  # On a hub, the account's name.
        )

    def nbgrader(self, *arguments):
        return self.course.shell("nbgrader", *arguments, cwd=self.home)

    def answer(self, **changes):
        answers = model_answers(self.course.lesson) | changes
        self.notebook.write_bytes(as_bytes(filled(self.course.lesson, answers, self.notebook)))

    def feedback(self):
        self.nbgrader("fetch_feedback", FIRST)
        pages = sorted(self.notebook.parent.glob("feedback/*/*.html"))
        return [page.read_text("utf-8") for page in pages]


@pytest.fixture(scope="module")
def cycle(tmp_path_factory):
    """What was seen on the way round, by a student who resubmits and one who renames."""
    course, exchange = with_exchange(tmp_path_factory.mktemp("classroom"))
    again, renamer = (Student(name, course, exchange) for name in ("again", "renamer"))
    seen = SimpleNamespace(course=course, exchange=exchange)
    shutil.rmtree(course.root / "notebooks")
    course.shell("nbgrader", "generate_assignment", FIRST)
    course.shell("nbgrader", "release_assignment", FIRST)
    for student in (again, renamer):
        student.nbgrader("fetch_assignment", FIRST)
    seen.fetched = {path.name: text_in(path) for path in again.notebook.parent.iterdir()}
    seen.untouched = again.nbgrader("validate", again.notebook)

    again.answer(euclidean_distances=SQUARES)
    again.nbgrader("submit", FIRST)
    renamer.answer(explain_ties="Two rows tie for third place.")
    seen.solved = renamer.nbgrader("validate", renamer.notebook)
    renamer.notebook.rename(renamer.notebook.with_name("my work (1).ipynb"))
    renamer.nbgrader("submit", FIRST)
    course.shell("nbgrader", "collect", FIRST)
    course.grade(canvas_zip(course.root / "lms.zip", {7: ("hw.ipynb", as_bytes(course.solved()))}))
    seen.first_grades = course.grades()
    course.mark("renamer", "explain_ties", 1.5, "Which k is safe?")

    again.answer()
    again.nbgrader("submit", FIRST)
    course.shell("nbgrader", "collect", FIRST, "--update")
    course.shell("nbgrader", "autograde", FIRST)
    umask = os.umask(0o077)  # As a careful instructor has it.
    try:
        course.shell("nbgrader", "generate_feedback", FIRST)
        seen.releasing = course.shell("nbgrader", "release_feedback", FIRST)
    finally:
        os.umask(umask)
    seen.feedback = {"again": again.feedback(), "renamer": renamer.feedback()}
    return seen


def test_students_get_no_solution_hidden_case_or_rubric(cycle):
    assert list(cycle.fetched) == [NOTEBOOK]
    pages = {name: "".join(pages) for name, pages in cycle.feedback.items()}
    refuse_leaks([cycle.course.lesson], cycle.fetched | pages)


def test_validate_fails_each_blank_exercise_and_passes_right_ones(cycle):
    blank = cycle.course.lesson.exercises | cycle.course.lesson.written
    assert f"VALIDATION FAILED ON {len(blank)} CELL" in cycle.untouched
    assert "Success!" in cycle.solved


def test_the_latest_submission_counts(cycle):
    course = cycle.course
    assert course.lost(cycle.first_grades["again"]) == {"euclidean_distances"}
    assert course.lost(course.grades()["again"]) == set()
    [page] = cycle.feedback["again"]
    assert f"{course.lesson.code_points:g} of {course.lesson.points:g} points" in page


def test_a_renamed_notebook_is_graded_marked_and_returned(cycle):
    score = float(cycle.course.grades()["renamer"]["score"])
    assert score == cycle.course.lesson.code_points + 1.5
    [page] = cycle.feedback["renamer"]
    assert "Which k is safe?" in page and "Feedback for renamer" in page


def test_work_from_an_lms_is_graded_alongside_and_kept_out_of_the_exchange(cycle):
    assert float(cycle.course.grades()["7"]["auto_score"]) == cycle.course.lesson.code_points
    assert "Skipping 7" in cycle.releasing
    assert len(list(cycle.exchange.glob("knn/feedback/*"))) == 2


def test_released_feedback_can_be_read_from_another_account(cycle):
    modes = {page.stat().st_mode & 0o777 for page in cycle.exchange.glob("knn/feedback/*")}
    assert modes == {0o644}


class Inbox:
    """The exchange's inbound folder, which students can write to without `nbgrader submit`."""

    def __init__(self, folder):
        self.course, exchange = with_exchange(folder)
        self.inbound = exchange / "knn" / "inbound"
        self.course.command("build")

    def hand_in(self, student, at=None):
        at = at or f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"
        folder = self.inbound / f"{student}+{FIRST}+{at}+random"
        folder.mkdir(parents=True)
        (folder / NOTEBOOK).write_bytes(as_bytes(self.course.solved()))
        (folder / "timestamp.txt").write_text(at)
        return folder

    def collect(self):
        """Return the files that are in submitted/ afterwards, and the warnings."""
        config = PyFileConfigLoader("nbgrader_config.py", str(self.course.root)).load_config()
        folders, warnings = CourseDirectory(config=config, assignment_id=FIRST), []
        app = ExchangeFactory(config=config).Collect(coursedir=folders, config=config, update=True)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(app.log, "warning", lambda text, *values: warnings.append(text % values))
            app.start()
        submitted = self.course.root / "submitted"
        files = [path for path in submitted.rglob("*") if not path.is_dir()]
        return {path.relative_to(submitted) for path in files}, "\n".join(warnings)


def usual_files(*students):
    return {Path(s, FIRST, name) for s in students for name in (NOTEBOOK, "timestamp.txt")}


@pytest.fixture
def inbox(tmp_path):
    return Inbox(tmp_path)


def test_collect_follows_no_link_to_the_instructors_files(inbox):
    lesson, folder = inbox.course.lesson, inbox.hand_in("linker")
    (folder / "answers.ipynb").symlink_to(lesson.source.with_suffix(".ipynb"))
    (folder / "answers").symlink_to(lesson.source.parent)
    (folder / "cases.json").hardlink_to(lesson.hidden_cases)
    (folder / "nowhere").symlink_to(folder / "missing")
    os.mkfifo(folder / "pipe")
    shutil.rmtree(whole := inbox.hand_in("whole"))
    whole.symlink_to(lesson.source.parent)
    files, warnings = inbox.collect()
    assert files == usual_files("linker")
    for name in ("answers.ipynb", "'answers'", "cases.json", "nowhere", "pipe", "whole+"):
        assert name in warnings


def test_one_bad_entry_stops_nobody_else_and_loses_no_earlier_work(inbox):
    inbox.course.configure("c.CourseDirectory.max_dir_size = 1000")
    inbox.hand_in("large")
    inbox.collect()
    (inbox.hand_in("large") / "data.bin").write_bytes(bytes(1_000_001))
    inbox.hand_in("undated", at="whenever")
    inbox.hand_in("<img src=x onerror=alert(1)>")
    inbox.hand_in("o'synthetic@example.org")
    files, warnings = inbox.collect()
    assert files == usual_files("large", "o'synthetic@example.org")
    assert "over 1000 kB" in warnings and "undated+" in warnings and "<img" in warnings


def test_collect_takes_no_work_handed_in_under_another_accounts_name(inbox):
    inbox.hand_in("daemon")  # An account on every Unix, and not the one that runs the tests.
    files, warnings = inbox.collect()
    assert not files and "another account" in warnings


def test_collect_points_out_work_that_changed_after_its_stated_time(inbox):
    inbox.hand_in("punctual")
    inbox.hand_in("backdated", at="2020-01-01 00:00:00 UTC")
    files, warnings = inbox.collect()
    assert files == usual_files("punctual", "backdated")
    [late] = [line for line in warnings.splitlines() if "changed" in line]
    assert "backdated" in late
