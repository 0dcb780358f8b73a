"""Whose each file of a download is, and which one counts."""

import zipfile
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from knn_course.instructor.intake import file_download, write_feedback_zip
from tests.instructor.intake_samples import (
    LESSON,
    LESSONS,
    OTHER,
    PDF,
    UNTOUCHED,
    contents,
    found_in,
    take_in,
    work,
    write_folder,
    zipped,
)

NB = f"{LESSON}.ipynb"
A, B = work("a"), work("b")

CLASSES = {
    "Canvas": (
        {f"oneilzoë_11_901_{NB}": A, f"oneilzoë_LATE_12_902_{LESSON}-1.ipynb": B},
        ["11", "12"],
    ),
    "Moodle": (
        {
            f"Zoë O'Neil_11_assignsubmission_file/{NB}": A,
            f"Zoë O'Neil_12_assignsubmission_file_/{NB}": B,
        },
        ["11", "12"],
    ),
    "flat Moodle": (
        {
            f"O'Neil, Zoë_11_assignsubmission_file_{NB}": A,
            f"Li_Wei-Jones_12_assignsubmission_file_{NB}": B,
        },
        ["11", "12"],
    ),
    "Blackboard": (
        {
            f"HW_2_1_s_001_attempt_2024-09-20-22-35-01_{NB}": A,
            "HW_2_1_s_001_attempt_2024-09-20-22-35-01.txt": b"Name: Zoe O'Neil (s_001)\r\n",
            f"HW_2_1_s_002_attempt_2024-09-20-22-35-01_{NB}": B,
        },
        ["s_001", "s_002"],
    ),
    "Blackboard without receipts": (
        {
            f"Lesson 2_penguins_z_oneil_attempt_2024-09-20-22-35-01_{NB}": A,
            f"Lesson 2_penguins_wli_attempt_2024-09-20-22-35-01_{NB}": B,
        },
        ["z_oneil", "wli"],
    ),
    "Brightspace": (
        {
            f"11-500 - Zoë O'Neil - Sep 20, 2024 1035 PM/{NB}": A,
            f"12-500 - Wei Li-Jones - Sep 20, 2024 935 AM - {NB}": B,
            "index.html": b"<html></html>",
        },
        ["11", "12"],
    ),
    "files": ({"O'Neil, Zoë.ipynb": A, f"li_12345_{NB}": B}, ["O'Neil, Zoë", "li_12345"]),
    "folders": ({f"zoe/{NB}": A, f"李 伟/{NB}": B}, ["zoe", "李 伟"]),
    "nbgrader": ({f"zoe/{LESSON}/{NB}": A, f"li/{LESSON}/{NB}": B}, ["zoe", "li"]),
}
LITTER = {"__MACOSX/._x.ipynb": b"", ".DS_Store": b"", f".ipynb_checkpoints/{NB}": A}


@pytest.mark.parametrize(
    "wrapper", ["", "Week 2/", "gradebook_2024_10_HW/", "Downloads/submissions (1)/"]
)
@pytest.mark.parametrize("packed", [True, False])
@pytest.mark.parametrize("kind", CLASSES)
def test_an_honest_class_is_filed_without_remark(tmp_path, kind, packed, wrapper):
    files, ids = CLASSES[kind]
    files = {wrapper + name: data for name, data in (files | LITTER).items()}
    download = write_folder(tmp_path / "in", {"d.zip": zipped(files)} if packed else files)
    before = contents(download)

    source = download / "d.zip" if packed else download
    assert file_download(source, tmp_path / "submitted", LESSON, LESSONS) == []

    found = found_in(tmp_path / "submitted")
    assert {key: one.path.read_bytes() for key, one in found.items()} == dict(zip(ids, [A, B]))
    assert all(one.path == tmp_path / "submitted" / key / LESSON / NB for key, one in found.items())
    assert not any(one.notes or one.problem for one in found.values())
    assert contents(download) == before


@pytest.mark.parametrize(
    ("written", "first", "last"),
    [
        ("Mary Ann O'Neil", "Mary Ann", "O'Neil"),
        ("O'Neil, Zoë", "Zoë", "O'Neil"),
        ("Tom Li, Jr.", "Tom", "Li, Jr."),
        ("李伟", None, "李伟"),
    ],
)
def test_names(tmp_path, written, first, last):
    found, _ = take_in(tmp_path, {f"{written}_7_assignsubmission_file/{NB}": A})
    assert (found["7"].first_name, found["7"].last_name) == (first, last)


def test_canvas_gives_a_late_flag_and_no_time(tmp_path):
    found, _ = take_in(tmp_path, CLASSES["Canvas"][0])
    assert [(one.marked_late, one.submitted_at) for one in found.values()] == [
        (False, None),
        (True, None),
    ]


@pytest.mark.parametrize(
    ("written", "utc"),
    [
        ("Sep 20, 2024 1035 PM", datetime(2024, 9, 21, 2, 35)),
        ("Sep 20, 2024 1205 AM", datetime(2024, 9, 20, 4, 5)),
        ("Jan 2, 2024 905\u202fAM", datetime(2024, 1, 2, 14, 5)),
        ("20 September, 2024 10_35 PM", datetime(2024, 9, 21, 2, 35)),
        ("20 September 2024 2235", datetime(2024, 9, 21, 2, 35)),
    ],
)
def test_times_are_local_and_nbgrader_reads_them(tmp_path, written, utc):
    from nbgrader.utils import parse_utc

    files = {f"11-500 - Zoe Li - {written} - {NB}": A}
    found, _ = take_in(tmp_path, files, timezone=ZoneInfo("America/New_York"))
    assert found["11"].submitted_at == utc
    assert parse_utc(found["11"].path.with_name("timestamp.txt").read_text()) == utc


@pytest.mark.parametrize("written", ["20 août 2024 2235", "01.02.2024 2235", "Sep 2024"])
def test_a_time_that_cannot_be_read_is_not_guessed(tmp_path, written):
    found, _ = take_in(tmp_path, {f"11-500 - Zoe Li - {written}/{NB}": A})
    assert found["11"].submitted_at is None
    assert "could not be read" in found["11"].notes[0]


def attempt(when, name=NB):
    return f"11-500 - Zoe Li - {when}/{name}"


def test_the_latest_attempt_counts_by_time_not_by_spelling(tmp_path):
    earlier = [attempt("Sep 30, 2024 1159 PM"), attempt("Oct 1, 2024 1201 AM")]
    files = dict.fromkeys(earlier, A) | {attempt("Oct 1, 2024 100 AM"): B}
    found, skipped = take_in(tmp_path, files)
    assert found["11"].path.read_bytes() == B and found["11"].notes == []
    assert [skipped[name].split(":")[0] for name in earlier] == ["an earlier attempt"] * 2


@pytest.mark.parametrize(("name", "data"), [(NB, B[:99]), ("hw.pdf", PDF), (NB, work("", OTHER))])
def test_an_unusable_latest_attempt_falls_back_and_says_so(tmp_path, name, data):
    files = {attempt("Sep 1, 2024 100 PM"): A, attempt("Sep 2, 2024 100 PM", name): data}
    found, skipped = take_in(tmp_path, files)
    assert found["11"].path.read_bytes() == A
    assert found["11"].submitted_at == datetime(2024, 9, 1, 13)
    assert "a later one is unusable" in found["11"].notes[0]
    assert list(skipped) == [attempt("Sep 2, 2024 100 PM", name)]


def test_a_blank_resubmission_counts_and_is_pointed_out(tmp_path):
    files = {f"li_11_99_{NB}": A, f"li_11_100_{LESSON}-1.ipynb": UNTOUCHED}
    found, _ = take_in(tmp_path, files)
    assert found["11"].path.read_bytes() == UNTOUCHED
    assert "an earlier one has some" in found["11"].notes[0]


def test_in_one_attempt_answers_beat_an_untouched_copy(tmp_path):
    files = {"li_11_1_mine.ipynb": A, f"li_11_2_{NB}": UNTOUCHED, "li_11_3_mine.pdf": PDF}
    found, skipped = take_in(tmp_path, files)
    assert found["11"].path.read_bytes() == A
    assert found["11"].notes == ["Of 2 different copies of the lesson, mine.ipynb was graded."]
    assert [cause.split(":")[0] for cause in skipped.values()] == ["another copy", "not a notebook"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("li_11_1_hw.ipynb", A[:200], "cut short"),
        ("li_11_1_hw.ipynb", b"", "empty"),
        ("li_11_1_hw.pdf", PDF, "PDF"),
        ("li_11_1_hw.ipynb", b"<!DOCTYPE html>", "HTML"),
        ("li_11_link.html", b"<html>", "HTML"),
        ("li_11_1_hw.ipynb", work(lesson=OTHER), OTHER),
        ("li_11_1_hw.zip", zipped({NB: A})[:-30], "not a zip"),
        ("HW_11_attempt_2024-09-20-22-35-01.txt", b"Name: Li (11)", "no file was attached"),
        ("11.pdf", PDF, "PDF"),
    ],
)
def test_a_student_with_nothing_usable_still_appears(tmp_path, name, data, cause):
    found, skipped = take_in(tmp_path, {name: data})
    assert found["11"].path is None and cause in found["11"].problem
    assert cause in skipped[name]
    assert not list((tmp_path / "submitted").rglob("*.ipynb"))


def test_a_students_zip_is_opened_and_cannot_speak_for_another(tmp_path):
    inner = zipped({"hw/wu_12_9_hw.ipynb": A, "hw/data.csv": b"1,2", "__MACOSX/._hw": b""})
    disguised = "li_11_2_Wu_12_assignsubmission_file_x.ipynb"
    files = {"li_11_1_hw.zip": inner, disguised: UNTOUCHED, f"wu_12_3_{NB}": B}
    found, skipped = take_in(tmp_path, files)
    assert {key: one.path.read_bytes() for key, one in found.items()} == {"11": A, "12": B}
    assert set(skipped) == {"li_11_1_hw.zip/hw/data.csv", disguised}


def test_a_stray_file_in_an_lms_download_has_no_student(tmp_path):
    found, skipped = take_in(tmp_path, CLASSES["Canvas"][0] | {"scratch.ipynb": A})
    assert list(found) == ["11", "12"]
    assert skipped["scratch.ipynb"].startswith("no student")


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["zoe/anything.ipynb"], ["zoe"]),
        ([f"class/zoe/{LESSON}/{NB}"], ["zoe"]),
        (["submissions/zoe.ipynb"], ["zoe"]),
        (["zoe.ipynb", "zoe (1).ipynb", "li.IPYNB", "wu.ipynb.json"], ["li", "wu", "zoe"]),
        (["zoe.ipynb", NB, "Untitled.ipynb", "index.html"], ["zoe"]),
        ([f"{LESSON}/zoe.ipynb", f"{LESSON}/{LESSON}-li.ipynb"], ["li", "zoe"]),
        (["zoe/hw_2_1_final.ipynb", "li/a.ipynb", "wu/a.ipynb"], ["li", "wu", "zoe"]),
        (["zoe/hw_2_1_final.ipynb", "li/a.ipynb"], ["li", "zoe"]),
        (["zoe_11_1_hw.ipynb", "li.ipynb", "wu.ipynb"], ["11", "li", "wu"]),
        (["zoe_2024_10_5.ipynb", "li_2024_10_5.ipynb"], ["li_2024_10_5", "zoe_2024_10_5"]),
        (["j.r.smith.ipynb", "j.r.jones.ipynb"], ["j.r.jones", "j.r.smith"]),
    ],
)
def test_students_of_a_plain_folder(tmp_path, names, students):
    assert list(take_in(tmp_path, dict.fromkeys(names, A))[0]) == students


def test_loose_files_that_are_not_work_make_no_student(tmp_path):
    files = {"class/zoe.ipynb": A, "class/li.ipynb": B, "README.md": b"Hi", "class/a.csv": b"1"}
    found, skipped = take_in(tmp_path, files)
    assert list(found) == ["li", "zoe"] and set(skipped) == {"README.md", "class/a.csv"}


def test_nbgraders_layout_keeps_its_time_and_other_lessons_out(tmp_path):
    files = {
        f"submitted/zoe/{LESSON}/{NB}": A,
        f"submitted/zoe/{LESSON}/timestamp.txt": b"2024-09-20 10:00:00.000000 -0200",
        f"submitted/li/{OTHER}/{OTHER}.ipynb": work(lesson=OTHER),
    }
    found, skipped = take_in(tmp_path, files)
    assert {key: one.submitted_at for key, one in found.items()} == {
        "zoe": datetime(2024, 9, 20, 12)
    }
    assert [cause.split(":")[0] for cause in skipped.values()] == ["another lesson"]


def test_a_single_notebook(tmp_path):
    write_folder(tmp_path, {"zoe.ipynb": A})
    assert file_download(tmp_path / "zoe.ipynb", tmp_path / "submitted", LESSON, LESSONS) == []
    assert list(found_in(tmp_path / "submitted")) == ["zoe"]


@pytest.mark.parametrize("kind", ["Canvas", "Blackboard", "folders"])
def test_a_download_inside_a_zip(tmp_path, kind):
    files, ids = CLASSES[kind]
    name = "week2.zip" if kind == "folders" else "gradebook_2024_10_HW.zip"
    assert list(take_in(tmp_path, {name: zipped(files), "grades.csv": b"1"})[0]) == ids


def test_a_zip_a_student(tmp_path):
    found, _ = take_in(tmp_path, {"zoe.zip": zipped({NB: A}), "li.zip": zipped({"hw.ipynb": B})})
    assert {key: one.path.read_bytes() for key, one in found.items()} == {"zoe": A, "li": B}


def test_utf8_names_in_a_zip_that_does_not_say_so(tmp_path):
    data = zipped({"zoXXX.ipynb": A}).replace(b"zoXXX", "zoe\u0308".encode())
    write_folder(tmp_path, {"mac.zip": data})
    file_download(tmp_path / "mac.zip", tmp_path / "submitted", LESSON, LESSONS)
    assert list(found_in(tmp_path / "submitted")) == ["zoë"]


def test_ids_that_are_made_safe_stay_apart(tmp_path):
    found, _ = take_in(tmp_path, {"a*b.ipynb": A, "a?b.ipynb": A, "a_b.ipynb": A, "...ipynb": A})
    assert len(found) == 4
    assert not any(key.startswith(".") or "*" in key or "?" in key for key in found)


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("Canvas", ["oneilzoë_11_901_{}.html", "oneilzoë_LATE_12_902_{}.html"]),
        (
            "flat Moodle",
            [
                "O'Neil, Zoë_11_assignsubmission_file_/{}.html",
                "Li_Wei-Jones_12_assignsubmission_file_/{}.html",
            ],
        ),
        (
            "Brightspace",
            [
                "11-500 - Zoë O'Neil - Sep 20, 2024 1035 PM/{}.html",
                "12-500 - Wei Li-Jones - Sep 20, 2024 935 AM - {}.html",
            ],
        ),
        ("Blackboard", ["s_001.html", "s_002.html"]),
        ("folders", ["zoe.html", "李 伟.html"]),
    ],
)
def test_feedback_is_named_for_the_lms(tmp_path, kind, names):
    files, ids = CLASSES[kind]
    take_in(tmp_path, files)
    write_folder(tmp_path / "feedback", {f"{i}/{LESSON}/{LESSON}.html": i.encode() for i in ids})
    write_feedback_zip(tmp_path / "submitted", tmp_path / "feedback", LESSON, tmp_path / "f.zip")
    with zipfile.ZipFile(tmp_path / "f.zip") as archive:
        pages = {name: archive.read(name).decode() for name in archive.namelist()}
    assert pages == {name.format(LESSON): i for name, i in zip(names, ids)}
