"""Picking k topics out of many, and the parsimonious topic model."""

import numpy as np
import pytest

from divtopic import InputError, datasets, metrics
from divtopic.estimators import PTM
from divtopic.models.baselines import divrank, divrank_top_k, mmr_top_k, top_k

TWINS = np.array([[9, 1, 0, 0], [8, 2, 0, 0], [0, 1, 9, 0], [0, 0, 1, 9]])

SIZES = [40, 30, 20, 10]


def test_only_top_k_takes_both_twins():
    assert top_k(SIZES, 2).tolist() == [0, 1]
    assert mmr_top_k(TWINS, SIZES, 2).tolist() == [0, 2]
    assert divrank_top_k(TWINS, SIZES, 2).tolist() == [0, 2]


@pytest.mark.parametrize("select", [mmr_top_k, divrank_top_k])
@pytest.mark.parametrize("seed", range(5))
def test_selections_are_nested_and_fall_back_on_size(select, seed):
    random = np.random.default_rng(seed)
    topics, sizes = random.dirichlet(np.full(12, 0.2), 7), random.random(7) * (np.arange(7) != seed)
    everything = select(topics, sizes, 7)
    assert sorted(everything) == list(range(7))
    assert np.array_equal(select(topics, sizes, 3), everything[:3])
    assert np.array_equal(select(topics, sizes, 7, size_weight=1), top_k(sizes, 7))


def test_topics_with_no_neighbours_keep_their_shares():
    assert divrank(np.eye(4), SIZES) == pytest.approx([0.4, 0.3, 0.2, 0.1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: top_k(SIZES, 5), "limit of 4"),
        (lambda: top_k([1, np.nan], 1), "finite"),
        (lambda: mmr_top_k(TWINS[:3], SIZES, 2), "a row for each"),
        (lambda: divrank_top_k(TWINS, SIZES, 2, size_weight=2), "size_weight"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_ptm_finds_planted_topics_and_sparse_mixes():
    planted = datasets.planted(k=5, n_documents=300)
    model = PTM(5, max_iter=3).fit(planted.corpus)
    assert np.array_equal(PTM(5, max_iter=3, n_jobs=1).fit(planted.corpus).components_, model.components_)
    assert metrics.matched_overlap(model.components_, planted.topic_word).min() > 0.9
    for topics in [0], [0, 3]:
        mixes = model.transform(np.random.default_rng(0).multinomial(100, planted.topic_word[topics].mean(axis=0), 20))
        assert np.allclose(mixes.sum(axis=1), 1) and ((mixes > 0.2).sum(axis=1) == len(topics)).all()
        assert (mixes == 0).any(axis=1).mean() > 0.5
