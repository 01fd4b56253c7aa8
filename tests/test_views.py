"""The table, the plots and the report, on ordinary and on awkward summaries."""

import unicodedata
from html.parser import HTMLParser
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

import divtopic
from divtopic import InputError, plots
from divtopic.analysis.examples import best_passage
from divtopic.views.canvas import picture
from divtopic.views.colours import PALETTE, topic_colours
from divtopic.views.display import as_text, columns, plain, shorten, wrap
from divtopic.views.document_map import document_places
from divtopic.views.excerpts import diverse_excerpts, marked

THEMES = [
    ["navy", "ships", "sailors", "harbour", "fleet", "anchor", "admiral", "voyage"],
    ["taxes", "revenue", "budget", "treasury", "deficit", "tariff", "bonds", "audit"],
    ["wheat", "harvest", "cattle", "plough", "orchard", "barley", "meadow", "dairy"],
]
ODD = "<img src=x> $5 to $\\frac{ \x1b[31m 铁路 {{ 7 * 7 }} \ud800"
quick = settings(derandomize=True, deadline=None, max_examples=60)


@pytest.fixture(scope="module")
def summary():
    random = np.random.default_rng(0)
    texts = [f"We saw the {' and '.join(random.choice(THEMES[row % 3], 6))}, {ODD[:-1]}." for row in range(90)]
    texts += [f"First {' '.join(THEMES[0])}. Then {' '.join(THEMES[2])}.", ""]
    about = {"year": 1900 + np.arange(92), "author": [f"private{row % 4} {ODD[:-1]}" for row in range(92)]}
    ids = [f"doc{row} {ODD[:-1]}" for row in range(92)]
    corpus = divtopic.Corpus.from_texts(texts, ids, about, language="en")
    return divtopic.summarize(corpus, 3).name({0: ODD})


@pytest.fixture(scope="module", params=["texts", "counts", "loaded", "one", "edited"])
def any_summary(request, summary, tmp_path_factory):
    if request.param == "counts":
        return divtopic.summarize(divtopic.Corpus.from_counts(summary.corpus.counts, summary.vocabulary), 3)
    if request.param == "loaded":
        path = tmp_path_factory.mktemp("views") / "summary"
        summary.name({0: ODD[:-1]}).save(path)
        return divtopic.load(path)
    if request.param == "one":
        return divtopic.summarize(summary.corpus, 1, n_start_topics=1)
    return summary.at(4).merge([0, 1]).drop(2) if request.param == "edited" else summary


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "srcset", "href")]

    def handle_data(self, data):
        self.text += data


def topic_with(summary, word):
    return int(summary.topic_word[:, summary.vocabulary.index(word)].argmax())


@quick
@given(st.text(st.characters(), max_size=80) | st.text("铁路 a\u0301\x1b\n", max_size=80), st.integers(4, 30))
def test_lines_fit_and_lose_nothing(text, width):
    lines = wrap(text, width)
    assert all(columns(line) <= width for line in [*lines, shorten(text, width)])
    assert "".join(lines).replace(" ", "") == plain(text).replace(" ", "")
    assert not {unicodedata.category(character) for character in plain(text)} & {"Cc", "Cs", "Zl", "Zp"}


@quick
@given(
    st.lists(st.sampled_from([*THEMES[0], "The", ". ", "\n", "\n> ", "。", "铁路", " ", "x" * 40])), st.integers(1, 90)
)
def test_a_passage_fits_and_comes_from_the_text(summary, pieces, width):
    text = " ".join(pieces)
    passage = best_passage(text, summary.encoder, summary.word_scores[0], width)
    assert len(passage) <= width + 2
    letters = [[c for c in part if c.isalpha()] for part in (passage, text)]
    assert "".join(letters[0]) in "".join(letters[1])


def test_a_passage_is_whole_sentences_of_prose(summary):
    prose = "Dr. Smith said that the navy needs ships and sailors for the fleet."
    text = (
        f"Nothing happened at all on Monday.\n\nnavy=1|ships=2|sailors=3|fleet=4|anchor=5\n\n> {prose}\nSo it goes on."
    )
    assert best_passage(text, summary.encoder, summary.word_scores[topic_with(summary, "navy")], 70) == prose


def test_the_table_fits_and_holds_no_control_characters(any_summary):
    table = as_text(any_summary, 60)
    assert max(map(columns, table.splitlines())) <= 60
    assert table.replace("\n", "").isprintable()
    assert "1 with no usable words" in table
    assert all(words[0] in table for words in any_summary.top_words(1))


def test_the_rich_view_shows_markup_as_text(summary):
    page = Page(summary._repr_html_())
    assert "img" not in page.tags and "mark" in page.tags
    assert "<img src=x> $5 to $\\frac{" in page.text and "{{ 7 * 7 }}" in page.text and "\x1b" not in page.text


def test_a_topic_keeps_its_colour_at_every_level(summary):
    levels = [summary.at(k) for k in range(1, min(len(summary.tree), len(PALETTE)) + 1)]
    for coarse, fine in pairwise(levels):
        assert len(set(topic_colours(fine))) == fine.k
        for colour, themes in zip(topic_colours(coarse), coarse.parts, strict=True):
            assert set(fine.parts[topic_colours(fine).index(colour)]) <= set(themes)


def test_words_are_marked_with_their_topics(summary):
    marks = {text: topic for text, topic in marked(summary, "The Navy has no wheat.", range(3)) if topic is not None}
    assert marks == {"Navy": topic_with(summary, "navy"), "wheat": topic_with(summary, "wheat")}


def test_the_planted_mixture_is_the_most_diverse(summary):
    (found,) = diverse_excerpts(summary, 1)
    assert found.row == 90
    assert {topic for passage in found.passages for _, topic in passage} == {
        None,
        topic_with(summary, "navy"),
        topic_with(summary, "wheat"),
    }


@pytest.mark.parametrize("name", [name for name in plots.__all__ if name != "choice_of_k"])
def test_every_plot_draws_on_the_axes_given(any_summary, name):
    n, ax = len(any_summary.ids), Figure().add_subplot()
    extra = {"topic_words": [0], "topics_over_time": [np.arange(n)], "topics_by_group": [[ODD[:-1], None] * (n // 2)]}
    if any_summary.corpus is None and name in ("coverage_and_coherence", "diversity_spread"):
        with pytest.raises(InputError, match="needs the documents"):
            getattr(plots, name)(any_summary, ax=ax)
    else:
        assert getattr(plots, name)(any_summary, *extra.get(name, []), ax=ax) is ax
        assert ax.has_data() or ax.texts


def test_a_found_k_is_shown_with_its_evidence(summary):
    found = divtopic.summarize(divtopic.datasets.planted(k=4).corpus)
    assert "k = 4 was found" in repr(found) and "k = 4 was found" in found._repr_html_()
    assert "was found" not in repr(found.at(3))
    bars = plots.choice_of_k(found, ax=Figure().add_subplot()).patches
    assert [bar.get_height() for bar in bars] == found.choice.evidence.tolist()
    with pytest.raises(InputError, match="k=None"):
        plots.choice_of_k(summary)


def test_labels_are_drawn_as_written(summary):
    svg = ElementTree.fromstring(picture(plots.topic_shares, summary, svg=True))
    assert "<img src=x> $5 to $\\frac{ [31m 铁路" in "".join(svg.itertext())


def test_fifty_topics_have_labels_that_do_not_collide():
    fifty = divtopic.summarize(divtopic.datasets.planted(50, 500, 40, 500).corpus, 50, n_start_topics=52)
    ax = plots.topic_network(fifty, ax=Figure((8, 7.5)).add_subplot())
    boxes = [text.get_window_extent() for text in ax.texts]
    assert len(boxes) > 90 and all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_counts_and_shares_add_up_in_every_view(summary):
    edited = summary.drop(2)
    figures = [line.split()[:3] for line in as_text(edited, 100).splitlines() if line[:5].strip() in ("0", "1", "-")]
    assert [int(row[2]) for row in figures] == [*edited.sizes, edited.n_unplaced] and edited.n_unplaced > 25
    assert abs(sum(int(row[1][:-1]) for row in figures) - 100) <= 1
    drawn = "".join(ElementTree.fromstring(picture(plots.topic_shares, edited, svg=True)).itertext())
    for view in (as_text(edited, 100), Page(edited._repr_html_()).text, drawn):
        assert f"1 with no usable words, {edited.n_unplaced - 1} in dropped topics" in view


def test_a_summary_says_what_was_read_and_what_changed(summary, tmp_path):
    pd.DataFrame({"remark": [" ".join(THEMES[0])] * 40 + ["zeppelin hangar blimp"] * 9}).to_csv(tmp_path / "new.csv")
    new = summary.apply(tmp_path / "new.csv", text="remark")
    for view in (" ".join(repr(new).split()), Page(new._repr_html_()).text):
        assert "remark" in view and "No theme: 9 of 49" in view and "zeppelin" in view


def test_no_line_crosses_a_gap_in_time(summary):
    days = pd.Series(pd.date_range("2020-01-01", periods=92, freq="3D")).mask(lambda days: days.dt.month == 4)
    ax = plots.topics_over_time(summary, days, "month", ax=Figure().add_subplot())
    assert [line.get_xdata().tolist() for line in ax.lines[:2]] == [[0, 1, 2], [4, 5, 6, 7, 8]]
    assert np.allclose([bar.get_height() for bar in ax.patches][:3], -0.8 * np.array([11, 9, 11]) / 11)
    assert "10 undated" in ax.get_title("left")
    with pytest.raises(InputError, match="topics_by_group"):
        plots.topics_over_time(summary, "author")


def test_the_map_does_not_look_at_the_topics(summary):
    other = divtopic.summarize(summary.corpus.take(range(92)), 2)
    assert np.array_equal(document_places(other).xy, document_places(summary).xy)


def test_the_tree_of_a_small_corpus_has_no_leaf_for_a_dissolved_theme():
    summary = divtopic.summarize(divtopic.datasets.planted(3, n_documents=45, length=12).corpus, 3)
    n_themes = sum(map(bool, summary.fine_words(1)))
    axes = divtopic.plots.absorption_tree(summary)
    assert n_themes < len(summary.tree) and axes.spines["bottom"].get_bounds() == (0.5, n_themes + 0.5)
    assert [line.get_xdata()[0] for line in axes.lines] == [3]
