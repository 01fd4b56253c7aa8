"""A coding sheet on its way through a spreadsheet."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import divtopic
from divtopic import InputError
from divtopic.analysis.verdicts import read_sheet
from divtopic.read.sources import read_table

SUBJECTS = ["parcel late crushed courier", "staff rude unhelpful manager", "price cheap fair bargain"]
TEXTS = [" ".join(np.random.default_rng(row).choice(SUBJECTS[row % 3].split(), 6)) for row in range(57)]
TEXTS += ["=late parcel, café", "rude staff", "rude staff", "n/a", ""]
CODES = {
    name: words.split() for name, words in zip(["Late, or lost", "+Service", "Price; value"], SUBJECTS, strict=True)
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def summary():
    return divtopic.summarize(TEXTS, 3, codebook=CODES)


def drawn(summary, name="sheet.csv", **options):
    summary.coding_sheet(name, **options)
    return read_table(name, text="key").reset_index(drop=True)


def back(summary, sheet, audit=False):
    sheet.to_csv("filled.csv", index=False)
    return read_sheet(summary.assignment, "filled.csv", audit)


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx"])
def test_guesses_that_are_all_checked_come_back_as_they_went(summary, ending):
    verdicts = back(summary, drawn(summary, f"sheet.{ending}").assign(checked="X "))
    assert verdicts == {row: np.flatnonzero(marks).tolist() for row, marks in enumerate(summary.mentions)}


def test_a_workbook_is_corrected_in_place_and_filtered(summary):
    summary.coding_sheet("sheet.xlsx")
    book = openpyxl.load_workbook("sheet.xlsx")
    sheet = book["coding"]
    assert book.sheetnames == ["coding", "themes"] and sheet["B59"].data_type == "s"
    sheet["C2"], sheet["D2"], sheet["C3"], sheet["D3"], sheet["D4"] = (
        "+\uff53ervice; late, or LOST",
        True,
        None,
        1,
        False,
    )
    sheet.row_dimensions[2].hidden = True
    book.save("sheet.xlsx")
    taught = summary.teach("sheet.xlsx")
    assert taught.assignment.verdicts.rows.tolist() == [0, 1]
    assert taught.mentions[:2].tolist() == [[True, True, False], [False] * 3]
    for write in taught.export, taught.save, summary.coding_sheet:
        with pytest.raises(InputError, match=r"replace an input|checked rows"):
            write("sheet.xlsx")


def test_rows_and_columns_may_be_moved_and_the_source_sorted(summary):
    sheet = drawn(summary)
    sheet.loc[[4, 58], ["themes", "checked"]] = "none", "yes"
    sheet.loc[4, "text"] = "[removed]"
    moved = sheet.sample(frac=1, random_state=0).drop([0, 9]).iloc[:, ::-1].assign(notes="hm").drop(columns="id")
    assert back(summary, moved.rename(columns=str.title)) == {4: [], 58: []}
    turned = TEXTS[::-1]
    assert [turned[row] for row in back(summary.apply(turned), moved)] == [TEXTS[58], TEXTS[4]]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"themes": "Prize"}, "no theme 'Prize'"),
        ({"themes": "none", "checked": ""}, "changed, but it is not checked"),
        ({"checked": "?"}, "says '\\?'"),
        ({"key": ""}, "key is missing"),
        ({"key": "all-4-0"}, "damaged"),
        ({"text": "rude staff"}, "another row's key"),
    ],
)
def test_a_doubtful_row_is_named_as_the_spreadsheet_shows_it(summary, cells, message):
    sheet = drawn(summary).assign(checked="x")
    sheet.loc[3, list(cells)] = list(cells.values())
    sheet.loc[0, "text"] += "\nand a second line"
    with pytest.raises(InputError, match=f"In row 5 of filled.csv.*{message}"):
        back(summary, sheet)


def test_unusable_sheets_are_refused(summary):
    sheet = drawn(summary)
    checked = sheet.assign(checked="x")
    for table, message in (
        (sheet, "No row"),
        (sheet[:0], "no rows"),
        (checked.drop(columns="checked"), "column called 'checked'"),
        (checked.drop(columns="key"), "as a coding sheet"),
        (pd.concat([checked, checked[:1].assign(themes="none")]), f"Rows 2 and {len(TEXTS) + 2}"),
    ):
        with pytest.raises(InputError, match=message):
            back(summary, table)
    with pytest.raises(InputError, match="another batch"):
        back(summary.apply([*TEXTS, "one more parcel"]), checked)
    with pytest.raises(InputError, match=r"missing\.xlsx"):
        summary.teach("missing.xlsx")
    with pytest.raises(InputError, match="not both"):
        summary.coding_sheet("both.csv", to_review=5, to_audit=5)


def test_only_a_random_draw_enters_an_audit(summary):
    review = drawn(summary, "review.csv", to_review=8).assign(checked="x")
    sample = drawn(summary, "audit.csv", to_audit=30).assign(checked="x")
    assert list(back(summary, review)) == sorted(summary.to_review(8))
    assert list(back(summary, sample, audit=True)) == sorted(summary.to_audit(30))
    assert summary.audit(Path("filled.csv")).accuracy()["checked"].tolist() == [30] * 3
    assert not summary.teach("filled.csv").assignment.verdicts.audited.any()
    relabelled = review.assign(key=review.key.str.replace("review", "audit"))
    for table in review, drawn(summary).assign(checked="x"), pd.concat([sample, review[:1]]), relabelled:
        with pytest.raises(InputError, match=r"not drawn at random|another batch"):
            back(summary, table, audit=True)


def test_an_auditor_may_stop_early_but_not_pick_and_choose(summary, caplog):
    sample = drawn(summary, to_audit=30, guesses=False)
    assert not "".join(sample.themes)
    sample.loc[:19, "checked"] = "x"
    assert list(back(summary, sample[::-1], audit=True)) == sorted(summary.to_audit(20)) and not caplog.text
    assert len(back(summary, sample.drop([2, 3]), audit=True)) == 18 and "lacks 2 of the first 20" in caplog.text
    sample.loc[6, "checked"] = ""
    with pytest.raises(InputError, match=r"Row 8 .* is not checked"):
        back(summary, sample, audit=True)


def test_a_column_with_a_dot_in_its_name_is_no_file(summary):
    table = pd.DataFrame({"text": TEXTS, "q1.coded": ["none"] + [""] * (len(TEXTS) - 1)})
    assert not summary.apply(table, text="text").teach("q1.coded").mentions[0].any()


def test_a_long_text_is_cut_to_fit_a_cell(summary):
    long = summary.apply(["late parcel. " * 4000, "rude staff"])
    assert list(back(long, drawn(long, "sheet.xlsx").assign(checked="x"))) == [0, 1]
