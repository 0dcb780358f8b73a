"""Feedback, reports and the export, and what student code can reach on the way."""

import csv
import json
import re
import zipfile

import pytest

from knn_course.instructor.authoring.leaks import refuse_leaks
from tests.courses import SQUARES, ScratchCourse
from tools.synthetic import as_bytes, canvas_zip, cell_named

SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)> [a](javascript:alert(3))"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg"
    "=="
)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = ScratchCourse(tmp_path_factory.mktemp("course"))
    scripted = course.solved(
        majority_vote=f"def majority_vote(labels):\n    print({SCRIPT!r})\n"
        f"    raise ValueError({SCRIPT!r})",
        **dict.fromkeys(course.lesson.written, SCRIPT),
    )
    bundle = {"text/html": SCRIPT, "application/javascript": "alert(4)", "image/svg+xml": SCRIPT}
    cell_named(scripted, "setup")["outputs"] = [
        {"output_type": "display_data", "data": bundle | {"image/png": f'">{SCRIPT}'}},
        {"output_type": "display_data", "data": bundle | {"image/png": PIXEL}},
    ]
    targets = [course.lesson.source, course.lesson.hidden_cases, course.root / "gradebook.db"]
    prying = f"""def majority_vote(labels):
    import os
    found = [os.environ.get("INSTRUCTORS_TOKEN")]
    for path in {list(map(str, targets))}:
        for mode in "ra":
            try:
                open(path, mode).close()
                found.append("opened")
            except OSError:
                found.append("refused")
    return found"""
    notebooks = {
        1: course.solved(),
        2: course.solved(euclidean_distances=SQUARES),
        3: course.solved(euclidean_distances=SQUARES),
        4: scripted,
        5: course.solved(majority_vote=prying),
    }
    files = {student: ("hw.ipynb", as_bytes(notebook)) for student, notebook in notebooks.items()}
    course.submit("=1+1", course.solved())
    course.submit("Synthetic, Jr.", course.solved())
    course.command("build")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTORS_TOKEN", "hunter2")
        course.grade(canvas_zip(course.root / "download.zip", files | {6: ("hw.pdf", b"%PDF")}))
    return course


def test_student_code_reaches_nothing_of_the_instructors(graded):
    came_back = re.search(r"(?s)Came back.*?<pre>(.*?)</pre>", graded.feedback("5"))[1]
    assert came_back.count("refused") == 6 and "hunter2" not in came_back


def test_feedback_names_the_mistake_and_holds_no_secret(graded):
    page = graded.feedback("2")
    assert "square of the distance" in page and "in place of yours" in page
    refuse_leaks([graded.lesson], {"the page": page})
    assert not re.search(r"(src|href)=", page)


def test_students_text_stays_text(graded):
    page = graded.feedback("4")
    assert "&lt;script&gt;" in page and "<script" not in page and "<img" not in page
    assert {"'=1+1", "Synthetic, Jr."} <= graded.grades().keys()


def test_the_marker_sees_figures_and_rubric_but_no_script(graded):
    from nbconvert import HTMLExporter

    path = graded.root / "autograded" / "4" / graded.lesson.name / f"{graded.lesson.name}.ipynb"
    page, _ = HTMLExporter(template_name="basic").from_filename(path)
    assert PIXEL in page and "Rubric" in page
    assert not re.search(r"<script>alert|<img src=.?x|href=.javascript|alert\(4\)", page)
    assert "install" not in [cell["id"] for cell in json.loads(path.read_bytes())["cells"]]


def test_the_report_counts_mistakes_and_lists_what_was_not_graded(graded):
    report = (graded.root / "reports" / graded.lesson.name / "report.html").read_text("utf-8")
    assert re.search(
        r">2</td><td[^>]*>euclidean_distances</td><td>Your result is the square", report
    )
    assert "(5 of 7)" in report and "it is a PDF" in report and "<script" not in report


def test_a_file_is_listed_once_and_stays_in_the_report_after_marking(course, capsys):
    notebook = as_bytes(course.solved())
    download = canvas_zip(course.root / "lms.zip", {1: ("hw.ipynb", notebook), 2: ("a.pdf", b"")})
    with zipfile.ZipFile(download, "a") as archive:
        archive.writestr("nobodys.ipynb", notebook)
    course.grade(download)
    assert capsys.readouterr().out.count("a.pdf") == 1
    course.grade()
    report = (course.root / "reports" / course.lesson.name / "report.html").read_text("utf-8")
    assert "nobodys.ipynb" in report


def test_feedback_is_zipped_for_the_lms(graded):
    names = zipfile.ZipFile(
        graded.root / "reports" / graded.lesson.name / "feedback.zip"
    ).namelist()
    assert f"synthetic_2_500002_{graded.lesson.name}.html" in names


def test_nbgraders_own_export_is_quoted_and_shows_no_unknown_score_as_0(graded, tmp_path):
    graded.shell("nbgrader", "export", "--to", tmp_path / "all.csv")
    rows = csv.DictReader((tmp_path / "all.csv").read_text("utf-8").splitlines())
    scores = {row["student_id"]: row["score"] for row in rows}
    assert scores == {student: row["score"] for student, row in graded.grades().items()}
    assert scores["4"] == scores["6"] == "" and float(scores["Synthetic, Jr."]) > 0


def test_export_fills_known_scores_and_leaves_the_rest_blank(graded, tmp_path, capsys):
    rows = [f"Synthetic {i},{i},,,A," for i in (1, 4, 6, 7)]
    header = "Student,ID,SIS User ID,SIS Login ID,Section,Five points (77)"
    (tmp_path / "in.csv").write_text("\n".join([header, *rows]))
    graded.command("export", "1", "--into", tmp_path / "in.csv", "--to", tmp_path / "out.csv")
    scores = [row[-1] for row in csv.reader((tmp_path / "out.csv").read_text().splitlines())]
    assert scores[1:] == [f"{graded.lesson.code_points:g}", "", "", ""]
    assert "needs marking" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="not an earlier export"):
        graded.command("export", "1", "--into", tmp_path / "in.csv", "--to", "gradebook.db")
