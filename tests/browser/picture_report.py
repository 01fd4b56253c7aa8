"""Remake the manual's picture of the report: pytest tests/browser/picture_report.py"""

from pathlib import Path

import divtopic

PICTURE = Path(__file__).parents[2] / "nbs" / "views" / "report.png"
NAMES = {"treaty": "Diplomacy", "treasury": "Money", "jobs": "Work and families", "navy": "The armed forces"}
NAMES |= {"peace": "America in the world", "program": "Federal programmes", "constitution": "The Constitution"}


def test_take_the_picture(page, tmp_path):
    summary = divtopic.summarize(divtopic.datasets.state_of_the_union(), k=8)
    names = {int(summary.word_scores[:, summary.encoder.columns(word)[0]].argmax()): NAMES[word] for word in NAMES}
    summary.name(names).report(path := tmp_path / "report.html", title="What presidents talk about")
    page.set_viewport_size({"width": 1000, "height": 800})
    page.goto(path.as_uri())
    page.locator("#topic-3 summary").click()
    page.mouse.move(0, 0)
    page.evaluate("scrollTo(0, 0)")
    bottom = page.locator("#topic-3 .documents > li").nth(2).bounding_box()["y"]
    page.screenshot(path=PICTURE, full_page=True, clip={"x": 0, "y": 0, "width": 1000, "height": bottom})
