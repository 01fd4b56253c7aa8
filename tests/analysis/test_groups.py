"""Shares by group and by date, and ratings."""

import numpy as np
import pandas as pd
import pytest

import divtopic
from divtopic import InputError
from divtopic.analysis.groups import by_group, fitting_period, kind_of, over_time, plain_columns, strays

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


def test_a_groups_figure_is_its_mentions_over_its_answers(summary, table):
    expected = (
        pd.DataFrame(summary.assignment.mentions[:-1]).groupby([table["site"], table["team"]], dropna=False).mean()
    )
    assert np.allclose(summary.shares_by(["site", "team"]), expected, atol=1e-6)
    counts = summary.shares_by("team", counts=True)
    assert counts.sum().tolist() == [*summary.assignment.mentions.sum(axis=0), 0, 399] and counts["base"].iloc[-1] == 5


def test_dates_are_binned_and_years_are_kept(summary, table):
    assert summary.shares_by("year").index.tolist() == list(range(1800, 2000))
    assert summary.shares_by("year", 50).index.tolist() == [1800, 1850, 1900, 1950]
    months = summary.shares_by("sent", counts=True)["base"]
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
    expected = [table["stars"][10:][mentioned].mean() for mentioned in summary.assignment.mentions[10:].T]
    assert np.allclose(means["mean"], expected) and "10 of 400" in repr(means)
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
        assert found.sizes.sum() == 399 and np.allclose(found.shares, found.counts / found.sizes[:, None])
        assert ((found.low <= found.shares + 1e-9) & (found.shares <= found.high + 1e-9)).all()


def test_a_stray_date_sets_no_period_and_no_axis(summary, table):
    sent = table["sent"].dt.tz_localize(None).mask(table.index == 7, pd.Timestamp("1900-01-01")).mask(table.index == 8)
    counts = summary.shares_by(sent.tolist(), counts=True)["base"]
    assert [str(month) for month in counts.index[:2]] == ["1900-01", "2025-01"] and counts.sum() == 399
    found = over_time(summary.assignment, sent)
    assert (found.period, found.names[0], found.sizes[-1]) == ("month", "2025-01", 2)


@pytest.mark.parametrize(
    "values",
    [
        [5] * 60 + [4] * 38 + [1] * 2,
        [0] * 99 + [1],
        [0] * 97 + [1, 2, 5],
        [0, 25, 50, 99] * 25,
        [*range(90), *[99] * 30],
        1.2 ** np.arange(99),
    ],
)
def test_rare_ratings_and_long_tails_are_no_strays(values):
    assert not strays(pd.Series(values)).any()


def test_spaces_and_capitals_make_no_group(summary):
    assert summary.shares_by(["North", "North ", " north", "south"] * 100).index.tolist() == ["North", "south"]
    assert len(summary.shares_by([f"{letter}{row}" for row in range(200) for letter in "aA"])) == 399


@pytest.mark.parametrize(
    ("rare", "names"),
    [
        (["x"], ["a (and others)", "b"]),
        ([None] * 4, ["a (and others)", "b"]),
        ([*"xaaaaa", *[None] * 394], ["a", "(missing) (and others)"]),
        ([*"x", *[None] * 5], ["a (and others)", "b", "(missing)"]),
        ([*"xxxyy"], ["a", "b", "(others)"]),
        ([*"xxxxx"], ["a", "b", "x"]),
    ],
)
def test_small_groups_are_pooled_and_leave_nothing_to_subtract(summary, rare, names):
    values = pd.Series([*rare, *"ab" * 200][:400])
    found = by_group(summary.assignment, values, 5)
    assert found.names == names and np.bincount(found.codes[found.codes >= 0]).tolist() == found.answers.tolist()
    assert found.answers.sum() == 399 and found.answers.min() >= 5


@pytest.mark.parametrize(
    ("thin", "names", "n_hidden"),
    [
        ([2019] * 2, ["2020 (and others)", "2021"], 0),
        ([None] * 2, ["2020 (and others)", "2021"], 0),
        ([2018] * 3 + [2019] * 2, ["2020", "2021"], 5),
    ],
)
@pytest.mark.parametrize("dates", [False, True])
def test_thin_periods_cannot_be_found_by_subtraction(summary, thin, names, n_hidden, dates):
    years = pd.Series([*thin, *[2020] * 200, *[2021] * 200][:400], name="year")
    times = pd.to_datetime(years.astype("Int64").astype("string"), format="%Y") if dates else years
    found = over_time(summary.assignment, times, "year" if dates else None, least=5)
    assert found.names == names and 399 - found.answers.sum() == n_hidden


def test_plain_dates_are_exported_as_dates(summary, tmp_path):
    dates = pd.DataFrame({"day": pd.to_datetime(["2026-01-31", None]), "at": pd.to_datetime(["2026-01-31 09:30"] * 2)})
    summary.export(tmp_path / "dates.csv", dates)
    assert (tmp_path / "dates.csv").read_text().split()[1:] == [
        "2026-01-31,2026-01-31T09:30:00",
        ",2026-01-31T09:30:00",
    ]
    assert dates["day"].dtype.kind == "M"
