"""Marks, regrades, rebuilds and deadlines."""

import shutil
import signal
import subprocess
import time

import pytest
from sqlalchemy import text

from knn_course.instructor import grade as grading
from knn_course.instructor.lesson import Lesson
from tests.courses import BIN, ScratchCourse
from tools.synthetic import as_bytes, canvas_zip, cell_named, filled, mixed_answers

WRONG_VOTE = "def majority_vote(labels):\n    return None"


def with_prose(course, text="Because.", **changes):
    return course.solved(**dict.fromkeys(course.lesson.written, text) | changes)


def mark_all(course, student, comment=None):
    for name, worth in course.lesson.written.items():
        course.mark(student, name, worth, comment)


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_a_mark_completes_the_score_and_survives_regrades(course, capsys):
    course.submit("a", with_prose(course))
    row = course.grade()["a"]
    assert (row["status"], row["manual_score"], row["score"]) == ("needs_marking", "", "")

    mark_all(course, "a", comment="Well put.")
    row = course.grade()["a"]
    assert (row["status"], float(row["score"])) == ("graded", course.lesson.points)
    assert "0 graded now, 1 unchanged" in capsys.readouterr().out

    worse = with_prose(course, majority_vote=WRONG_VOTE)
    worse["cells"].remove(cell_named(worse, "test_majority_vote"))
    course.submit("a", worse)
    lost = course.lesson.exercises["majority_vote"]
    assert float(course.grade()["a"]["score"]) == course.lesson.points - lost
    assert "Well put." in course.feedback("a")

    course.submit("a", with_prose(course, "On second thoughts."))
    row = course.grade()["a"]
    assert (row["status"], row["score"]) == ("needs_marking", "")
    assert "has changed since it was marked" in row["note"]
    mark_all(course, "a")
    assert course.grade()["a"]["status"] == "graded"

    course.submit("a", b"{")
    assert course.grade()["a"]["score"] == ""
    course.submit("a", with_prose(course, "On second thoughts."))
    assert float(course.grade()["a"]["score"]) == course.lesson.points


def test_written_answers_are_found_wherever_they_were_typed(course):
    name = next(iter(course.lesson.written))
    for student, offset in {"below": 1, "far away": -8}.items():
        notebook = course.solved()
        at = notebook["cells"].index(cell_named(notebook, name)) + offset
        notebook["cells"].insert(
            at, {"cell_type": "markdown", "metadata": {}, "source": "My view."}
        )
        course.submit(student, notebook)
    stripped = course.solved(**{name: "My view."})
    for cell in stripped["cells"]:
        cell.update(metadata={}, id="gone")
    course.submit("stripped", stripped)
    course.submit("blank", course.solved())
    statuses = {student: row["status"] for student, row in course.grade().items()}
    assert statuses == dict.fromkeys(["below", "far away", "stripped"], "needs_marking") | {
        "blank": "graded"
    }
    assert "My view." in course.feedback("below") and "My view." in course.feedback("stripped")


def test_changed_tests_regrade_and_a_rebuild_keeps_the_marks(course, capsys):
    course.submit("a", with_prose(course))
    course.grade()
    mark_all(course, "a")
    edit(course.lesson.case_module, "HIDDEN_SEED = ", "HIDDEN_SEED = 1")
    course.grade()
    assert capsys.readouterr().out.count("1 graded now") == 2

    name = next(iter(course.lesson.written))
    released = course.lesson.released.read_bytes()
    edit(course.lesson.source, f'"{name}"', '"renamed"')
    with pytest.raises(SystemExit, match=f"no longer has the cell {name}"):
        course.command("build")
    assert course.lesson.released.read_bytes() == released

    edit(course.lesson.source, '"renamed"', f'"{name}"')
    added = '{"grade": true, "grade_id": "more", "locked": false, "points": 2, "schema_version": 3, "solution": true, "task": false}'  # noqa: E501
    edit(
        course.lesson.source,
        "# %% [markdown]\n# ## Recap",
        f"# %% [markdown] nbgrader={added}\n# Secret.\n\n# %% [markdown]\n# ## Recap",
    )
    course.command("build")
    assert b'"more"' in course.lesson.released.read_bytes()
    assert float(course.grade()["a"]["score"]) == Lesson(course.root, course.lesson.name).points - 2


def test_a_mark_above_a_lowered_maximum_has_to_be_given_again(course):
    course.submit("a", with_prose(course))
    course.grade()
    mark_all(course, "a")
    edit(course.lesson.source, '"points": 2,', '"points": 1,')
    row = course.grade()["a"]
    assert (row["status"], row["score"]) == ("needs_marking", "") and "now worth 1" in row["note"]


def test_a_lesson_named_as_a_shell_completes_it_releases_no_source(course):
    course.shell("nbgrader", "generate_assignment", f"{course.lesson.name}/", "--force")
    assert list(course.lesson.released.parent.iterdir()) == [course.lesson.released]


def test_a_misspelt_solution_marker_stops_the_build(course):
    edit(course.lesson.source, "BEGIN SOLUTION", "BEGIN SOLUTON")
    with pytest.raises(SystemExit, match="has no `### BEGIN SOLUTION` line"):
        course.command("build")


def test_build_refuses_to_overwrite_an_edited_instructor_notebook(course):
    course.command("build")
    edit(course.lesson.source.with_suffix(".ipynb"), "## Recap", "## My own words")
    with pytest.raises(SystemExit, match="has been edited"):
        course.command("build")


def test_late_penalties_extensions_and_missing_students(course, capsys):
    lesson = course.lesson.name
    extensions = {"By Days": 2, "by date": "2027-03-02 12:00", "typo": 1}
    course.configure(
        'c.KnnCourse.timezone = "America/New_York"',
        f'c.KnnCourse.due_dates = {{"{lesson}": "2027-03-01"}}',
        "c.KnnCourse.late_penalty_per_day = 0.1",
        f"c.KnnCourse.extensions = { {lesson: extensions} }",
    )
    times = {
        "on time": "2027-03-02 04:59:00",
        "a minute late": "2027-03-02 05:01:00",
        "by days": "2027-03-03 20:00:00",
        "by date": "2027-03-03 20:00:00",
        "a month late": "2027-04-02 00:00:00",
    }
    for student, at in times.items():
        course.submit(student, course.solved(), at=at)
    course.command("build")
    with course.gradebook() as gradebook:
        gradebook.add_student("absent")
    grades, day, earned = course.grade(), course.lesson.points / 10, course.lesson.code_points
    for student, penalty in zip(times, [0, day, 0, 2 * day, earned]):
        assert float(grades[student]["late_penalty"]) == pytest.approx(penalty), student
        assert float(grades[student]["score"]) == pytest.approx(earned - penalty)
    assert (grades["absent"]["status"], grades["absent"]["score"]) == ("missing", "")
    assert "typo has an extension" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ('c.KnnCourse.due_dates = {"01": "01/02/2027"}', "year first"),
        ('c.KnnCourse.due_dates = {"hw1": "2027-02-01"}', "no lesson 'hw1'"),
        ('c.KnnCourse.extensions = {"01": {"a": 1}}', "no due date"),
        ("c.KnnCourse.late_penalty_per_day = 10", "late_penalty_per_day"),
        ("c.KnnCourse.due_date = {}", "no setting"),
    ],
)
def test_a_bad_setting_is_named(course, setting, cause):
    course.submit("a", b"")
    course.configure(setting)
    with pytest.raises(SystemExit, match=cause):
        course.grade()


def test_a_killed_run_ends_as_an_unbroken_one(tmp_path):
    unbroken, killed = ScratchCourse(tmp_path / "unbroken"), ScratchCourse(tmp_path / "killed")
    lesson = killed.lesson
    files = {
        i: ("hw.ipynb", as_bytes(filled(lesson, mixed_answers(lesson, i)))) for i in range(1, 31)
    }
    download = canvas_zip(tmp_path / "download.zip", files)
    for sign in ["submitted/*", "autograded/*/*/result.json", "gradebook.db", "feedback/*"]:
        run = subprocess.Popen(
            [BIN / "knn-course", "grade", lesson.name, download], cwd=killed.root
        )
        while run.poll() is None and not any(killed.root.glob(sign)):
            time.sleep(0.002)
        run.send_signal(signal.SIGKILL)
        run.wait()
    assert killed.grade(download) == unbroken.grade(download)
    assert all(killed.feedback(str(i)) == unbroken.feedback(str(i)) for i in files)
    with killed.gradebook() as gradebook:
        assert gradebook.db.execute(text("SELECT count(*) FROM alembic_version")).scalar() == 1


def test_a_lost_gradebook_or_result_is_made_again(course):
    course.submit("a", course.solved(majority_vote=WRONG_VOTE))
    before = course.grade()
    (course.root / "gradebook.db").unlink()
    assert course.grade() == before
    shutil.rmtree(course.root / "autograded")
    assert course.grade() == before


def test_where_code_cannot_be_confined_grading_needs_the_flag(course, monkeypatch, capsys):
    monkeypatch.setattr(grading, "why_unconfinable", lambda: "this is a test")
    course.submit("a", course.solved())
    with pytest.raises(SystemExit, match="cannot be confined here: this is a test.*--unconfined"):
        course.grade()
    assert not course.lost(course.grade("--unconfined")["a"])
    assert "running unconfined" in capsys.readouterr().out
