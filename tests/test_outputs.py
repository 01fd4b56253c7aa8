"""Tables, exports and saved files."""

import csv
import dataclasses
import io
import json
import os
import stat
import subprocess
import sys
import tracemalloc
import zipfile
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
from divtopic.base import archive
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


def assert_same(ours, theirs):
    if dataclasses.is_dataclass(ours):
        for field in dataclasses.fields(ours):
            if field.name != "corpus":
                assert_same(getattr(ours, field.name), getattr(theirs, field.name))
    elif isinstance(ours, pd.DataFrame):
        pd.testing.assert_frame_equal(ours, theirs)
    else:
        assert type(ours) is type(theirs)
        np.testing.assert_equal(ours, theirs)


@pytest.mark.parametrize("options", [{"k": 3}, {"k": 3, "n_start_topics": 3}, {"k": 3, "model": "lda"}, {}])
def test_every_field_survives_saving(table, tmp_path, options):
    summary = divtopic.summarize(table, **options)
    summary = summary.merge([0, 2], "Both") if options else summary
    summary.save(tmp_path / "m", counts=True, metadata=True)
    loaded = divtopic.load(tmp_path / "m")
    assert_same(summary, loaded)
    assert np.array_equal(loaded.transform(TEXTS), summary.transform(TEXTS))
    assert np.array_equal(loaded.at(4).topic_word, summary.at(4).topic_word)


def test_a_saved_file_holds_no_text_or_counts_unless_asked(summary, tmp_path):
    summary.save(tmp_path / "m")
    with zipfile.ZipFile(tmp_path / "m") as file:
        contents, names = b"".join(map(file.read, file.namelist())), file.namelist()
    assert not any(text.encode() in contents for text in ["confidential", "SUM(A1)", *filter(None, TEXTS)])
    assert not any(name.startswith("counts") for name in names)
    loaded = divtopic.load(tmp_path / "m")
    assert list(loaded.metadata) == ["year", "when"]
    assert "navy" in repr(loaded)
    with pytest.raises(InputError, match="counts=True"):
        loaded.at(1)
    with pytest.raises(InputError, match="metadata=True"):
        loaded.shares_by("private")
    summary.save(tmp_path / "m", metadata=["topic"])
    assert list(divtopic.load(tmp_path / "m").metadata) == ["topic"]


def test_hitr_scores_the_same_after_loading(tmp_path):
    corpus = divtopic.datasets.planted(n_documents=100).corpus
    (model := divtopic.HiTR().fit(corpus)).save(tmp_path / "m")
    assert np.array_equal(divtopic.load(tmp_path / "m").diversity(corpus), model.diversity(corpus))
    with pytest.raises(InputError, match="fit"):
        divtopic.HiTR().save(tmp_path / "m")


@pytest.fixture(scope="module")
def saved(summary, tmp_path_factory):
    summary.save(path := tmp_path_factory.mktemp("saved") / "m", counts=True)
    return path


def rewritten(saved, changes):
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(saved.with_name("changed"), "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, changes.get(name, old.read(name)))
    return saved.with_name("changed")


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255), st.booleans())
def test_damage_is_reported_or_harmless(summary, saved, where, flip, cut):
    data = bytearray(saved.read_bytes())
    data[place := int(where * len(data))] ^= flip
    (path := saved.with_name("damaged")).write_bytes(data[:place] if cut else data)
    try:
        loaded = divtopic.load(path)
    except InputError:
        return
    assert not cut
    assert np.array_equal(loaded.topic_word, summary.topic_word)


@pytest.mark.parametrize("name", ["components", "doc_topic", "topic_of", "counts_indices", "fine_counts", "alive"])
@pytest.mark.parametrize("change", [lambda a: a[..., :-1], lambda a: a[None], lambda a: a.astype(object)])
def test_parts_that_do_not_fit_are_refused(saved, name, change):
    with np.load(saved) as arrays, pytest.raises(InputError, match="damaged"):
        divtopic.load(rewritten(saved, {f"{name}.npy": npy(change(arrays[name]))}))


def test_a_newer_format_says_to_upgrade(saved):
    with pytest.raises(InputError, match=r"format 99.*Upgrade to divtopic 7\.0"):
        divtopic.load(rewritten(saved, {"divtopic.json": '{"format": 99, "written_by": "7.0"}'}))


def test_limits_are_checked_before_memory_is_taken(saved, monkeypatch):
    claim = io.BytesIO()
    np.lib.format.write_array_header_1_0(claim, {"descr": "<f8", "fortran_order": False, "shape": (10**8,)})
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 10**7)
    for member, message in ((npy(np.zeros(2 * 10**6)), "limit is 10,000,000"), (claim.getvalue(), "damaged")):
        path = rewritten(saved, {"components.npy": member})
        tracemalloc.start()
        with pytest.raises(InputError, match=message):
            divtopic.load(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 10**6


@pytest.mark.skipif(sys.platform != "linux", reason="reads the size of the process from /proc")
def test_loading_under_a_memory_cap(tmp_path):
    """With 100 MB to spare, a real file opens, and one that claims a 4 GB array is refused and not allocated."""
    claim = io.BytesIO()
    np.lib.format.write_array_header_1_0(claim, {"descr": "<f8", "fortran_order": False, "shape": (5 * 10**8,)})
    real = tmp_path / "real.divtopic"
    real.write_bytes((SAVED / "summary-1.divtopic").read_bytes())
    script = """if True:
        import resource, sys, divtopic.storage
        used = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (used + 100_000_000,) * 2)
        print(divtopic.load(sys.argv[1]).ids[7])
        divtopic.load(sys.argv[2])
    """
    files = [SAVED / "summary-1.divtopic", rewritten(real, {"components.npy": claim.getvalue()})]
    run = subprocess.run([sys.executable, "-c", script, *files], capture_output=True, text=True)
    assert run.stdout == "007\n" and "damaged" in run.stderr and "MemoryError" not in run.stderr, run.stderr


def test_files_of_format_1_still_open():
    """These files are never made again. A new format gets new files beside them."""
    expected = json.loads((SAVED / "expected-1.json").read_text())
    summary, hitr = (divtopic.load(SAVED / f"{kind}-1.divtopic") for kind in ("summary", "hitr"))
    assert summary.labels == expected["labels"] and summary.ids[7] == "007"
    assert np.allclose(summary.transform(expected["texts"]), expected["mixes"], atol=0.01)
    assert np.allclose(hitr.diversity(expected["texts"]), expected["scores"], atol=0.01)
    assert summary.choice.ranking[0] == summary.k and "flying squadron" in summary.vocabulary
    assert summary.at(2).shares_by("group").shape == (2, 2)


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
