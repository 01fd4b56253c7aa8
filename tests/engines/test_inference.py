"""Folding documents in."""

import numpy as np
import scipy.sparse as sp

from divtopic.base.runtime import Threads
from divtopic.engines import sparse
from divtopic.engines.inference import fold_in


def test_each_document_gets_its_own_pseudo_counts_in_any_span(monkeypatch):
    monkeypatch.setattr(sparse, "SPAN_WORK", 20_000)
    rng = np.random.default_rng(0)
    counts, topics, pseudo_counts = rng.poisson(0.5, (40, 30)), rng.dirichlet([1] * 30, 4), rng.gamma(1, 1, (40, 4))
    mixes = np.full((40, 4), 1 / 4)
    for _ in range(200):
        mixes = mixes * ((counts / (mixes @ topics)) @ topics.T) + 0.1 + pseudo_counts
        mixes /= mixes.sum(axis=1, keepdims=True)
    with Threads(2) as threads:
        found = fold_in(sp.csr_matrix(counts), topics, threads, 0.1, 200, 0, pseudo_counts)
    np.testing.assert_allclose(found, mixes, atol=1e-4)


def test_a_document_without_words_gets_its_prior_and_pseudo_counts():
    prior, pseudo_counts = np.array([1.0, 2, 3, 4]), np.array([10.0, 0, 0, 0])
    found = fold_in(sp.csr_matrix((2, 5)), np.ones((4, 5)), Threads(1), prior, pseudo_counts=pseudo_counts)
    np.testing.assert_allclose(found, [[0.55, 0.1, 0.15, 0.2]] * 2, rtol=1e-5)
