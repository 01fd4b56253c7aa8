"""Every link in the notebooks' prose leads to a file, and to a heading or a name that is in it."""

import json
import re
from functools import cache
from pathlib import Path

NBS = Path(__file__).resolve().parents[1] / "nbs"


@cache
def prose(notebook: Path) -> str:
    """Its Markdown cells and Markdown outputs, without the blocks of code."""
    parts = []
    for cell in json.loads(notebook.read_bytes())["cells"]:
        parts += ["".join(cell["source"])] * (cell["cell_type"] == "markdown")
        parts += ["".join(output.get("data", {}).get("text/markdown", "")) for output in cell.get("outputs", [])]
    return re.sub(r"```.*?```", "", "\n".join(parts), flags=re.DOTALL)


def anchors(notebook: Path) -> set[str]:
    """The anchors that GitHub and the site give to headings, and those that the reference names."""
    headings = re.findall(r"^#+ (.*)", prose(notebook), re.MULTILINE)
    automatic = {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
    return automatic | set(re.findall(r"\{#([\w.]+)", prose(notebook)))


def dangling(notebook: Path) -> list[str]:
    broken = []
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w.-]+))?\)", re.sub(r"`[^`\n]*`", "", prose(notebook))):
        target = (notebook.parent / path).resolve() if path else notebook
        if not target.is_file() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}".rstrip("#"))
    return broken


def test_no_link_dangles():
    notebooks = [path for path in NBS.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts]
    assert notebooks
    assert not [f"{path.relative_to(NBS)}: {link}" for path in notebooks for link in dangling(path)]


def test_a_missing_page_or_heading_is_caught(tmp_path):
    text = "## What's `k`?\n[a](#whats-k) [b](#gone) [c](page.ipynb#whats-k) [d](gone.ipynb) [e](https://example.org)"
    (page := tmp_path / "page.ipynb").write_text(json.dumps({"cells": [{"cell_type": "markdown", "source": text}]}))
    assert dangling(page) == ["#gone", "gone.ipynb"]
