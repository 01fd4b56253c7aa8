"""A progress bar in a real JupyterLab."""

import nbformat
from playwright.sync_api import expect

JOB = """
import os, time
from divtopic.base import runtime

runtime.QUIET_SECONDS = 0
with runtime.progress("Counting sheep") as bar:
    while not os.path.exists("awake"):
        time.sleep(0.05)
        bar.update()
print("Slept", "well")
"""


def test_a_bar_shows_while_the_job_runs_and_leaves_nothing(page, lab, tmp_path):
    kernel = {"kernelspec": {"name": "python3", "display_name": "python3"}}
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(JOB)], metadata=kernel), tmp_path / "n.ipynb"
    )
    page.goto(lab("n.ipynb"))
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    output = page.locator(".jp-OutputArea")
    expect(output).to_contain_text("Counting sheep", timeout=60_000)
    (tmp_path / "awake").touch()
    expect(output).to_have_text("Slept well", timeout=60_000)
    expect(output.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
