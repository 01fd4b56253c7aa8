"""The reference explains everything that it lists, and would say so if it did not."""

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
    listed = reference.contents().data
    assert "(summary.ipynb#summarize)" in listed and "(editing.ipynb#Summary.coding_sheet)" in listed
    assert {"index", *reference.PAGES} == {path.stem for path in NBS.glob("reference/*.ipynb")}


def test_a_name_that_is_left_out_is_caught(reference, monkeypatch):
    monkeypatch.setattr(reference, "PAGES", [page for page in reference.PAGES if page != "editing"])
    with pytest.raises(AssertionError, match=r"Summary\.teach"):
        reference.contents()


def half_explained(
    texts,  # The documents.
    depth=3,
):
    """An example."""


def test_a_parameter_without_a_comment_is_caught(reference):
    page = reference.show(half_explained).data
    assert re.findall(r"\{#([\w.]+)", page) == ["half_explained", "half_explained.texts", "half_explained.depth"]
    assert reference.unexplained == ["half_explained: depth"]
