"""The top of the diversity ranking: passages, quotes, strangers, views, and the same ranking in a summary."""

import gc
import json
import weakref
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import divtopic
from divtopic import Corpus, HiTR, InputError
from divtopic.analysis.diversity import diversity_of
from divtopic.diversity import passages, ranker
from divtopic.diversity.reasons import Explanation, Explanations, Theme
from divtopic.diversity.recipe import Recipe

SUBJECTS = {
    "sea": "navy ship sailor fleet harbour anchor admiral cruiser voyage captain".split(),
    "tax": "tariff revenue budget deficit treasury debt customs income payment audit".split(),
    "school": "teacher pupil lesson exam classroom college textbook student diploma homework".split(),
    "farm": "wheat cattle harvest tractor barn orchard pasture barley plough dairy".split(),
}
COMMON = "report country matter question season people".split()
VAN = "My van stalls uphill; its gearbox grinds, the clutch slips and the radiator leaks near a harbour exam."


def sentence(subject, rng, n=10):
    return " ".join([*rng.choice(SUBJECTS[subject], n), *rng.choice(COMMON, 2)]).capitalize() + "."


def pile(n=240, sentences=2):
    rng = np.random.default_rng(0)
    plain = [" ".join(sentence(subject, rng) for _ in range(sentences)) for subject in [*SUBJECTS] * (n // 4)]
    return [" ".join(sentence(subject, rng) for subject in ("farm", "sea") for _ in range(sentences)), VAN, *plain]


TEXTS = pile()


@pytest.fixture(scope="module")
def hitr():
    return HiTR().fit(TEXTS)


@pytest.fixture(scope="module")
def summary():
    return divtopic.summarize(TEXTS, 4)


def subject_of(text):
    (subject,) = {name for name, words in SUBJECTS.items() if any(word in text.lower() for word in words)}
    return subject


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 30), st.integers(1, 4), st.integers(0, 1000))
def test_the_path_earns_the_best_total_and_the_gain_is_over_one_topic(n_words, n_topics, seed):
    evidence = np.random.default_rng(seed).normal(0, 4, (n_words, n_topics)).astype(np.float32)

    def best_total(columns):
        best = np.zeros(columns.shape[1] + 1)
        for row in columns:
            best = np.maximum(best, best.max() - passages.CHANGE_PRICE) + np.append(row, 0)
        return best.max()

    path = np.empty(n_words, np.int64)
    gain = passages._best_path(np.arange(n_words), np.ones(n_words), evidence, path)
    earned = np.pad(evidence, ((0, 0), (0, 1)))[range(n_words), path].sum()
    assert np.isclose(earned - passages.CHANGE_PRICE * np.count_nonzero(np.diff(path)), best_total(evidence), atol=1e-3)
    assert np.isclose(gain, best_total(evidence) - max(best_total(one[:, None]) for one in evidence.T), atol=1e-3)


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
    assert together.score > scattered.score + 0.1 > 0.2
    for before, after in pairwise(scattered.in_text_order):
        assert before.start + len(before.quote) <= after.start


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


def test_a_large_corpus_is_sampled_and_every_document_is_still_scored(monkeypatch):
    monkeypatch.setattr(ranker, "MOST_SAMPLED", 150)
    monkeypatch.setattr(ranker, "MOST_READ_IN_ORDER", 20)
    ranking = divtopic.summarize(TEXTS, 4).diversity()
    assert np.array_equal(ranking.scores, HiTR().fit(TEXTS).diversity(TEXTS)) and ranking.most_diverse()[0].row == 0


def test_a_text_scores_the_same_alone_and_after_saving(hitr, tmp_path):
    hitr.save(tmp_path / "hitr")
    loaded = divtopic.load(tmp_path / "hitr").rank(TEXTS)
    assert np.array_equal(loaded.scores, hitr.diversity(TEXTS)) and loaded.scores[0] == hitr.diversity(TEXTS[:1])[0]
    assert loaded.most_diverse() == hitr.most_diverse(TEXTS) and loaded.strangers[1]


def test_a_format_1_file_scores_as_it_did_and_gives_quotes(tmp_path):
    saved = Path(__file__).parent / "saved"
    expected, old = json.loads((saved / "expected-1.json").read_text()), divtopic.load(saved / "hitr-1.divtopic")
    old.save(tmp_path / "again")
    for model in old, divtopic.load(tmp_path / "again"):
        assert np.allclose(model.diversity(expected["texts"]), expected["scores"], atol=0.01)
    (found,) = old.most_diverse(expected["texts"])
    assert [theme.quote for theme in found.in_text_order] == expected["texts"][1].split("; ")


def test_vectors_shape_the_topics_and_are_not_needed_afterwards():
    vectors = np.eye(3)[np.arange(len(TEXTS)) % 3] + 0.01
    with_vectors = HiTR(embeddings=vectors).fit(TEXTS)
    assert not np.allclose(with_vectors.components_, HiTR().fit(TEXTS).components_, atol=1e-3)
    assert with_vectors.most_diverse(TEXTS[:9])[0].row == 0


def test_a_summary_gives_the_same_ranking_in_its_own_names(hitr, summary):
    ranking, sea = summary.diversity(), int(summary.main_topic[2])
    assert np.array_equal(ranking.scores, hitr.diversity(TEXTS))
    farm, navy = summary.name({sea: "Ships"}).diversity().most_diverse()[0].in_text_order
    assert (navy.topic, navy.name) == (sea, "Ships") and farm.topic == summary.main_topic[5]
    assert [farm.quote, navy.quote] == [theme.quote for theme in hitr.most_diverse(TEXTS)[0].in_text_order]


def test_edits_rename_the_reasons_and_keep_the_scores(summary):
    sea, farm = summary.main_topic[[2, 5]].tolist()
    merged, dropped = summary.merge([sea, farm]).diversity(), summary.drop(sea).diversity()
    assert merged._reasoner is dropped._reasoner and np.array_equal(merged.scores, summary.diversity().scores)
    first, second = merged.most_diverse()[0].in_text_order
    assert first.topic == second.topic and [subject_of(first.detail), subject_of(second.detail)] == ["farm", "sea"]
    assert dropped.most_diverse()[0].in_text_order[1].topic == -1


def test_the_kept_scores_go_with_their_corpus():
    corpus = Corpus.from_texts(TEXTS[:40])
    divtopic.summarize(corpus, 2).diversity().most_diverse()
    alive = weakref.ref(corpus)
    del corpus
    gc.collect()
    assert alive() is None


def test_a_summary_without_documents_says_so_and_one_document_is_enough(summary, tmp_path):
    summary.save(tmp_path / "summary")
    with pytest.raises(InputError, match="needs the documents"):
        divtopic.load(tmp_path / "summary").diversity()
    assert "No evidence of two themes" in str(summary.apply(TEXTS[2:3]).diversity())
    assert summary.apply(["unheard gibberish", ""]).diversity().table().fits_no_theme.tolist() == [True, False]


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


def test_a_subject_that_the_summary_lacks_keeps_its_own_name():
    without_farms = divtopic.summarize([text for text in TEXTS[2:] if subject_of(text) != "farm"] + TEXTS[5:14:4], 3)
    farm, navy = without_farms.apply(TEXTS[:1] + TEXTS[2:]).diversity().explain(0)[0].in_text_order
    assert farm.topic == -1 and subject_of(farm.title) == "farm" and navy.topic == without_farms.main_topic[0]


def test_a_misfit_of_the_summary_is_never_called_diverse(summary):
    misfit = np.where(np.arange(len(TEXTS)) == 0, np.inf, summary.misfit)
    ranking = diversity_of(replace(summary.assignment, misfit=misfit))
    assert ranking.strangers[0] and ranking.scores[0] == 0 and not ranking.most_diverse()
    assert summary.diversity().most_diverse()[0].row == 0


def test_one_word_in_another_sense_makes_no_theme(hitr):
    plain = TEXTS[3]
    one, several = hitr.explain([f"{plain} Anchor, anchor and anchor.", f"{plain} Anchor, fleet, ship, navy, sailor."])
    assert [subject_of(theme.name) for theme in one.themes] == ["tax"]
    assert [subject_of(theme.name) for theme in several.in_text_order] == ["tax", "sea"]


@pytest.mark.parametrize(("n_documents", "n_themes"), [(1, 2), (3, 1)])
def test_a_passage_that_other_documents_have_word_for_word_is_no_theme(hitr, n_documents, n_themes):
    footer = "Wheat, cattle, harvest, tractor, barn, orchard, pasture and barley."
    texts = [f"{text} {footer}" for text in TEXTS[2 : 2 + n_documents]] + TEXTS[10:40]
    assert len(hitr.rank(texts).explain(0)[0].themes) == n_themes


def test_one_subject_in_two_languages_is_no_mix():
    rng, french = np.random.default_rng(0), "navire marin flotte ancre amiral croiseur capitaine voile quai".split()

    def in_french(n):
        return " ".join(f"Nous avons le {a} et une {b} dans les {c}." for a, b, c in rng.choice(french, (n, 3)))

    both = f"{sentence('sea', rng)} {in_french(4)}"
    english = [f"It is about the {text}" for text in TEXTS[2:]]
    texts = [both, f"It is about the {TEXTS[0]}", *english, *(in_french(6) for _ in range(60))]
    ranking = HiTR().fit(texts).rank(texts)
    assert ranking.scores[0] > 0.1 and [found.row for found in ranking.most_diverse()] == [1]
