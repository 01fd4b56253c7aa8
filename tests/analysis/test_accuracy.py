"""Shares corrected by an audit."""

from types import SimpleNamespace

import numpy as np
import pytest

from divtopic import InputError
from divtopic.analysis.accuracy import accuracy, corrected_share
from divtopic.analysis.prevalence import wilson
from divtopic.analysis.verdicts import HeldOut

from .planted import Planted


def test_it_agrees_with_ppi_python():
    """From ppi_mean_pointestimate and ppi_mean_ci in ppi-python 0.2.3. Its interval is symmetric, and ours is not."""
    i, rows = np.arange(200_000), np.arange(400)
    chances = (i * 0.6180339887 % 1) ** 2
    truth = i * 0.4142135623 % 1 < 0.05 + 0.7 * chances
    share, low, high = corrected_share(chances, np.ones(len(i)), rows, truth[rows])
    assert share == pytest.approx(0.282160, abs=1e-5) and high - low == pytest.approx(0.321435 - 0.242885, rel=0.01)


@pytest.mark.parametrize("share", [0.01, 0.05, 0.3])
@pytest.mark.parametrize(("skill", "spread"), [(0, 0), (4, 0), (9, 0), (4, 0.6)])
def test_intervals_hold_for_any_scorer_and_for_weights(share, skill, spread):
    random = np.random.default_rng(0)
    truth, weights = random.random(3000) < share, random.lognormal(0, spread, 3000)
    chances = 1 / (1 + np.exp(skill * (0.5 - truth) + random.normal(0, 1.5, 3000)))
    samples = (random.choice(3000, 200, replace=False) for _ in range(300))
    _, low, high = np.transpose([corrected_share(chances, weights, rows, truth[rows]) for rows in samples])
    true = np.average(truth, weights=weights)
    assert np.mean((low <= true) & (true <= high)) > 0.91


def test_a_scorer_that_says_nothing_leaves_the_samples_own_interval():
    found = corrected_share(np.full(1000, 0.5), np.ones(1000), np.arange(100), np.arange(100) < 20)
    assert np.allclose(found, [0.2, *wilson(0.2, 100 / 0.9)])


def test_reading_everything_leaves_no_doubt():
    chances = np.random.default_rng(0).random(50)
    assert np.allclose(corrected_share(chances, np.ones(50), np.arange(50), np.arange(50) < 10), 0.2)


def checked(audited, spot_checks):
    """Of 400 answers the first 40 have verdicts. The scorer finds 10 of their 20 yeses, and is never wrong."""
    guesses = np.tile(np.arange(500)[:, None] % 4 == 0, 3)
    planted = Planted(guesses, answered=np.arange(500) < 400)
    marks = np.column_stack([np.arange(40) % 2 == 0, np.full((40, 2), -1)]).astype(np.int8)
    planted.verdicts = SimpleNamespace(rows=np.arange(40), marks=marks, audited=np.full(40, audited))
    planted.spot_checks = spot_checks
    return planted


def test_audits_and_spot_checks_share_a_table(monkeypatch):
    monkeypatch.setattr("divtopic.analysis.accuracy.held_out", lambda one: HeldOut(one.mentions * 0.9, one.mentions))
    table = accuracy(checked(True, [(1, 10), (17, 20), None])).set_index("topic")
    assert np.allclose(table.loc[0, ["precision", "recall", "kappa", "share"]].tolist(), [1, 0.5, 0.5, 0.5])
    assert (
        table["precision"][1] == 0.85 and table["share"][1:].isna().all() and table["checked"].tolist() == [40, 20, 0]
    )


def test_verdicts_that_were_not_drawn_at_random_enter_no_estimate():
    with pytest.raises(InputError, match="Nothing has been checked"):
        accuracy(checked(False, [None] * 3))
