"""`make lab` never overwrites a student's answers."""

from tools.lab import make_working_copies


def release(notebooks, name, text):
    (notebooks / name).mkdir(parents=True, exist_ok=True)
    (notebooks / name / f"{name}.ipynb").write_text(text)


def test_a_rebuild_leaves_answers_alone_and_brings_new_lessons(tmp_path):
    notebooks, work = tmp_path / "notebooks", tmp_path / "work"
    release(notebooks, "02_second", "blank")
    [copy] = make_working_copies(notebooks, work)
    copy.write_text("answered")
    assert (notebooks / "02_second" / copy.name).read_text() == "blank"

    release(notebooks, "02_second", "rebuilt")
    release(notebooks, "01_first", "new")
    assert [c.read_text() for c in make_working_copies(notebooks, work)] == ["new", "answered"]


def test_a_deleted_copy_comes_back_fresh(tmp_path):
    notebooks, work = tmp_path / "notebooks", tmp_path / "work"
    release(notebooks, "01_first", "blank")
    make_working_copies(notebooks, work)[0].unlink()
    release(notebooks, "01_first", "rebuilt")
    assert make_working_copies(notebooks, work)[0].read_text() == "rebuilt"
