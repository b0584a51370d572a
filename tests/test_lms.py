"""From an LMS's zip to its own sheet. The names and sheets follow each system's format."""

import re
import zipfile

import pytest

from helpers import COURSE, edit_settings, exported, mark, standing, treecourse, zipped
from treecourse.staff import files, ipynb, lms, sources
from treecourse.staff.course import SETTINGS
from treecourse.staff.master import Master
from treecourse.staff.simulate import simulate

MASTER = Master(COURSE, "04-gain")


def work(*blank):
    return ipynb.as_bytes(simulate(MASTER, blank=["written-tag", *blank]))


FULL, PART, LESS = work(), work("split_entropy"), work("best_threshold")  # 20, 16 and 15 of 24
ESSAY = ipynb.as_bytes(simulate(MASTER))
DUE = "due = 2027-02-12T17:00:00"
BERLIN = 'timezone = "Europe/Berlin"\n'
POLICY = BERLIN + "[late]\ngrace_minutes = 15\npercent_per_day = 25\nmax_percent = 50\n"


def grade(course, members, *options, status=0):
    (course.root / "in.zip").write_bytes(zipped(members))
    return treecourse(course, "grade", "04-gain", "in.zip", *options, status=status)


def filled(course, sheet, *options, encoding="utf-8", status=0):
    """`sheet` has «old|new» for each cell that should change. Returns what was said."""
    path = course.root / "sheet.csv"
    before, after = (re.sub("«(.*?)\\|(.*?)»", side, sheet) for side in (r"\1", r"\2"))
    path.write_bytes(before.encode(encoding))
    said = treecourse(course, "export", "--into", path, *options, status=status)
    assert path.read_bytes().decode(encoding) == after
    assert path.read_bytes() == after.encode(encoding)
    return said


def packed(course):
    with zipfile.ZipFile(course.packed_feedback("04-gain")) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


CANVAS = {
    "doejane_101_9001_04-gain.ipynb": PART,
    "doejane_101_10002_04-gain-1.ipynb": FULL,
    "doejane_101_10003_notes.pdf": b"%PDF",
    "doejane_LATE_102_9004_hw_4_2027_1_final.ipynb": LESS,
    "王小明_103_9005_作业.ipynb": ESSAY,
    "oneilsam_104_text.html": b"<p>I could not upload it",
    "stranger_999_9006_a.ipynb": FULL,
    "excusedeve_106_9007_a.ipynb": PART,
}
CANVAS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,03-entropy (70),Assignment 4: Gain (71),Current Score\r
,,,,,Manual Posting,Manual Posting,\r
    Points Possible,,,,,20.00,24.00,(read only)\r
"Doe, Jane",101,007,jdoe,"A",1.50,«3.00|20»,=1+1\r
"Doe, Jane",102,008,jdoe2,A,,«|15»,\r
"王, 小明",103,009,xwang,A,,{},\r
"O'Neil, Sam",104,010,soneil,A,,,\r
"Absent, Abe",105,999,aabsent,A,,,\r
"Excused, Eve",106,011,eve,A,,EX,\r
"""


def test_canvas(small_course):
    course = small_course
    grade(course, CANVAS)
    assert standing(course) == {
        "doejane_101": ("20", "graded"),
        "doejane_102": ("15", "graded"),
        "excusedeve_106": ("16", "graded"),
        "oneilsam_104": ("", "held"),
        "stranger_999": ("20", "graded"),
        "王小明_103": ("20", "needs-marking"),
    }
    assert exported(course)["doejane_102"]["note"] == "Canvas marks this as late."
    assert "15 / 24" in packed(course)["doejane_LATE_102_9004_feedback.html"]

    said = filled(course, CANVAS_SHEET.format(""), encoding="utf-8-sig")
    for line in (
        "2 grades went into 'Assignment 4: Gain (71)'.",
        "mark by hand, and left as they were (1): 王, 小明",
        "Handed nothing in, and left as they were (1): Absent, Abe",
        "could not be graded, and left as they were (1): O'Neil, Sam",
        "no row of their own in the sheet (1): stranger_999",
        "Had another grade there (1): Doe, Jane (3.00)",
    ):
        assert line in said
    filled(course, CANVAS_SHEET.format("«|20»"), "--unfinished")
    mark(course, "王小明_103", 2.5)
    filled(course, CANVAS_SHEET.format("«|22.5»"))

    # A roster that comes late moves no work, and shows who is absent and who is unknown.
    grade(course, CANVAS, "--roster", "sheet.csv")
    rows = standing(course)
    assert len(rows) == 7 and rows["aabsent"] == ("", "missing")
    assert rows["stranger_999"] == ("20", "review") and rows["王小明_103"] == ("22.5", "graded")


def test_moodle(small_course):
    course = small_course
    edit_settings(course, POLICY, DUE)
    members = {
        "Zoë van_Dijk_11_assignsubmission_file/hw/04.ipynb": FULL,
        "Zoë van_Dijk_11_assignsubmission_onlinetext/onlinetext.html": b"<p>",
        "Li Wei_12_assignsubmission_file_/04.ipynb": PART,
        "Li Wei_13_assignsubmission_file_a_b.ipynb": LESS,
    }
    assert "3 submissions have no time" in grade(course, members)
    assert set(standing(course)) == {"Zoë van_Dijk", "Li Wei_12", "Li Wei_13"}
    assert "16 / 24" in packed(course)["Li Wei_12_assignsubmission_file_/feedback.html"]
    sheet = """\
Identifier;Full name;Grade;Maximum Grade;Last modified (submission);Feedback comments
Participant 13;Li Wei;«|62,5»;100,00;Friday, 12 February 2027, 5:10 PM;"two
lines"
Participant 12;Li Wei;«|{}»;100,00;Friday, 12 February 2027, 5:20 PM;
Participant 11;Zoë van_Dijk;«|83,33»;100,00;-;
"""
    assert "scaled from 24 points to its 100" in filled(
        course, sheet.format("66,67"), encoding="cp1252"
    )
    treecourse(course, "grade", "04-gain", "--times", "sheet.csv")
    grade(course, members)
    filled(course, sheet.format("41,67"))
    # Another assignment's worksheet has the same names, and other ids.
    other = "Identifier,Full name,Grade\nParticipant 21,Zoë van_Dijk,\n"
    assert "0 grades" in filled(course, other)

    (course.root / "times.csv").write_text("Full name,Submitted\nZoë van_Dijk,03/02/2027 10:00\n")
    said = treecourse(course, "grade", "04-gain", "--times", "times.csv", status=1)
    assert "Line 2 of times.csv has the unclear time" in said


def test_brightspace(small_course):
    course = small_course
    edit_settings(course, POLICY, DUE + '\nextensions = { "Omar Haddad" = 2027-02-14 }')
    early = {"7-55 - Анна Иванова - Feb 9, 2027 1022 AM/a.ipynb": PART}
    members = early | {
        "index.html": b"<html>",
        "7-55 - Анна Иванова - Feb 12, 2027 459 PM/a.ipynb": FULL,
        "8-55 - Jo Smith-Lee - 13 February 2027 922 AM - my - work.ipynb": FULL,
        "9-55 - Omar Haddad - Feb 14, 2027 1159 PM/a.ipynb": LESS,
        "10-55 - Cut Short - Feb 10, 2027 100 PM/a.ipynb": PART,
        "10-55 - Cut Short - Feb 11, 2027 100 PM/a.ipynb": FULL[:500],
        "11-55 - Very Late - Mar 1, 2027 100 PM/a.ipynb": FULL,
    }
    grade(course, {f"Download/{name}": content for name, content in members.items()})
    assert "a later attempt is already here" in grade(course, early)
    rows = exported(course)
    assert standing(course) == {
        "Анна Иванова_7": ("20", "graded"),
        "Jo Smith-Lee_8": ("14", "graded"),
        "Omar Haddad_9": ("15", "graded"),
        "Cut Short_10": ("16", "review"),
        "Very Late_11": ("8", "graded"),
    }
    assert rows["Jo Smith-Lee_8"]["note"] == "Late by 16.4 hours, which costs 25% of the points."
    assert (
        "14 / 24" in packed(course)["8-55 - Jo Smith-Lee - 13 February 2027 922 AM - feedback.html"]
    )
    filled(
        course,
        """\
OrgDefinedId,Last Name,First Name,HW Points Grade <Numeric MaxPoints:12>,End-of-Line Indicator
#8,Иванова,Анна,«|10»,#
#0042,Smith-Lee,Jo,«|7»,#
""",
    )


def test_blackboard(small_course):
    course = small_course
    (course.root / "class.csv").write_text("Our class\n\nID;Name\nA_LEE;Ann Lee\nb_ray;\nabsent;\n")
    members = {
        "HW_4_a_lee_attempt_2027-02-10-09-00-00.txt": "Name: Ann Lee (a_lee)\nAssignment: HW_4",
        "HW_4_a_lee_attempt_2027-02-10-09-00-00_04.ipynb": FULL,
        "HW_4_a_lee_attempt_2027-02-11-09-00-00_04.ipynb": PART,
        "HW_4_b_ray_attempt_2027-02-11-09-00-00_my_attempt_2.ipynb": LESS,
        "HW_4_c_attempt_2027-02-11-09-00-00.txt": "Name: Cy Oh (c)\nNo files",
        "left over.ipynb": FULL,
    }
    grade(course, members, "--roster", "class.csv")
    assert standing(course) == {
        "A_LEE": ("16", "graded"),
        "b_ray": ("15", "graded"),
        "absent": ("", "missing"),
        "c": ("", "held"),
        "left over": ("20", "review"),
    }
    assert not course.packed_feedback("04-gain").exists()
    sheet = """\
"Last Name"\t"First Name"\t"Username"\t"Q [Total Pts: 5 Score] |1"\t"HW_4 [Total Pts: 24 Score] |2"
"Lee"\t"Ann"\t"another_lee"\t""\t""
"Lee"\t"Ann"\t"a_lee"\t"4"\t"{}"
"""
    said = filled(course, sheet.format(""), encoding="utf-16", status=1)
    assert "--column" in said and "HW_4 [Total" in said
    filled(course, sheet.format("«Needs Grading|16»"), "--column", "hw 4", encoding="utf-16")


def test_a_roster_finds_students_in_their_sections_folders(small_course):
    (small_course.root / "class.csv").write_text("id\namy\nben\ncat\n")
    members = {"A/amy.ipynb": FULL, "A/Ben (1).ipynb": PART, "B/cat/amy.ipynb": LESS}
    grade(small_course, members, "--roster", "class.csv")
    scores = {student: score for student, (score, _) in standing(small_course).items()}
    assert scores == {"amy": "20", "ben": "16", "cat": "15"}


def test_a_late_mark_with_no_time_waits_for_a_person_only_if_it_would_cost(small_course):
    edit_settings(small_course, POLICY, DUE + '\nextensions = { "nobody" = 2027-02-14 }')
    said = grade(small_course, {"a_LATE_1_5_a.ipynb": FULL, "b_2_6_a.ipynb": FULL})
    assert "'nobody' matches nobody" in said
    assert standing(small_course) == {"a_1": ("20", "review"), "b_2": ("20", "graded")}
    settings = small_course.root / SETTINGS
    settings.write_text(re.sub("(due|extensions) = .*", "", settings.read_text()))
    assert standing(small_course)["a_1"] == ("20", "graded")


def test_a_file_put_right_by_hand_outlasts_the_zip_and_keeps_its_place(small_course):
    course, members = small_course, {"a_1_5_a.ipynb": FULL[:99]}
    grade(course, members)
    files.write_whole(FULL, course.root / "by-mail" / "a_1.ipynb")
    treecourse(course, "grade", "04-gain", "by-mail")
    assert "passed over" in grade(course, members)
    assert "20 / 24" in packed(course)["a_1_5_feedback.html"]


@pytest.mark.parametrize(
    ("names", "owners"),
    [
        (
            ["ann_2027_04_gain.ipynb", "bob_2027_04_gain.ipynb"],
            ["ann_2027_04_gain", "bob_2027_04_gain"],
        ),
        (["class/ann.ipynb", "class/bob/x.ipynb"], ["ann", "bob"]),
        (["ann/hw.ipynb", "ann/data.csv"], ["ann", "ann"]),
        (["anon_a7Kq2_31_a.ipynb", "LATE_anon_99_32_a.ipynb"], ["anon_a7Kq2", "anon_99"]),
        (["_5_6_a.ipynb", "o_neil_late_7_8_1_2_a.ipynb"], ["5", "o_neil_7"]),
        (
            ["A_B_x_attempt_2027-01-01-00-00-00_a", "A_B_y_z_poging_2027-01-01-00-00-00_a"],
            ["x", "y_z"],
        ),
    ],
)
def test_whose_a_file_is(names, owners):
    found = [sources.File(tuple(name.split("/")), 0, bytes) for name in names]
    assert [lms.own_name(origin) for origin, _ in lms.owners(found, "in")] == owners


def test_names_in_utf8_are_read_so_even_where_the_zip_does_not_say(small_course):
    content = zipped({"Zo__.ipynb": FULL, "b.ipynb": FULL}).replace(b"Zo__", "Zoë".encode())
    (small_course.root / "in.zip").write_bytes(content)
    treecourse(small_course, "grade", "04-gain", "in.zip")
    assert set(standing(small_course)) == {"Zoë", "b"}


@pytest.mark.parametrize(
    ("members", "said"),
    [
        ({"../a.ipynb": FULL}, "leads out of it"),
        ({"a/..\\..\\b.ipynb": FULL}, "leads out of it"),
        ({"/a.ipynb": FULL}, "leads out of it"),
        ({f"{n}": "" for n in range(sources.MAX_FILES)}, "more than 20,000 files"),
    ],
)
def test_a_dangerous_zip_is_refused_whole(small_course, members, said):
    assert said in grade(small_course, {"good.ipynb": FULL} | members, status=1)
    assert not small_course.students("04-gain")


def test_a_zip_that_would_unpack_to_too_much_is_refused_unread(small_course):
    with zipfile.ZipFile(small_course.root / "in.zip", "w") as archive:
        archive.writestr("a.ipynb", FULL)
        archive.filelist[0].file_size = 5 << 30
    assert "more than 4 GB" in treecourse(small_course, "grade", "04-gain", "in.zip", status=1)


def test_names_and_outputs_stay_text_and_the_report_counts_rightly(small_course):
    course, tag = small_course, '<img src=x onerror="alert(1)">'
    average = "def split_entropy(groups):\n    return sum(map(entropy, groups)) / len(groups)"
    shouts = f"def split_entropy(groups):\n    print({tag!r}); raise KeyError({tag!r})"
    members = {
        f"{name}.ipynb": ipynb.as_bytes(simulate(MASTER, {"split_entropy": code}, ["written-tag"]))
        for name, code in [("a", average), ("b", average), (tag, shouts)]
    }
    said = grade(course, members | {"c.ipynb": FULL, f"@d/={tag}\x1b[2J.pdf": b"%PDF"})
    rows = exported(course)
    assert "\x1b[2J" not in said and rows["'@d"]["note"].startswith("'=")
    assert not any(set('<>"') & set(student) for student in rows)
    for page in [course.report("04-gain"), *files.under(course.state / "feedback")]:
        assert "<img" not in page.read_text(encoding="utf-8")

    report = " ".join(re.sub("<[^>]*>", " ", course.report("04-gain").read_text("utf-8")).split())
    for fact in (
        "4 graded, 1 held.",
        "@d held",
        "The mean is 17 and the median 16",
        "15 3 16 17 18 19 1 20 21",
        "split_entropy 25% 1 of 4 information_gain 100% 4 of 4",
        "2 split_entropy This is the plain average.",
    ):
        assert fact in report
