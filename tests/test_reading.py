"""`read_table` gives the table of a clean file, or names the line that it doubts."""

import random
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import treecourse as tc
from helpers import ROOT

PENGUINS = tc.datasets.load("penguins").replace({"Dream": "Rêve", "Biscoe": "None"})
nan = np.nan


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tc.read_table(str(tmp_path / name), **options)

    return read


def assert_holds(table, **columns):
    assert_frame_equal(table, pd.DataFrame(columns), check_exact=True)


@pytest.mark.parametrize("path", sorted(ROOT.glob("datasets/*.csv")), ids=lambda path: path.stem)
def test_a_clean_file_reads_as_pandas_reads_it(path):
    assert_frame_equal(tc.read_table(path), tc.datasets.load(path.stem))


@pytest.mark.parametrize("seed", range(60))
def test_any_mix_of_habits_gives_the_clean_table(read, seed):
    pick = random.Random(seed).choice
    sep, decimal = pick([",.", ";,", ";.", "\t.", "\t,", "|."])
    text = PENGUINS.to_csv(index=False, sep="~", decimal=decimal, na_rep=pick(["", "?", "NA"]))
    rows = [line.split("~") for line in text.splitlines()]
    shape, empty_column = pick(["{}", " {} ", '"{}"', ' "{}"', "{}\xa0"]), pick([None, 0, 3, 8])
    for row in rows:
        row[:] = map(shape.format, row)
        if empty_column is not None:
            row.insert(empty_column, "")
    blank = pick([[], ["  "], [""] * len(rows[0])])
    rows.insert(pick([1, 2, 200, len(rows)]), blank)
    title = pick([[], [["Penguins, Palmer Station"]], [["Survey", *blank[1:]], blank]])
    details = pick([[], [["Exported:", "1 May"]], [["Course", "Trees"], blank]])
    text = pick(["\n", "\r\n", "\r"]).join(map(sep.join, title + details + rows))
    encoding = pick(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    assert_frame_equal(read(text.encode(encoding), pick(["a.csv", "A.TXT", "a.xls"])), PENGUINS)


def test_a_workbook_gives_the_clean_table(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        PENGUINS.to_excel(book, sheet_name="Birds", index=False, startrow=3, startcol=1)
        book.sheets["Birds"]["A1"] = "Palmer penguins"
        pd.DataFrame({"day": pd.to_datetime(["2026-05-01"]), "x": [1.234], "wet": [True]}).to_excel(
            book, sheet_name="Days", index=False
        )
    with pytest.raises(ValueError, match=r"more than one sheet: Birds, Days.*sheet='Birds'"):
        tc.read_table(path)
    assert_frame_equal(table := tc.read_table(path, sheet="birds"), PENGUINS)
    assert table.attrs == {"title": "Palmer penguins"}
    assert_holds(tc.read_table(path, sheet="Days"), day=["2026-05-01"], x=[1.234], wet=[True])


def test_numbers_typed_as_text_in_a_workbook_follow_their_own_marks(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        pd.Series(["Weighed on Monday"]).to_excel(book, sheet_name="Read me", index=False)
        pd.DataFrame({"a": ["3.750"], "b": ["2,5"], "c": [3.755]}).to_excel(book, index=False)
    assert_holds(tc.read_table(path), a=[3750], b=[2.5], c=[3.755])


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize(
    "form", ["xlsx", "xls", "ods", "csv:Text - txt - csv (StarCalc):9,34,65535"]
)
def test_what_libreoffice_saves_gives_the_clean_table(tmp_path, form):
    PENGUINS.to_excel(tmp_path / "a.xlsx", index=False)
    profile = f"-env:UserInstallation={(tmp_path.parent / 'office').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", "out", "a.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert_frame_equal(tc.read_table(next(tmp_path.glob("out/*"))), PENGUINS)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["None", "none?", "Na", "?", "NA"], ["None", "none?", "Na", nan, nan]),
        (["007", "120", ""], ["007", "120", nan]),
        (["007", "A12", "120", "121"], ["007", "A12", "120", "121"]),
        (["9007199254740993", "1"], ["9007199254740993", "1"]),
        (["0", "-12", "+3"], [0, -12, 3]),
        (["0.5", "1e-3", "−2", ".5", "n/a"], [0.5, 0.001, -2, 0.5, nan]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1\xa0234,5", "1'000"], [1234.5, 1000]),
        (["1,234,567", "2,000"], [1234567, 2000]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["TRUE", "false"], [True, False]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["1", "2", "many", "lots"], ["1", "2", "many", "lots"]),
        (["01.02.2024", "1_000"], ["01.02.2024", "1_000"]),
        (["cafe\u0301", "café"], ["café", "café"]),
        (["", "?"], [nan, nan]),
    ],
)
def test_a_column_is_typed_as_a_person_would_read_it(read, cells, expected):
    table = read("k;x\n" + "".join(f"row;{cell}\n" for cell in cells))
    assert_holds(table[["x"]], x=expected)


def test_one_column_s_decimal_mark_settles_another_s(read):
    assert_holds(read("a;b\n1.234;2,5\n"), a=[1234], b=[2.5])
    assert_holds(read("a;b\n1.234;2.5\n"), a=[1.234], b=[2.5])
    assert_holds(read("a,b\n1.234,2\n"), a=[1.234], b=[2])


def test_row_labels_are_kept_under_a_name(read):
    assert_holds(read(",x\n0,a\n1,b\n"), **{"column 1": [0, 1], "x": ["a", "b"]})


LENGTHS = "x\n" + "".join(f"{n} mm\n" for n in range(11))


@pytest.mark.parametrize(
    ("text", "cause", "option", "expected"),
    [
        ("k;x\na;1.234\n", "Line 2 .* '1.234' in column 'x'", {"decimal": ","}, [1234]),
        ('k,x\na,"1,234"\n', "Line 2 .* '1,234' in column 'x'", {"decimal": ","}, [1.234]),
        ('k,x\n1.5,"1,2"\n', "Line 2 .* '1,2' in column 'x'", {"text": ["x"]}, ["1,2"]),
        ('k,x\n1.5,"1,2"\n', "Line 2 .* '1,2' in column 'x'", {"numbers": ["x"]}, [1.2]),
        ("x\n1\n\n-\n3\n", "Line 4 .* '-' in column 'x'", {"gaps": ["-"]}, [1, nan, 3]),
        ("x\n2\n3\n5more\n", "Line 4 .* '5more'", {"text": ["x"]}, ["2", "3", "5more"]),
        ("x\n1.5\n05\n", "Line 3 .* '05' .* an id", {"numbers": ["x"]}, [1.5, 5]),
        ("x\nmm\n1\n2\n", "Line 2 .* 'mm'", {"skip": [2]}, [1, 2]),
        ("k;x\na;1,5\na;2.5\na;3,5\n", "Line 3 .* '2.5'", {"skip": [3]}, [1.5, 3.5]),
        ("x\n$5\n$7.50\n", r"Line 2 .* the unit '\$'", {"numbers": ["x"]}, [5, 7.5]),
        (LENGTHS, "Line 2 .* the unit 'mm'", {"numbers": ["x"]}, range(11)),
        ("x\nEU\nNA\n", "Line 3 .* 'NA'", {"text": ["x"]}, ["EU", "NA"]),
        ("x\nHI\nNA\n", "Line 3 .* 'NA'", {"gaps": ["NA"]}, ["HI", nan]),
        ("x\nyes\nYes\n", "Line 3 .* 'Yes' .* line 2 has 'yes'", {"text": ["x"]}, ["yes", "Yes"]),
        ("k,x\na,1\nb,2\nTotal,3\n", "Line 4 .* 'Total'", {"skip": [4]}, [1, 2]),
        ("k,x\na,1\nb\n", "Line 3 .* only 1 of the 2", {"pad": True}, [1, nan]),
        ("x,2020\na,1\n", "Line 1 .* looks like the rows", {"header": 1}, [1]),
        ("k x\na  1.5\n", "one column", {"sep": " "}, [1.5]),
        ("x\n1,5\n2,5\n", "Line 2 .* one column", {"sep": ";"}, [1.5, 2.5]),
        ("a,1.5\nb,2\n", "Line 1 .* looks like the rows", {"header": 0}, [1.5, 2]),
        ("hot,no\nhot,yes\ncold,no\n", "Line 1 .* looks like", {"header": 0}, ["no", "yes", "no"]),
    ],
)
def test_a_doubt_names_its_line_and_the_option_that_settles_it(read, text, cause, option, expected):
    [(name, value)] = option.items()
    with pytest.raises(ValueError, match=f"{cause}.*{re.escape(f'{name}={value!r}')}"):
        read(text)
    assert_holds(read(text, **option).iloc[:, -1].to_frame("x"), x=expected)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,a\nx,y\n", {}, "names 2 columns 'a'"),
        ("a,,c\nx,y,z\n", {}, "gives column 2 no name"),
        ("a,b\n", {}, "no rows under its header"),
        ("a,b\nx,y\n", {"text": ["c"]}, "no column called 'c'"),
        ("a,b\nx,y\n", {"numbers": ["a"]}, "Line 2 .* 'x' in column 'a'"),
        ("a,b\nx,y\n", {"names": ["a"]}, "2 columns, but names has 1"),
        ("a,b\nx,y\n", {"header": 7}, "Line 7 .* is empty"),
        ("a,b\nx,y\n", {"sep": "::"}, "one character"),
        ("a,b\nx,y\n", {"decimal": ";"}, "decimal should be"),
        (b"a,b\nx,\xe9\n", {"encoding": "utf-8"}, "Line 2 .* not utf-8"),
    ],
)
def test_what_cannot_be_a_table_is_refused(read, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_options_name_columns_in_any_letter_case(read):
    table = read("Student ID,Month\n120,01\n", text="student_id", numbers="MONTH")
    assert_holds(table, **{"Student ID": ["120"], "Month": [1]})


def test_names_and_an_encoding_can_be_given(read):
    table = read("Łódź,1\n".encode("cp1250"), names=["town", "n"], encoding="cp1250")
    assert_holds(table, town=["Łódź"], n=[1])


ARFF = r"""% Made up for this test
@RELATION 'two words'

@attribute 'sky colour' {blue, 'dull, grey', NA, 'it\'s ?'}
@ATTRIBUTE doors	{2,4}
@attribute heat integer  % Weka takes this for any number
@attribute note string
@attribute day date "yyyy-MM-dd"
@attribute windy {TRUE, FALSE}
@data
'dull, grey', 4, 1.250, "é, 5%", 2026-05-01, FALSE
% a comment
NA,?,?,'?',?,TRUE
{0 'it\'s ?', 3 007, 4 ?}
"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_an_arff_file_is_typed_as_it_declares(read, end):
    assert_holds(
        read(ARFF.replace("\n", end), "a.ARFF"),
        **{"sky colour": ["dull, grey", "NA", "it's ?"]},
        doors=["4", nan, "2"],
        heat=[1.25, nan, 0],
        note=["é, 5%", "?", "007"],
        day=["2026-05-01", nan, nan],
        windy=["FALSE", "TRUE", "TRUE"],
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (", 4,", ", 3,", "Line 11 .* '3', which is not among"),
        ("1.250", "hot", "Line 11 .* 'hot' in column 'heat'"),
        (",TRUE\n", "\n", "Line 13 .* 5 values for 6"),
        (",TRUE\n", ",TRUE,{2}\n", "Line 13 .* a weight"),
        ("'?',", "'?,", "Line 13 .* not closed"),
        ("3 007", "9 007", "Line 14 .* pairs"),
        ("note string", "note relational", "Line 7 .* should declare"),
        ("@data", "", "Line 11 .* should start with"),
    ],
)
def test_a_broken_arff_file_is_refused_by_line(read, old, new, message):
    with pytest.raises(ValueError, match=message):
        read(ARFF.replace(old, new), "a.arff")


def test_a_missing_file_is_named_in_full(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=re.escape(str(tmp_path / "gone.csv"))):
        tc.read_table("gone.csv")


def test_the_playground_takes_a_file_and_its_target_in_any_letter_case(tmp_path):
    PENGUINS.to_csv(path := tmp_path / "a.csv", index=False, sep=";", decimal=",")
    expected = tc.explore.playground(PENGUINS, "island").readout.value
    assert tc.explore.playground(path, "Island").readout.value == expected


def test_a_long_stretch_of_short_rows_keeps_each_later_value_in_its_row(read):
    table = read("a,b\n" + "1\n" * 700 + "2,x\n" + "3\n" * 700, pad=True, sep=",", header=1)
    assert table["b"].dropna().to_dict() == {700: "x"}
    assert table["a"].tolist() == [1] * 700 + [2] + [3] * 700


def test_two_numbers_on_two_lines_of_one_cell_are_not_taken_for_two_rows(read):
    with pytest.raises(ValueError, match=r"Line 3 .* has '2\\n3' in column 'a'"):
        read('a,b\n1,x\n"2\n3",y\n4,z\n')
