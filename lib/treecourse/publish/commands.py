"""The commands `bundle` and `site`. Each imports what it needs, so the others stay quick."""

import os
from pathlib import Path
from typing import Annotated

import typer

from treecourse.staff.course import Course

Through = Annotated[
    str | None,
    typer.Option(
        metavar="UNIT",
        help="The last unit to include, such as 05. Default: all whose release date has come.",
    ),
]


def bundle(
    out: Annotated[
        Path | None, typer.Option(help="A .zip file, or a folder. Default: dist/COURSE.zip")
    ] = None,
    through: Through = None,
) -> None:
    """Write what students get: the released notebooks, the package and the environment file."""
    from treecourse.publish.bundle import extras, write_bundle
    from treecourse.publish.released import released

    course = Course.find()
    units, out = released(course, through), out or course.root / "dist" / f"{course.id}.zip"
    write_bundle(course, units, out)
    typer.echo(f"Wrote {out}, with {', '.join(units)}.\nStudents start from its README.md.")
    if others := extras(course):
        typer.echo(f"It also hands out: {', '.join(others)}")


def site(
    out: Annotated[Path | None, typer.Option(help="The folder to write. Default: site/")] = None,
    through: Through = None,
    jobs: Annotated[int, typer.Option(min=1, help="How many lessons to run at once.")] = (
        os.cpu_count() or 1
    ),
) -> None:
    """Run the released lessons, and build a static site of them with a slide deck for each."""
    from treecourse.publish.released import released
    from treecourse.publish.site import write_site

    course = Course.find()
    units, out = released(course, through), out or course.root / "site"
    write_site(course, units, out, jobs)
    typer.echo(f"Built {', '.join(units)}.\nOpen {out / 'index.html'}, or upload the folder.")
