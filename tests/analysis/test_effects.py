"""Differences, trends, spikes and drivers, on planted mentions."""

import numpy as np
import pandas as pd
import pytest

from divtopic import InputError
from divtopic.analysis.effects import compare, contrast_tests, drivers, effects, findings
from divtopic.analysis.groups import shares_by

from .planted import Planted, drawn, weighted_survey

N = 2400
DAYS = pd.date_range("2025-01-01", "2025-12-31", N)
MONTH, SECOND = DAYS.month.to_numpy(), np.arange(N) % 2 == 1
SITE = np.where(SECOND, "inland", "coast")


@pytest.mark.parametrize(("cluster", "error"), [(None, 0.066790684), ("who", 0.041356755)])
def test_the_jackknife_agrees_with_a_survey_package(cluster, error):
    """From svyglm(y ~ b + age) on as.svrepdesign(type="JK1", mse=TRUE)."""
    survey = weighted_survey()
    design, clusters = survey.metadata[["b", "age"]].assign(one=1), cluster and survey.metadata[cluster].to_numpy()
    tests = contrast_tests(survey.mentions * 1.0, design.to_numpy(), np.array([[1, 0, 0]]), survey.weights, clusters)
    assert np.allclose([tests.estimate.item(), tests.jackknife.item()], [0.290863368, error])
    (row,) = effects(survey, "b", "age", cluster).itertuples()
    assert row.estimate == pytest.approx(0.290863368)
    assert row.high - row.low >= 2 * 1.96 * error / (1 + 1.96**2 / 120), "As Wilson's is to the symmetric interval."


@pytest.mark.parametrize("sizes", [[200, *[16] * 19], [450, *[5] * 10], [100] * 5, [150] * 3 + [2] * 25])
@pytest.mark.parametrize("spread", [0.05, 0.2])
def test_few_and_unequal_clusters_raise_few_false_alarms(sizes, spread):
    author = np.repeat(np.arange(2 * len(sizes)), sizes * 2)
    y = drawn(*np.random.default_rng(1).normal(0.3, spread, (600, 2 * len(sizes)))[:, author])
    table = effects(Planted(y), author >= len(sizes), cluster=author)
    assert np.mean(table["p"] < 0.05) < 0.075


def test_a_sentence_has_the_numbers_of_the_table():
    planted = Planted(drawn(np.where(SECOND, 0.2, 0.4), 0.3), {"site": SITE}, weights=1 + np.arange(N) % 5)
    found, (coast, inland) = effects(planted, "site"), shares_by(planted, "site")[0]
    assert list(found)[:7] == ["topic", "term", "estimate", "low", "high", "p", "q"] and len(found) == 2
    assert found["term"][0] == "inland" and found["estimate"][0] == pytest.approx(inland - coast)
    (said,) = found.sentences
    assert said.startswith(
        f"“T0” comes up less where site is inland than where it is coast: {inland:.0%} against {coast:.0%}."
    )


def test_the_share_of_text_can_be_asked_for():
    mixes = np.random.default_rng(0).dirichlet([1, 1], N)
    planted = Planted(mixes > 0.2, {"site": SITE}, doc_topic=mixes)
    assert np.allclose(effects(planted, "site", figure="text")["share"], mixes[SECOND].mean(axis=0))
    with pytest.raises(InputError, match="figure must be"):
        effects(planted, "site", figure="words")


def test_blanks_are_reported_apart():
    found = effects(Planted(drawn(np.full(N, 0.5), 0.3), {"site": SITE}, answered=np.arange(N) % 4 != 1), "site")
    assert not (found["q"] < 0.05).any() and "No theme" in found.sentences[0]
    assert "answered is lower where site is inland than where it is coast: 50% against 100%" in found.sentences[1]


def test_a_group_that_only_writes_more_is_called_so():
    random, mentions = np.random.default_rng(0), np.zeros((N, 5), bool)
    mentions[np.arange(N), random.integers(4, size=N)] = True
    for _ in range(2):
        mentions[SECOND, random.integers(4, size=N // 2)] = True
    mentions[:, 4] = random.random(N) < np.where(SECOND, 0.6, 0.05)
    *said, aside = effects(Planted(mentions, {"site": SITE}, lengths=np.where(SECOND, 18, 6)), "site").sentences
    assert (
        len(said) == 5 and all(("length" in line) != ("T4" in line) for line in said) and "3.0 times as long" in aside
    )


@pytest.mark.parametrize(
    ("chance", "claims"),
    [
        (np.where(MONTH == 6, 0.55, 0.01), ["peaked in Jun 2025"]),
        (np.where(MONTH == 6, 0.05, 0.4), ["dipped in Jun 2025"]),
        (np.where(np.isin(MONTH, [6, 7, 8]), 0.4, 0.1), ["peaked in Jun 2025 to Aug 2025"]),
        (0.1 + 0.5 * (MONTH == 3) + 0.3 * (MONTH == 10), ["peaked in Mar 2025", "peaked in Oct 2025"]),
        (np.where(MONTH > 8, 0.5, 0.1), ["(Sep 2025 to Dec 2025). The 95%"]),
        (np.where(MONTH == 12, 0.5, 0.2), ["(Dec 2025). The 95%"]),
        (np.linspace(0.6, 0.1, N), ["each month"]),
        (np.linspace(0.05, 0.5, N) + 0.6 * (MONTH == 4), ["peaked in Apr 2025", "each month"]),
        (np.full(N, 0.2), ["No theme"]),
    ],
)
def test_each_shape_over_time_is_told_as_it_is(chance, claims):
    said = effects(Planted(drawn(chance), {"sent": DAYS}), "sent").sentences
    assert len(said) == len(claims) and all(claim in " ".join(said) for claim in claims), said


def test_looking_for_windows_raises_few_false_alarms():
    tables = (effects(Planted(drawn(np.full(400, 0.3), 0.1, 0.02, seed=seed)), DAYS[::6]) for seed in range(30))
    assert sum((table["q"] < 0.05).any() for table in tables) <= 3


def test_a_trend_is_counted_in_its_period():
    planted = Planted(drawn(np.linspace(0.2, 0.8, N)), {"sent": DAYS, "year": 1800 + np.arange(N) // 12})
    row = effects(planted, "sent").iloc[0]
    assert row["term"] == "sent, per month" and row["low"] < 0.05 < row["high"] and row["q"] < 0.01
    assert "“T0” rose" in (said := effects(planted, "year").sentences[0]) and "each year" in said


def test_one_odd_month_is_not_a_slope():
    assert effects(Planted(drawn(np.where(MONTH == 12, 0.5, 0.2))), DAYS)["p"][0] > 0.05


@pytest.mark.parametrize(
    ("late", "doubt"), [(SECOND & (MONTH > 6), "hardly so within each shop"), (MONTH > 6, "shop changed at the same")]
)
def test_a_trend_made_by_who_answered_says_so(late, doubt):
    shop = np.where(late, "York", "Leeds")
    planted = Planted(drawn(np.where(late, 0.8, 0.2), np.where(MONTH == 3, 0.3, 0.1)), {"sent": DAYS, "shop": shop})
    table = planted.metadata
    real, made = findings([compare(planted, table["sent"], within=[table["shop"]])])[0]
    assert (real.topic, made.topic) == (1, 0) and "shop" not in real.claim and doubt in made.claim
    assert doubt in effects(planted, "sent").sentences[0]


def test_controls_can_turn_a_difference_round():
    old = np.random.default_rng(1).random(N) < np.where(SECOND, 0.8, 0.2)
    planted = Planted(drawn(0.25 + 0.6 * old - 0.15 * SECOND), {"site": SITE, "old": old})
    assert "comes up more" in effects(planted, "site").sentences[0]
    assert "comes up less" in (said := effects(planted, "site", "old").sentences[0]) and "before the controls" in said


def test_small_groups_and_gaps_are_shown():
    found = effects(
        Planted(drawn(np.full(400, 0.3), 0.3), {"team": ["tiny"] * 2 + [None] * 5 + [*"abc"] * 131}), "team"
    )
    tiny = found[found["term"] == "tiny"]
    assert len(found) == 8 and tiny["estimate"].notna().all() and tiny["p"].isna().all()
    assert "tiny (2)" in repr(found) and "5 lack team" in repr(found)


def test_a_small_group_that_never_mentions_a_theme_is_no_finding():
    found = effects(Planted(drawn(np.where(np.arange(N) < 10, 0, 0.1), 0)), np.arange(N) < 10)
    assert (found["p"] > 0.05).all()


@pytest.mark.parametrize(("size", "share", "baseline"), [(6, 0.02, 0.1), (10, 0.95, 0.6), (30, 0.3, 0.05)])
def test_a_small_groups_interval_holds_the_truth_and_allows_no_impossible_share(size, share, baseline):
    small = np.arange(1000) < size
    found = effects(Planted(drawn(*[np.where(small, share, baseline)] * 400)), small)
    assert (found["baseline"] + found["low"]).min() > -0.04 and (found["baseline"] + found["high"]).max() < 1.04
    assert np.mean((found["low"] <= share - baseline) & (share - baseline <= found["high"])) > 0.93


def test_a_rare_driver_allows_no_impossible_chance():
    mentions, back = np.arange(N)[:, None] < 6, drawn(np.where(np.arange(N) < 6, 1, 0.8))[:, 0]
    (row,) = drivers(Planted(mentions), back).itertuples()
    assert row.low < 0 and back[6:].mean() + row.high < 1.04


def test_too_little_to_test_is_not_called_no_difference():
    assert "too few" in effects(Planted(drawn(np.full(N, 0.3))), SITE, cluster=np.arange(N) % 3).sentences[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"column": ["x"] * N}, "nothing to compare"),
        ({"column": "site", "controls": ["site"]}, "controls"),
        ({"column": ["anonymous"] * 10 + [f"customer {row}" for row in range(N - 10)]}, r"2,391 different.*not groups"),
    ],
)
def test_effects_names_what_is_wrong(options, message):
    with pytest.raises(InputError, match=message):
        effects(Planted(drawn(np.full(N, 0.3)), {"site": SITE}), **options)


@pytest.mark.parametrize(
    ("values", "stray"),
    [
        (pd.date_range("2025", periods=300), pd.Timestamp("1900")),
        (np.arange(300) % 50, 9999),
        (np.arange(300) % 5, -99),
    ],
)
def test_one_stray_value_makes_no_slope(values, stray):
    mentions = drawn(np.append(np.full(300, 0.1), 1))
    found = compare(Planted(mentions), pd.Series([*values, stray], name="x"))
    assert found.table.equals(compare(Planted(mentions[:-1]), pd.Series(list(values), name="x")).table)
    assert "1 whose x is far from all the rest" in found.notes[0]


def test_drivers_hold_the_other_themes_equal():
    first = drawn(np.full(N, 0.3), seed=1)[:, 0]
    mentions = np.column_stack([first, drawn(np.where(first, 0.7, 0.1), 0.2, 0)])
    stars = 4 - 1.5 * first + 0.5 * mentions[:, 2] + np.random.default_rng(2).normal(0, 0.5, N)
    found = drivers(Planted(mentions, {"stars": stars}), "stars")
    expected = np.linalg.lstsq(np.column_stack([mentions, np.ones(N)]), stars, rcond=None)[0]
    assert np.allclose(found["estimate"][:3], expected[:3]) and (found["q"] < 0.05).tolist() == [
        True,
        False,
        True,
        False,
    ]
    assert "“T0”, stars is 1.5 lower" in found.sentences[0] and "Not tested" in repr(found)


@pytest.mark.parametrize("answers", [(False, True), (0, 1), ("No", "Yes"), ("nein", "ja")])
def test_drivers_of_a_yes_or_no(answers):
    mentions = drawn(np.full(N, 0.3), 0.3)
    back = [answers[int(yes)] for yes in drawn(0.8 - 0.4 * mentions[:, 0], seed=1)[:, 0]]
    found = drivers(Planted(mentions, {"back": back}), "back")
    assert found["low"][0] < -0.4 < found["high"][0] and f"chance that back is {answers[1]}" in found.sentences[0]


@pytest.mark.parametrize("n_without", [0, 3])
def test_themes_that_exclude_each_other_are_measured_against_their_average(n_without):
    mentions = (np.arange(N)[:, None] % 3 == np.arange(3)) & (np.arange(N) >= n_without)[:, None]
    found = drivers(Planted(mentions), 4 - 3 * mentions[:, 0] + np.random.default_rng(0).normal(0, 0.5, N))
    assert np.allclose(found["estimate"], [-2, 1, 1], atol=0.05) and (found["high"] - found["low"] < 0.2).all()
    assert "than average" in found.sentences[0] and "cannot be held equal" in repr(found)


def test_drivers_need_numbers_or_a_yes_or_no():
    with pytest.raises(InputError, match="neither numbers"):
        drivers(Planted(drawn(np.full(30, 0.5))), ["good", "fair", "poor"] * 10)


def test_a_rating_is_not_its_own_control_and_dont_know_is_no_rating():
    mentions = drawn(np.full(N, 0.3))
    stars = np.where(np.arange(N) % 6 == 0, 99, 4 - 2 * mentions[:, 0] + np.arange(N) % 2)
    found = drivers(Planted(mentions, {"stars": stars}), "stars", controls="stars")
    assert found["estimate"][0] == pytest.approx(-2, abs=0.1) and "400 whose stars is far" in found.notes[0]
