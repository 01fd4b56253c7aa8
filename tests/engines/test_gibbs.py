"""The Gibbs engine against exact posteriors and the paper's equations."""

import pickle
from itertools import product

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import gammaln
from scipy.stats import chisquare

from divtopic.base.runtime import Threads
from divtopic.base.shards import Shards
from divtopic.engines.gibbs import ALIAS, DOCUMENT, NO_TABLE, SHARE, TOPIC, WORD, Gibbs, Tiling, alias_table, sweep
from divtopic.engines.simd import padded


@pytest.fixture
def threads():
    with Threads(1) as pool:
        yield pool


def random_counts(n_documents=60, n_words=40, seed=0):
    return sp.csr_matrix(np.random.default_rng(seed).poisson(0.6, (n_documents, n_words)))


def tokens_of(engine):
    """Every token's document, word and topic."""
    rows, first = [], 0
    for block in engine.blocks.each(lambda block, _: block):
        tokens, starts, corners, _ = block.state.tiles
        rows.append(tokens + np.repeat(np.pad(corners, [(0, 0), (0, 1)]), np.diff(starts), axis=0) + [first, 0, 0])
        first += block.counts.shape[0]
    return np.concatenate(rows)


def tabulate(rows, columns, shape):
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)


def assert_counts_agree(engine, counts):
    (documents, words, topics), n_topics = tokens_of(engine).T, len(engine.sizes)
    assert (sp.csr_matrix((np.ones(len(words)), (documents, words)), counts.shape) != counts).nnz == 0
    doc_topic = engine.blocks.rows(lambda block, _: block.state.token_counts()[:, :n_topics])
    assert np.array_equal(doc_topic, tabulate(documents, topics, (counts.shape[0], n_topics)))
    assert np.array_equal(engine.topic_word_counts(), tabulate(topics, words, (n_topics, counts.shape[1])))
    assert np.array_equal(engine.sizes, np.bincount(topics, minlength=n_topics))


def exact_posterior(tokens, shape, alpha, beta):
    """The probability of every assignment, in the order of `itertools.product`."""
    logs = []
    for topics in map(np.array, product(range(len(alpha)), repeat=len(tokens))):
        n_dk = tabulate(tokens[:, DOCUMENT], topics, (shape[0], len(alpha)))
        n_wk = tabulate(tokens[:, WORD], topics, (shape[1], len(alpha)))
        logs.append(
            gammaln(n_dk + alpha).sum() + gammaln(n_wk + beta).sum() - gammaln(n_wk.sum(0) + shape[1] * beta).sum()
        )
    weights = np.exp(np.array(logs) - max(logs))
    return weights / weights.sum()


def kernel_counts(tokens, shape, n_topics, doc_type=np.uint16, word_type=np.uint16):
    documents, words, topics = tokens.astype(int).T
    doc_topic, word_topic = (
        tabulate(documents, topics, (shape[0], n_topics)),
        tabulate(words, topics, (shape[1], n_topics)),
    )
    return padded(doc_topic, doc_type), padded(word_topic, word_type), padded(doc_topic.sum(axis=0)[None], float)


@pytest.mark.parametrize("living", [[0, 1, 2], [3, 19, 40]], ids=["one vector", "three vectors"])
@pytest.mark.parametrize("count_type", [np.uint16, np.int32])
def test_the_kernel_visits_the_exact_posterior(living, count_type):
    tokens = np.array([[0, 0, living[0]], [0, 0, living[0]], [0, 1, living[0]], [1, 1, living[0]]], np.uint16)
    alpha, beta = np.zeros(living[-1] + 1), 0.3
    alpha[living] = 0.9, 0.5, 0.3
    counts, priors = (
        kernel_counts(tokens, (2, 2), len(alpha), count_type, count_type),
        (padded(alpha[None]), beta, 2 * beta),
    )
    visited = []
    for key in np.random.default_rng(0).integers(2**64, size=100_000, dtype=np.uint64):
        sweep(tokens, counts, priors, NO_TABLE, 1, key)
        visited.append(tokens[:, TOPIC].copy())
    assert np.isin(visited, living).all()
    frequencies = np.bincount(np.searchsorted(living, visited) @ [27, 9, 3, 1], minlength=81) / len(visited)
    assert np.abs(frequencies - exact_posterior(tokens.astype(int), (2, 2), alpha[living], beta)).sum() < 0.03


@pytest.mark.parametrize(
    ("counts", "n_words", "tiling", "block_cells"),
    [
        ([[1, 1, 0], [0, 1, 1]], 3, None, 100),
        # Tiles and blocks are exact but for stale topic sizes, which a large vocabulary makes unimportant.
        ([[1, 1], [1, 1]], 200, Tiling(n_groups=2), 100),
        ([[1, 1, 0, 0], [0, 0, 1, 1]], 200, None, 2),
    ],
    ids=["serial", "tiles", "blocks"],
)
def test_the_engine_visits_the_exact_posterior(threads, counts, n_words, tiling, block_cells):
    counts = sp.csr_matrix(counts)
    counts.resize(2, n_words)
    engine = Gibbs(Shards.of(counts, threads, block_cells), 2, doc_prior=0.6, word_prior=0.5, tiling=tiling)
    visits = np.zeros(16)
    for _ in range(4000):
        engine.step()
        visits[tokens_of(engine)[:, TOPIC] @ [8, 4, 2, 1]] += 1
    exact = exact_posterior(tokens_of(engine), counts.shape, np.full(2, 0.6), 0.5)
    assert np.abs(visits / visits.sum() - exact).sum() < 0.08


@pytest.mark.parametrize("n_topics", [5, 16, 37])
@pytest.mark.parametrize("walks", [False, True])
def test_each_token_of_a_batch_follows_equations_11_and_12(n_topics, walks):
    rng = np.random.default_rng(n_topics)
    tokens = rng.integers([6, 9, n_topics], size=(416, 3)).astype(np.uint16)
    alpha, beta, batch = rng.uniform(0.5, 2, n_topics), 0.5, tokens[:16].copy()
    transitions = (
        0.5 * np.eye(n_topics) + 0.5 * rng.dirichlet([0.3] * n_topics, n_topics) if walks else np.eye(n_topics)
    )
    walk, priors = alias_table(transitions) if walks else NO_TABLE, (padded(alpha[None]), beta, 9 * beta)
    counts, draws = kernel_counts(tokens, (6, 9), n_topics), []
    for key in rng.integers(2**64, size=4000, dtype=np.uint64):
        log_weight = sweep(batch, counts, priors, walk, 16, key)
        draws.append(batch[:, TOPIC].copy())

    n_dk, n_wk, n_k = (part[:, :n_topics] for part in kernel_counts(tokens[16:], (6, 9), n_topics))
    weights = (n_dk[batch[:, DOCUMENT]] + alpha) * (n_wk[batch[:, WORD]] + beta) / (n_k + 9 * beta)
    expected = len(draws) * weights / weights.sum(axis=1, keepdims=True) @ transitions
    observed = np.array([np.bincount(column, minlength=n_topics) for column in np.transpose(draws)])
    assert chisquare(observed.ravel(), expected.ravel(), ddof=15).pvalue > 0.001
    assert log_weight == pytest.approx(np.log(weights.sum(axis=1)).sum(), abs=1e-4)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.just(0.0) | st.floats(1e-12, 1e6), min_size=1, max_size=70).filter(any))
def test_an_alias_table_holds_exactly_its_weights(weights):
    weights = np.array(weights)
    buckets = alias_table(weights[None])[0]
    shares = np.minimum(buckets[:, SHARE], 1)
    held = shares + np.bincount(buckets[:, ALIAS].astype(int), 1 - shares, len(weights))
    assert held / len(weights) == pytest.approx(weights / weights.sum(), abs=1e-5)
    assert not held[weights == 0].any()


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    shape=st.tuples(st.integers(1, 30), st.integers(1, 30)),
    n_topics=st.integers(2, 40),
    tiling=st.builds(Tiling, st.sampled_from([1, 2, 8]), st.sampled_from([1, 16])),
    block_cells=st.sampled_from([40, 10_000]),
    seed=st.integers(0, 99),
)
def test_counts_always_agree_with_the_assignments(shape, n_topics, tiling, block_cells, seed):
    counts, rng = random_counts(*shape, seed) + sp.eye(*shape, dtype=int, format="csr"), np.random.default_rng(seed)
    with Threads(2) as threads:
        start = rng.random((n_topics, shape[1])) if seed % 2 else n_topics
        engine = Gibbs(Shards.of(counts, threads, block_cells), start, seed=seed, tiling=tiling)
        for transitions in (None, rng.dirichlet([1] * n_topics, n_topics)):
            assert np.isfinite(engine.step(transitions))
            assert_counts_agree(engine, counts)
        engine.keep(np.argsort(-engine.sizes)[: n_topics // 2])
        assert_counts_agree(engine, counts)
        engine.step()
        assert_counts_agree(engine, counts)


def test_keep_leaves_the_kept_topics_their_tokens(threads):
    engine = Gibbs(Shards.of(random_counts(), threads), 5)
    before = tokens_of(engine)[:, TOPIC]
    engine.keep(np.array([3, 1]))
    after = tokens_of(engine)[:, TOPIC]
    assert set(after[before == 3]) == {0}
    assert set(after[before == 1]) == {1}


@pytest.mark.parametrize("doc_prior", [None, 5.0])
def test_a_dead_topic_stays_dead(threads, doc_prior):
    engine = Gibbs(Shards.of(random_counts(), threads), 3, doc_prior, word_prior=1.0)
    engine.step(np.array([[1.0, 0, 0], [1, 0, 0], [0, 0, 1]]))
    for transitions in [None, np.full((3, 3), 1 / 3)] * 30:
        engine.step(transitions)
        assert engine.sizes[1] == 0


def test_large_counts_never_wrap(threads):
    counts = sp.csr_matrix([[150_000, 3], [2, 70_000]])
    engine = Gibbs(Shards.of(counts, threads), 2)
    engine.step(np.array([[1.0, 0], [1, 0]]))
    assert engine.topic_word_counts().tolist() == [[150_002, 70_003], [0, 0]]
    assert_counts_agree(engine, counts)


def test_blocks_add_up_counts_near_the_top_of_a_narrow_type(threads):
    counts = sp.csr_matrix([[20_000, 1]] * 3)
    engine = Gibbs(Shards.of(counts, threads, block_cells=2), 2)
    engine.step()
    assert_counts_agree(engine, counts)


def test_a_tile_can_hold_more_words_than_two_bytes_can_number(threads):
    counts = sp.csr_matrix(([2, 3], ([0, 1], [1, 69_999])))
    engine = Gibbs(Shards.of(counts, threads), 2)
    engine.step()
    assert_counts_agree(engine, counts)


def test_the_likelihood_is_that_of_each_token_given_the_others(threads):
    counts = random_counts()
    totals = np.asarray(counts.sum(axis=0))[0]
    expected = totals @ np.log((totals - 1 + 0.2) / (totals.sum() - 1 + 40 * 0.2)) / totals.sum()
    assert Gibbs(Shards.of(counts, threads), 1, 0.3, 0.2).step() == pytest.approx(expected, rel=1e-5)


class TravellingBlocks(Shards):
    """Blocks whose arguments and state are pickled between calls, as on a cluster."""

    def answers(self, function, shared, own):
        for block in self.pieces:
            block.state = pickle.loads(pickle.dumps(block.state))
            yield function(block, self.threads, *pickle.loads(pickle.dumps(shared)))


def test_one_seed_gives_one_result_however_the_work_is_run():
    def run(n_jobs, kind=Shards, seed=0):
        with Threads(n_jobs) as threads:
            engine = Gibbs(kind.of(random_counts(600, 90), threads, 10_000), 20, seed=seed, tiling=Tiling(4, 16))
            curve = [engine.step() for _ in range(30)]
            return curve, engine.doc_prior.tolist(), tokens_of(engine).tolist()

    assert run(1) == run(2) == run(5) == run(2, TravellingBlocks) != run(1, seed=1)


def test_the_sampler_gives_a_document_tokens_in_proportion_to_its_weight(threads):
    counts, weights = random_counts(), np.arange(60) % 3
    engine = Gibbs(Shards.of(counts, threads), 4, weights=lambda _: weights)
    engine.step()
    assert np.array_equal(engine.topic_word_counts().sum(axis=0), weights @ counts)
