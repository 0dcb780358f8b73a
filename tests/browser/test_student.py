"""A student's first lesson, in the JupyterLab that `make lab` starts."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.jupyterlab import jupyterlab
from tests.courses import FIRST, ROOT, SQUARES


@pytest.fixture
def lab(course, tmp_path):
    (course.root / "tools").mkdir()
    for name in ("__init__.py", "lab.py"):
        shutil.copy(ROOT / "tools" / name, course.root / "tools")
    with jupyterlab(["-m", "tools.lab"], course.root, tmp_path / "home") as server:
        yield server


def cell_with(page, text):
    cell = page.locator(".jp-CodeCell").filter(has=page.locator(".jp-InputArea", has_text=text))
    cell.first.scroll_into_view_if_needed()
    return cell.first


def run(page, cell):
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")


def run_all(page):
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator('.lm-Menu [data-command="runmenu:run-all"]').click()
    expect(page.get_by_text("0 of 4 code exercises pass")).to_be_visible()


def test_a_student_errs_reads_why_mends_it_and_moves_a_slider(course, lab, page):
    released = course.lesson.released.read_bytes()
    lab.open(page)
    run_all(page)
    expect(page.locator(".jp-OutputArea [data-mime-type$='.stderr']")).to_have_count(0)
    check = cell_with(page, 'check("euclidean_distances"')
    expect(check.get_by_role("status")).to_contain_text("not attempted")

    answer = cell_with(page, "def euclidean_distances")
    answer.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(SQUARES)
    run(page, answer)
    run(page, check)
    expect(check.get_by_role("status")).to_contain_text("square of the distance")

    answer.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.type(" ** 0.5")
    run(page, answer)
    run(page, check)
    expect(check.get_by_role("status")).to_contain_text("euclidean_distances: passed")

    live = page.locator(".jp-OutputArea").filter(has=page.locator(".widget-slider")).first
    live.scroll_into_view_if_needed()
    picture = live.locator("img:visible")
    expect(picture).to_have_attribute("alt", re.compile(r"\w+ \w+"))
    before = picture.get_attribute("src")
    handle, track = live.locator(".noUi-handle").first, live.locator(".noUi-base").first
    handle.drag_to(track, target_position={"x": 2, "y": 2})
    expect(picture).not_to_have_attribute("src", before)

    def is_the_save(response):
        return response.request.method == "PUT" and "/api/contents/" in response.url

    with page.expect_response(is_the_save):
        page.keyboard.press("ControlOrMeta+s")
    saved = (course.root / "work" / f"{FIRST}.ipynb").read_bytes()
    assert course.lesson.released.read_bytes() == released
    course.submit("synthetic", saved)
    row = course.grade()["synthetic"]
    assert course.lost(row) == course.lesson.exercises.keys() - {"euclidean_distances"}
    assert row["note"] == ""
