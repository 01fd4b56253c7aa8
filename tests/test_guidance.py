"""Pseudo-counts and row weights, in both engines and in folding in."""

import numpy as np
import pytest
import scipy.sparse as sp

from divtopic.base.runtime import Threads
from divtopic.base.shards import Shards
from divtopic.engines.em import EM, doc_mixes
from divtopic.engines.gibbs import Gibbs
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


def test_em_with_pseudo_counts_and_weights_follows_the_equations(blocks):
    weights, walk = RNG.uniform(0.1, 3, 40), RNG.dirichlet(np.ones(4), 4)
    engine = EM(blocks, TOPICS, pseudo_counts=lambda _: PSEUDO, weights=lambda _: weights)
    mixes, topics = rows_to_one(PSEUDO + 1e-3 / 4), TOPICS
    for _ in range(3):
        probability = mixes @ topics
        shares = np.einsum("dw,dj,jw,jk->dkw", COUNTS / probability, mixes, topics, walk)
        expected = weights @ (COUNTS * np.log(probability)).sum(axis=1) / (weights @ COUNTS).sum()
        assert engine.step(walk) == pytest.approx(expected, rel=1e-5)
        mixes, topics = rows_to_one(shares.sum(axis=2) + PSEUDO @ walk), rows_to_one(np.tensordot(weights, shares, 1))
    np.testing.assert_allclose(blocks.rows(doc_mixes), mixes, rtol=1e-4)
    np.testing.assert_allclose(rows_to_one(engine.topic_word_counts()), topics, rtol=1e-4)


def test_folding_in_adds_the_pseudo_counts(blocks):
    mixes = np.full((40, 4), 1 / 4)
    for _ in range(200):
        mixes = rows_to_one(mixes * ((COUNTS / (mixes @ TOPICS)) @ TOPICS.T) + 0.1 + PSEUDO)
    found = fold_in(sp.csr_matrix(COUNTS), TOPICS, blocks.threads, max_steps=200, tolerance=0, pseudo_counts=PSEUDO)
    np.testing.assert_allclose(found, mixes, atol=1e-4)


@pytest.mark.parametrize("engine_type", [EM, Gibbs])
def test_pseudo_counts_draw_the_tokens_and_outlast_a_dropped_topic(blocks, engine_type):
    owners = np.arange(40) % 3
    engine = engine_type(blocks, TOPICS, pseudo_counts=lambda _: 5000.3 * np.eye(4)[owners + 1])
    engine.step()
    engine.keep(np.array([3, 1, 2]))
    for _ in range(5):
        engine.step()
    tokens = np.bincount(owners, COUNTS.sum(axis=1))
    np.testing.assert_allclose(engine.sizes, tokens[[2, 0, 1]], atol=4)
    assert np.array_equal(blocks.rows(doc_mixes).argmax(axis=1), (owners + 1) % 3)
    engine.guide(lambda _: 5000.3 * np.eye(3)[owners])
    assert engine.step() < 0
    assert np.array_equal(blocks.rows(doc_mixes).argmax(axis=1), owners)


def test_the_sampler_gives_a_document_tokens_in_proportion_to_its_weight(blocks):
    weights = np.arange(40) % 3
    engine = Gibbs(blocks, 4, weights=lambda _: weights)
    engine.step()
    assert np.array_equal(engine.topic_word_counts().sum(axis=0), weights @ COUNTS)
