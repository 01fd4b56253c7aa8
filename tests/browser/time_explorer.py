"""Time the explorer from a click to the painted page: CORPUS=20ng.jsonl.gz pytest -s tests/browser/time_explorer.py"""

import os
from pathlib import Path
from statistics import median

from test_explorer import run_notebook, settled

TIMED = """async (control, value) => {
  const root = control.closest(".dt-explorer"), start = performance.now();
  const anything = {subtree: true, childList: true, attributes: true};
  const changed = new Promise(done => new MutationObserver(done).observe(root.firstChild, anything));
  if (value !== null) control.value = value;
  control.dispatchEvent(new UIEvent(value === null ? "click" : "change", {bubbles: true}));
  await changed;
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def on(act, value=None, typed=None):
    """A control's selector, and what to type in it, or None to click."""
    return f"[data-act={act}]" + f"[data-value='{value}']" * (value is not None), typed


ACTIONS = {
    "Pick a theme": [on("topic", topic) for topic in range(10, 0, -1)],
    "Turn a page, open a document, tick a theme": [on("page", 1), on("open"), on("tick"), on("open", "")] * 2,
    "Name, drop, undo, redo": [on("name", typed="A name"), on("drop"), on("undo"), on("redo")],
    "Merge, split, move to a new k": [on("merge"), on("split"), *(on("level", typed=k) for k in (10, 30, 20))],
    "Search": [on("tab", "Search"), *(on("search", typed=query) for query in ("the", "1993 the", "clipper"))],
    "Make a code": [on("code")],
    "Open Code for the first time": [on("tab", "Code")],
    "From a verdict to the next document": [*[on("accept")] * 8, on("task", "Audit"), *[on("accept")] * 4],
    "Open Map, Differences or Figures for the first time": [
        on("tab", tab) for tab in ("Map", "Differences", "Figures")
    ],
}


def test_time_each_action(lab, tmp_path, page):
    corpus = str(Path(os.environ["CORPUS"]).resolve())
    cell = f"import divtopic\ndivtopic.summarize({corpus!r}, 20, text='text').explore()"
    explorer = run_notebook(lab, tmp_path, page, [cell])
    for name, actions in ACTIONS.items():
        times = []
        for selector, value in actions:
            times.append(explorer.locator(selector).first.evaluate(TIMED, value))
            settled(explorer)
        print(f"| {name} | {median(times):.0f} ms | {max(times):.0f} ms |", flush=True)
