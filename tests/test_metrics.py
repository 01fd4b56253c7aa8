import subprocess
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from divtopic import Corpus, InputError, datasets, metrics
from divtopic.engines.inference import hide_tokens

PLANTED = datasets.planted(k=4, n_documents=300, length=40, n_words=80)
TOPICS, CORPUS = PLANTED.topic_word, PLANTED.corpus


def test_coherence_of_a_worked_case():
    counts = np.array([[1, 5, 0], [2, 1, 0], [1, 0, 1], [0, 0, 1], [0, 0, 0]])
    assert metrics.pmi([[0, 1]], counts) == pytest.approx(np.log(0.4 / (0.6 * 0.4)))
    assert metrics.npmi([[0, 2]], counts) == pytest.approx(np.log(0.2 / (0.6 * 0.4)) / -np.log(0.2))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(arrays(np.int8, st.tuples(st.integers(1, 140), st.just(6)), elements=st.integers(0, 2)))
def test_coherence_is_finite_and_ignores_the_other_topics(counts):
    words = [[0, 1, 2], [2, 3, 4], [5, 1, 3]]
    for score in (metrics.pmi, metrics.npmi):
        together = score(words, counts)
        assert np.isfinite(together).all()
        assert together == pytest.approx([score([own], counts)[0] for own in words])
    assert (np.abs(metrics.npmi(words, counts)) <= 1 + 1e-12).all()


def test_words_that_never_meet_never_score_above_chance():
    counts = sp.eye(1000, 3, format="csr")
    assert metrics.pmi([[0, 1]], counts) == 0
    assert metrics.npmi([[0, 1]], counts) == -1


def test_coherence_over_many_documents_matches_a_direct_count():
    holds = np.random.default_rng(0).random((70_001, 4)) < [0.5, 0.3, 0.1, 0.9]
    p = holds.mean(axis=0)
    expected = [np.log((holds[:, a] & holds[:, b]).mean() / p[a] / p[b]) for a, b in combinations(range(4), 2)]
    assert metrics.pmi([[0, 1, 2, 3]], holds) == pytest.approx(np.mean(expected))


def test_stored_zeros_and_split_entries_count_as_they_add_up_and_are_left_alone():
    counts = sp.csr_matrix(([1, 1, 1, 0, 1], [0, 0, 1, 0, 1], [0, 3, 5, 5]), shape=(3, 2))
    assert metrics.pmi([[0, 1]], counts) == pytest.approx(metrics.pmi([[0, 1]], [[2, 1], [0, 1], [0, 0]]))
    assert counts.data.tolist() == [1, 1, 1, 0, 1]


def test_weights_indices_and_strings_give_one_score():
    indices = np.argsort(-TOPICS, axis=1)[:, :10]
    expected = metrics.npmi(TOPICS * 7, CORPUS)
    assert metrics.npmi(indices, CORPUS.counts) == pytest.approx(expected)
    assert metrics.npmi(np.array(CORPUS.vocabulary)[indices].tolist(), CORPUS) == pytest.approx(expected)


@pytest.mark.parametrize(("score", "name"), [(metrics.pmi, "c_uci"), (metrics.npmi, "c_npmi")])
def test_coherence_matches_gensim_when_its_window_spans_the_document(score, name):
    gensim = pytest.importorskip("gensim")
    vocabulary = np.array(CORPUS.vocabulary)
    texts = [vocabulary[row.indices].tolist() for row in CORPUS.counts]
    words = vocabulary[np.argsort(-TOPICS, axis=1)[:, :10]].tolist()
    model = gensim.models.CoherenceModel(
        topics=words,
        texts=texts,
        dictionary=gensim.corpora.Dictionary(texts),
        coherence=name,
        window_size=100,
        processes=1,
    )
    assert score(words, CORPUS) == pytest.approx(model.get_coherence_per_topic(), abs=1e-6)


def test_perplexity_of_one_topic_is_that_of_its_smoothed_words():
    hidden = np.asarray(hide_tokens(CORPUS.counts)[1].sum(axis=0)).ravel()
    frequencies = np.asarray(CORPUS.counts.sum(axis=0)).ravel() + 1
    for training, background in [(None, 1 / 80), (CORPUS, frequencies / frequencies.sum())]:
        expected = np.exp(-hidden @ np.log(0.99 * TOPICS[0] + 0.01 * background) / hidden.sum())
        assert metrics.perplexity(TOPICS[:1], CORPUS, training) == pytest.approx(expected, rel=1e-4)


def test_perplexity_prefers_the_truth_and_survives_impossible_words():
    best = metrics.perplexity(TOPICS, CORPUS)
    assert best < metrics.perplexity(TOPICS[:3], CORPUS) < metrics.perplexity(np.eye(80)[:4], CORPUS) < np.inf
    assert metrics.perplexity(TOPICS * [[1], [10], [100], [5]], CORPUS, n_jobs=1) == pytest.approx(best)


def test_redundancy_and_overlap_of_worked_cases():
    assert metrics.redundancy([[1, 0, 0], [1, 1, 0], [0, 0, 1]]) == pytest.approx([0.5**0.5, 0.5**0.5, 0])
    assert metrics.redundancy([[1, 2]]) == 0
    assert metrics.matched_overlap([[1, 0, 0], [0, 1, 1], [0, 1, 0]], [[0, 0, 1], [1, 0, 0]]) == pytest.approx(
        [1, 0.5**0.5, 0]
    )
    assert metrics.stability([TOPICS[:2], TOPICS]) == pytest.approx(0.5)


def test_label_agreement_leaves_out_missing_labels_and_goes_by_position():
    labels = pd.Series(["a", "a", None, "b", np.nan], index=[4, 3, 2, 1, 0])
    assert metrics.label_agreement([1, 1, 1, 0, 0], labels) == 1
    assert metrics.label_agreement([0, 1, 0, 1], list("aabb")) == pytest.approx(0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.pmi(TOPICS[:, :50], CORPUS), "one vocabulary"),
        (lambda: metrics.pmi((TOPICS * 100).astype(int), CORPUS), "astype"),
        (lambda: metrics.pmi([[0, -1]], CORPUS), "indices"),
        (lambda: metrics.pmi([0, 1], CORPUS), "one topic"),
        (lambda: metrics.pmi([[0, 1], [2]], CORPUS), "same number"),
        (lambda: metrics.npmi([["a", "z"]], Corpus.from_counts([[1, 1]], ["a", "b"])), "'z'"),
        (lambda: metrics.npmi(TOPICS, ["some text", "more text"]), "from_texts"),
        (lambda: metrics.perplexity(-TOPICS, CORPUS), "negative"),
        (lambda: metrics.perplexity(TOPICS, np.zeros((3, 80))), "too few words"),
        (lambda: metrics.redundancy([[0, 0], [1, 1]]), "all zeros"),
        (lambda: metrics.label_agreement([0, 1], ["a"]), "one each"),
        (lambda: metrics.label_agreement([0, 1], [None, None]), "missing"),
        (lambda: metrics.stability([TOPICS]), "two or more"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_importing_metrics_loads_no_heavy_library():
    code = "import sys, divtopic.metrics; print(*{'sklearn', 'pandas'} & set(sys.modules))"
    assert not subprocess.check_output([sys.executable, "-c", code], text=True).strip()
