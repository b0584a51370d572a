"""The `treecourse` command. Each subcommand imports what it needs, so the others stay quick."""

import io
import os
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table

from treecourse.errors import CourseError
from treecourse.publish import commands as publish
from treecourse.staff.course import CORES, Course

if TYPE_CHECKING:
    from treecourse.staff.results import Result

app = typer.Typer(
    help="A Jupyter course on decision trees.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Jobs = Annotated[int, typer.Option(min=1, help="How many submissions to run at once.")]


def main() -> None:
    # Where it is installed, jsonschema spends a second on this, for a format that no notebook has.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a pipe on Windows has no "✓"
    try:
        app(prog_name="treecourse")
    except (CourseError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise SystemExit(1) from None


@app.command()
def start(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="Default: work/")] = None,
    lab: Annotated[bool, typer.Option(help="Open JupyterLab, or only copy.")] = True,
    staff: Annotated[
        bool, typer.Option("--staff", help="Open the course itself, with Formgrader.")
    ] = False,
    browser: Annotated[
        bool, typer.Option(help="Open a browser, or only print the address.")
    ] = True,
) -> None:
    """Copy the lessons and assignments to DIR, never over existing work, and open JupyterLab."""
    from treecourse.staff.start import (
        FIRST_LESSON,
        changes,
        copy_notebooks,
        open_lab,
        source_and_folder,
    )

    if staff:
        if folder:
            raise CourseError("--staff opens the course that you are in, so it takes no DIR.")
        folder, first = Course.find().root, f"notebooks/{FIRST_LESSON}"
        paths = [str(folder), os.environ.get("JUPYTER_CONFIG_PATH")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))
    else:
        (source, folder), first = source_and_folder(folder), FIRST_LESSON
        copied = copy_notebooks(source, folder)
        typer.echo(f"Your notebooks are in {folder.resolve()} ({len(copied)} new).")
        for change in changes(source, folder):
            typer.secho(change, fg="yellow")
    if lab:
        open_lab(folder, first, [] if browser else ["--no-browser"])


@app.command()
def check(notebook: Path) -> None:
    """Run a notebook's visible tests as the grader will. Exits with 1 if any fails."""
    from treecourse.staff import cells
    from treecourse.staff.essays import ELSEWHERE
    from treecourse.staff.preview import preview
    from treecourse.staff.start import out_of_date

    ran, handed_out = preview(notebook)
    stubs = {cell.source for cell in handed_out.cells if cells.is_written_answer(cell)}
    for cell in ran.cells:
        if cells.is_test(cell):
            typer.secho(cells.report(cell), fg="red" if cells.failed(cell) else "green")
        elif cells.failed(cell):
            typer.secho(f"A cell of yours failed:\n{cells.report(cell)}", fg="yellow")
        elif cells.is_written_answer(cell) and (cell.source in stubs or ELSEWHERE in cell.source):
            typer.secho(f"Not answered yet: {cells.grade_id(cell)}", fg="yellow")
    if absent := ran.metadata.treecourse.absent:
        typer.secho(f"\n{out_of_date(notebook, absent)}", fg="yellow")
    failures = [cells.failed(cell) for cell in ran.cells if cells.is_test(cell)]
    typer.echo(f"\n{failures.count(False)} of {len(failures)} tests pass on the visible examples.")
    raise typer.Exit(int(any(failures)))


@app.command()
def build(
    check: Annotated[
        bool, typer.Option("--check", help="Change nothing; fail if out of date.")
    ] = False,
) -> None:
    """Make notebooks/assignments/ from solutions/."""
    from treecourse.staff.build import build, notices

    course = Course.find()
    stale = build(course, check_only=check)
    for notice in notices(course):
        typer.echo(notice)
    if stale and check:
        names = ", ".join(stale)
        raise CourseError(f"Out of date in notebooks/assignments: {names}. Run: treecourse build")
    if dropped := [name for name in stale if name not in course.assignments]:
        typer.echo(f"Removed {', '.join(dropped)} from notebooks/assignments.")
    rebuilt = ", ".join(name for name in stale if name not in dropped)
    typer.echo(f"Rebuilt {rebuilt}." if rebuilt else "The assignments are up to date.")


@app.command()
def grade(
    assignment: str,
    submissions: Annotated[
        Path | None,
        typer.Argument(
            help="An LMS's zip, or a folder of STUDENT.ipynb or STUDENT/ANY.ipynb. "
            "Default: what is stored."
        ),
    ] = None,
    jobs: Jobs = CORES,
    roster: Annotated[
        Path | None, typer.Option(help="The class, such as the LMS's own sheet. It is kept.")
    ] = None,
    times: Annotated[
        Path | None, typer.Option(help="A table of hand-in times, where the zip has none.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work again.")] = False,
    sandbox: Annotated[
        bool, typer.Option(help="Isolate student code, or run it with all your rights.")
    ] = True,
) -> None:
    """Grade submissions, and write each student's feedback and a report on the class."""
    from treecourse.staff.grade import Job, grade
    from treecourse.staff.sandbox.host import Host

    course = Course.find()
    assignment = course.assignment(assignment)
    host = Host if sandbox else lambda private: Host(None)
    job = Job(submissions, roster, times, jobs, force, host=host)
    rows, notices = grade(course, assignment, job)
    for notice in notices:
        typer.echo(notice)
    _show(rows)
    typer.echo(f"Report:    {course.report(assignment)}\nFeedback:  {course.state / 'feedback'}")
    if (packed := course.packed_feedback(assignment)).exists():
        typer.echo(f"To upload: {packed}")
    if any(row.status == "needs-marking" for row in rows):
        typer.echo("To mark the written answers in Formgrader: treecourse start --staff")
    typer.echo("Next: treecourse export --into THE-LMS-SHEET.csv, or --out FILE")
    raise typer.Exit(int(any(row.status == "not-graded" for row in rows)))


@app.command()
def export(
    out: Annotated[Path | None, typer.Option(help="The CSV file to write.")] = None,
    into: Annotated[
        Path | None, typer.Option(help="The LMS's own sheet, to fill in. With --out, a copy is.")
    ] = None,
    assignment: Annotated[str | None, typer.Option(help="Default: all that are graded.")] = None,
    column: Annotated[
        str | None, typer.Option(help="The sheet's column, if it is not named for the assignment.")
    ] = None,
    unfinished: Annotated[
        bool, typer.Option("--unfinished", help="Also fill in scores that are not final.")
    ] = False,
) -> None:
    """Write each student's score and status to a CSV file, or fill in the LMS's own sheet."""
    from treecourse.staff.export import write_csv
    from treecourse.staff.results import Result, results

    course = Course.find()
    if not (out := out or into) or (not into and (column or unfinished)):
        raise CourseError("Give --out FILE, or --into SHEET with any --column and --unfinished.")
    if out.is_dir():
        raise CourseError(f"{out} is a folder. Name a file, such as {out / 'grades.csv'}.")
    names = [course.assignment(assignment)] if assignment else course.assignments
    if not (names := [name for name in names if course.students(name)]):
        raise CourseError("Nothing has been handed in yet. Run: treecourse grade ASSIGNMENT ZIP")
    if into:
        from treecourse.staff.fill import fill

        typer.echo(
            "\n".join([*fill(course, names, into, out, column, unfinished), f"Wrote {out}."])
        )
    else:
        write_csv(Result._fields, rows := results(course, names), out)
        typer.echo(f"Wrote {out}: {_tally(rows)}.")


@app.command()
def demo(jobs: Jobs = CORES) -> None:
    """Build, grade and export for a simulated class, in a scratch folder."""
    from treecourse.staff.demo import demo

    scratch, rows = demo(Course.find(), jobs)
    _show(rows)
    typer.echo(
        f"These students are simulated. Everything is in {scratch.root}:\n"
        "  handed-in/        their notebooks\n"
        "  course/feedback/  a page for each, to open in a browser\n"
        "  course/reports/   the lecturer's page on the class\n"
        "  grades.csv        the exported grades\n"
        "To mark the written answers, go there and run: treecourse start --staff"
    )


app.command()(publish.bundle)
app.command()(publish.site)


def _show(rows: "list[Result]") -> None:
    """A small class in full; of a large one, only those that need more than their marking."""
    from treecourse.staff.export import as_cell

    table = Table("student", "score", "status", "note", box=None)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        if len(rows) <= 30 or row.status not in ("graded", "needs-marking"):
            score = "" if row.score is None else f"{as_cell(row.score)} / {as_cell(row.max_score)}"
            table.add_row(row.student, score, row.status, row.note)
    if table.row_count:
        Console(markup=False, emoji=False, highlight=False).print(table)
    typer.echo(f"{_tally(rows).capitalize()}.")


def _tally(rows: "list[Result]") -> str:
    return ", ".join(f"{n} {status}" for status, n in Counter(row.status for row in rows).items())
