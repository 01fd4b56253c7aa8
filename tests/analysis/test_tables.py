"""Tables, and the files that they are written to."""

import csv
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
from divtopic.analysis.tables import write_tables
from divtopic.base.files import replacing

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
    assert documents["topic"].isna().tolist() == (documents["topic_0"] == 0).tolist() == [not text for text in TEXTS]
    assert documents["topic"][0] == documents["topic"][1] != documents["topic"][3]


def test_training_documents_get_their_own_rows_again(summary, table):
    pd.testing.assert_frame_equal(summary.documents(table), summary.documents())
    assert summary.documents(["qwerty", "navy qwerty"])["known_words"].tolist() == [0, 1]


def test_a_row_is_a_position_and_a_file_row_is_the_spreadsheets(table, tmp_path):
    table.drop(columns="id").to_csv(tmp_path / "in.csv", index=False)
    summary = divtopic.summarize(tmp_path / "in.csv", k=2, text="text")
    for one in summary.documents(), summary.diversity().table():
        assert "row" not in one and one["file_row"].tolist() == list(range(2, 8))
    assert all(one.quote in TEXTS[one.row] for one in summary.quotes().itertuples())


def test_no_format_runs_text(summary, tmp_path):
    for ending in ("csv", "xlsx", "json"):
        summary.export(tmp_path / f"out.{ending}")
    with open(tmp_path / "out.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["'=remark"] for row in rows] == [f"'{text}" for text in FORMULAS]
    assert (rows[0]["id"], rows[5]["id"], rows[2]["topic"]) == ("007", "'=id()", "")

    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames == ["topics", "subthemes", "documents"]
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
        write_tables({"t": lambda: pd.DataFrame({"cell": cells})}, folder / f"t.{ending}")
    with open(folder / "t.csv", newline="", encoding="utf-8-sig") as file:
        assert all(row in ([cell], [f"'{cell}"]) for row, cell in zip([*csv.reader(file)][1:], cells, strict=True))
    assert [json.loads(line)["cell"] for line in (folder / "t.jsonl").read_text().splitlines()] == cells
    (column,) = openpyxl.load_workbook(folder / "t.xlsx")["t"].iter_cols(min_row=2)
    assert len(column) == len(cells) and not any(cell.data_type == "f" for cell in column)


def test_lists_are_written_as_json(tmp_path):
    lists = {"labels": [["a", "é"], [], ["a", "é"]], "mixed": [[1], [True], None]}
    write_tables({"t": lambda: pd.DataFrame(lists)}, tmp_path / "t.csv")
    back = pd.read_csv(tmp_path / "t.csv", encoding="utf-8-sig").fillna("")
    assert back.to_dict("list") == {"labels": ['["a", "é"]', "[]", '["a", "é"]'], "mixed": ["[1]", "[true]", ""]}


def test_a_failed_export_leaves_the_old_file(tmp_path):
    (path := tmp_path / "t.xlsx").write_text("old")
    with pytest.raises(InputError, match="40,000 characters"):
        write_tables({"t": lambda: pd.DataFrame({"cell": ["a" * 40_000]})}, path)
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", ["t.xlsx"])


def test_replacing_keeps_links_and_privacy(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link").symlink_to(real)
    with replacing(link) as file:
        file.write(b"new")
    assert link.is_symlink() and real.read_text() == "new" and stat.S_IMODE(real.stat().st_mode) == 0o600


def test_names_that_are_not_unicode_reach_the_tables():
    odd = ["caf\udce9", "tea"]
    corpus = divtopic.Corpus.from_texts(["navy ship sailor", "tax revenue tariff"], odd, {"folder": odd})
    summary = divtopic.summarize(corpus, k=2).name({0: odd[0]})
    assert summary.topics()["label"][0] == summary.documents()["folder"][0] == odd[0]
    for column in ("folder", odd, pd.Series(odd, dtype=object)):
        assert summary.shares_by(column).index.tolist() == ["caf\\udce9", "tea"]


def test_a_passage_takes_a_topics_name_and_checks_its_row(summary):
    assert summary.name({0: "First"}).passage(0, "First") == summary.passage(0, 0)
    for row, topic in ((99, 0), (0, 99)):
        with pytest.raises(InputError, match="99"):
            summary.passage(row, topic)


def test_pyldavis_has_no_circle_0(summary):
    pytest.importorskip("pyLDAvis")
    data = summary.to_pyldavis(lambda_step=0.5)
    assert data.topic_coordinates["topics"].tolist() == [1, 2] and data.plot_opts["xlab"] == "Circle 2 is theme 0"
    for circle, topic in ((1, 1), (2, 0)):
        first = data.topic_info.query(f"Category == 'Topic{circle}'").nlargest(1, "Freq")["Term"].item()
        assert summary.topic_word[topic, summary.vocabulary.index(first)] == summary.topic_word[topic].max()


def test_exports_hold_texts_and_quotes_only_if_asked(summary, tmp_path):
    for with_text in (False, True):
        summary.export(tmp_path / "out.json", with_text=with_text)
        tables = json.loads(written := (tmp_path / "out.json").read_text())
        assert [row.get("text") for row in tables["documents"]] == (TEXTS if with_text else [None] * 6)
        assert ("quotes" in tables) == (TEXTS[4] in written) == with_text
    summary.export(tmp_path / "quotes.csv", "quotes")
    quotes = pd.read_csv(tmp_path / "quotes.csv")
    assert quotes[["row", "topic"]].to_numpy().tolist() == np.argwhere(summary.mentions).tolist()
    for options in ({"with_text": "no"}, {"with_text": True, "table": "topics"}, {"table": "themes"}):
        with pytest.raises(InputError, match=next(iter(options))):
            summary.export(tmp_path / "out.csv", **options)


@pytest.mark.parametrize("weights", [None, [1, 2, 3, 4, 5, 6, 7, 8]])
def test_every_table_divides_to_the_same_figure(summary, weights, tmp_path):
    counted = summary.apply([*TEXTS, "n/a", "qwerty asdf"], weights=weights)
    counted.export(tmp_path / "out.xlsx")
    topics, subthemes, documents = pd.read_excel(tmp_path / "out.xlsx", None, engine="openpyxl").values()
    assert topics.topic.tolist() == [0, 1, -1] and len(counted.topics()) == 2 and "No theme" in repr(counted.topics())
    figure = ["documents", "base", "share", "low", "high"]
    assert np.allclose(topics[figure][:2], counted.prevalence()[figure])
    assert np.allclose(subthemes[figure], counted.subthemes().prevalence()[figure])
    assert subthemes.parent.tolist() == counted.subthemes().parents
    assert np.allclose(topics.documents / topics.base, topics.share) and (topics.base == 6).all()
    marks, answered = documents[["mentions_0", "mentions_1"]], documents.answered * (weights or 1)
    assert np.allclose(answered @ marks / answered.sum(), topics.share[:2])
    placed = documents.dropna(subset="topic")
    assert subthemes.parent[placed.subtheme].tolist() == placed.topic.tolist()


def test_a_file_from_before_mentions_has_its_tables_and_says_what_it_lacks(tmp_path):
    old = divtopic.load(Path(__file__).parents[1] / "saved" / "summary-2.divtopic")
    old.export(tmp_path / "old.xlsx")
    assert old.topics()["documents"].tolist() == old.sizes.tolist() and "main theme alone" in repr(old.topics())
    assert "mentions_0" not in old.documents()
    with pytest.raises(InputError, match="apply"):
        old.export(tmp_path / "old.csv", "quotes")


def test_a_workbook_keeps_odd_columns_as_they_are(tmp_path):
    day = pd.Timestamp("2020-01-02 03:04")
    columns = [[day, 7], [day, pd.NaT], [10**15, 1], ["<r>a</b></r>", "caf\udce9"], [np.inf, 0.5], ["{=1}", True]]
    table = pd.DataFrame(dict(enumerate(columns)), dtype=object).set_axis(["a", "a", "b", "c", "d", "e"], axis=1)
    write_tables({"odd": lambda: table, "empty": lambda: table[:0]}, tmp_path / "t.xlsx")
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    header, *rows = book["odd"].values
    assert [name.strip() for name in header] == list(table) and list(book["empty"].values) == [header]
    assert rows == [
        (day.isoformat(), day, str(10**15), "<r>a</b></r> ", "inf", "{=1}"),
        (7, None, 1, "caf\\udce9", 0.5, True),
    ]


@pytest.mark.parametrize(("ending", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_every_cell_comes_back_from_csv(summary, tmp_path, ending, delimiter):
    columns = {
        "a, b": ['say "hi"', "one,\ttwo", "line\rbreak\n", None],
        "small": [0.25, np.nan, -1e-7, 3.0],
        "large": [12345678901.5, np.inf, 1.5, np.nan],
        "whole": pd.array([1, None, -3, 4], "Int64"),
    }
    for table in pd.DataFrame(columns), pd.DataFrame(columns)[["whole"]]:
        summary.export(path := tmp_path / f"out.{ending}", table)
        back = pd.read_csv(path, sep=delimiter, dtype={"whole": "Int64"})
        assert back.astype(object).fillna("").to_dict("list") == table.astype(object).fillna("").to_dict("list")
