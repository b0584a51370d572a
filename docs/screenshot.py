"""Make the README's picture: `python docs/screenshot.py`."""

import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parent
sys.path.append(str(DOCS.parent / "tests"))

from lab import browser_page, cell, lab_command, open_notebook, run_all, served  # noqa: E402

with tempfile.TemporaryDirectory() as scratch:
    home = Path(scratch)
    with served(home, home) as address, browser_page(address, 1080, 690, density=1.5) as page:
        lab_command(page, "application:toggle-left-area")
        open_notebook(page, "lessons/04-gain.ipynb")
        run_all(page)
        explorer = cell(page, "explorer")
        while "the best on this column" not in explorer.get_by_role("status").inner_text():
            explorer.get_by_role("slider").press("ArrowRight")
            page.wait_for_timeout(300)
        explorer.evaluate("cell => cell.scrollIntoView({block: 'center'})")
        page.wait_for_timeout(500)
        page.screenshot(path=DOCS / "threshold.png")
