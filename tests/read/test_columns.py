"""Dates, groups and totals in the columns beside the text."""

import pandas as pd
import pytest

from divtopic import read_corpus
from divtopic.read.columns import Profile, as_dates
from divtopic.read.sources import read_table
from divtopic.text.reading import as_corpus

TEXTS = [f"the {thing} was late again" for thing in "bus tram ferry train taxi coach post lift".split()]


@pytest.mark.parametrize(
    "cell",
    [
        *("24-02-2015 11.35", "24.02.2015 11.35.00", "24/02/2015 11h35", "2015-02-24 11.35", "24 Feb 2015 11.35"),
        *("24.02.2015 11:35 Uhr", "2/24/2015 11:35 AM PST", "Tue Feb 24 11:35:00 CEST 2015", "24FEB2015:11:35:00"),
    ],
)
def test_spellings_of_a_time(cell):
    assert as_dates(pd.Series([cell]))[0] == pd.Timestamp("2015-02-24 11:35")


@pytest.mark.parametrize("cell", ["01oct2015", "1 OCT 2015", "10/2015"])
def test_spellings_of_a_day_or_month(cell):
    assert as_dates(pd.Series([cell]))[0] == pd.Timestamp("2015-10-01")


def test_fractions_of_a_second_and_versions_are_left_alone():
    assert as_dates(pd.Series(["2015-02-24 11:35:10.25"]))[0].microsecond == 250_000
    assert as_dates(pd.Series(["1.2.10"])) is None
    assert not Profile(["1.1", "1.10"]).numbers and not Profile(["+4420794600"]).numbers


@pytest.mark.parametrize("kind", ["file", "string", "object", "category"])
def test_spellings_of_a_group_are_joined(tmp_path, kind):
    cities = ["são  paulo ", "São Paulo", "Sa\u0303o Paulo", "São Paulo", "YORK", "York", "York", None]
    table = pd.DataFrame({"text": TEXTS, "city": cities, "code": ["aB", "Ab", *"cdefgh"]})
    table.to_csv(path := tmp_path / "a.csv", index=False)
    given = path if kind == "file" else table.astype({"city": kind})
    corpus = as_corpus(given)
    assert corpus.metadata.city.tolist()[:7] == ["São Paulo"] * 4 + ["York"] * 3
    assert corpus.metadata.code.tolist() == table.code.tolist() and corpus.report.line.endswith("spaces in 'city'.")
    assert kind == "file" or (given.city[4] == "YORK" and len(corpus.metadata.city.value_counts()) == 2)


def test_groups_beside_a_list_of_texts_are_joined_too():
    assert set(as_corpus(TEXTS, metadata={"city": ["York", "york "] * 4}).metadata.city) == {"York"}


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("last", "n_totals"),
    [
        ([["Total", "", 36]], 1),
        ([["", "Grand total (n=8):", 36], ["Average", "", 4.5]], 2),
        ([["Total", "their fuel is cheap", 3]], 0),
        ([["Total", "", 1], ["Total", "", 3]], 0),
        ([["", "Average", ""]], 0),
    ],
)
def test_totals(tmp_path, ending, last, n_totals):
    table = pd.DataFrame([["Acme", text, n] for n, text in enumerate(TEXTS, 1)] + last, columns=["firm", "text", "n"])
    (table.to_csv if ending == "csv" else table.to_excel)(path := tmp_path / f"a.{ending}", index=False)
    corpus = read_corpus(path)
    assert len(corpus) == len(table) - n_totals and corpus.report.passed_over["totals row"] == n_totals


@pytest.mark.parametrize("last", ["Total:,8 answers,36", "Sum of stars,,36", "Grand total,All,36\nMean score,,4.5"])
def test_a_total_among_the_ids_may_have_any_wording(tmp_path, last):
    rows = [f"{n},{text},{n}" for n, text in enumerate(TEXTS, 1)]
    (path := tmp_path / "a.csv").write_text("\n".join(["id,text,stars", *rows, last]))
    assert read_corpus(path).metadata.stars.tolist() == list(range(1, 9))
    path.write_text("\n".join(["text,stars", *(f"{text},1" for text in TEXTS), "Total rubbish,1"]))
    assert len(read_corpus(path)) == 9


def test_a_sheet_is_read_cell_for_cell(tmp_path):
    table = pd.DataFrame({"id": ["007", "008"], "text": ["NA", "late\nbus"], "Pay": [1, None]})
    table.to_excel(path := tmp_path / "a.xlsx", index=False, startrow=2)
    assert read_table(path).T.to_dict("list") == {4: ["007", "NA", "1"], 5: ["008", "late\nbus", ""]}
