"""The one figure, with and without weights."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import divtopic
from divtopic import InputError
from divtopic.analysis.groups import by_group, mean_of, shares_by, survey_weights
from divtopic.analysis.prevalence import figures
from divtopic.analysis.tables import prevalence

from .planted import Planted, drawn, weighted_survey


def test_the_base_is_those_who_answered():
    planted = Planted(drawn(np.full(300, 0.3), 0.5, 0), answered=np.arange(300) % 3 > 0)
    table, found = prevalence(planted), figures(planted)
    assert list(table) == ["topic", "label", "documents", "base", "share", "low", "high"] and found.plain
    assert table["documents"].tolist() == planted.mentions.sum(axis=0).tolist() and (table["base"] == 200).all()
    assert found.documents[-1] == 200 - planted.mentions.any(axis=1).sum() and "100 did not" in repr(table)
    for row in table.itertuples():
        assert row.share == row.documents / 200
        assert np.allclose([row.low, row.high], binomtest(row.documents, 200).proportion_ci(method="wilson"))


def test_weights_agree_with_a_survey_package():
    """From svymean and svyciprop(method="wilson"), whose variances have n - 1 where ours have n."""
    survey = weighted_survey()
    (row,), groups = prevalence(survey).itertuples(), by_group(survey, survey.metadata["b"])
    assert row.share == pytest.approx(0.515224, abs=1e-6) and np.allclose(
        [row.low, row.high], [0.4477, 0.5822], atol=1e-3
    )
    assert np.allclose(groups.shares[:, 0], [0.367981, 0.662291])
    assert np.allclose([groups.low[:, 0], groups.high[:, 0]], [[0.2812, 0.5664], [0.4642, 0.7465]], atol=2e-3)
    mean = mean_of(survey, "age").iloc[0]
    assert mean["mean"] == pytest.approx(14.5307, abs=1e-4)
    assert mean["high"] - mean["mean"] == pytest.approx(1.98 * 0.87349, rel=0.01)


def test_dividing_gives_the_share_with_weights_too():
    survey = weighted_survey(answered=np.arange(240) > 9)
    table, counts = prevalence(survey), shares_by(survey, "b", counts=True)
    assert np.allclose(table["share"], table["documents"] / table["base"]) and table["base"][0] == 230
    assert table["mentioning"][0] == survey.mentions.sum() and "effective sample size" in repr(table)
    assert np.allclose(counts[0] / counts["base"], shares_by(survey, "b")[0])


def test_long_documents_go_by_their_text():
    mixes = np.random.default_rng(0).dirichlet([20, 10, 10], 50)
    table = prevalence(Planted(mixes > 0.05, doc_topic=mixes, by_text=True))
    assert np.allclose(table["share"], mixes.mean(axis=0)) and (table["mentioning"] == 50).all()
    assert (table["high"] - table["low"] < 0.1).all() and "share of their text" in repr(table)


def test_a_code_counts_its_words_and_its_meaning_apart():
    planted = Planted(np.array([[True, False], [True, True], [True, False]]), n_codes=1)
    planted.evidence = SimpleNamespace(topics=np.array([0, 0, 1, 0]), literal=np.array([True, True, False, False]))
    assert prevalence(planted)[["by_words", "by_meaning"]].to_numpy().tolist() == [[2, 1], [0, 1]]


def test_a_batch_of_blanks_has_no_share_and_no_certainty():
    found = figures(Planted(np.zeros((5, 2), bool), answered=np.zeros(5, bool)))
    assert found.base == 0 and not found.share.any() and np.allclose(found.high, 1)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ("wieght", "no column 'wieght'"),
        ([1, 2], "2 values"),
        ([1, None, 1, 1], "1 are not"),
        ([1, 1, -2, 1], "-2, for the document 2"),
        (["1", "1", "heavy", "1"], "heavy"),
        ([1, 1, 1, np.inf], "inf"),
        ([0, 0, 0, 0], "0 for every"),
        (pd.date_range("2026", periods=4), "times"),
    ],
)
def test_bad_weights_are_named(weights, message):
    corpus = divtopic.Corpus.from_texts(["cats purr", "dogs bark"] * 2, metadata={"weight": [1, 2, 3, 0]})
    assert survey_weights(corpus, "weight").tolist() == [1, 2, 3, 0]
    with pytest.raises(InputError, match=message):
        survey_weights(corpus, weights)


def test_a_group_with_no_weight_has_no_share():
    planted = Planted(drawn(np.full(40, 0.5)), {"wave": [1, 2] * 20}, weights=np.arange(40) % 2 * 1.0)
    assert shares_by(planted, "wave").index.tolist() == [2]
