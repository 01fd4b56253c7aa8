"""The report, opened as a file on a desktop, on a phone and on paper."""

import pypdfium2
import pytest
from playwright.sync_api import expect

import divtopic
from divtopic.views.search import SEARCH_SCRIPT, hits, terms_of

NAME = "<i>From $5 to $10</i> 铁路 " + "unbroken" * 12


@pytest.fixture(scope="module")
def summary():
    return divtopic.summarize(divtopic.datasets.state_of_the_union().take(range(0, 18_000, 30)), k=4).name({0: NAME})


@pytest.fixture(scope="module")
def report(summary, tmp_path_factory):
    summary.report(path := tmp_path_factory.mktemp("report") / "report.html", by=["year", "president"])
    return path.as_uri()


@pytest.mark.parametrize("width", [1280, 360])
def test_it_fits_the_window_and_fetches_nothing(page, report, width):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(report)
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    expect(page.locator("#topic-0 .dt-title b")).to_have_text(NAME)
    assert [address for address in fetched if not address.startswith("data:")] == [report]


def test_a_finding_leads_to_whole_documents(page, report, summary):
    page.goto(report)
    page.locator("#highlights a").first.click()
    theme = page.locator(".theme[open]")
    expect(theme.locator("summary")).to_be_in_viewport()
    expect(theme.locator(".dt-document:visible")).to_have_count(5)
    theme.get_by_role("button", name="Show all").last.click()
    expect(theme.locator(".dt-document:visible")).to_have_count(50)
    item = theme.locator(".dt-document:has(button)").first
    (text,) = summary.corpus.texts([summary.ids.index(item.locator(".dt-id").inner_text())])
    assert len(item.locator(".dt-quote").inner_text()) <= 400 < len(text)
    item.get_by_role("button", name="Read more").click()
    assert item.locator(".dt-quote").inner_text().split() == text.split()


@pytest.mark.parametrize("query", ["PÉACE war", '"united states" treat*'])
def test_search_finds_what_python_finds(page, report, query):
    page.goto(report)
    texts = page.locator(".documents .dt-quote").all_text_contents()
    expected = sum(all(hits(text, [term]) for term in terms_of(query)) for text in texts)
    page.get_by_role("searchbox").fill(query)
    expect(page.locator(".dt-document:visible")).to_have_count(expected)
    assert expected and page.evaluate("CSS.highlights.get('dt-hit').size") >= 2 * expected
    page.get_by_role("searchbox").fill("<img src=x>")
    expect(page.locator("#search output")).to_contain_text("0 of")
    page.get_by_role("searchbox").fill("")
    expect(page.locator(".theme[open]")).to_have_count(0)


def test_both_searches_follow_the_same_rules(page):
    text = "Art, arts, party; late\n train; REYKJAVÍK, Tromsø, Straße, ΟΔΟΣ; "
    text += "don’t C++ $5 (x) 高速铁路的GPS カス ガス 한국 하"
    page.add_script_tag(content=SEARCH_SCRIPT)
    for query in [
        "art",
        "art*",
        "“late train”",
        "reykjavik tromso stras*",
        "οδος",
        "don't",
        "c++ $5 (",
        "铁路 gps",
        "ガス",
        "하",
    ]:
        found = page.evaluate("([text, query]) => [...hits(text, patternsOf(query))]", [text, query])
        assert found and sorted(map(tuple, found)) == hits(text, terms_of(query)), query


def test_the_map_zooms_to_sub_themes_and_a_dot_shows_its_document(page, report):
    page.goto(report)
    expect(page.locator(".dt-frame bdi:visible").first).to_be_visible()
    expect(page.locator(".dt-frame .dt-fine:visible")).to_have_count(0)
    (dot := page.locator(".dt-frame path").last).click(force=True)
    expect(page.locator(".dt-chosen")).to_have_text(dot.text_content())
    page.get_by_role("button", name="Zoom in").click()
    expect(page.locator(".dt-frame .dt-fine:visible").first).to_be_visible()
    frame = page.locator(".dt-frame")
    before, width = frame.evaluate("frame => [frame.scrollLeft, frame.clientWidth]")
    assert abs(before - width / 2) <= 2
    frame.press("ArrowLeft")
    expect(frame).not_to_have_js_property("scrollLeft", before)


def test_it_reads_without_a_script(browser, report):
    with browser.new_context(java_script_enabled=False) as context:
        (page := context.new_page()).goto(report)
        page.locator("#topic-1 summary").click()
        expect(page.locator(".dt-document:visible")).to_have_count(50)


def test_it_prints_every_theme_and_group(page, report, summary):
    page.goto(report)
    sheets = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf(format="A4"))]
    printed = " ".join(" ".join(sheets).split())
    assert all(label in printed for label in summary.labels[1:])
    assert "Lincoln" in printed and "Show all" not in printed and len(sheets) <= 12


def test_pyldavis_reorders_the_words_of_topic_0(page, summary, tmp_path):
    pyldavis = pytest.importorskip("pyLDAvis")
    files = {"d3_url": pyldavis.urls.D3_LOCAL, "ldavis_url": pyldavis.urls.LDAVIS_LOCAL}
    files["ldavis_css_url"] = pyldavis.urls.LDAVIS_CSS_LOCAL
    pyldavis.save_html(summary.to_pyldavis(lambda_step=0.5), str(tmp_path / "view.html"), visid="view", **files)
    page.goto((tmp_path / "view.html").as_uri())
    page.locator(f"#view-topic{summary.k}").dispatch_event("click")
    common = set(page.locator("text.terms").all_text_contents())
    assert summary.vocabulary[summary.topic_word[0].argmax()] in common
    page.locator("#view-lambda").fill("0")
    page.locator("#view-lambda").dispatch_event("mouseup")
    page.wait_for_function(
        "known => [...document.querySelectorAll('text.terms')].some(term => !known.includes(term.textContent))",
        arg=list(common),
    )
