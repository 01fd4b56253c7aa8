"""Time the explorer from a click to the painted page: CORPUS=20ng.jsonl.gz pytest -s tests/browser/time_explorer.py"""

import os
from pathlib import Path

from playwright.sync_api import expect
from test_explorer import run_notebook

TIMED = """async (control, value) => {
  const root = control.closest(".dt-explorer"), start = performance.now();
  if (value !== null) control.value = value;
  control.dispatchEvent(new UIEvent(value === null ? "click" : "change", { bubbles: true }));
  if (root.getAttribute("aria-busy") !== "true") throw new Error("Nothing was sent.");
  do await new Promise(requestAnimationFrame); while (root.getAttribute("aria-busy") === "true");
  return performance.now() - start;
}"""
TAB, LEVEL, SEARCH = "[role=tab][data-value={}]".format, "[type=range]", "[data-act=search]"
PICKS = [(f"[data-act=topic][data-value='{topic}']", None) for topic in range(19, -1, -1)]
ACTIONS = {  # Each is a selector, and the value to type or None to click.
    "Pick a topic": PICKS,
    "Turn a page, or open a document": [("[data-keys=arrowright]", None), ("[data-act=open]", None)] * 3,
    "Name, merge, drop, undo, redo": [
        ("[data-act=name]", "A name"),
        *((f"[data-act={act}]", None) for act in ("merge", "drop", "undo", "redo")),
    ],
    "Move to a new k": [(LEVEL, k) for k in (1, 2, 19, 30, 40, 20)],
    "Spot check": [("[data-act=checking]", None), *[("[data-act=right]", None)] * 3],
    "Search": [(TAB("Search"), None), *((SEARCH, query) for query in ("clipper", "the", "Schneider 1993 the"))],
    "Misfits, History": [(TAB("Misfits"), None), (TAB("History"), None)],
    **{f"{tab}, the first time": [(TAB(tab), None)] for tab in ("Differences", "Figures")},
    **{
        f"{tab}, the first time, and topics picked meanwhile": [(TAB(tab), None), *PICKS[:8], (TAB(tab), None)]
        for tab in ("Diverse", "Map")
    },
    "Those again, and a dot": [(TAB("Diverse"), None), (TAB("Map"), None), ("circle", None)],
}


def test_time_each_action(lab, tmp_path, page):
    corpus = str(Path(os.environ["CORPUS"]).resolve())
    cell = f"import divtopic\ndivtopic.summarize({corpus!r}, 20, text='text').explore()"
    explorer = run_notebook(lab, tmp_path, page, [cell])
    for name, actions in ACTIONS.items():
        times = [explorer.locator(selector).first.evaluate(TIMED, value) for selector, value in actions]
        print(f"| {name} | {min(times):.0f} to {max(times):.0f} ms |", flush=True)
        expect(explorer.get_by_role("tabpanel")).not_to_contain_text("Working through")
