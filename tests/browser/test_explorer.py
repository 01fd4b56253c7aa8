"""The explorer and the rich view, driven in a real JupyterLab."""

import nbformat
from playwright.sync_api import expect

NAME = "<i>From $5 to $10</i>"
CELLS = [
    "import divtopic\nsummary = divtopic.summarize(divtopic.datasets.state_of_the_union(), k=6)",
    "explorer = summary.explore()\nexplorer",
    "explorer.summary",
]
expect.set_options(timeout=30_000)


def test_a_session_with_the_explorer(lab, tmp_path, page):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "explore.ipynb")
    page.set_viewport_size({"width": 1400, "height": 2000})
    page.goto(lab("explore.ipynb"))
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'")
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text("Run All Cells", exact=True).click()

    explorer = page.locator(".dt-explorer")
    topics, figure = explorer.locator(".widget-radio-box label"), explorer.locator("img").first
    expect(topics).to_have_count(6, timeout=180_000)  # The first run compiles the kernels.
    before = figure.screenshot()
    explorer.get_by_role("slider").press("ArrowLeft")
    expect(topics).to_have_count(5)
    expect(explorer).to_contain_text("summary.at(5)")
    assert figure.screenshot() != before

    topics.nth(2).click()
    expect(explorer.locator(".dt-title .dt-chip")).to_have_text("2")
    expect(explorer.locator("mark").first).to_be_visible()
    explorer.get_by_placeholder("A name for this topic").fill(NAME)
    explorer.get_by_role("button", name="Name").click()
    expect(topics.nth(2)).to_contain_text(NAME)
    explorer.get_by_role("button", name="Merge").click()
    expect(topics).to_have_count(4)

    explorer.get_by_role("tab", name="Search").click()
    explorer.get_by_placeholder("A word").fill("tariff")
    explorer.get_by_placeholder("A word").press("Enter")
    expect(explorer.locator("mark:visible").first).to_contain_text("tariff", ignore_case=True)
    explorer.get_by_role("tab", name="Diverse").click()
    expect(explorer.locator(".dt-document:visible").first).to_contain_text("diversity")
    explorer.get_by_role("tab", name="Figures").click()
    page.wait_for_function("document.querySelectorAll('.dt-explorer img')[1].naturalWidth > 0")

    page.locator(".jp-Cell .cm-content").nth(2).click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".dt-row")).to_have_count(4)
    page.wait_for_timeout(1000)  # MathJax would need a moment to mistake the dollars for a formula.
    expect(page.locator(".dt-row", has_text=NAME)).to_have_count(1)
    expect(page.locator(".jp-OutputArea mjx-container, .divtopic i")).to_have_count(0)
