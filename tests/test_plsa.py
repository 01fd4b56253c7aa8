"""The EM engine, the walk and the two PLSA estimators, against the equations and planted topics."""

from functools import partial

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from divtopic import LDA, PLSA, DivPLSA, InputError, datasets, metrics
from divtopic.base.runtime import Threads
from divtopic.base.shards import Shards
from divtopic.engines.em import EM, doc_mixes, weighted_logs
from divtopic.walk.transitions import cosine_network, reinforced_transitions

quick = settings(max_examples=25, derandomize=True, deadline=None)
seeds = st.integers(0, 2**32 - 1)


def rows_to_one(matrix):
    return matrix / matrix.sum(axis=1, keepdims=True)


@pytest.fixture(scope="module")
def planted():
    return datasets.planted(5, n_documents=2500, length=80, n_words=800, random_state=3)


@quick
@given(
    seeds,
    st.sampled_from([1, 3, 15, 16, 17, 40]),
    st.booleans(),
    st.sampled_from([150, 10**6]),
)
def test_steps_follow_the_equations(seed, k, walks, block_cells):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(0.6, (20, 70)) + np.eye(20, 70)
    counts[:, -1] = 0  # A word that never occurs.
    mixes, topics = np.full((20, k), 1 / k), rng.dirichlet(np.ones(70), k)
    transitions = rng.dirichlet(np.ones(k), k) if walks else np.eye(k)
    with Threads(2) as threads:
        engine = EM(Shards.of(sp.csr_matrix(counts), threads, block_cells), topics)
        for _ in range(3):
            joint = mixes[:, :, None] * topics
            probability = joint.sum(axis=1) + 1e-300
            shares = np.einsum("dw,djw,jk->dkw", counts / probability, joint, transitions)
            likelihood = engine.step(transitions if walks else None)
            assert likelihood == pytest.approx((counts * np.log(probability)).sum() / counts.sum(), rel=1e-5)
            mixes, topics = rows_to_one(shares.sum(axis=2)), rows_to_one(shares.sum(axis=0))
        np.testing.assert_allclose(engine.topic_word_counts(), shares.sum(axis=0), rtol=1e-3, atol=1e-6)
        np.testing.assert_allclose(engine.sizes, shares.sum(axis=(0, 2)), rtol=1e-4)
        np.testing.assert_allclose(engine.blocks.rows(doc_mixes), mixes, rtol=1e-3, atol=1e-6)


def test_the_fast_logarithm_is_exact_to_float32():
    for value in np.geomspace(1e-30, 1, 400, dtype=np.float32):
        assert weighted_logs(np.ones(1, np.float32), np.array([value])) == pytest.approx(
            np.log(value), rel=1e-6, abs=1e-7
        )


@quick
@given(seeds, st.integers(1, 12), st.floats(0, 60), st.floats(0.01, 0.99), st.booleans())
def test_transitions_are_probabilities_and_never_lead_to_a_dead_topic(seed, k, gamma, alpha, count_self):
    rng = np.random.default_rng(seed)
    counts = np.vstack([rng.poisson(0.3, (k, 10)) * 1e6 + np.eye(k, 10) + 1e-3, np.zeros(10)])
    transitions = reinforced_transitions(cosine_network(counts), counts.sum(axis=1), gamma + 0.1, alpha, count_self)
    np.testing.assert_allclose(transitions.sum(axis=1), 1)
    assert transitions.min() >= 0
    assert not transitions[:-1, -1].any()


def test_leaving_the_self_link_out_offers_alpha_to_the_neighbours():
    network = np.array([[1, 0.3, 0.1], [0.3, 1, 0.2], [0.1, 0.2, 1]])
    transitions = reinforced_transitions(network, np.array([1.0, 2, 4]), gamma=1, alpha=0.2, count_self=False)
    np.testing.assert_allclose(transitions[0], np.array([0.8, 0.15 * 2, 0.05 * 4]) / 1.3)


def test_plsa_never_loses_likelihood_and_stops_when_it_stalls(planted):
    model = PLSA(5).fit(planted.corpus)
    assert np.diff(model.record_.log_likelihood).min() > -1e-6
    assert 10 < model.n_iter_ < 200
    assert PLSA(5, max_iter=15, tol=0).fit(planted.corpus).n_iter_ == 15


@pytest.mark.parametrize(
    "model", [PLSA(20, max_iter=10), DivPLSA(5), DivPLSA(), DivPLSA(gamma=1.5, warm_up=3, max_iter=20)]
)
def test_one_seed_gives_the_same_bits_on_any_threads(planted, model):
    fits = [model.set_params(n_jobs=n).fit(planted.corpus).components_ for n in (1, 2, 5)]
    assert np.array_equal(fits[0], fits[1])
    assert np.array_equal(fits[0], fits[2])


@pytest.mark.parametrize("make", [partial(PLSA, tol=0), LDA], ids=["PLSA", "LDA"])
def test_early_steps_on_a_sample_count_as_steps_and_find_the_topics(make, tmp_path):
    truth = datasets.planted(3, n_documents=8400, length=30, n_words=300, random_state=1)
    model = make(3, max_iter=90, n_jobs=1).fit(truth.corpus, checkpoint=tmp_path / "c")
    assert model.n_iter_ == 90 and np.isnan(model.record_.log_likelihood).tolist() == [True] * 40 + [False] * 50
    assert (np.sqrt(truth.topic_word) @ np.sqrt(model.components_).T).max(axis=1).min() > 0.97
    for checkpoint in None, tmp_path / "c":
        again = make(3, max_iter=90, n_jobs=3).fit(truth.corpus, checkpoint=checkpoint)
        assert np.array_equal(again.components_, model.components_) and again.n_iter_ == 90


def test_the_steered_walk_recovers_planted_topics_and_keeps_its_record(planted):
    model = DivPLSA(5, n_start_topics=14).fit(planted.corpus)
    assert (np.sqrt(planted.topic_word) @ np.sqrt(model.components_).T).max(axis=1).min() > 0.95
    record = model.record_
    assert sorted([topic for _, topic, _ in record.absorptions] + record.alive.tolist()) == list(range(14))
    assert len(record.sizes) == len(record.log_likelihood) == model.n_iter_
    for step, topic, parent in record.absorptions:
        assert record.sizes[step + 1][topic] == 0 < record.sizes[step + 1][parent]
    twins = cosine_network(record.fine_counts)
    assert np.median([twins[topic, parent] for _, topic, parent in record.absorptions]) > 2 * np.median(twins)


@pytest.mark.parametrize("k", [1, 2, 3, 5])
def test_equal_topics_that_share_no_word_still_end_at_k(k):
    counts = np.kron(np.eye(6), np.full((10, 8), 3))
    assert DivPLSA(k).fit(counts).components_.shape == (k, 48)


def test_a_numeric_gamma_keeps_the_largest_survivors(planted):
    options = {"gamma": 0.5, "n_start_topics": 8, "warm_up": 10, "max_iter": 30}
    every, top = DivPLSA(**options).fit(planted.corpus), DivPLSA(3, **options).fit(planted.corpus)
    assert len(every.components_) == 8
    assert np.array_equal(top.components_, every.components_[:3])
    assert every.record_.gamma == [None] * 10 + [0.5] * 20


@pytest.mark.parametrize(("k", "n_documents", "length"), [(2, 300, 40), (4, 800, 20), (11, 2500, 60)])
def test_the_number_of_planted_topics_is_found(k, n_documents, length):
    model = DivPLSA().fit(datasets.planted(k, n_documents, length, n_words=900, random_state=k).corpus)
    assert len(model.components_) == k
    assert model.choice_.clear


def test_the_right_topics_predict_best(planted):
    counts = planted.corpus.counts
    right, few = DivPLSA(5).fit(counts[:2000]), DivPLSA(2).fit(counts[:2000])
    assert right.score(counts[2000:]) > few.score(counts[2000:])
    assert metrics.perplexity(right.components_, counts[2000:]) < 1.05 * metrics.perplexity(
        planted.topic_word, counts[2000:]
    )


@pytest.mark.parametrize(
    ("model", "counts", "message"),
    [
        (PLSA(0), [[1, 2]], "n_topics"),
        (PLSA(10**6), [[1, 2]], "limit"),
        (PLSA(2, tol=-1), [[1, 2]], "tol"),
        (PLSA(2, n_jobs=0), [[1, 2]], "n_jobs"),
        (PLSA(2), [[1, -2]], "Negative"),
        (PLSA(2), [[1, np.nan]], "NaN"),
        (PLSA(2), [[0, 0]], "No document has any words"),
        (PLSA(2), [[1e30, 1]], "limit"),
        (PLSA(2), ["some text"], "not text"),
        (PLSA(2000), sp.eye(2, 4 * 10**6, format="csr"), "GB"),
        (DivPLSA(2, gamma="high"), [[1, 2]], "gamma"),
        (DivPLSA(2, alpha=1.5), [[1, 2]], "alpha"),
        (DivPLSA(4, n_start_topics=3), [[1, 2]], "cannot add topics"),
    ],
)
def test_bad_input_names_its_cause(model, counts, message):
    with pytest.raises(InputError, match=message):
        model.fit(counts)


def test_the_callers_matrix_is_left_alone():
    data, columns = np.array([100, 100, 0, 5, 7], np.int8), np.array([1, 1, 0, 2, 0])
    counts = sp.csr_matrix((data.copy(), columns.copy(), [0, 3, 5]), (2, 3))
    model = PLSA(1).fit(counts)
    assert np.array_equal(counts.data, data)
    assert np.array_equal(counts.indices, columns)
    np.testing.assert_allclose(model.components_[0], np.array([7, 200, 5]) / 212, rtol=1e-5)
