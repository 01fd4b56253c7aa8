"""The padded layout under every kernel that reads it, tf-idf and singular vectors."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfTransformer

from divtopic.base.runtime import Threads
from divtopic.engines import sparse
from divtopic.engines.em import EStep, word_major
from divtopic.engines.inference import fold_in
from divtopic.engines.simd import padded


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 9), st.integers(1, 11), st.sampled_from([1, 16, 17, 50]), st.floats(0, 3), st.integers(0, 99))
def test_any_shape_gives_the_plain_results(n_rows, n_words, k, rate, seed):
    rng = np.random.default_rng(seed)
    counts = sp.csr_matrix(rng.poisson(rate, (n_rows, n_words)))
    counts.data[::5] = 0  # Zeros that are stored.
    mixes, topics = rng.dirichlet(np.ones(k), n_rows), rng.dirichlet(np.ones(n_words), k)
    with Threads(2) as threads:
        np.testing.assert_allclose(sparse.sparse_times(counts, topics.T, threads), counts @ topics.T, rtol=1e-5)
        expected = EStep(counts)(padded(mixes), word_major(topics), threads)
        assert fold_in(counts, topics, threads).sum(axis=1) == pytest.approx(np.ones(n_rows), rel=1e-5)
    ratios = counts.toarray() / (mixes @ topics)
    np.testing.assert_allclose(expected.doc_counts[:, :k], mixes * (ratios @ topics.T), rtol=1e-4, atol=1e-9)
    np.testing.assert_allclose(expected.word_counts[:, :k].T, topics * (mixes.T @ ratios), rtol=1e-4, atol=1e-9)


@pytest.mark.parametrize("k", [3, 20, 40, 300])
def test_rows_of_several_runs_give_the_plain_results(k):
    rng = np.random.default_rng(k)
    counts = sp.csr_matrix(rng.poisson([[2], [0], [0.4], [0.01]], (4, 900)))
    mixes, topics = np.full((4, k), 1 / k), rng.dirichlet(np.ones(900), k)
    shared_out = mixes * (counts.toarray() / (mixes @ topics) @ topics.T)
    with Threads(1) as threads:
        np.testing.assert_allclose(sparse.sparse_times(counts, topics.T, threads), counts @ topics.T, rtol=1e-5)
        expected = EStep(counts)(padded(mixes), word_major(topics), threads)
        folded = fold_in(counts, topics, threads, prior=1, max_steps=1)
    np.testing.assert_allclose(expected.doc_counts[:, :k], shared_out, rtol=1e-4)
    np.testing.assert_allclose(folded, (shared_out + 1) / (shared_out + 1).sum(axis=1, keepdims=True), rtol=1e-4)


def test_tf_idf_is_scikit_learns_and_leaves_its_input_alone():
    counts = sp.csr_matrix(np.random.default_rng(0).poisson([[2], [0], [0.4], [1], [0]], (5, 30)), dtype=np.float32)
    before = counts.copy()
    expected = TfidfTransformer(sublinear_tf=True).fit_transform(counts).toarray()
    np.testing.assert_allclose(sparse.tf_idf(counts).toarray(), expected, rtol=1e-5)
    assert not sparse.tf_idf(counts, np.zeros(30)).data.any()
    assert (counts != before).nnz == 0


def test_singular_values_past_the_rank_are_zero():
    rng = np.random.default_rng(0)
    dense = rng.random((40, 3)) @ rng.random((3, 25))
    left, values, right = sparse.Factoriser(sp.csr_matrix(dense), Threads(1)).singular(5, rng)
    np.testing.assert_allclose(left * values @ right.T, dense, atol=1e-4)
    assert np.count_nonzero(values) == 3
