"""Reading notebooks, knowing their lesson, and finding them in `submitted/`."""

import json
import os
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knn_course.instructor.intake import Unreadable, find_submissions, read_notebook
from knn_course.instructor.intake.notebook import parse_notebook, tidy
from tests.instructor.intake_samples import (
    LESSON,
    LESSONS,
    OTHER,
    PDF,
    RELEASED,
    UNTOUCHED,
    answered,
    cell,
    contents,
    found_in,
    work,
    write_folder,
)

NB = f"{LESSON}.ipynb"
A, B = work("a"), work("b")


def submit(tmp_path, files):
    write_folder(tmp_path / "zoe" / LESSON, files)
    return found_in(tmp_path)["zoe"]


def test_what_nbgrader_collected_is_read_and_left_alone(tmp_path):
    time = b"2024-09-20 22:35:01.500000 UTC"
    files = {NB: A, "timestamp.txt": time, f".ipynb_checkpoints/{NB}": B}
    zoe = submit(tmp_path, files)
    assert (zoe.path.name, zoe.notes, zoe.problem) == (NB, [], None)
    assert zoe.submitted_at == datetime(2024, 9, 20, 22, 35, 1, 500000)
    assert find_submissions(tmp_path, LESSON, LESSONS)[1] == []
    assert contents(tmp_path / "zoe" / LESSON) == files


@pytest.mark.parametrize(
    "name", ["hw (1).ipynb", f"Copy of {NB}", f"{NB}.json", "HW.IPYNB", "hw.txt", "hw", f"a/{NB}"]
)
def test_a_notebook_is_found_under_any_name(tmp_path, name):
    zoe = submit(tmp_path, {name: A, "other.ipynb": work(lesson=OTHER), "data.json": b"[]"})
    assert zoe.path.read_bytes() == A
    assert zoe.notes == [f"Handed in as {name}, and recognised by its content."]


def test_an_lms_prefix_is_no_repair(tmp_path):
    assert submit(tmp_path, {f"zoe_11_901_{NB}": A}).notes == []


def test_answers_beat_an_untouched_copy_and_then_the_latest_wins(tmp_path):
    scrap = json.dumps({"cells": [cell("def fit(X):\n    return 0")]}).encode()
    files = {"old.ipynb": A, "new.ipynb": B, NB: UNTOUCHED, "scrap.ipynb": scrap}
    folder = write_folder(tmp_path / "zoe" / LESSON, files)
    for age, name in enumerate(files):
        os.utime(folder / name, (age, age))
    [zoe], skipped = find_submissions(tmp_path, LESSON, LESSONS)
    assert zoe.path.name == "new.ipynb" and zoe.submitted_at is None
    assert len(zoe.notes) == 1 and len(skipped) == 3


def test_the_digest_follows_the_chosen_bytes_alone(tmp_path):
    first = submit(tmp_path, {NB: A}).digest
    assert submit(tmp_path, {"data.csv": b"1", "timestamp.txt": b"2024-01-01"}).digest == first
    changed = {submit(tmp_path, {NB: data}).digest for data in (A, A + b"\n", A[:9], A[:8])}
    assert len(changed) == 4 and first in changed


@pytest.mark.parametrize("name", ["timestamp.txt", "intake.json"])
@pytest.mark.parametrize("junk", [b"", b"\xff soon", b"[1]", b'{"notes": [1]}', b'{"late": 3}'])
def test_junk_bookkeeping_does_not_cost_the_work(tmp_path, name, junk):
    zoe = submit(tmp_path, {NB: A, name: junk})
    assert zoe.path and zoe.submitted_at is None and zoe.marked_late is False
    assert len(zoe.notes) == (name == "timestamp.txt")


def test_files_in_the_wrong_place_are_listed(tmp_path):
    stray = ["li.ipynb", "li/hw.ipynb", "li/week2/hw.ipynb", f"li/{OTHER}/hw.ipynb"]
    found, skipped = find_submissions(
        write_folder(tmp_path, dict.fromkeys(stray, A)), LESSON, LESSONS
    )
    assert found == []
    assert {one.file for one in skipped} == {"li.ipynb", "li/hw.ipynb", "li/week2"}


def test_an_empty_folder_is_a_problem_and_no_folder_is_nobody(tmp_path):
    assert find_submissions(tmp_path / "absent", LESSON, LESSONS) == ([], [])
    (tmp_path / "zoe" / LESSON).mkdir(parents=True)
    assert "no file" in found_in(tmp_path)["zoe"].problem


def bare(cells):
    return [{"cell_type": c["cell_type"], "source": c["source"].splitlines(True)} for c in cells]


CELLS = answered()["cells"]
STALE = {"knn_course": {"lesson": OTHER}}


@pytest.mark.parametrize(
    "cells",
    [
        CELLS,
        bare(CELLS)[::-1],
        bare(c for c in CELLS if c["cell_type"] == "code"),
        bare([CELLS[0], CELLS[2]]),
        bare([*CELLS, cell("def standardize(X):\n    return X")]),
        bare(CELLS + RELEASED[OTHER]["cells"]),
        [cell("\n".join(c["source"] for c in CELLS))],
    ],
)
def test_content_wins_over_stale_metadata(cells):
    assert LESSONS.identify(tidy({"cells": cells, "metadata": STALE}), expected=LESSON) == LESSON


def test_boilerplate_and_metadata_make_no_lesson():
    ours = {"knn_course": {"lesson": LESSON}}
    unrelated = [CELLS[0], cell("fit = 3"), CELLS[-1]]
    assert LESSONS.identify(tidy({"cells": unrelated, "metadata": ours}), LESSON) is None
    borrowed = [*answered(lesson=OTHER)["cells"], CELLS[2]]
    assert LESSONS.identify(tidy({"cells": borrowed, "metadata": ours}), LESSON) == OTHER


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_read_and_noted(tmp_path, encoding):
    zoe = submit(tmp_path, {NB: A.decode().encode(encoding)})
    assert read_notebook(zoe.path) == parse_notebook(A)
    assert "byte-order mark" in zoe.notes[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (A[:-1], "cut short"),
        (PDF, "PDF"),
        (b"# -*- coding: utf-8 -*-", "script"),
        (b'{\n<<<<<<< HEAD\n"cells": []}', "git merge"),
        ('{"cells": ["é"]}'.encode("cp1252"), "encoding"),
        (b'{"cells": 3}', "no list of cells"),
        (b"[" * 100_000, "not a notebook"),
        (b"[]," * 2_500_001, "limit"),
        (json.dumps({"cells": [cell("\n" * 200_001)]}).encode(), "limit"),
        (json.dumps({"cells": [{}] * 10_001}).encode(), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_its_cause(tmp_path, data, cause):
    with pytest.raises(Unreadable, match=cause):
        read_notebook(write_folder(tmp_path, {NB: data}) / NB)


KEYS = st.sampled_from(["cell_type", "source", "metadata", "outputs", "nbgrader", "grade_id"])
JUNK = st.recursive(
    st.sampled_from([None, 1, True, "code", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(JUNK, max_size=4), JUNK)
def test_any_junk_becomes_well_formed_cells(junk, metadata):
    notebook = parse_notebook(json.dumps({"cells": CELLS + junk, "metadata": metadata}).encode())
    for one in notebook["cells"]:
        types = [type(one[key]) for key in ("cell_type", "source", "metadata", "outputs")]
        assert types == [str, str, dict, list] and "\ud800" not in one["source"]
    assert LESSONS.identify(notebook) == LESSON
