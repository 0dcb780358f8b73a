import zipfile

import pytest

from knn_course import contents
from tests.courses import FIRST, ScratchCourse

SECOND = "02_penguins"


@pytest.fixture
def course(tmp_path):
    return ScratchCourse(tmp_path / "course", [FIRST, SECOND])


def listing(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.*")}


def test_a_handout_has_the_chosen_lessons_and_a_student_wheel(course, tmp_path):
    out = tmp_path / "out"
    course.command("handout", out)
    course.command("handout", out, "--lessons", "2")
    [wheel] = out.glob("*.whl")
    assert listing(out) == {"README.md", wheel.name, f"notebooks/{SECOND}/{SECOND}.ipynb"}
    names = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert names == contents.student_files().keys()
    assert not [name for name in names if "instructor" in name]


def test_a_published_handout_links_each_lesson(course, tmp_path):
    url = "https://github.com/example/knn-students"
    course.command("handout", tmp_path / "out", "--url", url, "--hub", "https://hub.test/")
    readme = (tmp_path / "out" / "README.md").read_text("utf-8")
    for name in (FIRST, SECOND):
        assert f"github/example/knn-students/blob/main/notebooks/{name}/{name}.ipynb" in readme
        assert f"urlpath=lab%2Ftree%2Fknn-students%2Fnotebooks%2F{name}" in readme
    assert "https://hub.test/hub/user-redirect/git-pull?repo=" in readme

    course.submit("a", (tmp_path / "out" / "notebooks" / FIRST / f"{FIRST}.ipynb").read_bytes())
    row = course.grade()["a"]
    assert (row["status"], row["note"]) == ("graded", "")


@pytest.mark.parametrize("secret", ["model answer", "rubric"])
def test_a_secret_pasted_into_any_lesson_stops_the_handout(course, tmp_path, secret):
    lesson = course.lesson
    cell = lesson.graded[
        "voting_weights" if secret == "model answer" else next(iter(lesson.written))
    ]
    lines = [line for line in cell.source.splitlines() if "###" not in line and line[:2] != "**"]
    with (course.root / "solutions" / SECOND / f"{SECOND}.py").open("a", encoding="utf-8") as file:
        file.write("\n# %% [markdown]\n" + "".join(f"# {line}\n" for line in lines))
    with pytest.raises(SystemExit, match=f"would give students the {secret}"):
        course.command("handout", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_handout_goes_neither_beside_secrets_nor_over_changes(course, tmp_path):
    with pytest.raises(SystemExit, match="holds the course"):
        course.command("handout", ".")
    with pytest.raises(SystemExit, match="would give students"):
        course.command("handout", "solutions")
    course.command("handout", tmp_path / "out")
    (tmp_path / "out" / "README.md").write_text("Mine.")
    with pytest.raises(SystemExit, match="README.md holds someone's changes"):
        course.command("handout", tmp_path / "out")
