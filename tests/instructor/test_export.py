"""Filling synthetic gradebooks. `§` marks a cell that should receive a score."""

import pytest

from knn_course.instructor.errors import CourseError
from knn_course.instructor.export import Mark, fill_gradebook

LESSON = "02_penguins"
MARKS = [Mark("11", "Zoë", "O'Neil", 7.5, 10, ""), Mark("12", "Wei", "Li", 0, 10, "")]

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Five points (90),Lesson 2: Penguins (91),Current Score
,,,,,Manual Posting,Manual Posting,
    Points Possible,,,,,10.00,10.00,(read only)
"O'Neil, Zoë",11,0012,zoneil,A,9.00,§,90.00
"Li, Wei",12,0011,wli,A,,§,
"""
MOODLE = """\
Identifier,"Full name",Status,Grade,"Maximum Grade","Grade can be changed","Last modified (grade)"
"Participant 11","Zoë O'Neil","Submitted, late",§,10.00,Yes,-
"Participant 12","Wei Li","He said ""hi""
twice",§,10.00,Yes,-
"""
GERMAN_MOODLE = """\
ID,"Vollständiger Name",Status,Bewertung,Bestwertung,"Bewertung kann geändert werden",Geändert
Teilnehmer/in11,"Zoë O'Neil",Abgegeben,"§","10,00",Ja,"Freitag, 20. September 2024, 10:35"
Teilnehmer/in12,"Wei Li",Abgegeben,"§","10,00",Ja,-
"""
MOODLE_GRADEBOOK = """\
"First name",Surname,"ID number","Assignment: Penguins (Real)","Course total (Real)"
Zoë,O'Neil,A77,§,-
Wei,Li,A78,§,-
"""
BLACKBOARD = """\
"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 10 Score] |5"\t\
"Homework [Total Pts: 10 Score] |6"
"O'Neil"\t"Zoë"\t"11"\t""\t"§"
"Li"\t"Wei"\t"12"\t""\t"§"
"""
BRIGHTSPACE = """\
OrgDefinedId,Last Name,First Name,HW2 penguins Points Grade <Numeric MaxPoints:10 Weight:5>,\
Quiz 2 Points Grade <Numeric MaxPoints:5>,End-of-Line Indicator
#0012,O'Neil,Zoë,§,4.5,#
#0011,Li,Wei,§,,#
"""
EXCEL = """\
Grades, autumn;;;;
;;;;
Student;ID;Section;02_penguins (91);Other (92)
Points Possible;;;10;10
O'Neil, Zoë;11;A;§;8,25
;;;;
Li, Wei;12;A;§;

"""
PLAIN = "student_id,name,02_penguins\n11,Zoë,§\n12,Wei,§"
GRADEBOOKS = {
    "Canvas": (CANVAS, "7.5"),
    "Moodle": (MOODLE, "7.5"),
    "German Moodle": (GERMAN_MOODLE, "7,5"),
    "Moodle gradebook": (MOODLE_GRADEBOOK, "7.5"),
    "Blackboard": (BLACKBOARD, "7.5"),
    "Brightspace": (BRIGHTSPACE, "7.5"),
    "Excel": (EXCEL, "7,5"),
    "plain": (PLAIN, "7.5"),
}


def with_cells(text, *cells):
    for cell in cells:
        text = text.replace("§", cell, 1)
    return text.replace("§", "")


@pytest.fixture
def fill(tmp_path):
    def run(text, marks=MARKS, column=None, encoding="utf-8"):
        (tmp_path / "in.csv").write_bytes(with_cells(text).encode(encoding))
        filled = fill_gradebook(tmp_path / "in.csv", tmp_path / "out.csv", LESSON, marks, column)
        return (tmp_path / "out.csv").read_bytes().decode(encoding), filled

    return run


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("start", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("", "cp1252")],
)
@pytest.mark.parametrize("kind", GRADEBOOKS)
def test_only_the_marks_change(fill, kind, start, encoding, newline):
    text, score = GRADEBOOKS[kind]
    text = start + text.replace("\n", newline)
    written, filled = fill(text, encoding=encoding)
    assert written == with_cells(text, score, "0")
    assert filled.count == 2
    assert [line for line in filled.lines if not line.startswith("Matched by name")] == []


@pytest.mark.parametrize("unknown", [None, float("nan")])
def test_an_unknown_score_is_left_as_it_was(fill, unknown):
    marks = [Mark(i, None, None, unknown, 10, "needs marking") for i in ("11", "12")]
    written, filled = fill(with_cells(CANVAS, "6.00"), marks)
    assert written == with_cells(CANVAS, "6.00") and filled.count == 0
    assert filled.lines == ['Left as "6.00": 11: needs marking', "Left blank: 12: needs marking"]


def test_changed_and_excused_marks_are_named(fill):
    written, filled = fill(with_cells(CANVAS, "6.00", "EX"))
    assert written == with_cells(CANVAS, "7.5", "EX")
    assert filled.lines == [
        "Changed from 6.00 to 7.5: Zoë O'Neil (11)",
        "Left excused: Wei Li (12), who scored 0",
    ]


def test_unmatched_students_and_rows_are_named(fill):
    written, filled = fill(CANVAS, [MARKS[0], Mark("99", "Wei", "Li", 3, 10, "")])
    assert written == with_cells(CANVAS, "7.5")
    assert filled.lines == [
        "No row for Wei Li (99), who scored 3",
        "No work for row 5: Li, Wei, 12, 0011, wli",
    ]


def test_any_id_column_in_any_case(fill):
    text = "Student,SIS Login ID,Email,HW (1)\nA,ZOneil,x@example.org,§\nB,b,wli@example.org,§\n"
    marks = [Mark("zoneil", None, None, 1, 10, ""), Mark("WLI", None, None, 2, 10, "")]
    assert fill(text, marks)[0] == with_cells(text, "1", "2")


def test_a_number_from_another_system_is_no_match(fill):
    text = CANVAS.replace("0011", "99")
    assert fill(text, [MARKS[0], Mark("99", None, None, 3, 10, "")])[0] == with_cells(text, "7.5")


def test_ids_match_after_pandas_made_them_decimals(fill):
    text = CANVAS.replace(",11,", ",11.0,").replace(",12,", ",12.0,")
    assert fill(text)[0] == with_cells(text, "7.5", "0")


def test_brightspaces_internal_id_is_not_taken_for_anothers(fill):
    text = "OrgDefinedId,HW Points Grade,Last Name,First Name\n#12,§,O'Neil,Zoë\n#11,§,Li,Wei\n"
    assert fill(text)[0] == with_cells(text, "7.5", "0")
    assert fill(text, [Mark("11", "Has", "Left", 1, 10, "")])[0] == with_cells(text)


def test_a_username_before_the_name_tells_namesakes_apart(fill):
    text = "Username,Last Name,First Name,HW Points Grade\n#wl1,Li,Wei,§\n#wl2,Li,Wei,§\n"
    marks = [Mark("11", "wl2 Wei", "Li", 2, 10, ""), Mark("12", "wl1 Wei", "Li", 1, 10, "")]
    assert fill(text, marks)[0] == with_cells(text, "1", "2")


def test_a_column_added_by_hand_beats_the_only_assignment(fill):
    text = "Student,ID,Midterm (9),02_penguins\nLi,11,,§\n"
    assert fill(text)[0] == with_cells(text, "7.5")


def test_ids_match_after_excel_dropped_their_zeros(fill):
    assert fill(PLAIN, [Mark("0011", None, None, 1, 10, "")])[0] == with_cells(PLAIN, "1")


@pytest.mark.parametrize(
    ("extra_row", "extra_marks"),
    [("#0099,Li,Wei,,,#\n", []), ("", [Mark("13", "Wei", "Li", None, 10, "unreadable")])],
)
def test_namesakes_get_no_mark(fill, extra_row, extra_marks):
    text = BRIGHTSPACE.replace("#001", "#A1") + extra_row
    written, filled = fill(text, MARKS + extra_marks)
    assert written == with_cells(text, "7.5")
    assert "Wei Li (12)" in filled.lines[0] and "that name" in filled.lines[0]


def test_another_assignments_worksheet_is_not_filled_by_name(fill):
    text = MOODLE.replace("Participant 1", "Participant 5")
    written, filled = fill(text)
    assert written == with_cells(text) and any("No student matched" in x for x in filled.lines)


@pytest.mark.parametrize("kind", ["Canvas", "Moodle", "Blackboard", "Brightspace", "Excel"])
def test_other_points_possible_are_pointed_out(fill, kind):
    _, filled = fill(GRADEBOOKS[kind][0], [Mark("11", "Zoë", "O'Neil", 7.5, 12, "")])
    assert "out of 10 in the LMS, but the lesson is out of 12" in filled.lines[0]


def titled(*titles):
    columns = ",".join(f"{title} ({90 + i})" for i, title in enumerate(titles))
    return f"Student,ID,{columns}\nLi,11\n"


@pytest.mark.parametrize(
    "titles",
    [
        ("02_penguins", "Penguins quiz"),
        ("HW2 penguins", "Quiz 2"),
        ("Lesson 2", "Lesson 12", "Lesson 20"),
        ("PENGUINS", "Scaling"),
        ("Homework",),
    ],
)
def test_the_column_is_found_by_title(fill, titles):
    written, filled = fill(titled(*titles))
    assert filled.column == f"{titles[0]} (90)" and written.endswith("Li,11,7.5\n")


@pytest.mark.parametrize(
    "titles",
    [("Penguins notebook", "Penguins quiz 2"), ("HW1", "HW2"), ("Lesson 3",), ("01_five_points",)],
)
def test_a_doubtful_column_is_asked_for(fill, tmp_path, titles):
    with pytest.raises(CourseError) as error:
        fill(titled(*titles))
    assert all(f'--column "{title} (' in str(error.value) for title in titles)
    assert not (tmp_path / "out.csv").exists()
    assert fill(titled(*titles), column=titles[-1].upper())[1].column.startswith(titles[-1])


@pytest.mark.parametrize("column", ["ID", "Student", "Section", "Nothing"])
def test_a_wrong_column_is_refused(fill, column):
    with pytest.raises(CourseError, match=column):
        fill(CANVAS, column=column)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no row of column titles"),
        (b"PK\x03\x04", "as CSV"),
        (b"Student,ID,HW (1)\n", "no students"),
        (b"Student,ID\nLi,11\n", "Create the assignment"),
        (b"\xff\xfeS", "cut short"),
    ],
)
def test_what_is_not_a_gradebook_is_refused(tmp_path, data, cause):
    (tmp_path / "in.csv").write_bytes(data)
    with pytest.raises(CourseError, match=cause):
        fill_gradebook(tmp_path / "in.csv", tmp_path / "out.csv", LESSON, MARKS)


def test_the_original_is_never_overwritten(tmp_path):
    (tmp_path / "in.csv").write_text(with_cells(CANVAS))
    (tmp_path / "link.csv").symlink_to("in.csv")
    with pytest.raises(CourseError, match="another name"):
        fill_gradebook(tmp_path / "in.csv", tmp_path / "link.csv", LESSON, MARKS)
    assert (tmp_path / "in.csv").read_text() == with_cells(CANVAS)
