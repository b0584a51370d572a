"""Progress bars, on stderr so that a command's result can be piped."""

from collections.abc import Iterable
from typing import TypeVar

from rich import progress
from rich.console import Console

Item = TypeVar("Item")


def track(items: Iterable[Item], doing: str, total: int | None = None) -> Iterable[Item]:
    columns = (
        progress.TextColumn(f"{doing:<18}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    with progress.Progress(*columns, console=Console(stderr=True), disable=total == 0) as bar:
        yield from bar.track(items, total=total)
