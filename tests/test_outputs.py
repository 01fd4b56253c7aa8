"""Tables, exports and saved files."""

import csv
import dataclasses
import json
import os
import stat
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import divtopic
from divtopic import InputError
from divtopic.analysis.export import write_tables
from divtopic.base.writing import replacing

SAVED = Path(__file__).parent / "saved"
TEXTS = [
    "navy ships sailors harbour fleet",
    "fleet of navy ships in harbour",
    "",
    "treasury taxes revenue budget",
    "budget cuts taxes and revenue for the treasury",
    "sailors fleet ships, and the budget of taxes",
]
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", " =1"]


@pytest.fixture(scope="module")
def table():
    columns = {
        "id": ["007", "008", "x", "y", "z", "=id()"],
        "text": TEXTS,
        "year": pd.array([1901, 1901, 1903, None, 1902, 1902], "Int64"),
        "when": pd.date_range("2020-01-01", periods=6, tz="Europe/Paris"),
        "topic": list("abcdef"),
        "=remark": FORMULAS,
        "private": ["confidential aside"] * 6,
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def summary(table):
    return divtopic.summarize(table, k=2)


def test_documents_keep_their_rows_ids_and_columns(summary, table):
    documents = summary.documents()
    assert documents["id"].tolist() == table["id"].tolist()
    assert documents["topic_input"].tolist() == list("abcdef")
    assert documents["year"].equals(table["year"])
    assert documents["topic"].isna().tolist() == documents["topic_0"].isna().tolist() == [not text for text in TEXTS]
    assert documents["topic"][0] == documents["topic"][1] != documents["topic"][3]
    assert summary.topics()["documents"].sum() == 5


def test_training_documents_get_their_own_rows_again(summary, table):
    pd.testing.assert_frame_equal(summary.documents(table), summary.documents())
    assert summary.documents(["qwerty", "navy qwerty"])["known_words"].tolist() == [0, 1]


def test_shares_by_follows_the_equation(summary, table):
    shares = summary.shares_by("year")
    tokens = summary.lengths[:2] @ summary.doc_topic[:2]
    assert np.allclose(shares.loc[1901], tokens / tokens.sum())
    assert shares.index.tolist() == [1901, 1902, pd.NA]
    assert np.allclose(summary.shares_by(table["year"].sort_values()), shares)


@pytest.mark.parametrize(("column", "message"), [("yaer", "'year'"), ([1, 2], "2 values"), ([[1]] * 6, "Cannot group")])
def test_shares_by_names_a_bad_column(summary, column, message):
    with pytest.raises(InputError, match=message):
        summary.shares_by(column)


def test_no_format_runs_text(summary, tmp_path):
    for ending in ("csv", "xlsx", "json"):
        summary.export(tmp_path / f"out.{ending}")
    with open(tmp_path / "out.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["'=remark"] for row in rows] == [f"'{text}" for text in FORMULAS]
    assert (rows[0]["id"], rows[5]["id"], rows[2]["topic"]) == ("007", "'=id()", "")

    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames == ["topics", "documents"]
    assert not any(cell.data_type == "f" for row in book["documents"] for cell in row)
    assert [column[1:] for column in book["documents"].iter_cols(values_only=True)][-2] == tuple(FORMULAS)

    records = json.loads((tmp_path / "out.json").read_text())["documents"]
    assert [record["=remark"] for record in records] == FORMULAS
    assert (records[3]["year"], records[0]["when"]) == (None, "2020-01-01T00:00:00+01:00")


def test_a_table_of_ones_own_keeps_its_index(summary, tmp_path):
    summary.export(tmp_path / "years.tsv", summary.shares_by("year"))
    assert pd.read_csv(tmp_path / "years.tsv", sep="\t")["year"].tolist()[:2] == [1901, 1902]


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(st.text('=-_x1 ,;"\r\n\x1b\x85é中\uffff', min_size=1), min_size=1))
def test_any_text_survives_export(tmp_path_factory, cells):
    folder = tmp_path_factory.mktemp("cells")
    for ending in ("csv", "xlsx", "jsonl"):
        write_tables({"t": pd.DataFrame({"cell": cells})}, folder / f"t.{ending}")
    with open(folder / "t.csv", newline="", encoding="utf-8-sig") as file:
        assert all(row in ([cell], [f"'{cell}"]) for row, cell in zip([*csv.reader(file)][1:], cells, strict=True))
    assert [json.loads(line)["cell"] for line in (folder / "t.jsonl").read_text().splitlines()] == cells
    (column,) = openpyxl.load_workbook(folder / "t.xlsx")["t"].iter_cols(min_row=2)
    assert len(column) == len(cells) and not any(cell.data_type == "f" for cell in column)


def test_a_failed_export_leaves_the_old_file(tmp_path):
    (path := tmp_path / "t.xlsx").write_text("old")
    with pytest.raises(InputError, match="40,000 characters"):
        write_tables({"t": pd.DataFrame({"cell": ["a" * 40_000]})}, path)
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", ["t.xlsx"])


def test_replacing_keeps_links_and_privacy(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink() and real.read_text() == "new" and stat.S_IMODE(real.stat().st_mode) == 0o600


def test_pyldavis_keeps_our_numbers(summary):
    pyldavis = pytest.importorskip("pyLDAvis")
    swapped = dataclasses.replace(summary, topic_of=1 - summary.topic_of, doc_topic=summary.doc_topic[:, ::-1])
    data = swapped.to_pyldavis(lambda_step=0.5)
    assert data.topic_order == [0, 1]
    assert np.allclose(data.topic_coordinates["Freq"] / 100, swapped.shares)
    first = data.topic_info.query("Category == 'Topic0'").nlargest(1, "Freq")["Term"].item()
    assert swapped.topic_word[0, swapped.vocabulary.index(first)] == swapped.topic_word[0].max()
    assert '"topic.order": [0, 1]' in pyldavis.prepared_data_to_html(data)


def test_shares_by_keeps_values_with_their_rows_in_a_shuffled_table():
    table = pd.DataFrame({"text": ["navy ship sailor", "tax revenue tariff"] * 3, "year": [1, 2] * 3})
    shuffled = table.iloc[[1, 0, 2, 5, 3, 4]]
    summary = divtopic.summarize(shuffled, k=2)
    for values in (summary.metadata["year"] // 1, shuffled["year"], table["year"].loc[summary.ids]):
        assert np.allclose(summary.shares_by(values), summary.shares_by("year"))
    for unclear in (table["year"], summary.documents()["year"]):
        with pytest.raises(InputError, match="could mean either"):
            summary.shares_by(unclear)
    with pytest.raises(InputError, match="one column"):
        summary.shares_by(table)


def test_names_that_are_not_unicode_reach_the_tables():
    odd = ["caf\udce9", "tea"]
    corpus = divtopic.Corpus.from_texts(["navy ship sailor", "tax revenue tariff"], odd, {"folder": odd})
    summary = divtopic.summarize(corpus, k=2).name({0: odd[0]})
    assert summary.topics()["label"][0] == summary.documents()["folder"][0] == odd[0]
    for column in ("folder", odd, pd.Series(odd, ["a", "b"], object)):
        assert summary.shares_by(column).index.tolist() == ["caf\\udce9", "tea"]


def test_a_passage_takes_a_topics_name_and_checks_its_row(summary):
    assert summary.name({0: "First"}).passage(0, "First") == summary.passage(0, 0)
    for row, topic in ((99, 0), (0, 99)):
        with pytest.raises(InputError, match="99"):
            summary.passage(row, topic)
