"""A second download, or a killed run, loses nothing."""

import itertools
import shutil
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from tests.instructor.intake_samples import LESSON, contents, found_in, take_in, work, write_folder

A, B = work("a"), work("b")
ATTEMPTS = {
    "Canvas": ("li_11_99_{}.ipynb", "li_11_100_{}-1.ipynb"),
    "Moodle": ("Li_11_assignsubmission_file/{}.ipynb",) * 2,
    "Blackboard": (
        "HW_11_attempt_2024-09-01-10-00-00_{}.ipynb",
        "HW_11_attempt_2024-09-02-10-00-00_{}.ipynb",
    ),
}


@pytest.fixture(params=ATTEMPTS)
def names(request):
    return [name.format(LESSON) for name in ATTEMPTS[request.param]]


def test_the_same_download_twice_touches_nothing(tmp_path, names):
    def state():
        return {path: path.stat() for path in (tmp_path / "submitted").rglob("*.*")}

    first, before = take_in(tmp_path, {names[0]: A}), state()
    assert take_in(tmp_path, {names[0]: A}) == first
    assert {p: (s.st_ino, s.st_mtime_ns) for p, s in state().items()} == {
        p: (s.st_ino, s.st_mtime_ns) for p, s in before.items()
    }


def test_a_newer_attempt_replaces_an_older_one_and_not_the_reverse(tmp_path, names):
    take_in(tmp_path, {names[0]: A})
    found, skipped = take_in(tmp_path, {names[1]: B})
    assert found["11"].path.read_bytes() == B and not found["11"].notes and not skipped
    before = contents(tmp_path / "submitted")
    assert before[f"11/{LESSON}.replaced/1/{LESSON}.ipynb"] == A

    _, skipped = take_in(tmp_path, {names[0]: A})
    assert skipped[names[0]].startswith("an earlier attempt")
    assert contents(tmp_path / "submitted") == before

    shutil.rmtree(tmp_path / "submitted" / "11" / LESSON)
    assert take_in(tmp_path, {names[0]: A})[0]["11"].path.read_bytes() == A


def test_a_damaged_resubmission_leaves_the_good_one_with_a_note(tmp_path, names):
    take_in(tmp_path, {names[0]: A})
    for files in ({names[1]: B[:50]}, {names[0]: A}):
        found, _ = take_in(tmp_path, files)
        assert found["11"].path.read_bytes() == A
        assert "cut short" in found["11"].notes[0]


def test_a_good_resubmission_clears_the_problem(tmp_path, names):
    take_in(tmp_path, {names[0]: b""})
    for files in ({names[1]: B}, {names[0]: b""}):
        found, _ = take_in(tmp_path, files)
        assert found["11"].path.read_bytes() == B and not found["11"].notes


@pytest.mark.parametrize("handed_in", [A, A[:50]])
def test_a_notebook_mended_by_hand_survives_the_same_download(tmp_path, names, handed_in):
    take_in(tmp_path, {names[0]: handed_in})
    write_folder(tmp_path / "submitted", {f"11/{LESSON}/{LESSON}.ipynb": B})
    assert take_in(tmp_path, {names[0]: handed_in})[0]["11"].path.read_bytes() == B


def test_files_that_came_another_way_are_kept(tmp_path, names):
    write_folder(tmp_path / "submitted", {f"11/{LESSON}/mine.ipynb": A, f"11/{LESSON}/a.csv": b"1"})
    assert take_in(tmp_path, {names[1]: B})[0]["11"].path.read_bytes() == B
    kept = tmp_path / "submitted" / "11" / f"{LESSON}.replaced" / "1"
    assert contents(kept) == {"mine.ipynb": A, "a.csv": b"1"}


def test_a_corrected_time_zone_moves_the_time(tmp_path):
    files = {ATTEMPTS["Blackboard"][0]: A}
    take_in(tmp_path, files)
    found, skipped = take_in(tmp_path, files, timezone=ZoneInfo("Europe/Berlin"))
    assert found["11"].submitted_at == datetime(2024, 9, 1, 8) and not skipped


class Killed(BaseException):
    pass


@pytest.mark.parametrize(("before", "after"), [(A, B), (A, b""), (b"", B)])
@pytest.mark.parametrize("order", [1, -1])
def test_killed_at_any_write_then_run_again(tmp_path, monkeypatch, names, before, after, order):
    first, second = names[::order]

    def run(folder, dies_at):
        folder.mkdir()
        take_in(folder, {first: before})
        steps = itertools.count(1)

        def dying(method):
            def step(path, *args, **kwargs):
                if "submitted" in path.parts and next(steps) == dies_at:
                    if method.__name__.startswith("write"):
                        method(path, args[0][:5])
                    raise Killed
                return method(path, *args, **kwargs)

            return step

        with monkeypatch.context() as patch:
            for name in ("mkdir", "write_bytes", "write_text", "rename", "replace"):
                patch.setattr(Path, name, dying(getattr(Path, name)))
            try:
                take_in(folder, {second: after})
            except Killed:
                patch.undo()
                between = found_in(folder / "submitted").values()
                assert all(one.problem or one.path.read_bytes() in (A, B) for one in between)
                take_in(folder, {second: after})
        return contents(folder / "submitted"), next(steps) - 1

    unbroken, writes = run(tmp_path / "unbroken", dies_at=0)
    for step in range(1, writes + 1):
        assert run(tmp_path / str(step), dies_at=step)[0] == unbroken
