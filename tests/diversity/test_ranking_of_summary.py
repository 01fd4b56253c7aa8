"""Diversity in a summary's own themes."""

import numpy as np
import pytest

import divtopic
from divtopic import InputError

from .texts import SUBJECTS, TEXTS, VAN, subject_of


@pytest.fixture(scope="module")
def summary():
    return divtopic.summarize(TEXTS, 4)


def test_a_summary_without_documents_says_so_and_one_document_is_enough(summary, tmp_path):
    summary.save(tmp_path / "summary")
    with pytest.raises(InputError, match="needs the documents"):
        divtopic.load(tmp_path / "summary").diversity()
    assert "No evidence of two themes" in str(summary.apply(TEXTS[2:3]).diversity())
    assert summary.apply(["unheard gibberish", ""]).diversity().table().fits_no_theme.tolist() == [True, False]


def test_the_reasons_are_the_summarys_mentions_under_its_names(summary):
    sea, farm = summary.main_topic[[2, 5]].tolist()
    (found,) = summary.name({sea: "Ships"}).diversity().most_diverse()
    assert found.row == 0 and [theme.topic for theme in found.in_text_order] == [farm, sea]
    assert found.in_text_order[1].name == "Ships" and all(theme.marks for theme in found.themes)
    assert {(theme.topic, theme.quote) for theme in found.themes} == set(
        summary.quotes().query("row == 0")[["topic", "quote"]].itertuples(False)
    )


@pytest.mark.parametrize("by_summary", [False, True])
def test_a_quote_is_a_whole_sentence_unless_two_themes_share_it(summary, by_summary):
    sea, farm = (", and ".join(" ".join(SUBJECTS[name][at : at + 3]) for at in (0, 3)) for name in ("sea", "farm"))
    texts = [f"The {sea}. The {farm}.", f"The {sea}; the {farm}."]
    ranking = summary.apply(texts).diversity() if by_summary else divtopic.HiTR(4).fit(TEXTS).rank(texts)
    apart, together = ([theme.quote for theme in found.in_text_order] for found in ranking.explain())
    assert apart == [f"The {sea}.", f"The {farm}."] and list(map(subject_of, together)) == ["sea", "farm"]


def test_a_dropped_or_merged_theme_makes_nothing_diverse(summary):
    sea, tax, farm = summary.main_topic[[2, 3, 5]].tolist()
    for edited in summary.drop(sea), summary.merge([sea, farm]):
        assert edited.diversity().scores[0] < 1e-3 and not edited.diversity().most_diverse()
    assert summary.drop(tax).diversity().scores[0] == summary.diversity().scores[0] > 0.2


def test_fine_themes_serve_where_the_few_are_too_coarse(summary):
    (found,) = summary.at(1).diversity().most_diverse()
    assert found.row == 0 and [theme.topic for theme in found.themes] == [0, 0]
    assert [subject_of(theme.detail) for theme in found.in_text_order] == ["farm", "sea"]


def test_a_score_does_not_depend_on_the_batch(summary):
    scores = summary.diversity().scores
    assert np.array_equal(summary.apply(TEXTS[:9]).diversity().scores, scores[:9])


def test_outliers_and_non_answers_are_not_diverse(summary):
    ranking = summary.apply([VAN, "No comment", "", TEXTS[0]]).diversity()
    assert ranking.strangers.tolist() == [True, False, False, False] and np.flatnonzero(ranking.scores).tolist() == [3]
    assert [len(found.themes) for found in ranking.explain()] == [0, 0, 0, 2]


def test_a_code_that_matched_nothing_is_no_theme():
    codebook = {name: words[:3] for name, words in SUBJECTS.items()} | {"space": ["rocket"]}
    found = divtopic.summarize(TEXTS, codebook=codebook).diversity().most_diverse()[0]
    assert found.row == 0 and [theme.name for theme in found.in_text_order] == ["farm", "sea"]
