"""Remake the manual's picture of the explorer: pytest tests/browser/picture_explorer.py"""

from pathlib import Path

from test_explorer import press, run_notebook

PICTURE = Path(__file__).parents[2] / "nbs" / "views" / "explorer.png"
CELL = "import divtopic\ndivtopic.summarize(divtopic.datasets.reviews(), k=8).explore()"


def test_take_the_picture(lab, tmp_path, page):
    explorer = run_notebook(lab, tmp_path, page, [CELL])
    press(explorer, "Code", "tab")
    press(explorer, "Audit")
    page.mouse.move(0, 0)
    explorer.screenshot(path=PICTURE)
