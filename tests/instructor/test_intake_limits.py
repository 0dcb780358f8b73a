"""Paths stay in their folder, and what is too big costs only its owner."""

import os
import stat
import zipfile

import pytest

from knn_course.instructor.errors import CourseError
from knn_course.instructor.intake import download, file_download, files
from knn_course.instructor.intake.files import MB, Allowance
from tests.instructor.intake_samples import (
    LESSON,
    LESSONS,
    contents,
    found_in,
    take_in,
    work,
    write_folder,
    zipped,
)

A = work()
HONEST = {"wu_12_2_hw.ipynb": A}


@pytest.mark.parametrize(
    "name", ["../li_11_1_x.ipynb", "a/../../x.ipynb", "..\\x.ipynb", "C:\\x.ipynb", "{}/x.ipynb"]
)
def test_a_path_out_of_the_zip_is_listed_and_not_written(tmp_path, name):
    course = tmp_path / "course"
    course.mkdir()
    found, skipped = take_in(course, HONEST | {name.format(tmp_path): A})
    assert list(found) == ["12"]
    assert list(skipped.values()) == ["unreadable: its path leads out of the zip"]
    assert [path.name for path in tmp_path.rglob("*.ipynb")] == [f"{LESSON}.ipynb"]


def test_links_and_pipes_are_not_opened(tmp_path):
    model = write_folder(tmp_path / "solutions", {"model.ipynb": A})
    folder = write_folder(tmp_path / "in", {"wu.ipynb": A})
    (folder / "li.ipynb").symlink_to(model / "model.ipynb")
    (folder / "zoe").symlink_to(model)
    os.mkfifo(folder / "pipe.ipynb")
    skipped = file_download(folder, tmp_path / "submitted", LESSON, LESSONS)
    assert {one.file for one in skipped} == {"li.ipynb", "zoe", "pipe.ipynb"}
    found = found_in(tmp_path / "submitted")
    assert [key for key, one in found.items() if one.path] == ["wu"]
    assert "symbolic link" in found["li"].problem


def test_a_link_in_a_zip_is_not_opened(tmp_path):
    link = zipfile.ZipInfo("li_11_1_hw.ipynb")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    assert "symbolic link" in take_in(tmp_path, {link: b"model.ipynb"})[0]["11"].problem


def test_nothing_is_written_through_a_link(tmp_path):
    elsewhere = write_folder(tmp_path / "elsewhere", {"keep": b"1"})
    (tmp_path / "submitted").mkdir()
    (tmp_path / "submitted" / "12").symlink_to(elsewhere)
    with pytest.raises(CourseError, match="symbolic link"):
        take_in(tmp_path, HONEST)
    assert contents(elsewhere) == {"keep": b"1"}


def test_an_oversized_file_is_never_read(tmp_path):
    folder = write_folder(tmp_path / "in", HONEST | {"li_11_1_hw.ipynb": b""})
    os.truncate(folder / "li_11_1_hw.ipynb", 30_000 * MB)
    file_download(folder, tmp_path / "submitted", LESSON, LESSONS)
    found = found_in(tmp_path / "submitted")
    assert "the limit is 50 MB" in found["11"].problem and found["12"].path


@pytest.mark.parametrize(
    ("inner", "cause"),
    [
        (zipped({"a.zip": zipped({"b.zip": zipped({"hw.ipynb": A})})}), "2 zips deep"),
        (zipped({f"{i}.zip": zipped({"a": b""}) for i in range(60)}), "50 zips"),
        (zipped({str(i): b"" for i in range(201)}), "200 files"),
        (zipped({"a": bytes(2 * MB)}), "1 MB"),
        (zipped({"a/" * 40 + "hw.ipynb": A}), "32 folders"),
        (zipped({}), "empty zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_students_zip_past_a_limit_costs_only_them(tmp_path, monkeypatch, inner, cause):
    monkeypatch.setattr(download, "MAX_STUDENT_ZIPS", Allowance(200, MB))
    found, _ = take_in(tmp_path, HONEST | {"li_11_1_hw.zip": inner})
    assert cause in found["11"].problem and found["12"].path


@pytest.mark.parametrize(
    ("module", "limit", "value", "cause"),
    [
        (download, "MAX_DOWNLOAD", Allowance(9, 100 * MB), "9 files"),
        (download, "MAX_DOWNLOAD", Allowance(100, MB), "1 MB"),
        (files, "MAX_ZIP_INDEX_BYTES", 100, "list of files"),
        (files, "MAX_FILE_BYTES", MB // 4, "200 times"),
    ],
)
def test_a_download_past_a_limit_is_refused_whole(
    tmp_path, monkeypatch, module, limit, value, cause
):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(CourseError, match=cause):
        take_in(tmp_path, {f"s{i}.ipynb": bytes(MB // 4) for i in range(12)})
    assert not (tmp_path / "submitted").exists()


def test_a_damaged_entry_costs_only_its_owner(tmp_path):
    data = bytearray(zipped({"li_11_1_hw.ipynb": A} | HONEST))
    data[100:110] = bytes(10)
    write_folder(tmp_path, {"d.zip": data})
    file_download(tmp_path / "d.zip", tmp_path / "submitted", LESSON, LESSONS)
    found = found_in(tmp_path / "submitted")
    assert "damaged" in found["11"].problem and found["12"].path


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("absent.zip", "does not exist"),
        ("cut.zip", "cut short"),
        ("grades.csv", "not a zip"),
        ("empty.zip", "no files"),
        (".", "overlap"),
    ],
)
def test_what_is_not_a_download_is_refused(tmp_path, name, cause):
    samples = {"cut.zip": zipped(HONEST)[:-30], "grades.csv": b"a,b", "empty.zip": zipped({})}
    write_folder(tmp_path, samples)
    with pytest.raises(CourseError, match=cause):
        file_download(tmp_path / name, tmp_path / "submitted", LESSON, LESSONS)
