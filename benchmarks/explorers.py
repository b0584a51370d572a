"""Every explorer's controls beside `interact`: in the kernel, and from key press to paint."""

import json
import statistics
import sys
import tempfile
from pathlib import Path

import nbformat

from timing import compared, print_table

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests"))

import treecourse as tc  # noqa: E402
from lab import browser_page, cell, open_notebook, run_all, served  # noqa: E402

SETUP = f"""
import json, statistics, sys, time
sys.path.append({str(HERE)!r})
import interact_views, treecourse as tc
"""

# Each control is set to values that it has not had, on both sides in turn.
IN_KERNEL = """
def values(control):
    found = getattr(control, "_options_values", None) or range(control.min, control.max + 1)
    found = [value for value in found if value != control.value]
    return found[:: len(found) // 15 + 1]

def timed(control, value):
    start = time.perf_counter()
    control.value = value
    return time.perf_counter() - start

medians = {}
for name in tc.explore.__all__:
    times = {}
    for _ in range(3):
        ours, theirs = getattr(tc.explore, name)(), getattr(interact_views, name)()
        for (label, a), b in zip(ours.controls.items(), theirs.children):
            pairs = [(timed(a, v), timed(b, w)) for v, w in zip(values(a), values(b))]
            times.setdefault(f"{name}: {label}", []).extend(pairs)
    medians |= {k: [statistics.median(side) for side in zip(*v)] for k, v in times.items()}
print(json.dumps(medians))
"""

# From the next key press until a new picture in this cell is decoded and a frame has been drawn.
# An open list keeps its keys from the page, so there the clock starts at the choice.
STOPWATCH = """(cell, event) => {
    const pictures = () => [...cell.querySelectorAll('.jp-OutputArea img')];
    const old = pictures().at(-1).src;
    window.lap = new Promise((resolve, reject) => {
        let start;
        cell.addEventListener(event, e => start = e.timeStamp, {once: true, capture: true});
        const watcher = new MutationObserver(async () => {
            if ((pictures().at(-1)?.src || old) == old) return;
            watcher.disconnect();
            await Promise.all(pictures().map(picture => picture.decode()));
            requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
        });
        watcher.observe(cell, {subtree: true, childList: true, attributeFilter: ['src']});
        setTimeout(() => reject(Error('No new picture came.')), 10000);
    });
}"""


def key_to_paint(page, cell_id):
    """The median seconds for each control, over seven presses of an arrow key."""
    found, medians = cell(page, cell_id), []
    for control in found.locator("[role=slider], select").all():
        is_list = control.evaluate("element => element.tagName") == "SELECT"
        is_short = is_list or control.get_attribute("aria-valuemax") == "4.0"
        laps = []
        for i in range(7):
            onward = not is_short or i % 4 < 2
            control.focus()
            if is_list:  # JupyterLab keeps the arrow keys for itself until the list is open
                for key in ("Space", "ArrowDown" if onward else "ArrowUp"):
                    page.keyboard.press(key, delay=100)
            page.wait_for_timeout(300)
            found.evaluate(STOPWATCH, "change" if is_list else "keydown")
            page.keyboard.press("Enter" if is_list else "ArrowRight" if onward else "ArrowLeft")
            laps.append(page.evaluate("window.lap"))
        medians.append(statistics.median(laps))
    return medians


def main():
    sources = {"setup": SETUP, "kernel": IN_KERNEL}
    for name in tc.explore.__all__:
        sources[f"ours-{name}"] = f"tc.explore.{name}()"
        sources[f"theirs-{name}"] = f"interact_views.{name}()"
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(source, id=name) for name, source in sources.items()],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "work").mkdir()
        nbformat.write(notebook, home / "work" / "race.ipynb")
        with served(home, home) as address, browser_page(address) as page:
            open_notebook(page, "race.ipynb")
            run_all(page)
            kernel = json.loads(cell(page, "kernel").locator(".jp-OutputArea pre").inner_text())
            paint = []
            for name in tc.explore.__all__:
                sides = [key_to_paint(page, f"{side}-{name}") for side in ("ours", "theirs")]
                paint += zip(*sides, strict=True)

    rows = zip(kernel.items(), paint, strict=True)
    print_table(
        ["Control", "Kernel, ms", "interact", "Speed", "Key to paint, ms", "interact", "Speed"],
        ([name, *compared(*times), *compared(*laps)] for (name, times), laps in rows),
    )


if __name__ == "__main__":
    main()
