"""The reference explains everything that it lists, and would say so if it did not."""

import json
import re
from pathlib import Path

import pytest

NBS = Path(__file__).resolve().parents[1] / "nbs"


@pytest.fixture
def reference(monkeypatch):
    monkeypatch.syspath_prepend(NBS)
    module = __import__("_reference")
    monkeypatch.setattr(module, "unexplained", [])
    return module


def test_every_public_name_and_parameter_is_explained(reference):
    cells = json.loads((NBS / "reference.ipynb").read_bytes())["cells"]
    exec("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"), {})
    assert "summarize" in reference.covered and not reference.unexplained


def half_explained(
    texts,  # The documents.
    depth=3,
):
    """An example."""


def test_a_parameter_without_a_comment_is_caught(reference):
    page = reference.show(half_explained).data
    assert re.findall(r"\{#([\w.]+)", page) == ["half_explained", "half_explained.texts", "half_explained.depth"]
    assert reference.unexplained == ["half_explained: depth"]
