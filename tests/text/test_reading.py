"""Files and tables to a corpus."""

import bz2
import csv
import gzip
import io
import json
import lzma
import subprocess
import sys
import zipfile
from functools import partial

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from divtopic import Corpus, InputError, load, read_corpus, summarize
from divtopic.read import files
from divtopic.text.reading import as_corpus, read_as_before

IDS = ["007", "008", "009", "010"]
TEXTS = ["The café soup came late, and cold.", 'Lovely staff; "enjoy"\nthey said twice.', "NA", ""]
TABLE = pd.DataFrame({"id": IDS, "comment": TEXTS, "zip": ["02134", "NA", "10115", "1"], "year": [1999, 2001, 2002, 7]})
CSV = TABLE.to_csv(index=False, lineterminator="\n")
seeded = settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, content, *arguments, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus(tmp_path / name, *arguments, **options)

    return write_and_read


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


ROWS = [list(TABLE), *TABLE.to_numpy().tolist()]
SAVED = {
    "plain.csv": CSV,
    "bom.csv": "\ufeff" + CSV,
    "crlf.CSV": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "semicolons.csv": TABLE.to_csv(index=False, sep=";"),
    "hint.csv": "sep=|\n" + TABLE.to_csv(index=False, sep="|"),
    "tabs.txt": TABLE.to_csv(index=False, sep="\t"),
    "title.csv": "Comments\nExported,today\n\n" + CSV,
    "padded title.csv": "Survey,,,\n,,,\n" + CSV + ",,,\n\n",
    "case.csv": CSV.replace("id,comment", "ID, Comment "),
    "other name.csv": "Survey\n" + CSV.replace("comment", "What did you think of your last visit to us?"),
    "a.csv.gz": gzip.compress(CSV.encode()),
    "a.csv.bz2": bz2.compress(CSV.encode()),
    "a.csv.xz": lzma.compress(CSV.encode()),
    "a.zip": zipped({"a.csv": CSV, "__MACOSX/._a.csv": "x"}),
    "a.jsonl": TABLE.to_json(orient="records", lines=True) + "\n\n",
    "lines.json": TABLE.to_json(orient="records", lines=True),
    "no ending": TABLE.to_json(orient="records", lines=True),
    **{f"{kind}.json": TABLE.to_json(orient=kind, indent=1) for kind in ("records", "columns", "split", "index")},
    "margin.xlsx": workbook(Data=[[], *([None, *row] for row in ROWS)]),
    "a.parquet": TABLE.to_parquet(),
    "a.xlsx": workbook(About=[["A survey"]], Data=[["Survey"], [], *ROWS, []]),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_one_result(read, name):
    corpus = read(name, SAVED[name])
    assert corpus.ids == IDS and corpus.texts(range(4)) == TEXTS
    assert corpus.metadata.equals(TABLE[["zip", "year"]])
    assert (corpus.counts != Corpus.from_texts(TEXTS).counts).nnz == 0


@pytest.mark.parametrize(
    ("name", "content", "options", "texts"),
    [
        ("a.txt", "hot tea\r\n\r\nred\u2028wine\n\n", {}, ["hot tea", "", "red\u2028wine"]),
        ("a.txt", "Nice text, thanks\n[1] a note\n", {}, ["Nice text, thanks", "[1] a note"]),
        ("a.csv", 'Survey\ntext\nhot, sweet\n""\nred, dry\n', {}, ["hot, sweet", "", "red, dry"]),
        ("a.csv", 'id, text\n1, "hot, sweet"\n', {}, ["hot, sweet"]),
        ("a.csv", "id,text\n1," + "tea " * 100_000, {}, ["tea " * 100_000]),
        ("a.tsv", 'id\ttext\n1\t"Hot" tea\n2\twine\n', {}, ['"Hot" tea', "wine"]),
        ("a.csv", "1,hot sweet tea\n2,dry red wine\n", {"header": 0}, ["hot sweet tea", "dry red wine"]),
        ("a.csv", "a,b\nhot tea,red wine\n", {"text": ["A", "b"]}, ["hot tea\n\nred wine"]),
        ("a.csv", "text\ncafé\n".encode("cp1252"), {"encoding": "cp1252"}, ["café"]),
        ("a.csv", "text\ncafé\n".encode("utf-16"), {"encoding": "utf-16"}, ["café"]),
        ("a.json", '["hot tea", null]', {}, ["hot tea", ""]),
        ("a.jsonl", '{"text": "tea \\ud83d", "by": "\\ud83d"}\n{"by": "x"}', {}, ["tea ?", ""]),
        ("a.xlsx", workbook(A=[["text"], ["tea"]], B=[["text"], ["wine"]]), {"sheet": "b"}, ["wine"]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 8 else "",
)
def test_texts_arrive_whole(read, name, content, options, texts):
    corpus = read(name, content, **options)
    assert corpus.texts(range(len(corpus))) == texts and len(corpus.metadata) == len(texts)


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "", {}, "no documents"),
        ("a.csv", "id,text\n", {}, "no documents"),
        ("a.csv", CSV, {"text": "body"}, "no column 'body'.*'comment'"),
        ("a.csv", "q,a\nwhy is tea hot,it was just boiled\n", {}, "Several columns.*text="),
        ("a.csv", "1,hot sweet tea\n2,dry red wine\n", {}, "header=0"),
        ("a.csv", "ham,hot sweet tea\nham,dry red wine\n", {}, "header=0"),
        ("a.csv", "id,text\n1,hot, sweet\n2,wine\n", {}, "Line 2"),
        ("a.csv", "id,answer\n1,hot, sweet\n2,wine\n3,red, dry, old\n4,tea\n", {}, "Line 2"),
        ("a.csv", "id,text\n1,hot\ntea\n2,wine\n", {}, "Line 3"),
        ("a.csv", 'id,text\n1,"hot tea\n2,wine\n', {}, "line 2.*quote"),
        ("a.csv", "text\nthé\ncafé\n".encode() + b"\xe9", {}, "only in part.*encoding="),
        ("a.txt", "tea\n".encode("utf-16-le"), {}, "encoding="),
        ("a.txt", "tea", {"encoding": "klingon"}, "no encoding"),
        ("a.txt", "tea", {"sheet": "A"}, "does not apply"),
        ("a.jsonl", '{"text": "tea"}\n{"text": \n', {}, "Line 2"),
        ("a.json", "[" * 100_000, {}, "not valid JSON"),
        ("a.txt.gz", gzip.compress(b"hot tea\n" * 999)[:-12], {}, "Cannot read"),
        ("a.xlsx", CSV, {}, "Cannot read"),
        ("a.parquet", CSV, {}, "Cannot read"),
        ("a.xlsx", workbook(A=[["text"], ["tea"]], B=[["text"], ["wine"]]), {}, "sheet=.*'A', 'B'"),
        ("a.pdf", "%PDF", {}, r"a\.pdf \(damaged"),
        ("a.doc", "x", {}, "cannot be read"),
        ("a.dat", "1 0:1\n", {}, "vocabulary="),
        ("a.dat", "1 0:1\n2 0:1\n", {"vocabulary": ["a"]}, "Line 2"),
        ("a.dat", "1 5:1\n", {"vocabulary": ["a"]}, "6 columns"),
        ("a.txt", "2\n1\n2\n1 1 1\n", {"vocabulary": ["a"]}, "Truncated"),
        ("a.txt", "9999999999\n1\n1\n1 1 1\n", {"vocabulary": ["a"]}, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_unclear_files_are_refused_with_the_fix(read, name, content, options, message):
    with pytest.raises(InputError, match=message):
        read(name, content, **options)


def test_a_workbook_that_unpacks_too_far_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="limit is 1,000"):
        read("a.xlsx", SAVED["a.xlsx"])


def test_an_id_keeps_the_zeros_that_excel_shows(read):
    book = openpyxl.load_workbook(io.BytesIO(workbook(A=[["id", "text"], [7, "tea"]])))
    book.active["A2"].number_format = "000"
    book.save(file := io.BytesIO())
    assert read("a.xlsx", file.getvalue()).ids == ["007"]


def test_long_ids_and_gaps_are_not_rounded(read):
    corpus = read("a.jsonl", '{"id": 9007199254740993, "text": "tea", "to": 9007199254740995}\n{"text": "tea", "n": 1}')
    assert corpus.ids == [9007199254740993, None]
    assert corpus.metadata.to.tolist() == [9007199254740995, None] and corpus.metadata.n.tolist() == [pd.NA, 1]


def test_texts_outlive_a_changed_file(read):
    corpus = read("a.txt", "hot tea\nred wine\n")
    read("a.txt", "black coffee\n")
    assert corpus.texts([1]) == ["red wine"]


def test_folders_and_archives(read, tmp_path):
    files = {"b/1.txt": "red wine", "a/2.md": "# Hot tea", "a/empty.txt": "", "a/x.pdf": "%PDF", ".git/x": "hidden"}
    for name, content in files.items():
        (tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "docs" / name).write_text(content)
    for corpus in (read_corpus(tmp_path / "docs"), read("docs.zip", zipped(files))):
        assert corpus.ids == ["a/2.md", "a/empty.txt", "b/1.txt"] and corpus.empty.tolist() == [False, True, False]
        assert corpus.metadata.folder.tolist() == ["a", "a", "b"] and "a/x.pdf (damaged)" in corpus.report.line
    with pytest.raises(InputError, match="no file or folder"):
        read_corpus(tmp_path / "nowhere")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("news.dat", "1 1:2\n0\n2 2:3 0:1\n"),
        ("docword.news.txt", "3\n4\n3\n1 2 2\n3 1 1\n3 3 3\n"),
        ("news.mtx", "%%MatrixMarket matrix coordinate real general\n% note\n3 4 3\n1 2 2\n3 1 1\n3 3 3\n"),
        ("news.mm", "%%MatrixMarket matrix coordinate integer general\n4 3 3\n2 1 2\n1 3 1\n3 3 3\n"),
    ],
)
def test_bags_of_words(read, tmp_path, name, content):
    (tmp_path / "vocab.news.txt" if "docword" in name else tmp_path / "vocab.txt").write_text("a\nnull\nc\nd\n")
    for corpus in (read(name, content), read_corpus(tmp_path)):
        assert corpus.counts.toarray().tolist() == [[0, 2, 0, 0], [0] * 4, [1, 0, 3, 0]]
        assert corpus.vocabulary == ["a", "null", "c", "d"]


def test_gensim_corpora_and_data_frames():
    bags = as_corpus(iter([[], [(1, 2)]]), vocabulary={0: "a", 1: "b", 2: "c"})
    assert bags.counts.toarray().tolist() == [[0, 0, 0], [0, 2, 0]]
    table = TABLE.set_index("id")
    corpus = as_corpus(table)
    corpus.metadata.loc[0, "year"] = 0
    assert corpus.ids == IDS and corpus.texts([0]) == TEXTS[:1] and table.year.iloc[0] == 1999


cells = st.text(st.sampled_from('ab é,;\t|"\n\\'), max_size=12)


@seeded
@given(st.lists(st.tuples(cells, cells), max_size=6), st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n"]))
def test_any_well_formed_table_comes_back_unchanged(read, rows, delimiter, ending):
    rows = [("0", "tea", "x"), *((f"0{i}", *row) for i, row in enumerate(rows))]
    csv.writer(file := io.StringIO(), delimiter=delimiter, lineterminator=ending).writerows(
        [("id", "text", "by"), *rows]
    )
    corpus = read("a.csv", file.getvalue())
    assert list(zip(corpus.ids, corpus.texts(range(len(corpus))), corpus.metadata.by, strict=True)) == rows


DAMAGEABLE = SAVED | {
    "a.dat": "1 1:2\n2 2:3 0:1\n",
    "a.uci": "2\n3\n2\n1 2 2\n2 1 1\n",
    "a.mtx": "%%MatrixMarket matrix coordinate real general\n2 3 2\n1 2 2\n2 1 1\n",
}


@settings(seeded, max_examples=250)
@given(st.sampled_from(sorted(DAMAGEABLE)), st.floats(0, 1), st.integers(0, 20), st.binary(max_size=3))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(read, tmp_path, name, place, lost, junk):
    (tmp_path / "vocab.txt").write_text("a\nb\nc\n")
    content = DAMAGEABLE[name].encode() if isinstance(DAMAGEABLE[name], str) else DAMAGEABLE[name]
    at = int(place * len(content))
    try:
        corpus = read(name, content[:at] + junk + content[at + lost :], n_jobs=1)
    except InputError as error:
        assert len(str(error)) < 2000
    else:
        assert len(corpus.ids) == len(corpus.metadata) == corpus.counts.shape[0]


values = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "hot sweet tea"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["text", "id", "data", "columns"]), inner)
    ),
    max_leaves=8,
)


@settings(seeded, max_examples=150)
@given(values)
def test_any_json_is_read_or_refused(read, value):
    try:
        corpus = read("a.json", json.dumps(value), n_jobs=1)
    except InputError:
        return
    assert len(corpus.ids) == len(corpus.metadata) == corpus.counts.shape[0]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the size of the process from /proc")
def test_reading_under_a_memory_cap(tmp_path):
    """With 120 MB to spare, an endless line is refused, and 150 MB of text is read."""
    (tmp_path / "line.txt.gz").write_bytes(gzip.compress(b"a" * 10**7) * 200)
    (tmp_path / "many.txt.gz").write_bytes(gzip.compress((b"tea" + b" " * 10**5 + b"\n") * 100) * 15)
    script = """if True:
        import resource, divtopic
        divtopic.Corpus.from_texts(["hot tea"], n_jobs=1)
        used = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (used + 120_000_000,) * 2)
        print(len(divtopic.read_corpus(FOLDER + "/many.txt.gz", n_jobs=1)))
        divtopic.read_corpus(FOLDER + "/line.txt.gz", n_jobs=1)
    """.replace("FOLDER", repr(str(tmp_path)))
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout == "1500\n" and "over the limit of 20,000,000" in run.stderr, run.stderr


def test_a_column_of_stock_answers_does_not_outweigh_the_few_comments(read):
    comments = [f"The printer on floor {floor} jams every single morning" for floor in "abcde"]
    table = pd.DataFrame({"rating": "Neither agree nor disagree", "Q7": comments + [""] * 95})
    assert read("a.csv", table.to_csv(index=False)).texts(range(5)) == comments
    with pytest.raises(InputError, match="Several columns"):
        as_corpus(pd.DataFrame({"question": "What would you change?", "comment": ["heating", "old printer"] * 20}))


def test_a_row_cut_by_an_unquoted_line_break_is_refused(read):
    with pytest.raises(InputError, match="Line 3"):
        read("a.csv", "id,team,answer,score\n1,a,The soup came late,3\n2,b,It is far too cold\nand dark,4\n")


@pytest.mark.parametrize("header", [None, 1, 2])
def test_a_qualtrics_header_gives_no_documents(read, header):
    codes = '"{""ImportId"":""progress""}","{""ImportId"":""QID1_TEXT""}"'
    corpus = read("a.csv", f"Progress,Q1\nProgress,What went wrong?\n{codes}\n100,The soup came late\n", header=header)
    assert corpus.texts(range(len(corpus))) == ["The soup came late"] and corpus.metadata["Progress"][0] == 100


def test_a_table_of_counts_keeps_its_words_and_ids():
    table = pd.DataFrame({"navy": [2, 0], "text": [1, 3]}, index=["b", "a"])
    corpus = Corpus.from_counts(table, metadata=pd.DataFrame({"year": [1, 2]}, index=["a", "b"]))
    assert (corpus.vocabulary, corpus.ids, corpus.metadata["year"].tolist()) == (["navy", "text"], ["b", "a"], [2, 1])
    with pytest.raises(InputError, match="from_counts"):
        as_corpus(table)


def test_a_bad_file_is_named_with_its_folder(tmp_path):
    (tmp_path / "2020").mkdir()
    (tmp_path / "2020" / "report.txt").write_bytes(bytes(range(256)))
    with pytest.raises(InputError, match=r"2020/report\.txt"):
        read_corpus(tmp_path)


def test_column_numbers_are_not_taken_for_words():
    numbered, worded = Corpus.from_counts([[1, 2]]), Corpus.from_counts([[1, 2]], ["navy", "tax"])
    for data, encoder in ((["1 navy"], numbered.encoder), (worded, numbered.encoder), (numbered, worded.encoder)):
        with pytest.raises(InputError, match="vocabulary"):
            as_corpus(data, encoder)
    assert as_corpus([[3, 4]], numbered.encoder).counts.toarray().tolist() == [[3, 4]]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.yaml", "a: hot tea\n"), ("a.msg", bytes(range(256))), ("a.txt", '<?xml version="1.0"?>\n<a>hot tea</a>\n')],
    ids=["yaml", "binary", "xml"],
)
def test_an_unknown_format_is_refused(read, name, content):
    with pytest.raises(InputError, match=r"not one that divtopic knows.*format='lines'"):
        read(name, content)
    assert isinstance(content, bytes) or len(read(name, content, format="lines")) == content.count("\n")


@pytest.mark.parametrize(("slip", "meant"), [("seed", "random_state"), ("n_topic", "k"), ("sheet_name", "sheet")])
def test_a_slip_names_the_option_that_was_meant(read, slip, meant):
    for data in TEXTS, TABLE, Corpus.from_texts(TEXTS):
        with pytest.raises(InputError, match=f"Did you mean {meant}="):
            as_corpus(data, **{slip: 1})


def test_where_is_remembered_until_it_is_overridden(tmp_path):
    table = pd.DataFrame({"text": ["hot sweet tea", "dry red wine", "cold milk"] * 4, "shop": ["A", "A", "B"] * 4})
    table.to_csv(path := tmp_path / "a.csv", index=False)
    summarize(path, 2, where="shop=A").save(tmp_path / "a.divtopic")
    summary = load(tmp_path / "a.divtopic")
    for data in path, table, table.to_dict("records"):
        sizes = [
            len(summary.apply(data, **told).ids) for told in ({}, {"where": "shop=B"}, {"where": []}, {"where": None})
        ]
        assert sizes == [8, 4, 12, 12]
    assert len(summary.apply(list(table.text)).ids) == 12
    with pytest.raises(InputError, match=r"no column 'shop'.*'shop=A'.*empty where="):
        summary.apply(table[["text"]])


def test_a_remembered_encoding_is_for_files_that_are_not_utf8(tmp_path):
    for encoding in "utf-8", "cp850":
        (path := tmp_path / "a.csv").write_text("text\nLe café était très froid\n", encoding)
        corpus = read_as_before(partial(read_corpus, path), path, {"text": ["text"], "encoding": "cp850"})
        assert corpus.texts([0]) == ["Le café était très froid"]
