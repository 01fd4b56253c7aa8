"""Remake the manual's picture of the explorer: pytest tests/browser/picture_explorer.py"""

from pathlib import Path

from playwright.sync_api import expect
from test_explorer import run_notebook

PICTURE = Path(__file__).parents[2] / "nbs" / "views" / "explorer.png"
CELL = "import divtopic\ndivtopic.summarize(divtopic.datasets.state_of_the_union(), k=8).explore()"


def test_take_the_picture(lab, tmp_path, page):
    explorer = run_notebook(lab, tmp_path, page, [CELL])
    topic = explorer.locator(".dx-topics > div", has_text="treaty").first
    topic.click()
    expect(topic).to_have_attribute("aria-selected", "true")
    explorer.get_by_label("Name").fill("Diplomacy")
    page.keyboard.press("Enter")
    expect(explorer.get_by_role("status")).to_contain_text("Diplomacy")
    explorer.focus()
    box, third = explorer.bounding_box(), explorer.locator(".dx-document").nth(3).bounding_box()
    page.screenshot(path=PICTURE, clip=box | {"height": third["y"] - box["y"]})
