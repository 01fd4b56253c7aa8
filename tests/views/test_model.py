"""The one figure in the terminal and the notebook, and quotes that are true to their documents."""

import unicodedata

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

import divtopic
from divtopic.views.model import View, as_text, columns, pieces_of, plain, shorten, window_of, wrap

from .conftest import ODD, SUBJECTS, answers

quick = settings(derandomize=True, deadline=None, max_examples=60)


@quick
@given(st.text(st.characters(), max_size=80) | st.text("铁路 a\u0301\x1b\n", max_size=80), st.integers(4, 30))
def test_lines_fit_and_lose_nothing(text, width):
    lines = wrap(text, width)
    assert all(columns(line) <= width for line in [*lines, shorten(text, width)])
    assert "".join(lines).replace(" ", "") == plain(text).replace(" ", "")
    assert not {unicodedata.category(character) for character in plain(text)} & {"Cc", "Cs", "Zl", "Zp"}


@quick
@given(st.text("ab .。\n", max_size=200), st.integers(0, 200), st.integers(0, 200), st.integers(1, 90))
def test_a_window_fits_and_holds_a_mention_that_fits(text, one, other, width):
    span = min(one, other, len(text)), min(max(one, other), len(text))
    start, end = window_of(text, span, width)
    assert 0 <= start <= end <= min(len(text), start + width)
    assert span[1] - span[0] > width or start <= span[0] <= span[1] <= end


def test_no_cut_shows_part_of_a_contact_detail():
    text = "Write to kim@example.org or ring 020 7946 0321 now"
    for cut in range(len(text)):
        for window, marks in [((0, cut), []), ((cut, len(text)), []), ((0, len(text)), [(0, cut, 0)])]:
            shown = "".join(piece.text for piece in pieces_of(text, window, marks, mask=True)[0])
            assert not any(part in shown for part in ("kim", "@", "org", *"0123456789"))


def test_every_view_gives_the_figure_of_the_table(any_summary):
    printed, rich = as_text(any_summary, 70), BeautifulSoup(any_summary._repr_html_(), "html.parser").text
    assert max(map(columns, printed.splitlines())) <= 70 and printed.replace("\n", "").isprintable()
    for theme, row in zip(View(any_summary).themes, any_summary.prevalence().itertuples(), strict=True):
        assert np.allclose(theme.figure, [row.documents, row.base, row.share, row.low, row.high])
        assert np.isclose(row.documents / row.base, row.share)
        assert theme.figure.basis in printed and theme.figure.basis in rich and row.label in rich


def test_those_who_did_not_answer_are_counted_apart(summary):
    assert "60 of 178" in repr(summary) and "2 did not" in " ".join(repr(summary).split())
    assert View(summary).why(179) == "with no answer" and not View(summary).why(9)


def test_both_levels_are_shown(summary):
    merged = summary.merge(["Money", "Farms"], "Land")
    parts = View(merged).themes[merged.number("Land")].subthemes
    assert len(parts) >= 2 and sum(part.figure.documents for part in parts) >= 119
    assert parts[0].label in " ".join(repr(merged).split()) and parts[0].label in merged._repr_html_()


def test_each_mention_is_marked_where_it_stands(summary, table):
    (excerpt,) = View(summary).excerpts([6], 1000)
    assert "".join(piece.text for piece in excerpt.pieces) == table["text"][6]
    marked = {topic: piece.text for piece in excerpt.pieces for topic in piece.topics}
    assert (
        len(marked) == 2
        and "wheat" in marked[summary.number("Farms")]
        and "navy" not in marked[summary.number("Farms")]
    )


def test_the_rich_view_shows_markup_as_text(summary):
    page = BeautifulSoup(summary.name({"Farms": "a\x1b[2Jb\ud800"})._repr_html_(), "html.parser")
    assert not page.select("img, script") and ODD in page.text and "a [2Jb" in page.text


def test_the_reason_for_no_theme_is_the_true_one(summary, table):
    assert "in dropped themes" in View(summary.drop("Money")).no_theme.description
    coded = divtopic.summarize(table, 2, text="text", codebook={"Sea": SUBJECTS[0], "Money": SUBJECTS[1]})
    assert "outside the codebook" in View(coded).no_theme.description and "dropped" not in repr(coded)
    strange = summary.apply([*answers([0] * 9), "zeppelin"])
    assert View(strange).why(9) == "with no usable words"


@pytest.mark.parametrize("show", [repr, lambda summary: summary._repr_html_()])
def test_a_found_k_and_a_spot_check_are_shown(summary, show):
    assert "k = 4 was found" in show(found := divtopic.summarize(divtopic.datasets.planted(k=4).corpus))
    assert "was found" not in show(found.at(3))
    assert "5 of 20" in show(summary.spot_check("Money", 5, 20))


def test_an_audit_is_shown_after_loading(summary, tmp_path):
    summary.audit({row: ["Money"] for row in summary.to_audit(20)}).save(tmp_path / "audited")
    assert "Audited share" in repr(divtopic.load(tmp_path / "audited"))
