"""Put grades into the sheet that an LMS exported, and leave every other byte of it alone."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from treecourse.errors import CourseError
from treecourse.sheets.sheet import Sheet, key
from treecourse.staff import files
from treecourse.staff.course import Course
from treecourse.staff.export import as_cell
from treecourse.staff.results import Class, classes
from treecourse.staff.roster import Person, read_people
from treecourse.words import counted

# As Canvas, Moodle, Brightspace and Blackboard head them.
GRADE_COLUMNS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?P<title>.+) \(\d+\)",
        r"(?P<title>Grade)",
        r"(?P<title>.+) Points Grade(?: <(?:.*MaxPoints:(?P<points>[\d.,]+))?.*>)?",
        r"(?P<title>.+?) \[Total Pts: (?P<points>[\d.,]+)(?: Score)?\] *\|\d+",
    )
]
SCORE = re.compile(r"\d+([.,]\d+)?")
LEFT = {
    "missing": "Handed nothing in",
    "needs-marking": "Still wait for a mark by hand",
    "review": "Still wait for a review",
    "held": "Held, as their files could not be graded",
    "not-graded": "Not graded yet",
}


class Column(NamedTuple):
    place: int
    title: str
    points: str = ""


def fill(
    course: Course, begun: list[str], into: Path, out: Path, column: str | None, unfinished: bool
) -> list[str]:
    """Write the filled sheet, and give an account of it. Only final grades go in, unless asked."""
    sheet, people = read_people(into)
    columns = _grade_columns(sheet, column)
    changes: dict[tuple[int, int], str] = {}
    said: list[str] = []
    left_out = []
    for marks in classes(course, begun):
        rows = marks.roster.rows_in(people, marks.origins)
        name = marks.master.name
        own = [each for each in columns if _is_for(each.title, name)]
        # Moodle's worksheet names no assignment, but its ids belong to only one.
        is_its_worksheet = any(
            person.in_lms.get("Moodle") == marks.origins[student].id
            for student, person in rows.items()
        )
        if not own and len(columns) == 1 and (len(begun) == 1 or is_its_worksheet):
            other = any(_is_for(columns[0].title, each) for each in course.assignments)
            own = [] if other and not column else columns
        if len(own) == 1:
            said += _fill_column(sheet, own[0], marks, people, rows, unfinished, changes)
        else:
            left_out.append(name)
    if left_out == begun:
        found = "; ".join(sheet.header[each.place] for each in columns) or "none"
        raise CourseError(
            f"It is not clear which grades go into which column of {into.name}. Name them with "
            f"--assignment and --column. Graded so far: {', '.join(begun)}. "
            f"Its columns for points: {found}."
        )
    files.write_whole(sheet.with_cells(changes), out)
    return said + [f"{name} was left out, as no one column is named for it." for name in left_out]


def _grade_columns(sheet: Sheet, named: str | None) -> list[Column]:
    found = [
        Column(index, match["title"], match.groupdict().get("points") or "")
        for index, heading in enumerate(sheet.header)
        for form in GRADE_COLUMNS
        if (match := form.fullmatch(heading))
    ]
    if named is None:
        return found
    own = [c for c in found if key(named) in (key(c.title), key(sheet.header[c.place]))]
    return own or [Column(sheet.require(named), named)]


def _is_for(title: str, assignment: str) -> bool:
    """`04-gain` goes into "04 Gain" or "Assignment 4: information gain"."""

    def words(text: str) -> set[str]:
        return {word.lstrip("0") for word in re.findall(r"\d+|[^\W\d_]+", text.casefold())}

    return words(assignment) <= words(title)


def _fill_column(
    sheet: Sheet,
    column: Column,
    marks: Class,
    people: list[Person],
    rows: dict[str, Person],
    unfinished: bool,
    changes: dict[tuple[int, int], str],
) -> Iterator[str]:
    cells, ours = dict(sheet.rows), marks.master.max_score
    stated = _points(sheet, column)
    theirs = _number(stated or "0", sheet) or ours
    comma = "," in stated or ("." not in stated and sheet.source and sheet.source.separator == ";")
    lists: dict[str, list[str]] = defaultdict(list)
    before = len(changes)
    for result in marks.results():
        if result.status == "missing":
            continue
        if not (person := rows.get(result.student)):
            lists["Have no row of their own in the sheet"].append(result.student)
        elif (old := cells[person.line][column.place]).upper() == "EX":
            lists["Excused in the sheet"].append(person.label)
        elif result.score is None or not (result.status == "graded" or unfinished):
            lists[f"{LEFT[result.status]}, and left as they were"].append(person.label)
        else:
            text = as_cell(round(result.score * theirs / ours if ours else 0, 2))
            changes[person.line, column.place] = text.replace(".", ",") if comma else text
            if result.status != "graded":
                lists[f"{LEFT[result.status]}, and given their score so far"].append(person.label)
            if SCORE.fullmatch(old) and _number(old, sheet) != float(text):
                lists["Had another grade there"].append(f"{person.label} ({old})")
    here = set(rows.values())
    lists[f"{LEFT['missing']}, and left as they were"] = [p.label for p in people if p not in here]

    scaled = f", scaled from {ours:g} points to its {theirs:g}" if theirs != ours else ""
    heading, grades = sheet.header[column.place], counted(len(changes) - before, "grade")
    yield f"{marks.master.name}: {grades} went into {heading!r}{scaled}."
    for what, names in lists.items():
        if names:
            yield f"  {what} ({len(names)}): {'; '.join(map(files.plain_name, names))}"


def _points(sheet: Sheet, column: Column) -> str:
    """What the LMS marks this column out of, if the sheet says."""
    most = sheet.find("Maximum Grade")
    for _, cells in sheet.rows[:5]:
        if key(cells[0]) == "pointspossible":
            return cells[column.place]
        if most is not None:
            return cells[most]
    return column.points


def _number(text: str, sheet: Sheet) -> float:
    if not SCORE.fullmatch(text) or re.fullmatch(r"\d+,000", text):
        raise CourseError(f"{sheet.name} marks this column out of {text!r}, which is unclear.")
    return float(text.replace(",", "."))
