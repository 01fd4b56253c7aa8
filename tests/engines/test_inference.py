"""Folding documents in."""

import numpy as np
import pytest
import scipy.sparse as sp

from divtopic.base.runtime import Threads
from divtopic.base.shards import Shards
from divtopic.engines.inference import fold_in

RNG = np.random.default_rng(0)

COUNTS = RNG.poisson(0.5, (40, 30)) + np.eye(40, 30, dtype=int)

TOPICS, PSEUDO = RNG.dirichlet(np.ones(30), 4), 5 * RNG.dirichlet(np.ones(4), 40)


def rows_to_one(matrix):
    return matrix / matrix.sum(axis=1, keepdims=True)


@pytest.fixture
def blocks():
    with Threads(2) as threads:
        yield Shards.of(sp.csr_matrix(COUNTS), threads)


def test_folding_in_adds_the_pseudo_counts(blocks):
    mixes = np.full((40, 4), 1 / 4)
    for _ in range(200):
        mixes = rows_to_one(mixes * ((COUNTS / (mixes @ TOPICS)) @ TOPICS.T) + 0.1 + PSEUDO)
    found = fold_in(sp.csr_matrix(COUNTS), TOPICS, blocks.threads, max_steps=200, tolerance=0, pseudo_counts=PSEUDO)
    np.testing.assert_allclose(found, mixes, atol=1e-4)


def test_one_row_of_pseudo_counts_and_a_prior_for_each_topic_are_added_up(blocks):
    prior, empty = np.array([1.0, 2, 3, 4]), sp.csr_matrix((2, 30))
    found = fold_in(empty, TOPICS, blocks.threads, prior, pseudo_counts=np.array([10.0, 0, 0, 0]))
    np.testing.assert_allclose(found, [[0.55, 0.1, 0.15, 0.2]] * 2, rtol=1e-5)
