"""The explorer, driven through whole jobs in a real JupyterLab."""

import nbformat
from playwright.sync_api import expect

NAME = "<i>From $5 to $10</i>"
CELLS = [
    "import divtopic\nspeeches = divtopic.datasets.state_of_the_union().take(range(0, 18_000, 30))\n"
    "explorer = divtopic.summarize(speeches, k=6).explore()\nexplorer",
    "audited = explorer.summary.assignment.verdicts.audited\n"
    "print(len(audited), 'and', audited.sum())\nexplorer.summary",
]
WHITE_BOXES = """root => [...root.querySelectorAll('*')]
  .filter(node => getComputedStyle(node).backgroundColor == 'rgb(255, 255, 255)' && node.offsetWidth > 20)
  .map(node => node.outerHTML.slice(0, 80))"""
expect.set_options(timeout=60_000)


def run_notebook(lab, folder, page, cells):
    """Open a notebook of these cells and run it. Gives its explorers."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "explore.ipynb")
    page.set_viewport_size({"width": 1400, "height": 2000})
    page.goto(lab("explore.ipynb"))
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    explorers = page.locator(".dt-explorer")
    expect(explorers.first).to_be_visible(timeout=180_000)  # The first run compiles the kernels.
    return explorers


def settled(explorer):
    expect(explorer).to_have_attribute("aria-busy", "false")


def press(explorer, name, role="button"):
    """Click a control, and wait for the reply."""
    explorer.get_by_role(role, name=name, exact=True).first.click()
    settled(explorer)


def keys(explorer, *pressed):
    """Press some keys without a pause, and wait for the last reply."""
    for key in pressed:
        explorer.page.keyboard.press(key)
    settled(explorer)


def darken(page):
    page.evaluate("jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)


def name_themes(explorer):
    themes, name = explorer.locator(".dx-themes > div"), explorer.get_by_label("Name")
    name.fill(NAME)
    keys(explorer, "Enter")
    expect(themes.nth(0)).to_contain_text(NAME)
    keys(explorer, "ArrowDown")
    name.fill("Never meant")
    keys(explorer, "Escape")
    expect(name).to_have_value("")
    name.fill(NAME)
    keys(explorer, "Enter")
    expect(explorer.get_by_role("status")).to_contain_text("Two themes would be called")
    expect(name).to_have_value("")
    keys(explorer, "ArrowDown")
    expect(explorer.get_by_role("status")).to_be_empty()
    name.fill("Typed, and left")
    explorer.get_by_role("button", name="Spot check").click(delay=300)  # The name's reply may come during this click.
    expect(explorer).to_contain_text("Does it mention 2Typed, and left")
    explorer.get_by_role("button", name="Yes").dblclick()
    settled(explorer)
    keys(explorer, "n")
    expect(explorer).to_contain_text("1 of 2 were right")


def edit_and_undo(explorer):
    themes = explorer.get_by_role("listbox").get_by_role("option")
    press(explorer, "Theme", "tab")
    before = themes.all_inner_texts()
    explorer.get_by_role("button", name="Drop").dblclick(delay=100)
    settled(explorer)
    expect(themes).to_have_count(len(before) - 1)
    press(explorer, "Merge")
    expect(themes).to_have_count(len(before) - 2)
    press(explorer, "Split")
    assert themes.count() > len(before) - 2
    explorer.get_by_role("slider").focus()
    keys(explorer, "ArrowLeft")
    expect(explorer.get_by_role("status")).to_contain_text("Went from")
    edited = themes.all_inner_texts()
    explorer.get_by_role("button", name="Undo").click(click_count=4)
    settled(explorer)
    assert themes.all_inner_texts() == before
    expect(explorer.get_by_role("slider")).to_have_value("6")
    keys(explorer, *["Control+Shift+z"] * 4)
    assert themes.all_inner_texts() == edited
    keys(explorer, *["Control+z"] * 4)


def code_by_keyboard(explorer):
    reader, first = explorer.locator(".dx-reader"), explorer.get_by_role("checkbox").first
    press(explorer, "Code", "tab")
    press(explorer, "Review")
    row, ticked = reader.get_attribute("data-key"), first.is_checked()
    keys(explorer, "0", "Enter")
    expect(reader).not_to_have_attribute("data-key", row)
    assert (NAME in explorer.get_by_role("status").inner_text()) != ticked
    keys(explorer, "Control+z")
    expect(reader).to_have_attribute("data-key", row)
    keys(explorer, "Space")
    assert first.is_checked() == ticked
    keys(explorer, "Enter")
    press(explorer, "Audit")
    for _ in range(2):
        keys(explorer, "Enter")
    expect(explorer).to_contain_text("1 reviewed, 2 audited")
    expect(explorer.locator(".dx-checks")).to_contain_text("Audited share")

    keys(explorer, *"ddam")  # To the notebook, these would delete a cell, add one and turn it into text.
    expect(explorer.page.locator(".jp-CodeCell")).to_have_count(len(CELLS))
    explorer.page.locator(".jp-Cell .cm-content").last.click()
    explorer.page.keyboard.press("Control+Enter")
    expect(explorer.page.locator(".jp-OutputArea").last).to_contain_text("3 and 2")
    expect(explorer.page.locator(".dt-row", has_text=NAME)).to_have_count(1)


def look_around_in_the_dark_on_a_phone(explorer):
    darken(explorer.page)
    explorer.page.set_viewport_size({"width": 420, "height": 2400})
    press(explorer, "Search", "tab")
    explorer.get_by_label("Search").fill("tariff*")
    keys(explorer, "Enter")
    press(explorer, "Open")
    expect(explorer.locator(".dx-whole .dt-hit").first).to_contain_text("ariff")
    keys(explorer, "Escape")
    press(explorer, "Make a code")
    expect(explorer.get_by_label("Name")).to_have_value("tariff*")
    for tab in explorer.get_by_role("tab").all_inner_texts():
        press(explorer, tab, "tab")
        expect(explorer.locator(".dx-refused")).to_have_count(0)
        assert explorer.evaluate(WHITE_BOXES) == [], tab
        assert explorer.evaluate("root => root.scrollWidth <= root.clientWidth"), tab
    press(explorer, "Map", "tab")
    press(explorer, "Zoom in")
    explorer.locator(".dt-frame path").last.dispatch_event("click")
    expect(explorer.locator(".dx-listed")).to_have_count(1)
    expect(explorer.locator(".dt-near .dt-picked")).to_have_count(1)


def test_a_whole_sitting(lab, tmp_path, page):
    """One test, because starting JupyterLab and a kernel takes longer than any of the jobs."""
    explorer = run_notebook(lab, tmp_path, page, CELLS)
    for job in (name_themes, edit_and_undo, code_by_keyboard, look_around_in_the_dark_on_a_phone):
        job(explorer)
    expect(page.locator(".jp-OutputArea mjx-container, .divtopic i")).to_have_count(0)  # The name stayed text.

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(explorer).to_contain_class("dx-gone")
    assert "Run this cell again" in explorer.evaluate("root => getComputedStyle(root, '::after').content")
