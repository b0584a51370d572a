"""The files in a folder or a zip. Nothing is unpacked to the disk."""

import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from treecourse.errors import CourseError
from treecourse.staff import files, ipynb

MAX_FILES = 20_000
MAX_GIGABYTES = 4  # unpacked
MAX_IN_OWN_ZIP = 100

DAMAGED = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,  # a password, or a method that Python lacks
    ValueError,
)


class File(NamedTuple):
    parts: tuple[str, ...]
    size: int
    load: Callable[[], bytes]

    @property
    def name(self) -> str:
        return files.plain_name(self.parts[-1])

    def read(self) -> bytes:
        ipynb.require_size(self.name, self.size)
        try:
            return self.load()
        except DAMAGED as error:
            raise CourseError(f"{self.name} cannot be read: {type(error).__name__}.") from None


@contextmanager
def opened(source: Path, private: Path) -> Iterator[list[File]]:
    if source.is_dir():
        yield in_folder(source, private)
        return
    if not source.exists():
        raise CourseError(f"{source} does not exist. Give the LMS's zip, or a folder of notebooks.")
    try:
        archive = _open(source)
    except DAMAGED:
        raise CourseError(
            f"{source} is not a folder or a zip, or was cut short. Give the LMS's zip, or a "
            "folder of STUDENT.ipynb files or STUDENT/ folders."
        ) from None
    with archive:
        yield _members(archive, source.name)


def in_folder(folder: Path, private: Path) -> list[File]:
    """An empty folder at the top is listed too, as a file with no name."""

    def load(path: Path) -> bytes:
        target = path.resolve()
        if target.is_relative_to(private) and not target.is_relative_to(folder.resolve()):
            raise CourseError(f"{files.plain_name(path.name)} is a link to the course's own files.")
        return path.read_bytes()

    found = []
    for entry in sorted(folder.iterdir()):
        if not files.is_litter(entry.name):
            paths = files.under(entry) if entry.is_dir() else [entry] * entry.is_file()
            found += [
                File(path.relative_to(folder).parts, path.stat().st_size, partial(load, path))
                for path in paths
            ] or [File((entry.name, ""), 0, bytes)]
    return found


def notebooks_in(file: File) -> list[File]:
    """A student may hand in a zip of their own. One inside that is not opened."""

    def notebooks() -> list[File]:
        members = _members(_open(io.BytesIO(file.read())), file.name)
        return [member for member in members if member.name.lower().endswith(".ipynb")]

    def load(n: int) -> bytes:  # afresh, or every student's zip would stay in memory
        return notebooks()[n].load()

    try:
        found = [each._replace(load=partial(load, n)) for n, each in enumerate(notebooks())]
    except DAMAGED:
        raise CourseError(f"{file.name} is a damaged zip.") from None
    if len(found) > MAX_IN_OWN_ZIP:
        raise CourseError(f"{file.name} holds more than {MAX_IN_OWN_ZIP} notebooks.")
    if not found:
        raise CourseError(f"{file.name} holds no notebook.")
    if sum(member.size for member in found) > ipynb.MAX_MEGABYTES << 20:
        raise CourseError(f"The notebooks in {file.name} are over {ipynb.MAX_MEGABYTES} MB.")
    return found


def _open(source: Path | IO[bytes]) -> zipfile.ZipFile:
    try:  # most archivers write UTF-8, and some do not say so
        return zipfile.ZipFile(source, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(source)


def _members(archive: zipfile.ZipFile, name: str) -> list[File]:
    def load(member: zipfile.ZipInfo) -> bytes:
        with archive.open(member) as stream:
            return stream.read(member.file_size)  # and no more, if that size is a lie

    members = archive.infolist()
    if len(members) > MAX_FILES:
        raise CourseError(f"{name} is refused: it has more than {MAX_FILES:,} files.")
    if sum(member.file_size for member in members) > MAX_GIGABYTES << 30:
        raise CourseError(f"{name} is refused: it unpacks to more than {MAX_GIGABYTES} GB.")
    found = []
    for member in members:
        parts = tuple(part for part in re.split(r"[/\\]", member.filename) if part not in ("", "."))
        if ".." in parts or re.match(r"[/\\]|[A-Za-z]:[/\\]", member.filename):
            raise CourseError(f"{name} is refused: the path {member.filename!r} leads out of it.")
        if parts and not member.is_dir() and not any(map(files.is_litter, parts)):
            found.append(File(parts, member.file_size, partial(load, member)))
    return found
