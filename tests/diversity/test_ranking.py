"""The top of the ranking: passages, quotes, strangers, views and saved models."""

import json
from pathlib import Path

import numpy as np
import pytest

import divtopic
from divtopic import HiTR
from divtopic.diversity.ranking import Explanation, Explanations, Theme
from divtopic.diversity.recipe import Recipe

from .texts import COMMON, SUBJECTS, TEXTS, VAN, pile, sentence, subject_of

SAVED = Path(__file__).parents[1] / "saved"


@pytest.fixture(scope="module")
def hitr():
    return HiTR().fit(TEXTS)


def test_the_mix_comes_first_and_each_quote_is_about_its_theme(hitr):
    (found,) = hitr.most_diverse(TEXTS)
    assert found.row == 0 and [subject_of(theme.quote) for theme in found.in_text_order] == ["farm", "sea"]
    for theme in found.themes:
        assert subject_of(theme.name) == subject_of(theme.quote) and 0.4 < theme.share < 0.6
        assert TEXTS[0][theme.start :].startswith(theme.quote) and theme.quote[0].isupper() and theme.quote[-1] == "."
        assert theme.marks and all(subject_of(theme.quote[slice(*mark)]) for mark in theme.marks)


def test_a_passage_on_each_theme_outscores_the_same_words_scattered(hitr):
    words = TEXTS[0].split()
    woven = " ".join(word for pair in zip(words[:24], words[24:], strict=True) for word in pair)
    together, scattered = hitr.explain([TEXTS[0], woven])
    assert together.score > scattered.score + 0.1 > 0.1


def test_woven_sets_what_scattered_themes_count_for():
    woven = ["Navy wheat ship cattle fleet harvest anchor tractor"]
    less, more = (HiTR(4, recipe=Recipe(woven=part)).fit(TEXTS).diversity(woven)[0] for part in (0.25, 1))
    assert more == pytest.approx(4 * less) and more > 0.3


def test_one_word_is_not_a_theme(hitr):
    ranking = hitr.rank(["Navy ship sailor fleet tariff."])
    assert not ranking.most_diverse() and subject_of(ranking.explain(0)[0].themes[0].name) == "sea"


def test_a_stranger_is_listed_apart_and_is_never_diverse(hitr):
    ranking = hitr.rank([*TEXTS, "", "Quite unheard gibberish"])
    assert np.flatnonzero(ranking.strangers).tolist() == [1, len(TEXTS) + 1] and ranking.scores[1] == 0
    assert {(found.row, found.opening, len(found.themes)) for found in ranking.strangest()} >= {(1, VAN, 0)}
    assert "2 fit no theme" in str(ranking) and "gearbox" in ranking._repr_html_()
    assert not HiTR(recipe=Recipe(strangers=False)).fit(TEXTS).rank(TEXTS).strangers.any()


def test_long_documents_are_quoted_briefly():
    texts = pile(40, sentences=60)
    found = HiTR().fit(texts).most_diverse(texts)[0]
    assert found.row == 0 and [subject_of(theme.quote) for theme in found.in_text_order] == ["farm", "sea"]
    assert all(len(theme.quote) < 550 for theme in found.themes)


def test_a_text_scores_the_same_alone_and_after_saving(hitr, tmp_path):
    hitr.save(tmp_path / "hitr")
    loaded = divtopic.load(tmp_path / "hitr").rank(TEXTS)
    assert np.array_equal(loaded.scores, hitr.diversity(TEXTS)) and loaded.scores[0] == hitr.diversity(TEXTS[:1])[0]
    assert loaded.most_diverse() == hitr.most_diverse(TEXTS) and loaded.strangers[1]


def test_a_format_1_file_scores_as_it_did_and_gives_quotes(tmp_path):
    expected, old = json.loads((SAVED / "expected-1.json").read_text()), divtopic.load(SAVED / "hitr-1.divtopic")
    old.save(tmp_path / "again")
    for model in old, divtopic.load(tmp_path / "again"):
        assert np.allclose(model.diversity(expected["texts"]), expected["scores"], atol=0.01)
    (found,) = old.most_diverse(expected["texts"])
    assert [theme.quote.strip(";") for theme in found.in_text_order] == expected["texts"][1].split("; ")


def test_vectors_shape_the_topics_and_are_not_needed_afterwards():
    vectors = np.random.default_rng(0).normal(np.eye(4)[np.arange(len(TEXTS)) % 4], 0.2)
    with_vectors = HiTR(embeddings=vectors).fit(TEXTS)
    assert not np.array_equal(with_vectors.components_, HiTR().fit(TEXTS).components_)
    assert with_vectors.most_diverse(TEXTS[:9])[0].row == 0


def test_tables_have_a_row_for_each_document_or_theme(hitr):
    ranking = hitr.rank(dict(zip("abc", TEXTS[2::-1], strict=True)))
    table, themes = ranking.table(), ranking.explain().table()
    assert table.id.tolist() == list("abc") and table.fits_no_theme.tolist() == [False, True, False]
    assert table["rank"].fillna(0).tolist() == [0, 0, 1] and subject_of(table.quotes[2].split(" | ")[1]) == "sea"
    assert themes.id.tolist() == list("abcc") and themes.quote[1] == VAN


def test_the_users_text_stays_text():
    nasty = "<script>\x1b[2J\ud83d"
    found = Explanations([Explanation(0, nasty, 0.1, 50, [Theme(nasty, 1, [nasty], [0], nasty, 0, [(0, 8)], nasty)])])
    for view in str(found), found._repr_html_():
        assert "\x1b" not in view and view.encode()
    assert "<script" not in found._repr_html_() and found._repr_html_().count("&lt;script&gt;") == 4


def test_common_words_alone_make_no_theme(hitr):
    (found,) = hitr.explain([" ".join(COMMON)])
    assert found.stranger and found.score == 0 and found.opening.startswith("report")


@pytest.mark.parametrize("n_subjects", [2, 4])
def test_a_document_on_every_theme_is_diverse_and_no_stranger(n_subjects):
    rng, subjects = np.random.default_rng(0), [*SUBJECTS][:n_subjects]
    texts = [
        " ".join(sentence(subject, rng) for subject in subjects),
        *(sentence(one, rng, 20) for one in subjects * 40),
    ]
    found = HiTR().fit(texts).most_diverse(texts)[0]
    assert found.row == 0 and [subject_of(theme.quote) for theme in found.in_text_order] == subjects


def test_the_posters_recipe_gives_quotes_too():
    found = HiTR(4, recipe="poster").fit(TEXTS).most_diverse(TEXTS)[0]
    assert found.row == 0 and [subject_of(theme.quote) for theme in found.in_text_order] == ["farm", "sea"]


def test_one_word_in_another_sense_makes_no_theme(hitr):
    plain = TEXTS[3]
    one, several = hitr.explain([f"{plain} Anchor, anchor and anchor.", f"{plain} Anchor, fleet, ship, navy, sailor."])
    assert [subject_of(theme.name) for theme in one.themes] == ["tax"]
    assert [subject_of(theme.name) for theme in several.in_text_order] == ["tax", "sea"]


def test_a_format_2_file_ranks_as_it_did():
    expected, old = json.loads((SAVED / "expected-hitr-2.json").read_text()), divtopic.load(SAVED / "hitr-2.divtopic")
    ranking = old.rank(expected["texts"])
    assert (
        np.allclose(ranking.scores, expected["scores"], atol=0.15)
        and ranking.strangers.tolist() == expected["strangers"]
    )
    assert [[subject_of(theme.quote) for theme in found.in_text_order] for found in ranking.most_diverse()] == [
        ["farm", "tax"],
        ["school", "sea"],
    ]
    assert old.n_topics == [8, 4] and len(old.components_) == 12
