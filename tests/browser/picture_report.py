"""Remake the manual's picture of the report: pytest tests/browser/picture_report.py"""

from pathlib import Path

import divtopic

PICTURE = Path(__file__).parents[2] / "nbs" / "views" / "report.png"


def test_take_the_picture(page, tmp_path):
    summary = divtopic.summarize(divtopic.datasets.state_of_the_union(), k=8)
    summary.report(path := tmp_path / "report.html", title="What presidents talk about")
    page.set_viewport_size({"width": 1000, "height": 800})
    page.goto(path.as_uri())
    bottom = page.locator(".theme").nth(7).bounding_box()["y"]
    page.screenshot(path=PICTURE, full_page=True, clip={"x": 0, "y": 0, "width": 1000, "height": bottom})
