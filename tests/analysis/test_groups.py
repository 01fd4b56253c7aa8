"""Shares by group and by date, ratings, and effects."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib.figure import Figure

import divtopic
from divtopic import InputError
from divtopic.analysis.groups import by_group, over_time
from divtopic.analysis.effects import compare
from divtopic.analysis.groups import fitting_period, kind_of, plain_columns, strays

WORDS = [["navy", "ship", "sailor", "fleet", "harbour"], ["tax", "revenue", "tariff", "budget", "bond"]]


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    naval = random.random(400) < np.linspace(0.2, 0.8, 400)
    columns = {
        "id": 100 + np.arange(400),
        "text": [" ".join(random.choice(WORDS[not one], random.integers(5, 40))) for one in naval[:-1]] + [""],
        "sent": pd.date_range("2025-01-01", periods=400, tz="Asia/Tokyo"),
        "year": 1800 + np.arange(400) // 2,
        "site": np.where(random.random(400) < np.where(naval, 0.8, 0.3), "coast", "inland"),
        "team": ["tiny"] * 2 + [None] * 5 + random.choice(list("abc"), 393).tolist(),
        "stars": np.where(naval, 4, 2) + random.integers(0, 2, 400),
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def summary(table):
    found = divtopic.summarize(table, 2)
    return found.name({int(found.topic_word[:, found.vocabulary.index("navy")].argmax()): "Navy"})


def test_every_document_weighs_the_same(summary, table):
    expected = pd.DataFrame(summary.doc_topic).groupby([table["site"], table["team"]], dropna=False).mean()
    assert np.allclose(summary.shares_by(["site", "team"]), expected, atol=1e-6)
    assert np.allclose(summary.shares_by(["all"] * 400).loc["all"], summary.shares, atol=1e-6)
    counts = summary.shares_by("team", counts=True)
    assert counts.sum().tolist() == [*summary.sizes, summary.n_unplaced] and counts.iloc[-1].sum() == 5


def test_dates_are_binned_and_years_are_kept(summary, table):
    assert summary.shares_by("year").index.tolist() == list(range(1800, 2000))
    assert summary.shares_by("year", 50).index.tolist() == [1800, 1850, 1900, 1950]
    months = summary.shares_by("sent", counts=True).sum(axis=1)
    assert months.tolist()[:2] == [31, 28] and str(months.index[0]) == "2025-01"  # By the clock in Tokyo.
    assert summary.shares_by(["sent", "site"], "year").shape == (4, 2)
    as_text = table["sent"].dt.strftime("%Y-%m-%d").tolist()
    assert np.allclose(summary.shares_by(as_text), summary.shares_by("sent"))


@pytest.mark.parametrize(("span", "period"), [("20h", "hour"), ("20D", "day"), ("150D", "week"), ("2000D", "quarter")])
def test_the_period_fits_the_span(span, period):
    start = pd.Timestamp("2020-01-01")
    assert fitting_period(pd.Series(pd.date_range(start, start + pd.Timedelta(span), 500))) == period


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["yaer"], "'year'"),
        ([["site", "taem"]], "'taem'"),
        ([[1, 2]], "2 values"),
        ([[[1]] * 400], "Cannot group"),
        (["sent", "fortnight"], "'month'"),
        (["site", "month"], "does not suit"),
        ([pd.Series(range(400), range(1000, 1400))], "does not match"),
    ],
)
def test_shares_by_names_what_is_wrong(summary, arguments, message):
    with pytest.raises(InputError, match=message):
        summary.shares_by(*arguments)


@pytest.mark.parametrize("kept", [slice(9, 90), slice(90, 9, -1), slice(0, 90)])
def test_a_sorted_series_is_matched_by_its_index(table, kept):
    part = table.iloc[kept]
    summary = divtopic.summarize(part, 2)
    for values in (part.sort_values("site")["site"], part.set_index("id").sort_values("site")["site"]):
        assert np.allclose(summary.shares_by(values), summary.shares_by("site"))


def test_an_index_that_could_mean_two_things_is_refused(table):
    shuffled = table[["text", "site"]].head(60).sample(frac=1, random_state=0)
    summary = divtopic.summarize(shuffled, 2)
    for values in (summary.metadata["site"], shuffled["site"], table["site"].loc[summary.ids]):
        assert np.allclose(summary.shares_by(values), summary.shares_by("site"))
    with pytest.raises(InputError, match="could mean either"):
        summary.shares_by(table["site"].head(60))


def test_a_ratings_mean_for_each_theme(summary, table):
    means = summary.mean_of(table["stars"].mask(table.index < 10))
    expected = table["stars"][10:].groupby(summary.main_topic[10:]).mean()
    assert np.allclose(means["mean"], expected[means["topic"]]) and "10 of 400" in repr(means)
    with pytest.raises(InputError, match="numbers"):
        summary.mean_of("site")


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("store", range(2001, 2009), "group"),
        ("Year", range(2001, 2009), "time"),
        ("years_employed", range(1, 9), "group"),
        ("starRating", range(1, 6), "rating"),
        ("start_code", range(1, 6), "group"),
        ("postcode", range(1900, 2000), "number"),
    ],
)
def test_ratings_and_codes_are_not_time(name, values, kind):
    assert kind_of(pd.Series(values, name=name)) == kind


def test_plain_columns(summary):
    assert plain_columns(summary.metadata) == ["sent", "stars", "site", "team"]


def test_no_document_is_lost_from_a_breakdown(summary, table):
    many = by_group(summary.assignment, pd.Series([f"g{row % 90}" for row in range(400)]))
    bands = by_group(summary.assignment, table["id"].mask(table.index < 3))
    years = over_time(summary.assignment, table["year"])
    assert many.names[-1] == "(others)" and bands.names[-2:] == ["420 to 499", "(missing)"]
    assert years.names[0] == "1800–1809"
    for found in (many, bands, years):
        assert found.sizes.sum() == 400 and np.allclose(found.shares.sum(axis=1), 1, atol=1e-5)
        assert ((found.low <= found.shares + 1e-9) & (found.shares <= found.high + 1e-9)).all()


def test_two_groups_are_the_second_less_the_first(summary):
    found = summary.effects("site")
    assert list(found)[:7] == ["topic", "term", "estimate", "low", "high", "p", "q"] and len(found) == 2
    (navy,) = found[found["topic"] == summary.number("Navy")].itertuples()
    assert navy.term == "inland" and navy.high < 0 and navy.estimate == pytest.approx(navy.share - navy.baseline, 0.1)
    assert "“Navy” comes up less where site is inland than where it is coast" in found._repr_html_()
    assert len(found.plot(ax=Figure().add_subplot()).get_yticks()) == 2


def test_controls_and_clusters_agree_with_a_formula():
    random, person = np.random.default_rng(0), np.arange(1000) // 5
    table = pd.DataFrame(
        {"arm": person % 2, "age": random.normal(person % 2), "site": random.choice(list("abc"), 1000)}
    )
    table["y"] = random.normal(size=200)[person] + table["age"] + random.normal(size=1000)
    fit = smf.ols("y ~ arm + age + site", table).fit(cov_type="cluster", cov_kwds={"groups": person})
    ours = compare(table[["y"]].to_numpy(), table["arm"], [table["age"], table["site"]], pd.Series(person)).table
    assert ours["estimate"].item() == pytest.approx(fit.params["arm"])
    assert (ours["high"] - ours["low"]).item() == pytest.approx(2 * 1.96 * fit.bse["arm"], rel=0.03)


def test_a_trend_is_counted_in_its_period(summary):
    navy = summary.effects("sent").iloc[summary.number("Navy")]
    assert navy["term"] == "sent, per month" and navy["low"] < 0.6 / 13.1 < navy["high"] and navy["q"] < 0.01
    assert any("“Navy” rose" in sentence and "each year" in sentence for sentence in summary.effects("year").sentences)


def test_one_odd_month_is_not_a_trend():
    days = pd.Series(pd.date_range("2025-01-01", "2025-12-31", 5000), name="sent")
    shares = np.random.default_rng(0).random((5000, 1)) < np.where(days.dt.month == 12, 0.5, 0.2)[:, None]
    assert compare(shares, days).table["p"].item() > 0.05


def test_small_groups_and_gaps_are_shown(summary):
    found = summary.effects("team")
    tiny = found[found["term"] == "tiny"]
    assert len(found) == 8 and tiny["estimate"].notna().all() and tiny["p"].isna().all()
    assert "tiny (2)" in repr(found) and "5 lack team" in repr(found) and "No topic" in found.sentences[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"column": ["x"] * 400}, "nothing to compare"), ({"column": "site", "controls": ["site"]}, "controls")],
)
def test_effects_names_what_is_wrong(summary, options, message):
    with pytest.raises(InputError, match=message):
        summary.effects(**options)


def simulated(seed, lengths, sizes, shift):
    """The effect on the first of four planted topics, and whether any topic seems to differ."""
    random, is_b = np.random.default_rng(seed), np.arange(1200) % 2
    topics = random.dirichlet(np.full(300, 0.1), 4)
    mixes = np.array([random.dirichlet(2 * np.add(sizes, [shift * b, -shift * b, 0, 0])) for b in is_b])
    counts = random.multinomial(np.array(lengths)[is_b], mixes @ topics)
    summary = divtopic.summarize(counts, 4, random_state=seed)
    found, truth = summary.effects(is_b), mixes[is_b == 1, 0].mean() - mixes[is_b == 0, 0].mean()
    return found["estimate"][(summary.topic_word @ topics[0]).argmax()] / truth, (found["q"] < 0.05).any()


@pytest.mark.parametrize("length", [10, 40])
def test_estimates_are_on_the_scale_of_true_shares(length):
    ratios = [simulated(seed, (length, length), [0.25] * 4, 0.2)[0] for seed in range(4)]
    assert np.mean(ratios) == pytest.approx(1, abs=0.06)


def test_a_group_that_writes_less_does_not_seem_to_differ():
    assert sum(simulated(seed, (40, 5), [0.5, 0.3, 0.1, 0.1], 0)[1] for seed in range(6)) <= 1


def test_too_little_to_test_is_not_called_no_difference(summary):
    assert "too few" in summary.effects("site", cluster=np.arange(400) % 3).sentences[0]
    with pytest.raises(InputError, match="400 different values"):
        summary.effects([f"customer {row}" for row in range(400)])


def test_a_column_of_mostly_single_documents_is_refused(summary):
    with pytest.raises(InputError, match=r"391 different values.*not groups"):
        summary.effects(["anonymous"] * 10 + [f"customer {row}" for row in range(390)])


def test_a_stray_date_sets_no_period_and_no_axis(summary, table):
    sent = table["sent"].dt.tz_localize(None).mask(table.index == 7, pd.Timestamp("1900-01-01")).mask(table.index == 8)
    counts = summary.shares_by(sent.tolist(), counts=True).sum(axis=1)
    assert [str(month) for month in counts.index[:2]] == ["1900-01", "2025-01"] and counts.sum() == 400
    found = over_time(summary.assignment, sent)
    assert (found.period, found.names[0], found.sizes[-1]) == ("month", "2025-01", 2)


@pytest.mark.parametrize(
    ("values", "stray"),
    [
        (pd.date_range("2025", periods=300), pd.Timestamp("1900")),
        (np.arange(300) % 50, 9999),
        (np.arange(300) % 5, -99),
    ],
)
def test_one_stray_value_makes_no_slope(values, stray):
    shares = np.random.default_rng(0).random((301, 1)) * 0.1
    shares[-1] = 1
    found = compare(shares, pd.Series([*values, stray], name="x"))
    assert found.table.equals(compare(shares[:-1], pd.Series(list(values), name="x")).table)
    assert "1 whose x is far from all the rest" in found.notes[0]


@pytest.mark.parametrize(
    "values", [[5] * 60 + [4] * 38 + [1] * 2, [0] * 99 + [1], [0] * 97 + [1, 2, 5], 1.2 ** np.arange(99)]
)
def test_rare_ratings_and_long_tails_are_no_strays(values):
    assert not strays(pd.Series(values)).any()


def test_spaces_around_a_label_make_no_group(summary):
    assert summary.shares_by(["north", "north ", " north", "south"] * 100).index.tolist() == ["north", "south"]


def test_plain_dates_are_exported_as_dates(summary, tmp_path):
    dates = pd.DataFrame({"day": pd.to_datetime(["2026-01-31", None]), "at": pd.to_datetime(["2026-01-31 09:30"] * 2)})
    summary.export(tmp_path / "dates.csv", dates)
    assert (tmp_path / "dates.csv").read_text().split()[1:] == [
        "2026-01-31,2026-01-31T09:30:00",
        ",2026-01-31T09:30:00",
    ]
    assert dates["day"].dtype.kind == "M"
