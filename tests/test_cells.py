"""The padded sparse layout, and threads that share a step inside a kernel."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from divtopic.base.runtime import Threads
from divtopic.engines import sparse as cells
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
        np.testing.assert_allclose(cells.sparse_times(counts, topics.T, threads), counts @ topics.T, rtol=1e-5)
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
        np.testing.assert_allclose(cells.sparse_times(counts, topics.T, threads), counts @ topics.T, rtol=1e-5)
        expected = EStep(counts)(padded(mixes), word_major(topics), threads)
        folded = fold_in(counts, topics, threads, prior=1, max_steps=1)
    np.testing.assert_allclose(expected.doc_counts[:, :k], shared_out, rtol=1e-4)
    np.testing.assert_allclose(folded, (shared_out + 1) / (shared_out + 1).sum(axis=1, keepdims=True), rtol=1e-4)


def test_many_small_tasks_give_the_same_bits_on_more_threads_than_cores(monkeypatch):
    monkeypatch.setattr(cells, "SPAN_WORK", 40_000)
    rng = np.random.default_rng(0)
    e_step = EStep(sp.csr_matrix(rng.poisson(0.3, (900, 300))))
    mixes, topics = padded(rng.dirichlet(np.ones(20), 900)), word_major(rng.random((20, 300)))
    alone = e_step(mixes, topics, Threads(1))
    with Threads(6) as threads:
        for _ in range(30):
            assert all(map(np.array_equal, e_step(mixes, topics, threads), alone))
