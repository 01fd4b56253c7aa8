"""The explorer without a browser: its history, its three ways of coding, and what each tab holds."""

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given, settings
from hypothesis import strategies as st

import divtopic
from divtopic.themes.teaching import FEWEST_VERDICTS
from divtopic.views import session as sessions
from divtopic.views.explorer import PANELS
from divtopic.views.session import Session

from .conftest import ODD, SUBJECTS, answers

pytestmark = pytest.mark.filterwarnings("ignore:Glyph")  # The browser draws a figure's text.


def page(explorer):
    return BeautifulSoup(explorer.page["html"], "html.parser")


def text(explorer, selector="[role=tabpanel]"):
    return " ".join(page(explorer).select_one(selector).text.split())


def click(explorer, selector, value=None):
    control = page(explorer).select_one(selector)
    assert not control.has_attr("aria-disabled")
    explorer.act(
        control["data-act"], control.get("data-value", "") if value is None else value, control.get("data-on", "")
    )


def press(explorer, key):
    click(explorer, f'[data-keys~="{key}"]')


def listed(explorer):
    return [int(document["data-key"]) for document in page(explorer).select(".dx-listed")]


def reading(explorer):
    return int(page(explorer).select_one(".dx-reader")["data-key"])


def state(summary):
    verdicts = [one.tolist() for one in summary.assignment.verdicts]
    return summary.parts, summary.labels, summary.spot_checks, summary.mentions.tolist(), verdicts


def edit(session, act, n):
    topic, other = n % session.summary.k, session.keys[0]
    session.do("topic", str(topic))
    if act in ("Review", "Audit", "Spot check"):
        session.do("task", act)
        session.do("tick", str(topic), str(session.row))
        session.do("right" if act == "Spot check" else "accept", on=str(session.row))
    elif act == "code":
        session.do("search", SUBJECTS[0][n])
        session.do("code", SUBJECTS[0][n])
    else:
        session.do("part", str(session.summary.assignment.parents.index(topic)))
        values = {"level": str(n + 1), "name": f"Name {n}", "merge": other, "move": other * (n % 2)}
        session.do(act, values.get(act, ""), session.keys[topic])


ACTS = ["level", "name", "merge", "drop", "split", "move", "code", "Review", "Audit", "Spot check", "undo", "redo"]


@settings(derandomize=True, deadline=None, max_examples=8)
@given(st.lists(st.tuples(st.sampled_from(ACTS), st.integers(0, 5)), min_size=4, max_size=10))
@example([(act, n) for n, act in enumerate(["split", "move", "code", "Audit", "Review", "merge"])])
def test_any_edits_can_be_undone_redone_and_repeated(summary, actions):
    session, states, position = Session(summary), [state(summary)], 0
    for act, n in actions:
        before = session.summary
        edit(session, act, n)
        if act in ("undo", "redo"):
            position = np.clip(position + (1 if act == "redo" else -1), 0, len(states) - 1)
        elif session.summary is not before:
            position += 1
            states[position:] = [state(session.summary)]
        assert state(session.summary) == state(session.view.summary) == states[position]
    assert state(eval(session.history.code, {"summary": summary})) == states[position]
    session.do("go", "0")
    assert state(session.summary) == states[0]


def test_old_verdicts_can_be_undone_though_their_summaries_are_forgotten(summary, monkeypatch):
    monkeypatch.setattr(sessions, "_RECENT", 2)
    session, states = Session(summary), [state(summary)]
    for n in range(FEWEST_VERDICTS + 4):
        edit(session, "Review" if n % 5 else "Audit", n)
        states.append(state(session.summary))
    assert (
        session.summary.learned.lessons
        and sum(step.kept is not None for step in session.history.steps) == sessions._RECENT + 1
    )
    for position in (len(states) - 3, 3, len(states) - 1):
        session.do("go", str(position))
        assert state(session.summary) == states[position]


def test_the_slider_keeps_names_merges_drops_and_the_selection(summary):
    explorer = summary.name({0: None, 1: None, 2: None}).at(5).explore()
    click(explorer, "[data-act=name]", "New")
    explorer.act("topic", "4")
    click(explorer, "[data-act=drop]")
    click(explorer, "[data-act=merge]", explorer.session.keys[2])
    edited, topic = explorer.summary, explorer.session.topic
    for k in (1, 4, 3):
        explorer.act("level", str(k))
        assert explorer.summary.k == k
    assert np.array_equal(explorer.summary.mentions, edited.mentions) and explorer.summary.names == edited.names
    assert "New" in edited.names and explorer.session.topic == topic


@pytest.mark.parametrize("act", ["drop", "merge", "split", "accept", "right"])
def test_a_click_that_arrives_twice_acts_once(summary, act):
    session = Session(summary)
    session.do("task", "Spot check" if act == "right" else "Review")
    value, on = session.keys[1], str(session.row) if act in ("accept", "right") else session.keys[0]
    for _ in range(2):
        session.do(act, value, on)
    assert len(session.history.done) == 1 and not session.refused


def test_a_refusal_stays_until_it_has_been_seen(summary):
    explorer = summary.name({1: "Taken"}).explore()
    click(explorer, "[data-act=name]", "Taken")
    explorer.act("topic", "2", unseen=True)
    assert "Two themes would be called 'Taken'" in text(explorer, ".dx-refused")
    explorer.act("topic", "1")
    assert not page(explorer).select(".dx-refused") and not explorer.session.history.done


def test_a_sub_theme_can_be_read_moved_and_promoted(summary):
    explorer = summary.merge([0, 1]).explore()
    click(explorer, "[data-act=part]")
    fine, part = explorer.summary.subthemes(), explorer.session.part
    assert fine.mentions[listed(explorer), part].all()
    click(explorer, "[data-act=move]:not([data-read])")
    assert explorer.summary.parts[2] == fine.parts[part]
    explorer.act("undo")
    click(explorer, "[data-act=part]")
    click(explorer, "[data-act=move][data-read]", explorer.session.keys[1])
    assert explorer.summary.k == 2 and set(fine.parts[part]) < set(explorer.summary.parts[1])


def test_a_review_is_corrected_by_keys_and_undo_brings_it_back(summary):
    explorer = summary.explore()
    explorer.act("tab", "Code")
    assert reading(explorer) == summary.to_review(10)[0]
    while not summary.mentions[row := reading(explorer)].any():
        press(explorer, "arrowright")
    (guess, *others), absent = np.flatnonzero(summary.mentions[row]), summary.mentions[row].argmin()
    assert page(explorer).select(".dx-whole mark")
    for key in (guess, *others, absent):
        press(explorer, key)
    assert not page(explorer).select(".dx-whole mark") and explorer.summary is summary
    press(explorer, "enter")
    assert np.flatnonzero(explorer.summary.mentions[row]).tolist() == [absent] and reading(explorer) != row
    counts = [int(one.text) for one in page(explorer).select(".dx-themes > div > small")]
    assert counts[:-1] == explorer.summary.mentions.sum(axis=0).tolist() != summary.mentions.sum(axis=0).tolist()
    explorer.act("undo")
    assert reading(explorer) == row and [one["data-value"] for one in page(explorer).select("[aria-checked=true]")] == [
        str(absent)
    ]


@pytest.mark.parametrize("task", ["Review", "Audit"])
def test_the_next_document_is_shown_before_the_verdict_is_taught(summary, task):
    explorer, shown = summary.explore(), []
    explorer.act("task", task)
    first = reading(explorer)
    explorer.observe(lambda _: shown.append((reading(explorer), explorer.summary is summary)), "page")
    press(explorer, "enter")
    assert shown == [(reading(explorer), True), (reading(explorer), False)] and reading(explorer) != first


def test_a_review_offers_each_document_once_and_then_ends(summary):
    explorer, seen = summary.apply(answers([0, 1, 2] * 5, seed=5)).explore(), []
    explorer.act("tab", "Code")
    for key in ["arrowright", "arrowright", "enter"] * 5:
        seen.append(reading(explorer))
        press(explorer, key)
    assert sorted(seen) == list(range(15)) and "No document is left" in text(explorer)


def test_correcting_a_listed_document_keeps_the_place_in_the_list(summary):
    explorer = summary.explore()
    press(explorer, "arrowright")
    click(explorer, "[data-act=open]")
    row = reading(explorer)
    for key in ("1", "arrowdown", "space", "enter"):
        press(explorer, key)
    assert explorer.summary.mentions[row].all() and not page(explorer).select(".dx-reader")
    assert (explorer.session.topic, explorer.session.page) == (0, 1)


def test_only_the_random_sample_enters_an_audit(summary):
    explorer, sample = summary.explore(), summary.to_audit(3)
    explorer.act("task", "Audit")
    explorer.act("skip", on=str(sample[0]))
    explorer.act("open", str(chosen := min(set(range(9)) - set(sample))))
    press(explorer, "enter")
    for row in sample:
        assert reading(explorer) == row
        press(explorer, "enter")
    explorer.act("task", "Review")
    reviewed = reading(explorer)
    press(explorer, "enter")
    rows, audited = explorer.summary.assignment.verdicts.rows, explorer.summary.assignment.verdicts.audited
    assert set(rows[audited]) == set(sample) and set(rows[~audited]) == {chosen, reviewed}
    assert "2 reviewed, 3 audited" in text(explorer) and "Audited share" in text(explorer, ".dx-checks")


def test_an_audit_can_hide_the_guesses(summary):
    explorer = summary.explore()
    explorer.act("task", "Audit")
    guesses = ".dx-whole mark, [aria-checked=true], .dx-reader .dt-named"
    assert page(explorer).select(guesses)
    click(explorer, "[data-act=blind]")
    assert not page(explorer).select(guesses)


def test_a_spot_check_is_a_sample_that_can_be_saved_and_continued(summary, table, tmp_path):
    explorer, rows = summary.explore(), []
    click(explorer, "[data-act=task]")
    for key in "ynyy":
        rows.append(reading(explorer))
        press(explorer, key)
    assert len(set(rows)) == 4 and summary.mentions[rows, 0].all() and "3 of 4" in text(explorer, ".dx-checks")
    explorer.summary.save(tmp_path / "checked")
    later = divtopic.load(tmp_path / "checked").apply(table, text="text").explore()
    later.act("task", "Spot check")
    assert later.summary.spot_checks == [(3, 4), None, None] and reading(later) == reading(explorer)


def test_a_spot_check_does_not_repeat_itself_after_a_change_of_k(summary):
    session, rows = Session(summary.apply(answers([0, 1, 2] * 4, seed=5))), []
    session.do("task", "Spot check")
    for k in (3, 1):
        session.do("level", str(k))
        while (row := session.row) is not None:
            rows.append(row)
            session.do("right", on=str(row))
    assert sorted(rows) == list(range(12))


def test_search_counts_each_term_and_narrows_to_a_theme(summary, table):
    explorer = summary.explore()
    explorer.act("search", "Wheat zeppelin")
    assert f"Wheat is in {table['text'].str.contains('wheat').sum()}. zeppelin is in 0" in text(explorer)
    explorer.act("search", "the")
    explorer.act("part", "1")
    assert summary.mentions[listed(explorer), 1].all()
    explorer.act("search", "TICKET91")
    assert listed(explorer) == [91]


def test_a_code_takes_every_document_that_its_search_found(summary):
    explorer = summary.apply([*answers([0, 1, 2]), "Navy ships at Reykjavík", "REYKJAVIK, by the fleet"]).explore()
    explorer.act("search", "reykjavik")
    assert listed(explorer) == [3, 4]
    click(explorer, "[data-act=code]", page(explorer).select_one("[aria-label=Keywords]")["value"])
    assert (
        explorer.summary.names[0] == "reykjavik" and explorer.session.topic == 0 and sorted(listed(explorer)) == [3, 4]
    )


def test_paging_reaches_every_document_of_a_theme_once(summary):
    explorer = summary.explore()
    seen = listed(explorer)
    while not page(explorer).select_one("[data-keys=arrowright]").has_attr("aria-disabled"):
        press(explorer, "arrowright")
        seen += listed(explorer)
    assert sorted(seen) == np.flatnonzero(summary.mentions[:, 0]).tolist()


def test_a_long_document_can_be_read_to_its_end(summary):
    speech = "navy ships and sailors\n" * 3000 + "The end"
    explorer = summary.apply([speech]).explore()
    explorer.act("open", "0")
    assert page(explorer).select(".dx-reader .dt-passage")
    assert page(explorer).select_one(".dx-whole .dt-quote").text == speech


def test_documents_with_no_theme_say_why(summary):
    explorer = summary.apply([*answers([0, 1, 2]), "zeppelin"]).explore()
    explorer.act("topic", str(explorer.summary.main_topic[0]))
    click(explorer, "[data-act=drop]")
    explorer.act("topic", "-1")
    reasons = [one.text for one in page(explorer).select(".dx-listed .dt-about")]
    assert listed(explorer) == [0, 3] and "dropped" in reasons[0] and "no usable words" in reasons[1]


def test_a_fault_still_gets_a_reply(summary, monkeypatch):
    explorer = summary.explore()
    monkeypatch.setitem(PANELS, "Search", lambda session: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        explorer.act("tab", "Search", ticket=7)
    assert explorer.page["ticket"] == 7 and "ZeroDivisionError" in page(explorer).text


def test_a_diverse_document_has_a_reason_for_each_of_its_themes(summary):
    explorer = summary.explore()
    explorer.act("tab", "Diverse")
    themes = [int(chip.text) for chip in page(explorer).select(".dx-listed[data-key='6'] .dt-passage .dt-chip")]
    assert listed(explorer)[0] == 6 and sorted(themes) == np.flatnonzero(summary.mentions[6]).tolist()
    explorer.act("merge", explorer.session.keys[themes[0]], explorer.session.keys[themes[1]])
    assert 6 not in listed(explorer)


def test_every_tab_works_and_shows_text_as_text(any_summary):
    explorer = any_summary.name({0: ODD}).explore()
    explorer.act("search", f"navy {ODD}")
    for tab in [tab.text for tab in page(explorer).select("[role=tab]")]:
        explorer.act("tab", tab)
        assert text(explorer) and ODD in page(explorer).text, tab
        assert not page(explorer).select("script, img:not([src^='data:image/svg'])"), tab


def test_every_column_and_figure_is_drawn_or_explained(summary):
    explorer = summary.explore()
    for tab in ("Differences", "Figures"):
        explorer.act("tab", tab)
        for option in page(explorer).select("option"):
            explorer.act("choose", option["value"])
            assert page(explorer).select("img, .dt-table") or "customer" in option.text, text(explorer)
