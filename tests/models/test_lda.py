"""LDA and the paper's DivLDA, against planted topics."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.optimize import linear_sum_assignment
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer

from divtopic import LDA, DivLDA, InputError, datasets

PLANTED = datasets.planted(4, n_documents=600, length=60, n_words=200, random_state=1)

COUNTS = PLANTED.corpus.counts

both_models = pytest.mark.parametrize(
    "make",
    [partial(LDA, max_iter=120), DivLDA, partial(DivLDA, recipe="paper", n_start_topics=16)],
    ids=["LDA", "guided", "paper"],
)


def overlaps(first, second):
    return np.sqrt(first) @ np.sqrt(second).T


def fitted_topics(model):
    return clone(model).fit(COUNTS).components_


@both_models
def test_planted_topics_and_mixes_are_recovered(make):
    model = make(4).fit(PLANTED.corpus)
    overlap = overlaps(PLANTED.topic_word, model.components_)
    true, found = linear_sum_assignment(-overlap)
    assert overlap[true, found].min() > 0.95
    assert np.abs(model.transform(PLANTED.corpus)[:, found] - PLANTED.doc_topic).mean() < 0.06
    assert model.topic_sizes_.sum() == COUNTS.sum()


def test_the_learned_prior_follows_the_order_of_the_topics():
    rng, alpha = np.random.default_rng(0), np.array([0.8, 0.3, 0.1])
    counts = rng.multinomial(60, rng.dirichlet(alpha, 800) @ np.kron(np.eye(3), np.full(10, 0.1)))
    assert LDA(3, max_iter=200).fit(counts).doc_topic_prior_ == pytest.approx(alpha, rel=0.2)


def test_numbers_fix_the_priors_and_topics_follow_equation_14():
    model = LDA(3, doc_topic_prior=0.7, topic_word_prior=0.5, max_iter=60).fit(COUNTS)
    counts = model.components_ * (model.topic_sizes_[:, None] + 200 * 0.5) - 0.5
    assert model.doc_topic_prior_.tolist() == [0.7] * 3
    assert model.n_iter_ == 60
    assert counts == pytest.approx(counts.round(), abs=1e-3)
    assert counts.sum(axis=0) == pytest.approx(COUNTS.toarray().sum(axis=0), abs=1e-3)


@both_models
def test_transform_depends_on_the_document_alone(make):
    model = make(4).fit(COUNTS)
    together = model.transform(COUNTS)
    assert np.array_equal(together, model.transform(COUNTS))
    assert np.array_equal(together[[17]], model.transform(COUNTS[17]))
    assert np.array_equal(together[::-1], model.transform(COUNTS[::-1]))
    assert model.transform(np.zeros((1, 200))).sum() == pytest.approx(1)


@both_models
def test_one_seed_gives_one_result_at_any_n_jobs_and_from_two_threads(make):
    counts = datasets.planted(4, n_documents=2500, length=80, n_words=200).corpus.counts  # Enough for several tiles.
    with ThreadPoolExecutor(2) as pool:
        one, three = pool.map(lambda n_jobs: make(4, n_jobs=n_jobs).fit(counts).components_, [1, 3])
    assert np.array_equal(one, three)
    assert not np.array_equal(one, make(4, random_state=1).fit(counts).components_)


@both_models
def test_fractional_counts_are_refused_and_whole_floats_are_not(make):
    weights = TfidfTransformer().fit_transform(COUNTS)
    with pytest.raises(InputError, match=r"whole counts.*PLSA"):
        make(4).fit(weights)
    model = make(4).fit(COUNTS.astype(np.float32))
    assert np.array_equal(model.components_, fitted_topics(make(4)))
    with pytest.raises(InputError, match="whole counts"):
        model.transform(weights)


def test_a_narrow_input_type_does_not_wrap_and_is_left_alone():
    counts = sp.csr_matrix(np.full((300, 3), 255, np.uint8))
    assert LDA(2, max_iter=2).fit(counts).topic_sizes_.sum() == 300 * 3 * 255
    assert (counts.data == 255).all()


def test_more_tokens_than_memory_are_refused_at_once():
    with pytest.raises(InputError, match="GB"):
        LDA(2).fit(np.full((300, 300), 2**31 - 1))


@both_models
@pytest.mark.parametrize("option", ["doc_topic_prior", "topic_word_prior", "max_iter"])
@pytest.mark.parametrize("value", [0, -1, np.nan, np.inf, "auto"])
def test_a_bad_option_is_named(make, option, value):
    with pytest.raises(InputError, match=option):
        make(2, **{option: value}).fit(COUNTS)


@both_models
@pytest.mark.parametrize("counts", [[[1]], [[3, 1, 2]], [[2, 1, 0]] * 5, np.eye(5), [[0, 0], [1, 0]]])
def test_tiny_corpora_give_proper_distributions(make, counts):
    model = make(3).fit(counts)
    assert model.components_.sum(axis=1) == pytest.approx([1] * 3)
    assert model.transform(counts).sum(axis=1) == pytest.approx([1] * len(counts))


@both_models
def test_surplus_topics_are_neither_empty_nor_copies(make):
    model = make(12).fit(COUNTS)
    assert model.topic_sizes_.min() > 0
    assert len({frozenset(np.argsort(-topic)[:10]) for topic in model.components_}) == 12


def test_a_numeric_gamma_walks_at_that_gamma_for_every_sweep_after_the_warm_up():
    record = DivLDA(n_start_topics=6, gamma=0.5, warm_up=30, max_iter=150).fit(COUNTS).record_
    assert record.gamma == [None] * 30 + [0.5] * 120


def test_a_numeric_gamma_absorbs_surplus_topics_and_n_topics_picks_the_largest():
    model = DivLDA(n_start_topics=12, gamma=1.5, max_iter=250).fit(COUNTS)
    assert len(model.components_) < 12
    assert overlaps(PLANTED.topic_word, model.components_).max(axis=1).min() > 0.9
    largest = clone(model).set_params(n_topics=2).fit(COUNTS)
    assert np.array_equal(largest.components_, model.components_[:2])
    assert np.array_equal(largest.doc_topic_prior_, model.doc_topic_prior_[:2])
