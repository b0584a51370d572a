"""How a check tells the student, and nbgrader, what it found."""

from pprint import pformat
from textwrap import indent
from typing import Any

from treecourse.check.guards import notebook_shell
from treecourse.words import counted

PASSED, FAILED = "✓ Passed", "✗ Failed"
BROKEN = "The test itself could not run"
MAX_SHOWN = 2500

Findings = dict[str, str]  # a heading, and what is said under it


class CheckFailed(AssertionError):
    hint = ""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback, which would quote hidden source."""
        return str(self).splitlines()


def success(title: str, n_examples: int, n_hidden: int) -> str:
    counts = [(n_examples, "example"), (n_hidden, "hidden case")]
    tally = " and ".join(counted(n, noun) for n, noun in counts if n)
    return f"{PASSED}: {title} ({tally})"


def broken(why: str) -> Findings:
    return {"Problem": f"{BROKEN} ({why}). Please tell the course staff."}


def failure(title: str, findings: Findings) -> CheckFailed:
    lines = [f"{FAILED}: {title}"]
    for heading, text in findings.items():
        if text:
            lines.append(f"  {heading + ':':<10}{indent(text.rstrip(), ' ' * 12).lstrip()}")
    error = CheckFailed("\n".join(lines))
    error.hint = findings.get("Hint", "")
    return error


def shown(value: Any) -> str:
    text = pformat(value, width=84, compact=True, sort_dicts=False)
    return text if len(text) <= MAX_SHOWN else text[:MAX_SHOWN] + " …"


def shown_call(name: str, args: tuple[Any, ...]) -> str:
    parts = [shown(arg) for arg in args]
    if len(line := f"{name}({', '.join(parts)})") <= 84 and "\n" not in line:
        return line
    return "\n".join([f"{name}(", *(indent(f"{part},", "    ") for part in parts), ")"])


def make_it_stick(error: CheckFailed) -> CheckFailed:
    """`interact` and `Output` swallow errors, and nbgrader gives full marks where it sees none."""

    def after_cell(result: Any) -> None:
        shell.events.unregister("post_run_cell", after_cell)
        if result.success:
            shell.showtraceback((CheckFailed, error, None))

    if shell := notebook_shell():
        shell.events.register("post_run_cell", after_cell)
    return error
