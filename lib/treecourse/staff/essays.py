"""Find a student's written answers, so that no marker misses one that is in the wrong cell."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from nbformat import NotebookNode

from treecourse.staff import cells

PICTURES = {"image/png", "image/jpeg", "image/gif"}
ELSEWHERE = "(This cell was blank. What follows is from elsewhere in the notebook.)\n\n"


def fill_essays(
    notebook: NotebookNode, submission: NotebookNode, positions: list[int | None]
) -> None:
    """Put into each written answer of `notebook`, a copy of the master, what was written near it.

    An answer with nothing near it gets all the student's other prose, in case it is there.
    """
    essays = [p for p, cell in enumerate(notebook.cells) if cells.is_written_answer(cell)]
    near: dict[int | None, list[tuple[str, NotebookNode]]] = {p: [] for p in [*essays, None]}
    last = -1
    for cell, position in zip(submission.cells, positions, strict=True):
        last = last if position is None else position
        original = None if position is None else notebook.cells[position]
        if text := _new_words(cell, original):
            home = next((p for p in (last, last + 1) if p in essays), None)
            if home is not None or cell.cell_type != "code" or _is_all_comments(cell):
                near[home].append((text, cell))

    for position in essays:
        if written := near[position] or near[None]:
            answer = notebook.cells[position]
            pictures = {name: kinds for _, cell in written for name, kinds in _pictures(cell)}
            words = _inert("\n\n".join(text for text, _ in written), pictures)
            answer.source = words if near[position] else ELSEWHERE + words
            if pictures:
                answer.attachments = pictures


def _pictures(cell: NotebookNode) -> Iterator[tuple[str, dict[str, str]]]:
    with suppress(AttributeError, TypeError):
        for name, kinds in cell.get("attachments", {}).items():
            for kind in PICTURES.intersection(kinds):
                data = "".join(kinds[kind])
                if re.fullmatch(r"[\w.-]+", name) and re.fullmatch(r"[\w+/=\s]+", data, re.ASCII):
                    yield name, {kind: data}


def _inert(markdown: str, pictures: Iterable[str]) -> str:
    """Formgrader renders a student's HTML and links. A space makes either into text."""
    safe = "|".join(["https?://", *(rf"attachment:{re.escape(name)}\)" for name in pictures)])
    return re.sub(rf"<(?=[A-Za-z/!?])|\](?=[(:](?!{safe}))|\\(?=href|require)", r"\g<0> ", markdown)


def _new_words(cell: NotebookNode, original: NotebookNode | None) -> str:
    """What the student put into a cell of their own, or into one of the master's prose cells."""
    if original is None:
        text = cell.source.strip()
        return f"~~~~\n{text}\n~~~~" if text and cell.cell_type == "code" else text
    if original.cell_type == "code":
        return ""
    given = {line.strip() for line in original.source.splitlines()} - {""}
    return "\n".join(line for line in cell.source.splitlines() if line.strip() not in given).strip()


def _is_all_comments(cell: NotebookNode) -> bool:
    return all(line.lstrip()[:1] in ("", "#") for line in cell.source.splitlines())
