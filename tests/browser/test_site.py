"""The site that `make docs` built: every link in its files, and its pages in a browser."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from divtopic import __version__

ROOT = Path(__file__).resolve().parents[2]
NBS, SITE = ROOT / "nbs", ROOT / "_docs"
NOTEBOOKS = {SITE / path.relative_to(NBS).with_suffix(".html"): path for path in NBS.glob("**/[!.]*.ipynb")}
NOTEBOOKS = {page: path for page, path in NOTEBOOKS.items() if ".ipynb_checkpoints" not in path.parts}


@pytest.fixture(scope="module")
def pages():
    assert SITE.exists(), "Run `make docs` first."
    return {path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser") for path in SITE.rglob("*.html")}


@pytest.fixture(scope="module")
def address():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_every_notebook_is_a_page_in_the_sidebar(pages):
    links = pages[SITE / "index.html"].select("#quarto-sidebar a[href]")
    assert {(SITE / link["href"]).resolve() for link in links} == set(NOTEBOOKS) == set(pages)


def test_every_link_and_anchor_leads_somewhere_and_nothing_loads_from_outside(pages):
    anchors = {path: {"", *(tag["id"] for tag in page.find_all(id=True))} for path, page in pages.items()}
    broken = []
    for path, page in pages.items():
        for tag in page.find_all(href=True) + page.find_all(src=True):
            url = urlsplit(tag.get("href", tag.get("src")))
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if url.scheme or url.netloc:
                works = tag.name == "a" or url.scheme == "data"
            else:
                works = (
                    target.is_file() and SITE in target.parents and unquote(url.fragment) in anchors.get(target, {""})
                )
            if not works:
                broken.append(f"{path.relative_to(SITE)}: {url.geturl()}")
    assert not broken


def test_every_displayed_equation_is_rendered(pages):
    for path, notebook in NOTEBOOKS.items():
        cells = json.loads(notebook.read_bytes())["cells"]
        written = sum("".join(cell["source"]).count("$$") for cell in cells if cell["cell_type"] == "markdown") // 2
        assert len(pages[path].select('main .equations:has(math[display="block"])')) == written, notebook
        assert not pages[path].select("span.math"), notebook  # Pandoc's wrapper for TeX that it could not read.


def test_a_page_with_a_widget_has_a_picture(pages):
    with_widgets = {path: page for path, page in pages.items() if page.select_one(".widget")}
    assert set(SITE.glob("course/[0-9]*.html")) <= set(with_widgets)
    assert not [path for path, page in with_widgets.items() if not page.select_one("main img")]


@pytest.mark.parametrize(
    "name", ["index", "howto/report", "course/2_em", "walk/transitions", "experiments/index", "reference/index"]
)
def test_a_page_loads_from_the_site_alone_and_fits_a_phone(page, address, name):
    outside = []
    page.route(
        lambda url: not url.startswith(address), lambda route: (outside.append(route.request.url), route.abort())
    )
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{address}{name}.html")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert not outside


def test_a_solution_is_hidden_until_asked_for(page, address):
    page.goto(f"{address}course/1_counting.html")
    exercise = page.locator(".exercise").first
    expect(exercise.locator("pre")).to_be_hidden()
    exercise.get_by_text("Solution").click()
    expect(exercise.locator("pre")).to_be_visible()


def search(page, address, query):
    """The links that the site's search gives, best first."""
    page.goto(address)
    page.locator("#quarto-search button").click()
    page.locator(".aa-Input").fill(query)
    page.locator(".aa-Panel a").first.wait_for()
    return [urlsplit(link.get_attribute("href")) for link in page.locator(".aa-Panel a[href]").all()]


def test_search_finds_a_method(page, address):
    assert any(link.path.endswith("diversity/parsimony.html") for link in search(page, address, "parsimonisation"))


@pytest.mark.parametrize(("name", "home"), [("summarize", "summary"), ("Summary.at", "editing"), ("HiTR", "diversity")])
def test_search_gives_a_name_its_own_entry_first(page, address, name, home):
    first = search(page, address, name)[0]
    assert (first.path, first.fragment) == (f"./reference/{home}.html", name)


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("anchor", ["Summary.teach", "Summary.teach.verdicts"])
def test_an_anchor_stops_just_below_the_navbar(page, address, anchor, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(f"{address}reference/editing.html#{anchor}")
    page.wait_for_function(
        """id => {
            const target = document.getElementById(id), name = target.querySelector("h4, code");
            const bar = document.querySelector("header").getBoundingClientRect();
            const gap = name.getBoundingClientRect().top - bar.bottom;
            return gap >= 0 && gap < 250;
        }""",
        arg=anchor,
        timeout=15_000,
    )


def test_every_page_shows_the_version(pages):
    assert {page.select_one(".navbar-title").text for page in pages.values()} == {f"divtopic {__version__}"}


CLIPPED = """() =>
    [...document.querySelectorAll('main div.sourceCode, main pre.sourceCode, main math[display="block"]')]
    .filter(block => block.scrollWidth > block.clientWidth + 1).map(block => block.textContent.slice(0, 60))"""


def test_no_code_or_equation_is_clipped_on_a_laptop_and_no_page_is_wider_than_a_phone(browser, address, pages):
    tab, faults = browser.new_context(java_script_enabled=False).new_page(), []
    for path in sorted(path for path, page in pages.items() if page.select_one('math[display="block"]')):
        tab.set_viewport_size({"width": 1280, "height": 1000})
        tab.goto(address + path.relative_to(SITE).as_posix())
        faults += [f"{path.name}: {start}" for start in tab.evaluate(CLIPPED)]
        tab.set_viewport_size({"width": 390, "height": 800})
        faults += [f"{path.name} is too wide"] * (tab.evaluate("document.documentElement.scrollWidth") > 390)
    tab.context.close()
    assert not faults
