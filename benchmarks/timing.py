"""What the benchmarks share: a stopwatch, and a Markdown table to print."""

import statistics
import time
from collections.abc import Callable, Iterable


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def side_by_side(*actions: Callable[[], object], budget: float = 2.0) -> list[float]:
    """The median seconds of each action. They take turns, so that drift hits them alike."""
    first = [seconds(action) for action in actions]
    rounds = max(3, min(200, int(budget / sum(first))))
    slow = sum(first) > 10  # then one run is enough, and warming up counts for little
    times = [first] if slow else [[seconds(action) for action in actions] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def compared(ours: float, theirs: float) -> list[str]:
    return [f"{ours * 1000:,.2f}", f"{theirs * 1000:,.2f}", f"{theirs / ours:.1f}x"]


def print_table(headings: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
