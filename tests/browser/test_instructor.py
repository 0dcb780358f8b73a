"""Formgrader and the pages that grading writes, as a marker and a student see them."""

from base64 import b64encode
from urllib.parse import quote

import pytest
from matplotlib.image import imsave
from playwright.sync_api import expect

from tests.browser.jupyterlab import jupyterlab
from tests.courses import FIRST, SQUARES, ScratchCourse
from tools.synthetic import as_bytes, cell_named

EXPLANATION = "Rows 0 and 3 tie for the last place, so row order decides."
RUN = "window.ran=1"
TAG = f"<img src=x onerror={RUN}>"
SCRIPT = "\n\n".join(
    [
        f"</textarea></pre><script>{RUN}</script>{TAG}<svg onload={RUN}>",
        f"[link](javascript:{RUN}) <javascript:{RUN}> [reference]\n\n[reference]: javascript:{RUN}",
        f'![a" onerror="{RUN}](data:image/png;base64,AAAA)',
        f"${TAG}$ &lt;img src=x onerror={RUN}&gt;",
        f"```mermaid\n{TAG}\n```",
        f'```"{TAG}\n```',
    ]
)


def shown(data):
    return {"output_type": "display_data", "data": data, "metadata": {}}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = ScratchCourse(tmp_path_factory.mktemp("course"))
    course.command("build")
    return course


@pytest.fixture(scope="module")
def formgrader(course, tmp_path_factory):
    arguments = ["-m", "jupyterlab", "--allow-root"]
    with jupyterlab(arguments, course.root, tmp_path_factory.mktemp("home")) as server:
        yield server


def open_submission(page, formgrader, course, student):
    with course.gradebook() as gradebook:
        submission = gradebook.find_submission_notebook(FIRST, FIRST, student).id
    formgrader.open(page, f"formgrader/submissions/{submission}/")
    # The marks arrive after the page, and only then do its boxes save what is typed in them.
    page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments?.loaded")


def enter(page, box, text):
    with page.expect_response(lambda response: response.request.method == "PUT") as saving:
        page.locator(box).fill(text)
        page.locator(box).blur()
    assert saving.value.ok


def assert_nothing_ran(page):
    page.wait_for_load_state("load")  # By then, every broken image has raised its error.
    assert page.evaluate("window.ran") is None
    assert page.locator("[onerror], [onload], a[href^='javascript:' i]").count() == 0


def test_the_autograde_button_then_a_mark_reach_the_grades(course, formgrader, page, tmp_path):
    notebook = course.solved(euclidean_distances=SQUARES, explain_ties=EXPLANATION)
    imsave(tmp_path / "figure.png", [[0, 1], [1, 0]])
    figure = b64encode((tmp_path / "figure.png").read_bytes()).decode()
    cell_named(notebook, "setup")["outputs"] = [shown({"image/png": figure})]
    by_command = ScratchCourse(tmp_path / "by_command")
    for each in (course, by_command):
        each.submit("synthetic", notebook, name="renamed.ipynb", at="2027-01-01 10:00:00.123456")

    formgrader.open(page, f"formgrader/manage_submissions/{FIRST}")
    row = page.get_by_role("row").filter(has_text="synthetic")
    row.locator(".autograde a").click()
    expect(page.locator(".modal")).to_contain_text("Successfully autograded")
    expect(page.locator("td.status", has_text="needs manual grading")).not_to_have_count(0)
    unmarked = course.grades()["synthetic"]
    assert unmarked == by_command.grade()["synthetic"]
    assert course.lost(unmarked) == {"euclidean_distances"} and unmarked["score"] == ""

    open_submission(page, formgrader, course, "synthetic")
    expect(page.locator(".nbgrader_cell", has=page.locator("#explain_ties"))).to_contain_text(
        EXPLANATION
    )
    for text in ("Do not accept k = 1", "square of the distance"):
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.locator(f"img[src*='{figure}']")).to_be_visible()
    enter(page, "#explain_ties", "1.5")
    enter(page, "#explain_ties-comment", "Name a safe k too.")

    marked = course.grade()["synthetic"]
    assert marked["status"] == "graded" and float(marked["manual_score"]) == 1.5
    assert float(marked["score"]) == float(unmarked["auto_score"]) + 1.5
    assert "Name a safe k too." in course.feedback("synthetic")


def test_no_page_runs_a_students_script(course, formgrader, page, tmp_path):
    notebook = course.solved(
        majority_vote=f"def majority_vote(labels):\n    raise ValueError({SCRIPT!r})",
        explain_ties=SCRIPT,
    )
    notebook["cells"].append({"cell_type": "markdown", "metadata": {}, "source": SCRIPT})
    notebook["cells"].append({"cell_type": "raw", "metadata": {}, "source": SCRIPT})
    kinds = ("text/html", "text/markdown", "text/latex", "image/svg+xml", "text/plain")
    cell_named(notebook, "setup")["outputs"] = [
        *(shown({kind: SCRIPT}) for kind in kinds),
        shown({"application/javascript": RUN}),
        shown({"image/png": f'x" onerror="{RUN}'}),
        {"output_type": "stream", "name": "stdout", "text": SCRIPT},
    ]
    named = tmp_path / "download" / f"Synthetic {TAG}_77_assignsubmission_file"
    named.mkdir(parents=True)
    (named / f"{TAG}.ipynb").write_bytes(as_bytes(notebook))
    (plain := tmp_path / "plain").mkdir()
    (plain / f'">{TAG}.ipynb').write_bytes(as_bytes(notebook))
    course.grade(plain)
    students = course.grade(named.parent).keys() - {"synthetic"}
    [named_by_file] = students - {"77"}

    for student in sorted(students):
        open_submission(page, formgrader, course, student)
        expect(page.locator(".nbgrader_cell", has=page.locator("#explain_ties"))).to_contain_text(
            f"script>{RUN}"
        )
        assert_nothing_ran(page)
        page.goto((course.root / "feedback" / student / FIRST / f"{FIRST}.html").as_uri())
        expect(page.locator("blockquote")).to_contain_text(f"<script>{RUN}</script>")
        assert_nothing_ran(page)
    for listing in (
        f"manage_submissions/{FIRST}",
        f"gradebook/{FIRST}/{FIRST}",
        "manage_students",
        f"manage_students/{quote(named_by_file)}",
        f"manage_students/{quote(named_by_file)}/{FIRST}",
    ):
        formgrader.open(page, f"formgrader/{listing}")
        expect(page.locator("body")).to_contain_text(RUN)
        assert_nothing_ran(page)
    page.goto((course.root / "reports" / FIRST / "report.html").as_uri())
    expect(page.locator("body")).to_contain_text(RUN)
    assert_nothing_ran(page)
