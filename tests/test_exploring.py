"""The explorer without a browser: its history, its search, and what each tab holds."""

import re
from threading import Event

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

import divtopic
from divtopic.analysis.prevalence import wilson
from divtopic.views.display import document_names
from divtopic.views.excerpts import members, whole
from divtopic.views.listing import STRETCH, key_of
from divtopic.views.panels import PANELS, next_to_check
from divtopic.views.search import around_first, hits, search, terms_of
from divtopic.views.session import Session

THEMES = [
    ["navy", "ships", "sailors", "harbour", "fleet", "anchor", "admiral", "voyage"],
    ["taxes", "revenue", "budget", "treasury", "deficit", "tariff", "bonds", "audit"],
    ["wheat", "harvest", "cattle", "plough", "orchard", "barley", "meadow", "dairy"],
]
ODD = '"><img src=x> $5 {{ 7 * 7 }}'
RARE = f"Mrs O’Müller paid invoice 4711 (C++) for the navy\n\n\nships, not the wheat. 京沪铁路 {ODD}"


def drawn(themes, n, seed=0):
    random = np.random.default_rng(seed)
    return [f"We saw the {' and '.join(random.choice(themes[row % len(themes)], 6))}." for row in range(n)]


@pytest.fixture(scope="module")
def summary():
    texts = [*drawn(THEMES, 90), RARE, "", " ".join(THEMES[0] + THEMES[2])]
    about = {"site": [f"{ODD}{row % 3}" for row in range(93)], "year": 1900 + np.arange(93)}
    corpus = divtopic.Corpus.from_texts(texts, [f"doc{row}{ODD}" for row in range(93)], about, language="en")
    return divtopic.summarize(corpus, 3)


def page(explorer):
    return BeautifulSoup(explorer.page["html"], "html.parser")


def click(explorer, selector, value=None):
    control = page(explorer).select_one(selector)
    assert not control.has_attr("disabled")
    value = control.get("data-value", "") if value is None else value
    explorer.act(control["data-act"], value, control.get("data-topic", ""))


def listed(explorer):
    return [int(document["data-key"]) for document in page(explorer).select(".dx-document")]


def state(summary):
    return summary.parts, summary.names, summary.spot_checks, summary.main_topic.tolist()


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.tuples(st.sampled_from(["level", "name", "merge", "drop", "right", "undo", "redo"]), st.integers(0, 5)))
)
def test_any_edits_can_be_undone_redone_and_repeated(summary, actions):
    session, states, position = Session(summary), [state(summary)], 0
    for act, n in actions:
        before = session.history.summary
        keys, topic = list(map(key_of, before.parts)), n % before.k
        values = {
            "level": min(n + 1, len(np.concatenate(before.parts))),
            "merge": keys[0],
            "right": next_to_check(before, topic),
        }
        session.do(act, str(values.get(act, f"Name {n}")), "" if act in ("level", "undo", "redo") else keys[topic])
        if act in ("undo", "redo"):
            position = np.clip(position + (1 if act == "redo" else -1), 0, len(states) - 1)
        elif session.history.summary is not before:
            position += 1
            states[position:] = [state(session.history.summary)]
        assert state(session.history.summary) == state(session.view.summary) == states[position]
    assert state(eval(session.history.code, {"summary": summary})) == states[position]


def test_the_slider_keeps_names_merges_and_drops(summary):
    explorer = summary.at(5).explore()
    click(explorer, "[data-act=name]", "Old")
    click(explorer, "[data-act=name]", "New")
    explorer.act("topic", "4")
    click(explorer, "[data-act=drop]")
    click(explorer, "[data-act=merge]", key_of(explorer.summary.parts[2]))
    edited, topic = state(explorer.summary), explorer.session.view.topic
    for k in (1, 4, 3):
        explorer.act("level", str(k))
        assert explorer.summary.k == k and not any("Old" in label for label in explorer.summary.labels)
    assert state(explorer.summary) == edited and "New" in explorer.summary.names
    assert explorer.session.view.topic == topic


@pytest.mark.parametrize("act", ["drop", "merge", "right"])
def test_a_click_that_arrives_twice_acts_once(summary, act):
    session, value = Session(summary), {"merge": key_of(summary.parts[1]), "right": next_to_check(summary, 0)}.get(act)
    for _ in range(2):
        session.do(act, str(value), key_of(summary.parts[0]))
    assert len(session.history.steps) == 2 and not session.refused


def test_a_refused_name_is_explained_and_outlasts_the_next_click(summary):
    explorer = summary.name({1: "Taken"}).explore()
    click(explorer, "[data-act=name]", "Taken")
    explorer.act("topic", "2")
    assert "Two topics would be called 'Taken'" in page(explorer).select_one(".dx-refused").text
    assert explorer.summary.names == (None, "Taken", None)


def test_a_fault_still_gets_a_reply(summary, monkeypatch):
    explorer = summary.explore()
    monkeypatch.setitem(PANELS, "Search", lambda view: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        explorer.act("tab", "Search", ticket=7)
    assert explorer.page["ticket"] == 7 and "ZeroDivisionError" in page(explorer).text


@pytest.fixture
def gate(monkeypatch):
    """Holds up the ranking until it is set. Its `calls` lists the k of each summary that was ranked."""
    event, rank = Event(), divtopic.Summary.diversity
    event.calls = []

    def held(summary):
        event.calls.append(summary.k)
        assert event.wait(60)
        return rank(summary)

    monkeypatch.setattr(divtopic.Summary, "diversity", held)
    yield event
    event.set()


def test_clicks_are_answered_while_a_slow_tab_is_worked_out(summary, gate):
    explorer = summary.explore()
    for ticket in (1, 2):
        explorer.act("tab", "Diverse", ticket=ticket)
        assert "Working through" in page(explorer).text and explorer.page["ticket"] == ticket
    explorer.act("topic", "1", ticket=3)
    shown = explorer.page
    assert set(summary.main_topic[listed(explorer)]) == {1}
    gate.set()
    explorer.wait()
    assert explorer.page is shown
    explorer.act("tab", "Diverse")
    assert listed(explorer)[0] == 92 and gate.calls == [3]


@pytest.mark.parametrize(("action", "calls"), [(("level", "2"), [3, 2]), (("tab", "Map"), [3])])
def test_a_slow_tab_is_filled_for_the_latest_click(summary, gate, action, calls):
    explorer = summary.explore()
    explorer.act("tab", "Diverse", ticket=1)
    explorer.act(*action, ticket=2)
    gate.set()
    explorer.wait()
    assert page(explorer).select(".dx-map circle" if "Map" in action else ".dx-document")
    assert explorer.page["ticket"] == 2 and gate.calls == calls


def test_a_fault_in_the_background_is_shown(summary, monkeypatch):
    explorer = summary.explore()
    monkeypatch.setitem(PANELS, "Map", lambda view: 1 / 0)
    explorer.act("tab", "Map")
    explorer.wait()
    assert "ZeroDivisionError" in page(explorer).text


def test_paging_reaches_every_document_of_a_topic_once(summary):
    explorer = summary.explore()
    seen = listed(explorer)
    while not page(explorer).select_one("[data-keys=arrowright]").has_attr("disabled"):
        click(explorer, "[data-keys=arrowright]")
        seen += listed(explorer)
    assert sorted(seen) == np.flatnonzero(summary.main_topic == 0).tolist() and seen == members(summary, 0).tolist()


def test_a_long_document_can_be_read_to_its_end(summary):
    text = "navy ships and sailors\n" * 1500 + "The end"
    explorer = summary.apply([text]).explore()
    explorer.act("topic", str(explorer.summary.main_topic[0]))
    click(explorer, "[data-act=open]")
    assert f"{len(text) - STRETCH:,} more characters" in page(explorer).text
    click(explorer, "[data-act=open]")
    assert [line.text.strip() for line in page(explorer).select(".dx-whole > div")] == text.splitlines()


def test_a_whole_document_keeps_its_lines(summary):
    lines, left = whole(summary, 90, 1000)
    assert ["".join(piece for piece, _ in line) for line in lines] == RARE.replace("\n\n", "\n").split(
        "\n"
    ) and not left


@pytest.mark.parametrize(
    "query", ["o'müller", "MU\u0308LLER", "4711", "47*", "c++", "铁路", '"navy ships" not', "(C++)"]
)
def test_search_finds_what_the_vocabulary_lacks(summary, query):
    assert search(summary, query).rows.tolist() == [90]
    assert any(hit for _, hit in hits(around_first(RARE, terms_of(query), 30), terms_of(query)))


@pytest.mark.parametrize(
    "query", ["471", "711", "arbour", '"ships navy" 4711', "4711 zeppelin", "4.11", "*", '"', "[a-z]+"]
)
def test_search_needs_every_term_whole(summary, query):
    found = search(summary, query)
    assert found.rows.tolist() == ([90] if query in ('"', "*") else []) and list(found.counts) == terms_of(query)


def test_search_counts_each_term_and_narrows_to_a_topic(summary):
    explorer, texts = summary.explore(), summary.corpus.texts(range(93))
    explorer.act("search", "Wheat zeppelin")
    text = " ".join(page(explorer).text.split())
    assert f"Wheat is in {sum('wheat' in text for text in texts)} documents" in text and "zeppelin is in 0" in text
    explorer.act("search", "saw")
    explorer.act("within", "1")
    assert set(summary.main_topic[listed(explorer)]) == {1}
    explorer.act("search", f"DOC91{ODD}")
    assert listed(explorer) == [91]


def test_a_document_has_the_same_shares_in_every_tab(summary):
    explorer, shown = summary.explore(), set()
    for actions in (
        [("tab", "Diverse")],
        [("search", f"doc92{ODD}")],
        [("topic", str(summary.main_topic[92])), ("page", "99")],
    ):
        for action in actions:
            explorer.act(*action)
        explorer.wait()
        shown.add(tuple(share.text for share in page(explorer).select(".dx-document[data-key='92'] .dt-mix b")))
    assert shown == {tuple(f"{share:.0%}" for share in np.sort(summary.doc_topic[92])[:0:-1])}


def test_a_spot_check_is_a_sample_that_can_be_saved_and_continued(summary, tmp_path):
    explorer, rows = summary.explore(), []
    click(explorer, "[data-act=checking]")
    for verdict in ["right", "wrong", "right", "right"]:
        rows.append(int(page(explorer).select_one("[data-act=right]")["data-value"]))
        click(explorer, f"[data-act={verdict}]")
    assert len(set(rows)) == 4 and set(summary.main_topic[rows]) == {0} and rows != sorted(rows)
    assert "3 of 4 checked were right: 75% (95% interval 30% to 95%)" in page(explorer).text
    explorer.summary.save(tmp_path / "checked", counts=True)
    loaded = divtopic.load(tmp_path / "checked")
    assert loaded.spot_checks == [(3, 4), None, None] and next_to_check(loaded, 0) == next_to_check(explorer.summary, 0)
    assert next_to_check(summary.spot_check(0, 1, summary.sizes[0]), 0) is None


@pytest.mark.parametrize(("right", "checked"), [(0, 1), (0, 20), (13, 20), (20, 20), (512, 1000)])
def test_the_interval_is_wilsons(right, checked):
    assert np.allclose(wilson(right / checked, checked), binomtest(right, checked).proportion_ci(method="wilson"))


def test_misfits_say_why_they_have_no_theme(summary):
    explorer = summary.apply([*drawn(THEMES, 3), "", "lost luggage at the airport carousel, dairy"]).explore()
    explorer.act("topic", str(explorer.summary.main_topic[0]))
    click(explorer, "[data-act=drop]")
    explorer.act("tab", "Misfits")
    reasons = re.findall(r"No theme: (none fits|its topic was dropped|it has no usable words)", page(explorer).text)
    assert listed(explorer)[:3] == [4, 0, 3] and reasons == [
        "none fits",
        "its topic was dropped",
        "it has no usable words",
    ]


def test_a_new_theme_is_marked(summary):
    luggage = ["luggage", "airport", "carousel", "suitcase", "flight", "passport", "runway", "boarding"]
    updated = summary.update(drawn([*THEMES, luggage], 200, seed=1))
    marked = [int(badge.parent["data-value"]) for badge in page(updated.explore()).select(".dx-new")]
    assert marked == updated.new_topics == [updated.main_topic[3]]


def test_documents_without_ids_are_called_by_their_rows(tmp_path):
    (tmp_path / "texts.csv").write_text("\n".join(["text", *drawn(THEMES, 30)]))
    assert document_names(divtopic.summarize(tmp_path / "texts.csv", 3), [0, 29]) == ["Row 2", "Row 31"]


@pytest.mark.parametrize("kind", ["texts", "counts", "loaded", "one"])
def test_every_tab_works_and_shows_text_as_text(summary, kind, tmp_path):
    if kind == "counts":
        summary = divtopic.summarize(divtopic.Corpus.from_counts(summary.corpus.counts, summary.vocabulary), 3)
    elif kind == "loaded":
        summary.save(tmp_path / "saved")
        summary = divtopic.load(tmp_path / "saved")
    explorer, texts = (summary.at(1) if kind == "one" else summary).name({0: ODD}).explore(), {}
    explorer.act("search", f"navy 4711 {ODD}")
    for tab in [*PANELS, "History"]:
        explorer.act("tab", tab)
        explorer.wait()
        assert not page(explorer).select("img, script") and ODD in page(explorer).text
        texts[tab] = " ".join(page(explorer).select_one("[role=tabpanel]").text.split())
    assert all(texts.values())
    assert ("4711 is not among the words that were counted" in texts["Search"]) == (kind in ("counts", "loaded"))
    assert ("needs the documents" in texts["Diverse"]) == (kind == "loaded")
