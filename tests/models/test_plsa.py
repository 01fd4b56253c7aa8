"""PLSA and the paper's DivPLSA, against planted topics."""

import numpy as np
import pytest

from divtopic import PLSA, DivPLSA, datasets
from divtopic.walk.transitions import cosine_network


@pytest.fixture(scope="module")
def planted():
    return datasets.planted(5, n_documents=2500, length=80, n_words=800, random_state=3)


def test_plsa_never_loses_likelihood_and_stops_when_it_stalls(planted):
    model = PLSA(5).fit(planted.corpus)
    assert np.nanmin(np.diff(model.record_.log_likelihood)) > -1e-6
    assert 10 < model.n_iter_ < 200
    assert PLSA(5, max_iter=15, tol=0).fit(planted.corpus).n_iter_ == 15


@pytest.mark.parametrize("k", [1, 2, 3, 5])
def test_equal_topics_that_share_no_word_still_end_at_k(k):
    counts = np.kron(np.eye(6), np.full((10, 8), 3))
    assert DivPLSA(k, recipe="paper", n_start_topics=8).fit(counts).components_.shape == (k, 48)


def test_a_numeric_gamma_keeps_the_largest_survivors(planted):
    options = {"gamma": 0.5, "n_start_topics": 8, "warm_up": 10, "max_iter": 30}
    every, top = DivPLSA(**options).fit(planted.corpus), DivPLSA(3, **options).fit(planted.corpus)
    assert len(every.components_) == 8
    assert np.array_equal(top.components_, every.components_[:3])
    assert every.record_.gamma == [None] * 10 + [0.5] * 20


def test_the_papers_recipe_recovers_planted_topics_and_keeps_its_record(planted):
    model = DivPLSA(5, recipe="paper", n_start_topics=14).fit(planted.corpus)
    assert (np.sqrt(planted.topic_word) @ np.sqrt(model.components_).T).max(axis=1).min() > 0.95
    record = model.record_
    assert sorted([topic for _, topic, _ in record.absorptions] + record.alive.tolist()) == list(range(14))
    assert len(record.sizes) == len(record.log_likelihood) == model.n_iter_
    for step, topic, parent in record.absorptions:
        assert record.sizes[step + 1][topic] == 0 < record.sizes[step + 1][parent]
    twins = cosine_network(record.fine_counts)
    assert np.median([twins[topic, parent] for _, topic, parent in record.absorptions]) > 2 * np.median(twins)


def test_the_papers_recipe_raises_gamma_until_k_are_left_and_then_stops_walking(planted):
    record = DivPLSA(5, recipe="paper", n_start_topics=12).fit(planted.corpus).record_
    last = record.absorptions[-1].step
    assert record.gamma[:50] == [None] * 50 and record.gamma[last + 1 :] == [None] * 40
    assert record.gamma[50 : last + 1] == pytest.approx(1 + 0.02 * np.arange(last - 49))
    assert record.n_alive[last] > 5 == len(record.alive)
    assert np.isfinite(record.log_likelihood).all()  # Every step, the walk's too, was on the tokens.
