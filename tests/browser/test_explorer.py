"""The explorer, driven in a real JupyterLab through whole sequences of edits."""

import nbformat
import pytest
from playwright.sync_api import expect

NAME = "<i>From $5 to $10</i>"
SLOW_JOB = """import time
from divtopic.base.runtime import QUIET_SECONDS, progress
with progress("Pondering") as bar:
    time.sleep(QUIET_SECONDS)
    bar.update()
    time.sleep(1)"""
CELLS = [
    "import divtopic\nspeeches = divtopic.datasets.state_of_the_union().take(range(0, 18_000, 6))",
    "explorer = divtopic.summarize(speeches, k=6).explore()\nexplorer",
    "explorer.summary",
    SLOW_JOB,
]
expect.set_options(timeout=30_000)


def run_notebook(lab, folder, page, cells):
    """Open a notebook of these cells and run it. Gives its explorers."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "explore.ipynb")
    page.set_viewport_size({"width": 1400, "height": 2400})
    page.goto(lab("explore.ipynb"))
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    explorers = page.locator(".dt-explorer")
    expect(explorers.first).to_be_visible(timeout=180_000)  # The first run compiles the kernels.
    return explorers


def press(explorer, name, role="button"):
    """Click a control, and wait for the reply."""
    explorer.get_by_role(role, name=name, exact=True).first.click()
    expect(explorer).to_have_attribute("aria-busy", "false")


@pytest.fixture
def explorer(lab, tmp_path, page):
    return run_notebook(lab, tmp_path, page, CELLS)


def test_no_edit_is_lost_or_doubled(explorer, page):
    topics, said, name = (
        explorer.locator(".dx-topics > div"),
        explorer.get_by_role("status"),
        explorer.get_by_label("Name"),
    )

    topics.nth(2).click()
    expect(topics.nth(2)).to_have_attribute("aria-selected", "true")
    name.press_sequentially(NAME)
    name.press("Enter")
    expect(topics.nth(2)).to_contain_text(NAME)

    topics.nth(0).click()
    expect(name).to_have_value("")
    name.fill("Typed, and left")
    explorer.get_by_role("button", name="Spot check").click(delay=400)  # The name's reply comes during this click.
    expect(topics.nth(0)).to_contain_text("Typed, and left")
    expect(explorer).to_contain_text("Does this document belong")
    explorer.get_by_role("button", name="Right").dblclick()
    expect(explorer).to_contain_text("1 of 1 checked")
    page.keyboard.press("n")
    expect(explorer).to_contain_text("1 of 2 checked")
    press(explorer, "Spot check")

    for _ in range(7):
        page.keyboard.press("ArrowDown")
    expect(topics.nth(5)).to_have_attribute("aria-selected", "true")
    explorer.get_by_role("button", name="Drop").dblclick(delay=200)
    expect(explorer).to_have_attribute("aria-busy", "false")
    expect(topics).to_have_count(5)
    expect(said).to_contain_text("Dropped")
    explorer.get_by_label("Merge with").select_option(
        label=explorer.locator("option", has_text="with 3:").text_content()
    )
    press(explorer, "Merge")
    expect(topics).to_have_count(4)
    edited = topics.all_inner_texts()

    for key in ["ArrowRight"] * 3 + ["ArrowLeft"] * 3:
        explorer.get_by_role("slider").press(key)
    expect(said).to_have_text("Went from 5 to 4 topics.")
    assert topics.all_inner_texts() == edited
    for _ in range(8):
        page.keyboard.press("Control+z")
    expect(topics).to_have_count(6)
    expect(explorer.get_by_role("slider")).to_have_value("6")
    expect(topics.nth(2)).to_contain_text(NAME)
    press(explorer, "Redo")
    press(explorer, "Redo")
    assert topics.all_inner_texts() == edited

    page.keyboard.type("dda")  # To the notebook, these would delete a cell and add one.
    expect(page.locator(".jp-Cell")).to_have_count(len(CELLS))
    page.locator(".jp-Cell .cm-content").nth(2).click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".dt-row", has_text=NAME)).to_have_count(1)
    page.wait_for_timeout(1000)  # MathJax would need a moment to mistake the dollars for a formula.
    expect(page.locator(".jp-OutputArea mjx-container, .divtopic i")).to_have_count(0)


WHITE_BOXES = """root => [...root.querySelectorAll('*')].filter(node => {
  const style = getComputedStyle(node), colour = node.matches('path, rect') ? style.fill : style.backgroundColor;
  return colour == 'rgb(255, 255, 255)' && node.getBoundingClientRect().width > 20;
}).map(node => node.outerHTML.slice(0, 80))"""


def test_every_tab_reads_in_the_dark_and_on_a_phone(explorer, page):
    page.locator(".jp-Cell .cm-content").last.click()
    page.keyboard.press("Control+Enter")
    bar = page.locator(".jp-OutputArea-output", has_text="Pondering")
    expect(bar).to_have_count(1)
    expect(bar).to_have_count(0)
    expect(page.locator("[data-mime-type$=stderr]")).to_have_count(0)  # JupyterLab paints those pink.

    page.evaluate("jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    page.set_viewport_size({"width": 400, "height": 2400})

    press(explorer, "Next")
    page.keyboard.press("ArrowRight")
    expect(explorer).to_contain_text("17 to 24 of")
    press(explorer, "Read whole")
    expect(explorer.locator(".dx-whole")).to_have_count(1)

    press(explorer, "Search", "tab")
    explorer.get_by_role("textbox").fill("1812")
    page.keyboard.press("Enter")
    expect(explorer.locator("mark").first).to_have_text("1812")

    for tab in explorer.get_by_role("tab").all_inner_texts():
        press(explorer, tab, "tab")
        expect(explorer.get_by_role("tabpanel")).not_to_contain_text("Working through")
        expect(explorer.locator(".dx-refused")).to_have_count(0)
        assert explorer.evaluate(WHITE_BOXES) == [], tab
        assert explorer.evaluate("root => root.scrollWidth <= root.clientWidth"), tab
    press(explorer, "Map", "tab")
    explorer.locator(".dx-map g[fill^='#'] circle").last.click(force=True)
    expect(explorer.locator(".dx-whole")).to_have_count(1)
