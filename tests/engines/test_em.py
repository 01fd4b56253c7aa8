"""The EM engine against the equations, and what it shares with the sampler."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from divtopic.base.runtime import Threads
from divtopic.base.shards import Shards
from divtopic.engines import sparse
from divtopic.engines.em import EM, EStep, doc_mixes, weighted_logs, word_major
from divtopic.engines.gibbs import Gibbs
from divtopic.engines.simd import padded

quick = settings(max_examples=25, derandomize=True, deadline=None)

seeds = st.integers(0, 2**32 - 1)

RNG = np.random.default_rng(0)

COUNTS = RNG.poisson(0.5, (40, 30)) + np.eye(40, 30, dtype=int)

TOPICS, PSEUDO = RNG.dirichlet(np.ones(30), 4), 5 * RNG.dirichlet(np.ones(4), 40)


def rows_to_one(matrix):
    return matrix / matrix.sum(axis=1, keepdims=True)


@pytest.fixture
def blocks():
    with Threads(2) as threads:
        yield Shards.of(sp.csr_matrix(COUNTS), threads)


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


def test_many_small_tasks_give_the_same_bits_on_more_threads_than_cores(monkeypatch):
    monkeypatch.setattr(sparse, "SPAN_WORK", 40_000)
    rng = np.random.default_rng(0)
    e_step = EStep(sp.csr_matrix(rng.poisson(0.3, (900, 300))))
    mixes, topics = padded(rng.dirichlet(np.ones(20), 900)), word_major(rng.random((20, 300)))
    alone = e_step(mixes, topics, Threads(1))
    with Threads(6) as threads:
        for _ in range(30):
            assert all(map(np.array_equal, e_step(mixes, topics, threads), alone))
