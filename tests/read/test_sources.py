"""Real files: every row comes out once, in order, with its own values, or the reader asks."""

import csv
import io
import json
import subprocess
import sys
import zipfile

import docx
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from divtopic import InputError, read_corpus
from divtopic.read import files
from divtopic.read.columns import AmbiguousDates, as_dates
from divtopic.read.sources import Documents, Reading, opened, read_codebook
from divtopic.read.tables import Layout
from divtopic.text.reading import as_corpus

THINGS = "bus train ticket driver route fare station".split()
ANSWERS = [f"the {a} and the {b} were late again" for a in THINGS for b in THINGS]
LINES = "".join(f"{text}\n" for text in ANSWERS)
seeded = settings(derandomize=True, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck))


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small_blocks(monkeypatch):
    """So that a few rows meet every way of crossing from one block to the next."""
    monkeypatch.setattr(files, "FIRST_BLOCK_BYTES", 1500)
    monkeypatch.setattr(files, "BLOCK_BYTES", 60)


def write(name, content):
    with open(name, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return name


def workbook(name, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append([row] if isinstance(row, str) else row)
    book.active = next(place for place, title in enumerate(sheets) if title not in hidden)
    book.save(name)
    return name


def read(path, **options):
    """The texts, and the reading of all else. Nothing is counted."""
    with opened(path, Layout.split(options)[0]) as source:
        documents = Documents(source)
        found = [text for array in documents.texts() for text in array.to_pylist()]
    return found, Reading(source).join([documents.reading])


def texts(path, **options):
    return read(path, **options)[0]


def asks(path, option, **options):
    with pytest.raises(InputError, match=option):
        read(path, **options)


START = [(f"r{number}", text, "Leeds") for number, text in enumerate(ANSWERS[:25])]
cells = st.text(st.sampled_from("ab é中,;\t|\"'\n\\"), max_size=12)
tables = st.lists(st.tuples(cells, cells), max_size=12).map(
    lambda rows: START + [(f"s{number}", *row) for number, row in enumerate(rows)]
)


def comes_back(path, rows, first_row, **options):
    found, reading = read(path, **options)
    others = [cell or "" for batch in reading.others for cell in batch.values("by")]
    assert list(zip(reading.ids, found, others, strict=True)) == rows
    assert reading.report_fields()["rows"] == list(range(first_row, first_row + len(rows)))


@seeded
@given(tables, st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n"]), st.sampled_from([0, csv.QUOTE_ALL]))
def test_delimited_rows(small_blocks, rows, delimiter, ending, quoting):
    writer = csv.writer(file := io.StringIO(), delimiter=delimiter, lineterminator=ending, quoting=quoting)
    writer.writerows([("id", "text", "by"), *rows])
    comes_back(write("a.csv", file.getvalue()), rows, 2, quoted=True)


@settings(seeded, max_examples=25)
@given(tables, st.sampled_from(["jsonl", "json", "parquet", "xlsx"]))
def test_rows_of_other_formats(small_blocks, rows, kind):
    table = pd.DataFrame(rows, columns=["id", "text", "by"])
    if kind == "xlsx":
        workbook("a.xlsx", Data=[list(table), *rows])
    elif kind == "parquet":
        table.replace("", None).to_parquet("a.parquet", row_group_size=7)
    else:
        table.to_json(f"a.{kind}", orient="records", lines=kind == "jsonl")
    comes_back(f"a.{kind}", rows, 1 + (kind == "xlsx"))


@seeded
@given(st.lists(st.text(st.sampled_from("ab é\x0c"), max_size=40), max_size=12), st.sampled_from(["\n", "\r\n", "\r"]))
def test_lines(small_blocks, lines, ending):
    lines = [*ANSWERS, *lines, "the end"]
    assert texts(write("a.txt", ending.join(lines) + ending * 3)) == lines


def test_late_json_values_are_not_changed_by_arrow(small_blocks):
    odd = [{"id": 2**63 + 1}, {"id": "2024-03-04"}, {"id": 1.5}, {"id": 2**53 + 1}, {"id": 7, "text": "\ud83d"}]
    records = [{"id": n, "text": text} for n, text in enumerate(ANSWERS)] + odd
    found, reading = read(write("a.jsonl", "\n".join(map(json.dumps, records))))
    assert list(map(str, reading.ids)) == [str(record["id"]) for record in records] and reading.ids[:49] == [*range(49)]
    assert found == [*ANSWERS, "", "", "", "", "?"]


@pytest.mark.parametrize("first", ["The bus is late", "Parking", "No comment", "Why is the bus late?", "N/A"])
def test_a_first_line_that_may_be_an_answer(first):
    for path in write("a.csv", f"{first}\n{LINES}"), workbook("a.xlsx", Data=[first, *ANSWERS]):
        asks(path, "header=0")
        assert texts(path, header=0) == [first, *ANSWERS] and texts(path, header=1) == ANSWERS


@pytest.mark.parametrize("first", ["T-1,Late", "ann_b,The bus is late", "Sales,Too slow"])
def test_a_first_row_that_may_be_data(first):
    others = [f"T-{n}" if "T-" in first else THINGS[n % 7] for n in range(2, 51)]
    path = write("a.csv", first + "\n" + "".join(f"{a},{b}\n" for a, b in zip(others, ANSWERS, strict=True)))
    asks(path, "header=0")
    assert texts(path, header=0)[1:] == ANSWERS


@pytest.mark.parametrize("name", ["Q1", "Feedback", "open_end", "Kommentar", "What would you change?"])
def test_a_plain_name_needs_no_question(name):
    assert texts(write("a.csv", f"{name}\n{LINES}")) == ANSWERS


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("form", ["{n}|{text}", "{text}|{n}", "{team}|{text}|{team}", "{team}|{text}"])
@pytest.mark.parametrize("place", [0, 45])
def test_stray_quotes_never_join_rows(monkeypatch, delimiter, form, place):
    monkeypatch.setattr(files, "FIRST_BLOCK_BYTES", 1000)
    expected = [*ANSWERS[:place], '"Fine service', "slow delivery", 'the screen is 15"', *ANSWERS[place:]]
    rows = [form.format(n=n, text=text, team=THINGS[n % 7]) for n, text in enumerate(expected)]
    path = write("a.csv", "\n".join([form.format(n="id", text="text", team="team"), *rows]).replace("|", delimiter))
    asks(path, "quoted=False")
    assert texts(path, quoted=False) == expected and len(texts(path, quoted=True)) == len(expected) - 2


def test_real_line_breaks_need_no_question():
    mails = ["Dear Sir,\nthe bus was late, again.\nYours, Ann", "Hi, you\n\nlate, cold", "1,000 people\nwaited, too"]
    for table in pd.DataFrame({"id": [1, 2, 3], "text": mails}), pd.DataFrame({"text": mails, "team": "Sales"}):
        assert texts(write("a.csv", table.to_csv(index=False))) == mails


@pytest.mark.parametrize(
    "content",
    [
        "id,text\n1,'Late, and cold'\n2,It's \"fine\"\n",
        "'id';'text'\n'1';'Late, and cold'\n'2';'It''s \"fine\"'\n",
        "id,text\n1,'Late, and cold'\n2,'It\\'s \"fine\"'\n",
        'id,text\n1,"Late, and cold"\n2,"It\'s \\"fine\\""\n',
        'id,text\n1,"Late, and cold"\nid,text\n2,It\'s "fine"\n',
    ],
)
def test_other_ways_to_quote(content):
    assert texts(write("a.csv", content)) == ["Late, and cold", 'It\'s "fine"']


def test_an_apostrophe_that_starts_a_cell_is_kept():
    assert texts(write("a.csv", "id,text\n1,'Tis late\n2,'Great'\n3,the drivers'\n")) == [
        "'Tis late",
        "'Great'",
        "the drivers'",
    ]


@pytest.mark.parametrize("rows", ["It was far\ntoo cold,4\n", "Fine,3\nIt was far\ntoo cold,4\n"])
def test_an_unquoted_line_break_in_the_first_column(rows):
    asks(write("a.csv", f"text,stars\n{rows}Good,5\n"), "line break")


def test_rows_may_leave_out_empty_cells_at_the_end():
    assert texts(write("a.csv", "id,text,stars\n1,late bus\n2,cold tram\n3,rude,1\n")) == [
        "late bus",
        "cold tram",
        "rude",
    ]


def test_r_writes_missing_values_without_quotes():
    found, reading = read(write("a.csv", '"","text","land","age"\n"1",NA,"NA",NA\n"2","late,NA,bus",NA,31\n'))
    table = reading.metadata()
    assert found == ["", "late,NA,bus"] and table.land.tolist() == ["NA", ""] and table.age.tolist() == [pd.NA, 31]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_excels_tab_delimited_text(encoding):
    table = pd.DataFrame({"Nr": range(49), "Équipe": "Sales", "Q4": ANSWERS})
    path = write("a.txt", table.to_csv(sep="\t", index=False, lineterminator="\r\n").encode(encoding))
    assert texts(path) == texts(path, encoding=encoding) == ANSWERS and "Équipe" in read(path)[1].metadata()
    asks(path, "not utf-8.*encoding=", encoding="utf-8")


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_a_question_that_was_added_late(monkeypatch, kind):
    monkeypatch.setattr(files, "FIRST_BLOCK_BYTES", 1000)
    late = [""] * 2000 + ANSWERS
    for jobs in (["Night shift cleaner"] * 2049, [f"cleaner of floor {n} west" for n in range(2049)]):
        table = pd.DataFrame({"Job": jobs, "Q9": late})
        options = {"orient": "records", "lines": True} if kind == "jsonl" else {"index": False}
        getattr(table, f"to_{kind.removesuffix('l')}")(f"a.{kind}", **options)
        try:
            assert texts(f"a.{kind}") == late
        except InputError as error:
            assert "text=" in str(error) and "'Q9'" in str(error)
        assert texts(f"a.{kind}", text="q9") == late


def test_a_short_answer_beside_long_notes_is_a_question():
    table = pd.DataFrame({"Answer": THINGS * 7, "Remarks by agent": [text * 6 for text in ANSWERS]})
    asks(write("a.csv", table.to_csv(index=False)), "text='Answer'")
    with pytest.raises(InputError, match="text="):
        as_corpus(table)


def test_sheets():
    path = workbook("a.xlsx", ["Old"], Old=["text", *ANSWERS[:5]], New=["Q1", *ANSWERS], Sums=[["n"], [49]])
    found, reading = read(path)
    assert found == ANSWERS and "sheet 'New'" in reading.report_fields()["source"]
    assert texts(path, sheet="old") == ANSWERS[:5]
    asks(path, "no column 'text'", text="text")
    asks(workbook("b.xlsx", ["Old"], Empty=[], Old=["text", *ANSWERS]), "hidden: 'Old'")

    path = workbook("c.xlsx", Spring=["Comments", *ANSWERS[:9]], Autumn=["Feedback", *ANSWERS[9:]])
    asks(path, "sheet=.*'Spring', 'Autumn'")
    asks(path, "text=", sheet=["Spring", "Autumn"])
    found, reading = read(path, sheet=["Spring", "Autumn"], text=["Comments", "Feedback"])
    assert found == ANSWERS and reading.metadata().sheet.tolist() == ["Spring"] * 9 + ["Autumn"] * 40


def test_a_qualtrics_workbook():
    head = [
        ["StartDate", "Progress", "ResponseId", "Q1"],
        ["Start Date", "Progress", "Response ID", "What went wrong?"],
    ]
    rows = [[pd.Timestamp("2024-03-04 10:00"), 100, f"R_{n}", text] for n, text in enumerate(ANSWERS)]
    found, reading = read(workbook("a.xlsx", Sheet0=head + rows))
    table = reading.metadata()
    assert found == ANSWERS and reading.report_fields()["rows"][0] == 3
    assert table.StartDate.dtype.kind == "M" and table.Progress.dtype.kind == "i"


@pytest.mark.parametrize("second", [["Age", "Stars", "Q3_1", "How was your trip?"], ["years", "points", "", ""]])
def test_a_row_of_questions_or_units_is_no_document(second):
    path = workbook("a.xlsx", Data=[["v1", "v2", "v3", "v4"], second, *([30, 4, 1, text] for text in ANSWERS)])
    found, reading = read(path)
    assert found == ANSWERS == texts(path, header=2) and reading.metadata().v1.dtype.kind == "i"
    assert reading.findings.passed_over["further header row"] == 1


def test_one_word_above_figures_is_a_question():
    path = workbook("a.xlsx", Data=[["Age", "Q1"], ["unknown", "Why is it late?"], *([30, text] for text in ANSWERS)])
    asks(path, "header=2.*header=1")
    assert texts(path, header=1)[1:] == ANSWERS == texts(path, header=2)


@pytest.mark.parametrize("first", [["NA", "-"], ["refused", "refused"], [31, "none given"]])
def test_a_first_answer_that_lacks_its_figures_is_kept(first):
    rows = [[*first, "Fine"], *([30, 4, text] for text in ANSWERS), ["refused", "refused", "Slow"]]
    assert texts(workbook("a.xlsx", Data=[["age", "stars", "text"], *rows])) == ["Fine", *ANSWERS, "Slow"]


def test_a_missing_mark_among_json_numbers():
    found, reading = read(write("a.jsonl", '{"text": "n/a", "stars": "n/a"}\n{"text": "late bus", "stars": 2}'))
    assert found == ["n/a", "late bus"] and reading.metadata().stars.equals(pd.Series([None, 2], dtype="Int64"))


def test_formulas_that_were_never_computed():
    rows = [[text, f"=LEN(A{row})"] for row, text in enumerate(ANSWERS, 2)]
    assert texts(workbook("a.xlsx", Data=[["text", "length"], *rows])) == ANSWERS
    asks(workbook("b.xlsx", Data=[["Job", "Q1"], *rows]), "Row 2 .* formula")
    asks(workbook("c.xlsx", Data=["text", *ANSWERS, "=A2&A3"]), "Row 51 .* formula")


def test_parquet_indexes_and_partitions(tmp_path):
    table = pd.DataFrame({"text": ANSWERS, "year": [2020] * 20 + [2021] * 29})
    for index in (pd.RangeIndex(100, 149), pd.Index(range(49, 0, -1), name="n"), [f"T-{n}" for n in range(49)]):
        table.set_axis(index).to_parquet("a.parquet")
        assert read("a.parquet")[1].ids == list(index)
    table.set_axis(index).to_parquet("parts", partition_cols=["year"])
    for empty in ("_SUCCESS", "year=2021/z.parquet"):
        (tmp_path / "parts" / empty).touch()
    corpus = read_corpus("parts")
    assert corpus.ids == index and corpus.metadata.equals(table[["year"]])
    assert corpus.report.skipped == {"year=2021/z.parquet": "no rows"}


def test_types_are_decided_once_for_all_parts(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    write("1.csv", "text,year,sent\nlate bus,2020,03/04/2024\n")
    write("2.csv", "text,year,sent\n")
    write("3.csv", "text,year,sent\nold tram,2020,25/04/2024\ncold tram,unknown,\n")
    for path in ("~/*.csv", tmp_path):
        table = read_corpus(path).metadata
        assert table.year.tolist() == ["2020", "2020", "unknown"] and table.sent[0] == pd.Timestamp("2024-04-03")


def pdf(text):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    (figure := Figure()).text(0.1, 0.5, text)
    with rc_context({"pdf.use14corefonts": True, "font.weight": "medium"}):
        figure.savefig(file := io.BytesIO(), format="pdf")
    return file.getvalue()


def test_pdf_and_word_files(tmp_path):
    letter = docx.Document()
    letter.add_paragraph("Dear council")
    letter.add_table(1, 1).cell(0, 0).text = "Bins are full"
    letter.add_paragraph("Please help")
    letter.save("b.docx")
    write("a.pdf", pdf("The tram is late")), write("scan.pdf", pdf("")), write("cut.docx", "PK")
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packed:
        for path in tmp_path.iterdir():
            packed.write(path, path.name)
    for make in (lambda: tmp_path, lambda: write("all.zip", archive.getvalue())):
        corpus = read_corpus(make())
        assert corpus.ids == ["a.pdf", "b.docx"] and "scan.pdf (no text" in corpus.report.line
        assert corpus.texts([0, 1]) == ["The tram is late", "Dear council\n\nBins are full\n\nPlease help"]
        assert set(corpus.report.skipped) == {"scan.pdf", "cut.docx"}


DAYS = pd.Series(pd.date_range("2023-12-01 13:05", periods=60))
SPELLINGS = (
    "%d/%m/%Y|%m/%d/%y %I:%M %p|%d.%m.%Y %H:%M|%d-%b-%y|%Y%m%d|%B %d, %Y|%d %b %Y %H:%M|%Y-%m-%dT%H:%M:%SZ|%Y/%m/%d"
)


@pytest.mark.parametrize("spelling", [*SPELLINGS.split("|"), "%a %b %d %H:%M:%S +0000 %Y", "%a, %d %b %Y %H:%M -0000"])
def test_dates_with_a_few_unreadable_cells(spelling):
    written = DAYS.dt.strftime(spelling).copy()
    written[[3, 9, 20]] = ["unknown", "31/31/2023", None]
    expected = (DAYS if "%M" in spelling else DAYS.dt.normalize()).drop([3, 9, 20])
    assert as_dates(written).dropna().to_dict() == expected.to_dict()


@pytest.mark.parametrize(
    "cells", [range(20230001, 20230100), range(1990, 2020), ["2019-20", "2020-21"], ["May", "June"]]
)
def test_codes_and_years_are_not_dates(cells):
    assert as_dates(pd.Series(cells)) is None


def test_ambiguous_dates_wait_for_an_answer():
    path = write("a.csv", "text,sent\nlate bus,01/03/2024\ncold tram,01/04/2024\n")
    with pytest.raises(AmbiguousDates, match=r"'sent'.*dayfirst=True"):
        as_dates(read_corpus(path).metadata.sent)
    assert read_corpus(path, dayfirst=True).metadata.sent.dt.month.tolist() == [3, 4]
    assert as_corpus(pd.read_csv(path), dayfirst=False).metadata.sent.dt.day.tolist() == [3, 4]


def test_gensims_dictionary_file():
    write("words.txt", "2\n2\tbus\t1\n0\tnurse\t2\n1\tteacher\t1\n")
    corpus = read_corpus(write("a.ldac", "2 0:1 1:2\n2 0:3 2:1\n"), vocabulary="words.txt")
    assert corpus.vocabulary == ["nurse", "teacher", "bus"]


@pytest.mark.parametrize("header", [[], [["Code", "Description"]], [["Our codes"], [], ["Theme name", "Key words"]]])
def test_codebooks(header):
    rows = [*header, ["Pay", "salary, raise"], ["Parking", "a place for the car"], ["pay", "no bonus"], ["", "low"]]
    expected = {"Pay": ["salary, raise", "no bonus", "low"], "Parking": ["a place for the car"]}
    assert read_codebook(workbook("a.xlsx", Codes=rows)) == expected
    for delimiter in ",;\t":
        csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
        assert read_codebook(write("a.csv", file.getvalue())) == expected


def test_small_files_are_read_without_pandas():
    write("a.csv", "id,text,year\n1,late bus,2020\n"), write("a.jsonl", '{"text": "late bus"}'), write("a.txt", LINES)
    script = "import sys, divtopic; [divtopic.read_corpus(f) for f in sys.argv[1:]]; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, "a.csv", "a.jsonl", "a.txt"]).returncode == 0


def test_a_stray_cell_in_the_far_corner_is_refused_quickly():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "oops"
    book.save("a.xlsx")
    asks("a.xlsx", "XFD1048576")


def test_dayfirst_does_not_overrule_what_the_dates_show():
    assert as_dates(pd.Series(["03/04/2024", "03/25/2024"]), dayfirst=True).dt.day.tolist() == [4, 25]


@pytest.mark.parametrize("other", ["Name", "Job title", "Agent notes"])
@pytest.mark.parametrize("name", ["Q1", "Wish"])
def test_answers_of_a_word_or_two_are_not_overlooked(other, name):
    short = [f"{a} {b}" for a in THINGS for b in THINGS]
    cells = {"Name": [f"{one.title()} Smith" for one in short], "Job title": "Night shift cleaner"}.get(other, ANSWERS)
    path = write("a.csv", pd.DataFrame({"id": range(49), other: cells, name: short}).to_csv(index=False))
    if other != "Agent notes":
        assert texts(path) == short
    elif name == "Q1":
        asks(path, "text=")
    else:
        assert texts(path) == ANSWERS  # Nothing tells these from a column of tags.


def test_a_first_row_with_a_serial_number_may_be_data():
    serials = [f"{7919 * n**5:012x}" for n in range(20, 70)]
    asks(write("a.csv", "".join(map("{},{}\n".format, serials, ["Too slow", *ANSWERS]))), "header=0")


def test_other_files_from_r():
    assert texts(write("a.csv", "text,age\nNA,31\nlate bus,NA\n")) == ["", "late bus"]
    rows = "".join(f'"{n}"\t"{text}"\t2020\n' for n, text in enumerate(ANSWERS, 1))
    found, reading = read(write("a.tsv", f'"text"\t"year"\n{rows}'))
    assert found == ANSWERS and set(reading.metadata().year) == {2020}


def test_one_column_of_tab_delimited_text():
    assert texts(write("a.txt", f"Answer\n{LINES}")) == ANSWERS


def test_a_text_inside_a_record(small_blocks):
    records = [{"user": "Ann King Lovelace", "review": {"body": text, "stars": 2}} for text in ANSWERS]
    assert texts(write("a.jsonl", "\n".join(map(json.dumps, records)))) == ANSWERS


def test_sheets_are_one_table_however_they_spell_their_columns():
    spring, autumn = [["Comment", "Region"], [ANSWERS[0], "North"]], [["region", "comment "], ["South", ANSWERS[1]]]
    found, reading = read(workbook("a.xlsx", Spring=spring, Autumn=autumn), sheet=["Spring", "Autumn"])
    assert found == ANSWERS[:2] and reading.metadata().to_dict("list")["Region"] == ["North", "South"]
    assert reading.ids == ["Spring, row 2", "Autumn, row 2"]


def test_filtered_rows_of_several_files_are_told_apart():
    for name in "ab":
        write(f"{name}.csv", f"text,stars\n{ANSWERS[0]},5\n{ANSWERS[1]},1\n")
    assert read("*.csv", where="stars=1")[1].ids == ["a.csv, row 3", "b.csv, row 3"]


@pytest.mark.parametrize("text", [None, "answer"])
def test_a_merged_label_holds_for_each_of_its_rows_and_a_merged_answer_counts_once(text):
    rows = [[None, n, "Night shift" if n < 3 else "Day", ANSWERS[n]] for n in range(6)]
    book = openpyxl.load_workbook(workbook("a.xlsx", Data=[[], [None, "n", "team", "answer"], *rows]))
    for cells in ("C3:C5", "C6:C7", "D6:D7"):
        book["Data"].merge_cells(cells)
    book.save("a.xlsx")
    found, reading = read("a.xlsx", text=text)
    assert found == [*ANSWERS[:4], "", ANSWERS[5]]
    assert reading.metadata()["team"].tolist() == ["Night shift"] * 3 + ["Day"] * 3
    assert texts("a.xlsx", text=text, where="team=Night shift") == ANSWERS[:3]


def test_text_under_a_workbook_s_name_is_read_as_the_error_advises():
    asks(write("a.xls", "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(ANSWERS))), "format='csv'")
    assert texts("a.xls", format="csv") == ANSWERS


@pytest.mark.parametrize("spelling", ["25/03/{}", "25-Mar-{}", "25 Mar {} 10:30"])
def test_a_year_of_two_digits_is_not_put_far_in_the_future(spelling):
    dates = as_dates(pd.Series([spelling.format(year) for year in ("45", "58", "99", "00", "24")]))
    assert dates.dt.year.tolist() == [1945, 1958, 1999, 2000, 2024]


@pytest.mark.parametrize("where", [["shop=Leeds", "shop=Yrok"], ["shop!=Yrok"]])
def test_a_value_that_no_row_has_is_named(where):
    write("a.csv", "text,shop\n" + "".join(f"{text},{('Leeds', 'York')[n % 2]}\n" for n, text in enumerate(ANSWERS)))
    assert read_corpus("a.csv", where=where).report.line.endswith(" No row has shop=Yrok.")
    assert "No row" not in read_corpus("a.csv", where=[one.replace("Yrok", "York") for one in where]).report.line


def test_a_title_that_ends_in_numbers_does_not_look_like_a_row():
    text = (
        "Lattices of size 8, 9, 10, 11, 12\n\nWe count the walks on each of 5 lattices by hand, slowly, twice, and more"
    )
    assert texts(write("a.csv", f'id,text,year\n1,"{text}",2016\n2,Other walks,2017\n'))[0] == text


@pytest.mark.parametrize(
    "start", ["<HTML>\n<body>\n", "From: Ann\nSent: Monday\n", "Received: by a\n for b\nDate: 3 May\n"]
)
def test_a_page_or_a_mail_named_txt_is_not_read_line_by_line(start):
    asks(write("a.txt", start + LINES), "format='lines'")
    assert len(texts(write("a.txt", f"From: the start it was late\n{LINES}"))) == len(ANSWERS) + 1


@pytest.mark.parametrize("as_lines", [False, True])
def test_a_first_null_shifts_no_value(as_lines):
    rows = [{"text": text, "stars": n or None, "marks": [None, n]} for n, text in enumerate(ANSWERS[:3])]
    content = "\n".join(map(json.dumps, rows)) if as_lines else json.dumps(rows)
    found = read(write("a.json", content))[1].metadata()
    assert found.stars.fillna(0).tolist() == [0, 1, 2]
    assert list(map(str, found.marks)) == ["[None, 0]", "[None, 1]", "[None, 2]"]
