"""The plots, on ordinary and on awkward summaries."""

import io
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import divtopic
from divtopic import InputError, plots

from .conftest import ODD, answers

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")
OF_A_SUMMARY = ["absorption_tree", "coverage_and_coherence", "diversity_spread", "document_map", "learning_curves"]
OF_A_SUMMARY += ["token_flow", "topic_levels", "topic_network", "topic_shares", "topic_words"]
OF_A_SUMMARY += ["topics_by_group", "topics_over_time"]


def new_axes(size=(8, 4)):
    return Figure(size).add_subplot()


def arguments(name, n):
    return {"topic_words": [0], "topics_over_time": [np.arange(n)], "topics_by_group": [[ODD, None] * (n // 2)]}.get(
        name, []
    )


def test_every_plot_draws_on_the_axes_given(any_summary):
    for name in OF_A_SUMMARY:
        ax = new_axes()
        if any_summary.corpus is None and name in ("coverage_and_coherence", "diversity_spread", "document_map"):
            with pytest.raises(InputError, match="needs the documents"):
                getattr(plots, name)(any_summary, ax=ax)
        else:
            assert getattr(plots, name)(any_summary, *arguments(name, len(any_summary.ids)), ax=ax) is ax
            assert ax.has_data(), name


@pytest.mark.parametrize("name", [name for name in plots.__all__ if name != "learning_curves"])
def test_an_estimator_is_refused_in_words(name):
    with pytest.raises(InputError, match="summary"):
        getattr(plots, name)(divtopic.DivPLSA(3), *arguments(name, 2))


def test_shares_are_drawn_with_their_counts_and_labels_as_written(summary):
    ax, file = plots.topic_shares(summary, ax=new_axes()), io.BytesIO()
    assert np.allclose([bar.get_width() for bar in ax.patches][:3], sorted(summary.prevalence()["share"])[::-1])
    with mpl.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(file, format="svg")
    drawn = " ".join("".join(ElementTree.fromstring(file.getvalue()).itertext()).split())
    assert ODD in drawn and "60 of 178" in drawn


def test_a_figure_of_our_own_has_no_background(summary):
    import matplotlib.pyplot as plt

    figure, file = plots.topic_shares(summary).figure, io.BytesIO()
    figure.savefig(file, format="png", dpi=20)
    plt.close(figure)
    assert np.median(plt.imread(io.BytesIO(file.getvalue()))[..., 3]) == 0


def test_no_line_crosses_a_gap_and_a_thin_period_sets_no_scale(summary):
    days = pd.Series(pd.to_datetime(["2026-01-05"] * 60 + ["2026-02-05"] * 60 + ["2026-04-05"] + ["2026-05-05"] * 59))
    ax = plots.topics_over_time(summary, days.tolist(), "month", ax=new_axes())
    assert [line.get_xdata().tolist() for line in ax.lines[:2]] == [[0, 1], [3, 4]]
    assert "A full row is 50%" in ax.get_xlabel()
    with pytest.raises(InputError, match="topics_by_group"):
        plots.topics_over_time(summary, "site")


def test_tables_are_drawn_at_their_values(summary):
    effects, drivers = summary.effects("site"), summary.drivers("stars")
    assert np.allclose(
        sorted(effects.plot(ax=new_axes()).collections[-1].get_offsets()[:, 0]), sorted(100 * effects["estimate"])
    )
    assert np.allclose(drivers.plot(ax=new_axes()).collections[-1].get_offsets(), drivers[["share", "estimate"]])
    later = summary.apply(answers([1] * 70 + [0, 2] * 10))
    assert np.allclose(
        [line.get_xdata()[1] for line in later.change.plot(ax=new_axes()).lines], later.prevalence()["share"]
    )
    assert [len(line.get_xdata()) for line in plots.history_plot(later.history(), new_axes()).lines] == [2] * 3


def test_a_found_k_is_shown_with_its_evidence(summary):
    found = divtopic.summarize(divtopic.datasets.planted(k=4).corpus)
    assert [
        bar.get_height() for bar in plots.choice_of_k(found, ax=new_axes()).patches
    ] == found.choice.evidence.tolist()
    with pytest.raises(InputError, match="k=None"):
        plots.choice_of_k(summary)


def test_fifty_themes_have_labels_that_do_not_collide():
    fifty = divtopic.summarize(divtopic.datasets.planted(50, 500, 40, 500).corpus, 50)
    boxes = [text.get_window_extent() for text in plots.topic_network(fifty, ax=new_axes((8, 8))).texts]
    assert len(boxes) >= 48 and all(box.count_overlaps(boxes) == 1 for box in boxes)
