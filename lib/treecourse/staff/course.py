"""A course folder: its settings, and where it keeps things."""

import os
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from treecourse.errors import CourseError
from treecourse.staff.settings import Settings, read_settings

SETTINGS = Path("course", "course.toml")
EXCHANGE_STAMPS = ("timestamp.txt", "submission_secret.txt")  # nbgrader's, beside a submission
CORES = min(os.cpu_count() or 1, 8)  # the judging is in one process, which more would only crowd


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def find(cls, start: Path | None = None) -> "Course":
        """The course that holds `start`, or the current folder."""
        start = (start or Path.cwd()).resolve()
        for folder in (start, *start.parents):
            if (folder / SETTINGS).is_file():
                return cls(folder)
        raise CourseError(
            f"There is no course here: neither {start} nor a folder above it has {SETTINGS}. "
            "Run this inside a clone of the course."
        )

    @property
    def id(self) -> str:
        return self.settings.id

    @property
    def units(self) -> list[str]:
        return list(self.settings.units)

    @property
    def assignments(self) -> list[str]:
        return [name for name in self.units if (self.root / "solutions" / name).is_dir()]

    def is_released(self, name: str) -> bool:
        """Whether a unit's `release` has come. One with no date is released from the start."""
        when = self.settings.units[name].release
        return when is None or when <= datetime.now(UTC)

    def assignment(self, name: str) -> str:
        for assignment in self.assignments:
            if assignment.casefold() == as_typed(name):
                return assignment
        raise CourseError(
            f"There is no assignment called {name!r}. The units in {SETTINGS} that have a folder "
            f"in solutions/ are: {', '.join(self.assignments)}."
        )

    @property
    def state(self) -> Path:
        return self.root / "course"

    @property
    def gradebook(self) -> Path:
        return self.state / "gradebook.db"

    @property
    def db_url(self) -> str:
        return f"sqlite:///{self.gradebook}"

    @property
    def releases(self) -> Path:
        return self.root / "notebooks" / "assignments"

    def master(self, assignment: str) -> Path:
        return self.root / "solutions" / assignment / f"{assignment}.ipynb"

    def submitted(self, student: str, assignment: str) -> Path:
        return self.state / "submitted" / student / assignment / f"{assignment}.ipynb"

    def held(self, student: str, assignment: str) -> Path:
        """A note of why the latest thing that a student handed in could not be graded."""
        return self.submitted(student, assignment).with_name("held.txt")

    def origin(self, student: str, assignment: str) -> Path:
        """Apart from the submission, where the exchange would let a student write their own."""
        return self.state / "origins" / assignment / f"{student}.json"

    def replaced(self, student: str, assignment: str) -> Path:
        return self.state / "replaced" / student / assignment

    def students(self, assignment: str) -> list[str]:
        """Those who have handed anything in."""
        return sorted(path.parent.name for path in self.state.glob(f"submitted/*/{assignment}"))

    def autograded(self, student: str, assignment: str) -> Path:
        return self.state / "autograded" / student / assignment / f"{assignment}.ipynb"

    def feedback(self, student: str, assignment: str) -> Path:
        return self.state / "feedback" / student / assignment / f"{assignment}.html"

    def report(self, assignment: str) -> Path:
        return self.state / "reports" / f"{assignment}.html"

    def packed_feedback(self, assignment: str) -> Path:
        return self.state / "reports" / f"{assignment}-feedback.zip"

    @property
    def roster(self) -> Path:
        return self.state / "roster.csv"

    @cached_property
    def secret(self) -> str:
        """What the hidden cases are drawn from. It is made on first use."""
        path = self.state / "secret"
        if not path.exists():
            (draft := path.with_suffix(".part")).touch(mode=0o600)
            draft.write_text(secrets.token_hex(16), encoding="utf-8")
            draft.replace(path)
        if not (secret := path.read_text(encoding="utf-8").strip()):
            raise CourseError(f"{path} is empty. Restore it, or delete it to get a new secret.")
        return secret

    @cached_property
    def config(self) -> Any:
        """The course's nbgrader settings."""
        from traitlets.config import PyFileConfigLoader

        if not (self.root / "nbgrader_config.py").is_file():
            raise CourseError(f"{self.root} has no nbgrader_config.py. Restore it from git.")
        return PyFileConfigLoader("nbgrader_config.py", str(self.root)).load_config()

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.root / SETTINGS)


def as_typed(unit: str) -> str:
    """A unit's name in lower case, from what may be a path that a shell completed."""
    return Path(unit).name.removesuffix(".ipynb").casefold()
