"""The report, opened as a file on a desktop, on a phone and on paper."""

import pytest
from playwright.sync_api import expect

import divtopic

NAME = "<i>From $5 to $10</i> 铁路 " + "unbroken" * 12


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    divtopic.summarize(divtopic.datasets.state_of_the_union(), k=6).name({0: NAME}).report(path)
    return path.as_uri()


@pytest.mark.parametrize("width", [1280, 360])
def test_it_fits_the_window_and_fetches_nothing(page, report, width):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(report)
    assert [address for address in fetched if not address.startswith("data:")] == [report]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    widths = page.evaluate("[...document.images].map(image => [image.naturalWidth, image.width])")
    assert len(widths) == 5 and all(0 < drawn < 1.4 * shown for drawn, shown in widths)  # None is shrunk past reading.
    expect(page.locator("#topic-0 h3")).to_contain_text(NAME)
    page.locator("a.dt-row").nth(4).click()
    expect(page.locator("#topic-4")).to_be_in_viewport()


def test_it_prints(page, report):
    page.goto(report)
    page.emulate_media(media="print")
    expect(page.locator("nav")).to_be_hidden()
    assert 4 <= page.pdf(format="A4").count(b"/Type /Page\n") <= 12
