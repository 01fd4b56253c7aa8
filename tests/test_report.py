"""What the report holds, and what it keeps out."""

import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import divtopic
from divtopic import InputError, plots
from divtopic.views import report
from divtopic.views.canvas import picture
from divtopic.views.report import report_html
from divtopic.views.report_page import SCRIPT

SUBJECTS = [
    ["navy", "ships", "sailors", "harbour", "fleet", "anchor", "admiral", "voyage"],
    ["taxes", "revenue", "budget", "treasury", "deficit", "tariff", "bonds", "audit"],
    ["wheat", "harvest", "cattle", "plough", "orchard", "barley", "meadow", "dairy"],
]
ODD = '</script><img src=x> "quoted" {{ 7 * 7 }} 铁路'


@pytest.fixture(scope="module")
def table():
    random, subject = np.random.default_rng(0), np.arange(180) % 3
    columns = {
        "id": [f"ticket{row}" for row in range(180)],
        "text": [f"So, {' and '.join(random.choice(SUBJECTS[one], 7))}!" for one in subject[:-1]] + [""],
        "sent": pd.date_range("2026-01-01", periods=180, freq="2D"),
        "site": np.where(random.random(180) < np.where(subject == 0, 0.9, 0.3), "Coast", f"Inland {ODD}"),
        "stars": np.where(subject == 1, 1, 4) + np.arange(180) % 2,
        "email": [f"person{row}@example.org" for row in range(180)],
        "born": pd.date_range("1971-01-01", periods=180),
    }
    columns["text"][0] += f" {ODD}"
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def summary(table):
    found = divtopic.summarize(table, 3, text="text")
    return found.name(dict(zip(found.main_topic[:3].tolist(), [f"Sea {ODD}", "Money", "Farms"], strict=True)))


@pytest.fixture(scope="module")
def page(summary):
    return BeautifulSoup(report_html(summary.spot_check("Money", 17, 20), title=ODD, n_documents=60), "html.parser")


def test_it_opens_with_counts_and_real_differences(page, summary):
    assert page.select_one(".lead").text.split()[:5] == ["180", "documents", "3", "themes", str(summary.n_unplaced)]
    sizes = [int(re.search(r"(\d+) document", row.text)[1]) for row in page.select("summary .size")]
    assert sizes == [*summary.sizes, summary.n_unplaced]
    headlines = page.select_one(".dt-findings").text
    assert "Money comes up less as stars goes up" in headlines and "site is" in headlines
    assert "rose" not in headlines and "fell" not in headlines


def test_a_theme_lists_its_own_documents_with_their_columns(page, summary, table):
    topic = summary.number("Money")
    theme, rows = page.select_one(f"#topic-{topic}"), table.set_index("id")
    listed = {item.b.text: item for item in theme.select(".documents > li")}
    assert set(listed) == set(table["id"][summary.main_topic == topic])
    for name, item in listed.items():
        assert item.select_one(".text").text.strip() == rows["text"][name]
        assert f"{rows['sent'][name]:%Y-%m-%d}" in item.text and rows["site"][name] in item.text
    assert f"{table['stars'][summary.main_topic == topic].mean():.1f}" in theme.summary.text
    assert "steady" in theme.summary.text and "17 of 20" in theme.text


def test_a_short_list_runs_from_typical_to_borderline(summary):
    rows = report.listed_rows(summary, 0, 10)
    shares = summary.doc_topic[:, 0]
    assert len(set(rows)) == 10 and rows[0] == summary.typical()[0][0]
    assert shares[rows[-1]] == shares[summary.main_topic == 0].min()


def test_a_breakdown_has_sizes_counts_and_intervals(page, summary, table):
    rows = page.select_one("[aria-label^='Themes by site'] table").select("tr")
    coast = (table["site"] == "Coast").to_numpy()
    assert f"{coast.sum()} documents" in rows[0].th.text
    share, low, high, count = map(int, re.findall(r"\d+", rows[1].td.get_text(" ")))
    assert low < share == round(100 * summary.doc_topic[coast, 0].mean()) < high
    assert count == (summary.main_topic[coast] == 0).sum()


def test_users_text_stays_text_and_nothing_is_fetched(page):
    assert [script.text for script in page.select("script")] == [SCRIPT]
    assert page.h1.text == ODD and ODD in page.select_one(".documents:-soup-contains('ticket0 ')").text
    addresses = [tag[name] for tag in page.find_all() for name in ("src", "srcset", "href") if tag.has_attr(name)]
    assert all(address.startswith(("#", "data:")) for address in addresses)
    described = [tag.get("alt") or tag["aria-label"] for tag in page.select("img, .dt-charts svg, .map svg")]
    assert len(set(described)) == len(described) > 4


def test_private_columns_are_not_shown(page):
    assert "example.org" not in str(page) and "1971" not in page.text


def test_without_quotes_there_is_no_text_and_no_id(summary):
    page = report_html(summary, quotes=False)
    assert "ticket" not in page and "So, " not in page and "<mark" not in page and "quotes no document" in page


@pytest.mark.parametrize(
    ("by", "headings"), [("site", ["By site"]), (["born", "site"], ["By born", "By site"]), ([], [])]
)
def test_by_names_the_columns(summary, by, headings):
    page = BeautifulSoup(report_html(summary, quotes=False, by=by), "html.parser")
    assert [heading.text for heading in page.select("h2[id^=by-]")] == headings


@pytest.mark.parametrize("kind", ["counts", "loaded", "one", "edited", "applied"])
def test_every_kind_of_summary_has_a_report(summary, tmp_path, kind):
    summary.save(tmp_path / "saved")
    made = {
        "counts": lambda: divtopic.summarize(divtopic.Corpus.from_counts(summary.corpus.counts, summary.vocabulary), 3),
        "loaded": lambda: divtopic.load(tmp_path / "saved"),
        "one": lambda: summary.at(1),
        "edited": lambda: summary.merge([0, 1]).drop(1),
        "applied": lambda: summary.apply(["So, navy ships", "zeppelin"]),
    }[kind]()
    made.report(tmp_path / "report.html")
    page = BeautifulSoup((tmp_path / "report.html").read_text("utf-8"), "html.parser")
    assert len(page.select(".theme")) == made.k + 1
    assert ("This report quotes documents" in page.text) == ("So, " in page.text) == (kind not in ("counts", "loaded"))
    assert ("No theme: 1 of 2" in page.text) == (kind == "applied")


def test_long_documents_are_cut_to_keep_the_file_small(monkeypatch):
    random = np.random.default_rng(0)
    summary = divtopic.summarize([" ".join(random.choice(SUBJECTS[row % 2], 500)) for row in range(60)], 2)
    monkeypatch.setattr(report, "_tree", lambda summary: {})  # It is slow to draw, and of a fixed size.
    monkeypatch.setattr(report, "MAX_BYTES", limit := len(report_html(summary).encode()) - 150_000)
    page = report_html(summary)
    length = int(re.search(r"in full up to ([\d,]+)", page)[1].replace(",", ""))
    texts = [text.text.strip() for text in BeautifulSoup(page, "html.parser").select(".text")]
    assert len(page.encode()) < limit and len(texts) >= 59 and length - 2 <= max(map(len, texts)) <= length < 4000


@pytest.mark.parametrize("options", [{"quotes": "no"}, {"by": "colour"}, {"by": ["site", "sitte"]}, {"n_documents": 0}])
def test_a_refused_report_leaves_the_old_file(summary, tmp_path, options):
    (path := tmp_path / "report.html").write_text("old")
    with pytest.raises(InputError):
        summary.report(path, **options)
    assert path.read_text() == "old"


def test_a_file_without_ids_is_quoted_by_row_and_unclear_dates_are_queried(table, tmp_path):
    table[["text"]].head(30).assign(sent=["03/04/2026", "05/06/2026"] * 15).to_csv(tmp_path / "in.csv", index=False)
    summary = divtopic.summarize(tmp_path / "in.csv", 3)
    page = BeautifulSoup(report_html(summary), "html.parser")
    assert {item.b.text: item.p.text for item in page.select(".documents > li")}["Row 3"] == table["text"][1]
    assert "[Row " in repr(summary) and summary.documents()["row"][1] == 3
    assert "dayfirst=True" in page.header.text and "in.csv" in page.header.text
    assert "in.csv" not in report_html(summary, quotes=False)
    with pytest.raises(InputError, match="dayfirst"):
        summary.shares_by("sent")


def test_a_code_that_matches_nothing_is_shown_at_zero(table):
    summary = divtopic.summarize(table, 3, text="text", codebook={"Sea": ["navy", "ships"], "Space": ["rocket"]})
    page = BeautifulSoup(report_html(summary), "html.parser")
    assert page.select_one("#topic-1 .size").text.split() == ["0%", "0", "documents"]
    assert summary.notes[0] in page.text and summary.notes[0] in " ".join(repr(summary).split())
    assert summary.effects("site").iloc[1][["estimate", "p"]].tolist() == [0, 1]
    assert summary.mean_of("stars")["documents"][1] == 0 and "Space" in summary._repr_html_()
    for plot in (plots.topic_shares, plots.topic_network, plots.document_map, plots.coverage_and_coherence):
        assert picture(plot, summary, dpi=20)
    assert picture(plots.topics_over_time, summary, "sent", dpi=20) and picture(plots.topic_words, summary, 1, dpi=20)
    assert len(summary.to_pyldavis(lambda_step=0.5).topic_order) >= 2


def test_documents_outside_a_codebook_are_called_that(table):
    summary = divtopic.summarize(table, 2, text="text", codebook={"Sea": ["navy", "ships"], "Money": ["taxes"]})
    for view in (" ".join(repr(summary).split()), report_html(summary, quotes=False, by=[])):
        assert "outside the codebook" in view and "dropped" not in view


def test_without_quotes_a_remark_in_another_column_is_not_shown(table):
    remarks = ["Ring Ann on 555 0100"] + ["none"] * 100 + ["see above"] * 79
    found = divtopic.summarize(table[["text"]].assign(remark=remarks), 3, text="text")
    page = report_html(found, quotes=False)
    assert "Ring Ann" not in page and "see above" in page and "(others)" in page


@pytest.mark.parametrize("quotes", [True, False])
def test_a_column_of_ids_is_no_breakdown(summary, quotes):
    with pytest.raises(InputError, match="not groups"):
        report_html(summary, quotes, by="email")


def test_a_code_for_no_answer_is_not_averaged_as_a_rating(table):
    rated = table[["text"]].assign(stars=[99] + [4, 5] * 89 + [4])
    page = report_html(divtopic.summarize(rated, 3, text="text"))
    assert "against 4.50 overall" in page and "far from all the rest (99)" in page


def test_findings_come_before_advice_to_the_analyst(page):
    assert page.select_one(".dt-findings").find_next(class_="remark")
