"""What the report holds, and what it keeps out."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import divtopic
from divtopic import InputError
from divtopic.views import report
from divtopic.views.findings import date_for_trend
from divtopic.views.model import View
from divtopic.views.report import report_html

from .conftest import ODD, answers


def read(summary, **options):
    return BeautifulSoup(report_html(summary, **options), "html.parser")


def said(tag):
    return " ".join(tag.get_text(" ").split())


@pytest.fixture(scope="module")
def page(summary):
    return read(summary.spot_check("Money", 5, 20), title=ODD, n_documents=70, by=["site", "stars"])


def test_it_opens_with_different_things(page):
    assert said(page.select_one(".lead")).startswith("180 documents 178 answered 3 themes")
    lines = {item.b.text: said(item.span) for item in page.select("#highlights li")}
    assert list(lines)[:3] == ["Raised most", "Rated lower", "By site"] and "Moving" not in lines
    assert lines["Rated lower"].startswith("Money") and "By stars" not in lines
    assert not re.search(r"\w=|--\w", said(page.main).replace("src=x", ""))


def test_with_no_columns_plainer_facts_fill_the_opening(summary):
    kinds = [item.b.text for item in read(summary.at(4).drop(3), by=[]).select("#highlights li")]
    assert kinds[0] == "Raised most" and len(set(kinds)) == len(kinds) >= 2 and "Raised least" not in kinds


def test_a_row_has_the_figure_and_its_check(page, summary):
    for row in summary.prevalence().itertuples():
        figure = said(page.select_one(f"#topic-{row.topic} > summary .dt-figure"))
        assert figure == f"{row.share:.0%} {row.documents} of 178 ({100 * row.low:.0f}–{row.high:.0%})"
    assert "5 of 20" in page.select_one(f"#topic-{summary.number('Money')} > summary").text


def test_an_audit_stands_in_the_row(summary):
    money, rows = summary.number("Money"), summary.to_audit(60)
    audited = summary.audit({int(row): ["Money"] * (row % 6 == 1) for row in rows})
    row, found = said(read(audited).select_one(f"#topic-{money} > summary")), audited.accuracy().iloc[money]
    assert f"{found['share']:.0%}" in row and f"{found['precision']:.0%} right" in row


def test_a_theme_lists_its_own_documents_whole(page, summary, table):
    topic, rows = summary.number("Farms"), table.set_index("id")
    listed = {item.select_one(".dt-id").text: item for item in page.select(f"#topic-{topic} .dt-document")}
    assert set(listed) == set(table["id"][summary.mentions[:, topic]])
    for name, item in listed.items():
        assert item.select_one(".dt-quote").text == rows["text"][name] and rows["site"][name] in item.text
    assert "wheat" in listed["ticket6"].mark.text and "navy" not in listed["ticket6"].mark.text


def test_a_short_list_runs_from_typical_to_borderline(summary):
    view = View(summary)
    rows, every = report.listed_rows(view, 0, 10), view.rows_of(0)
    assert len(set(rows)) == 10 and rows[0] == summary.typical()[0][0] and rows[-1] == every[-1]


def test_a_group_has_the_count_and_base_of_its_share(page, summary, table):
    coast = (table["site"] == "Coast").to_numpy() & summary.answered
    money = summary.mentions[coast, summary.number("Money")]
    cell = page.select_one("[aria-label^='Themes by site'] tr:-soup-contains(Money) td")
    assert said(cell) == f"{money.mean():.0%} ▼ {money.sum()} of {coast.sum()}"


def test_users_text_stays_text_and_nothing_is_fetched(page):
    assert len(page.select("script")) == 1 and not page.select("img") and page.h1.text == ODD
    assert ODD in page.select_one(".dt-document:-soup-contains('quoted')").text and "\x1b" not in str(page)
    assert all(tag["href"].startswith(("#", "data:")) for tag in page.select("[href]")) and not page.select("[src]")


def test_no_column_is_shown_unasked_and_the_user_is_told_of_them(summary, caplog):
    page = report_html(summary)
    assert "By <bdi>sent" in page and not any(word in page for word in ("Coast", "Customer", "1971", "stars", "by="))
    assert "'stars'" in caplog.text and "no trend by 'born'" in caplog.text


@pytest.mark.parametrize("name", ["DOB", "birthDate", "date_of_birth", "Geburtsdatum", "hire date", "出生日期"])
def test_a_date_about_the_person_is_no_trend(table, name):
    assert date_for_trend(pd.DataFrame({name: table["sent"]}))[0] == []


def test_of_two_dates_neither_is_shown(table, caplog):
    two = divtopic.summarize(table[["text", "sent"]].assign(closed=table["sent"]), 3, text="text")
    assert not read(two).select("[id^=by-]") and "'sent', 'closed'" in caplog.text


def test_contact_details_are_masked_in_quotes_and_ids(page):
    assert "ring [number] or [e-mail]" in page.text and "example.org" not in str(page) and "7946" not in str(page)


def test_without_quotes_there_is_no_text_and_no_id(summary):
    page = report_html(summary, quotes=False, by="site")
    assert not any(word in page for word in ("ticket", "So, ", "<mark", "[e-mail]")) and "quotes no document" in page


@pytest.mark.parametrize(
    ("values", "secret"),
    [
        (["Chaplain"] * 4 + ["Shop", "Depot"] * 88, "Chaplain"),
        (["Chaplain", "Pilot"] + ["Shop", "Depot"] * 89, "(others)"),
        ([7391] + [1, 2] * 89 + [1], "7391"),
        (pd.to_datetime(["2025-10-03"] * 2 + ["2026-01-03", "2026-02-03"] * 89), "2025"),
    ],
)
def test_a_small_group_is_hidden(summary, values, secret):
    options = {"by": pd.Series(values, name="team").set_axis(summary.ids), "n_documents": 1}
    assert secret not in said(read(summary, **options).body)


def test_min_group_can_be_lowered_or_raised(summary):
    teams = ["Chaplain"] * 9 + ["Shop", "Depot", "Office"] * 57
    assert "Chaplain" in report_html(summary, by=teams) and "Chaplain" not in report_html(
        summary, by=teams, min_group=10
    )
    assert "Chaplain" in report_html(summary, by=["Chaplain"] + ["Shop"] * 179, min_group=1)


def test_a_quote_does_not_stand_out_by_having_no_group(summary):
    page = read(summary, by=["Chaplain"] + ["Shop", "Depot"] * 89 + ["Shop"])
    abouts = [item.text for item in page.select(".dt-about")]
    assert all("Shop" in about or "Depot" in about for about in abouts) and "(and others)" in "".join(abouts)


@pytest.mark.parametrize(("by", "names"), [("site", ["sent", "site"]), (["born", "site"], ["born", "site"]), ([], [])])
def test_by_names_the_columns(summary, by, names):
    assert [heading.bdi.text for heading in read(summary, quotes=False, by=by).select("[id^=by-] h2")] == names


@pytest.mark.parametrize("by", ["customer", ["same"] * 180])
def test_a_column_that_cannot_be_shown_has_its_reason(summary, by):
    page = read(summary, by=by)
    assert "fewer than two groups" in said(page.select_one("#by-2")) and "Customer" not in str(page)


def test_a_trend_that_is_a_change_in_who_answered_is_no_headline():
    late = np.arange(900) >= 600
    days = pd.Timestamp("2026-01-01") + pd.to_timedelta(
        np.where(late, np.arange(900) * 0.6 - 180, np.arange(900) * 0.6), "D"
    )
    texts = answers(np.where(late & (np.arange(900) % 10 > 1), 0, np.arange(900) % 3))
    summary = divtopic.summarize(pd.DataFrame({"text": texts, "day": days, "depot": np.where(late, "B", "A")}), 3)
    assert "Moving" in read(summary, quotes=False).select_one("#highlights").text
    page = read(summary, quotes=False, by="depot")
    assert "Moving" not in page.select_one("#highlights").text and "within each depot" in page.select_one("#by-1").text
    assert "No theme changes" in read(summary, quotes=False, controls="depot").select_one("#by-1").text


def test_a_batch_has_every_theme_before_and_after(summary):
    later = summary.apply(answers([0, 1, 2] * 30, 1)).apply(answers([1] * 70 + [0, 2] * 10, 2))
    page = read(later)
    assert said(page.select_one("#change tr:-soup-contains(Money)")).endswith("33% 30 of 90 78% 70 of 90 ▲ Up")
    assert len(page.select("#change tbody tr, #change table > tr")) == len(page.select("#change figure")) == 3
    assert "went from 33% in the last batch to 78%" in said(page.select_one("#highlights"))


def test_a_code_for_no_answer_is_not_taken_for_a_rating(summary):
    page = read(summary, quotes=False, rating=[999] + [4, 5] * 89 + [4])
    assert "1 whose rating is far from all the rest" in said(page.select_one("#rating")) and "999" not in page.body.text


def test_the_method_is_that_of_this_fit(page, table):
    assert "guided PLSA" in page.select_one(".method").text and "Benjamini" in page.select_one(".method").text
    coded = divtopic.summarize(
        table[["text"]], text="text", model="lda", codebook={"Sea": ["navy"], "Space": ["rocket"]}
    )
    page = read(coded)
    assert "codebook" in page.select_one(".method").text and "Benjamini" not in page.select_one(".method").text
    assert said(page.select_one("#topic-1 .dt-figure")).startswith("0% 0 of 178")


def test_every_kind_of_summary_has_a_report(any_summary, tmp_path):
    any_summary.report(tmp_path / "report.html")
    page = BeautifulSoup((tmp_path / "report.html").read_text("utf-8"), "html.parser")
    assert len(page.select(".theme")) == len(View(any_summary).rows)
    assert ("This report quotes documents" in page.text) == ("So, " in page.text) == (not View(any_summary).missing)


def test_the_file_keeps_under_its_limit(summary, monkeypatch):
    monkeypatch.setattr(report, "MAX_BYTES", limit := len(report_html(summary).encode()) - 20_000)
    assert len(page := report_html(summary).encode()) < limit and page.count(b'class="dt-document"') >= 30


@pytest.mark.parametrize(
    "options",
    [
        {"quotes": "no"},
        {"by": "colour"},
        {"by": ["site", "sitte"]},
        {"n_documents": 0},
        {"min_group": 0},
        {"rating": "customer"},
    ],
)
def test_a_refused_report_leaves_the_old_file(summary, tmp_path, options):
    (path := tmp_path / "report.html").write_text("old")
    with pytest.raises(InputError):
        summary.report(path, **options)
    assert path.read_text() == "old"


def test_a_file_is_quoted_by_row_never_named_and_never_overwritten(table, tmp_path, caplog):
    path = tmp_path / "complaints.csv"
    table[["text"]].head(30).assign(sent=["03/04/2026", "05/06/2026"] * 15).to_csv(path, index=False)
    page = read(summary := divtopic.summarize(path, 3))
    assert page.select_one(".dt-document:-soup-contains('Row 3') .dt-quote") and "complaints" not in str(page)
    assert "dayfirst" in caplog.text and "dayfirst" not in str(page)
    with pytest.raises(InputError):
        summary.report(path)


def test_it_loads_no_heavy_library(tmp_path):
    script = f"""import sys, divtopic
summary = divtopic.summarize({answers(np.arange(60) % 3)}, 3)
summary.report({str(tmp_path / "report.html")!r}, by=["a", "b"] * 30, rating=[1, 2, 3, 4] * 15)
print(*sys.modules)"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sklearn", "matplotlib", "statsmodels", "scipy.stats"} & set(loaded)


def test_a_rating_that_no_theme_can_explain_has_its_reason(table):
    alike = divtopic.summarize(pd.DataFrame({"text": answers([0] * 40), "stars": [1, 5] * 20}), 1)
    assert "the same themes" in read(alike, by="stars").select_one("#rating").text


def test_a_saved_batch_keeps_its_changes(summary, tmp_path):
    merged = summary.merge(["Money", "Farms"])
    merged.apply(answers([1] * 70 + [0, 2] * 10)).save(tmp_path / "saved")
    assert "on the rise" in read(divtopic.load(tmp_path / "saved")).select_one("#change").text


def test_a_yes_or_no_is_shown_in_points_however_it_is_spelt(summary):
    low = summary.mentions[:, summary.number("Money")] | (np.arange(180) % 5 == 0)
    words, numbers = (read(summary, rating=rating) for rating in (np.where(low, "no", "yes").tolist(), 1 - low))
    assert said(words.select_one("#rating tbody")) == said(numbers.select_one("#rating tbody"))
    assert "points in the chance" in said(words.select_one("#highlights"))
    assert report.signed(-0.002, in_points=False) == "−0.00"


def test_a_move_after_teaching_is_not_called_chance(summary, table):
    taught = summary.apply(table[:150]).teach({row: ["Money"] for row in range(40)})
    assert "not tested" in (shown := said(read(taught).main)) and "within chance" not in shown
