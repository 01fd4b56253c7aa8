"""Bibliographies, and the types of records."""

import numpy as np
import pandas as pd
import pytest

from divtopic import InputError, read_corpus
from divtopic.text.reading import as_corpus

BIBTEX = r"""Exported on 3 May
@string{rain = "Rain Letters"}
@ARTICLE{k1, Title = {On {H}ail}, journal = rain, date = {2020-03-01},
  abstract = {R&D on 5% of {\"u}ber
     stones}}
@book{k1, title = "On Snow", year = 2021}
"""
RIS = "TY  - JOUR\nID  - k1\nT1  - On Hail\nJO  - Rain Letters\nPY  - 2020///\nZZ  - ?\n"
RIS += "N2  - R&D on 5%\nN2  - of über\nstones\n"
RIS += "ER  -\n\nTY  - BOOK\nID  - k1\nTI  - On Snow\nY1  - 2021\n"
WOS = "FN Web of Science\nVR 1.0\nPT J\nTI On\n   Hail\nSO Rain Letters\nZZ a\n   b\n"
WOS += "AB R&D on 5% of über stones\nPY 2020\n"
WOS += "UT k1\nER\n\nPT B\nTI On Snow\nPY 2021\nUT k1\nER\n\nEF\n"
TABS = "PT\tAU\tTI\tSO\tAB\tPY\tUT\n"
TABS += "J\t\tOn Hail\tRain Letters\tR&D on 5% of über stones\t2020\tk1\nB\t\tOn Snow\t\t\t2021\tk1\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.bib", BIBTEX), ("a.ris", RIS), ("a.ciw", WOS), *(("a.txt", one) for one in (BIBTEX, RIS, WOS, TABS))],
    ids=lambda value: value[:6],
)
def test_bibliographies(tmp_path, name, content):
    (path := tmp_path / name).write_text(content, "utf-8-sig", newline="\r\n")
    corpus = read_corpus(path)
    assert corpus.texts(range(len(corpus))) == ["On Hail\n\nR&D on 5% of über stones", "On Snow"]
    expected = {"title": ["On Hail", "On Snow"], "year": [2020, 2021], "journal": ["Rain Letters", ""]}
    assert corpus.ids == ["k1", "k1"] and corpus.metadata[list(expected)].to_dict("list") == expected
    assert read_corpus(path, "abstract", where="year<2021").texts([0]) == ["R&D on 5% of über stones"]


def test_a_damaged_reference_is_counted(tmp_path):
    (path := tmp_path / "a.bib").write_text("@book{a, title {Hail}}\n@book{b, title={Snow}}\n")
    assert "Read 1 reference" in (line := read_corpus(path).report.line) and "1 damaged reference" in line


def test_records_keep_their_types():
    first = {
        "text": ["late", "bus"],
        "n": np.int64(1),
        "zip": "10115",
        "tags": ["a"],
        "ok": True,
        "at": pd.Timestamp("2024"),
    }
    corpus = as_corpus([first, {"text": ["cold", "tram"], "n": np.nan, "zip": np.nan, "ok": False, "at": pd.NaT}])
    assert corpus.texts([0, 1]) == ["late bus", "cold tram"]
    assert corpus.metadata.iloc[0].tolist() == [1, "10115", ["a"], True, pd.Timestamp("2024")]
    assert corpus.metadata.iloc[1].isna().tolist() == [True, True, True, False, True]
    with pytest.raises(InputError, match="not text"):
        as_corpus([{"text": {"en": "late bus"}}])
