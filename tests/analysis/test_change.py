"""One batch against the last, and the history of all."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import divtopic
from divtopic.analysis.change import Batch, batches
from divtopic.analysis.prevalence import figures

SUBJECTS = [
    "parcel courier late delivery driver van tracking doorstep",
    "app login screen update button password crash menu",
    "price cheap expensive discount cost voucher bargain refund",
    "garden roses compost hedge lawn spade seeds weeds",
]


def reviews(chances, n=400, seed=0):
    """A sentence for each subject that is raised, and at least one."""
    random = np.random.default_rng(seed)
    raised = random.random((3 * n, len(chances))) < chances
    raised = raised[raised.any(axis=1)][:n]
    said = ([random.choice(SUBJECTS[one].split(), 5, replace=False) for one in np.flatnonzero(own)] for own in raised)
    return [" ".join(" ".join(words).capitalize() + "." for words in sentences) for sentences in said]


@pytest.fixture(scope="module")
def first():
    found = divtopic.summarize(reviews([0.3, 0.3, 0.3]), 3)
    return found.name(
        dict(zip(found.transform(SUBJECTS[:3]).argmax(axis=1).tolist(), ["Post", "App", "Price"], strict=True))
    )


def reloaded(summary, folder):
    summary.save(folder / "saved.divtopic")
    return divtopic.load(folder / "saved.divtopic")


def test_more_of_the_same_is_no_news(first):
    change = first.apply(reviews([0.3, 0.3, 0.3], seed=1)).change
    assert first.change is None and not change.moved and not change.rising and not change.unknown_words


def test_the_table_has_the_figures_on_show(first):
    second = first.apply([*reviews([0.7, 0.3, 0.3], seed=1), *[""] * 100])
    table = second.change.table
    assert np.allclose(table["before"], first.prevalence()["share"]) and table["moved"][first.number("Post")]
    assert np.allclose(table["documents_after"], second.mentions.sum(axis=0)) and (table["base_after"] == 400).all()
    assert "80% now, 100% before" in str(second.change)
    assert not [rise for rise in second.change.rising if rise.kind == "phrase"], "A theme's own words are no news."


@pytest.mark.parametrize("edit", [lambda summary: summary.merge([0, 1]), lambda summary: summary.drop([0])])
def test_the_earlier_batch_follows_later_edits(first, edit, tmp_path):
    second = edit(reloaded(first.apply(reviews([0.3, 0.3, 0.3], seed=1)), tmp_path))
    then, expected = batches(second.assignment)[0], figures(edit(first).assignment)
    assert np.allclose(then.shares(second.assignment)[0][-1], expected.share[-1])
    assert np.allclose(sorted(second.change.before), sorted(expected.share[:-1])) and not second.change.moved


def test_a_theme_that_was_split_since_has_no_earlier_figure(first):
    second = first.apply(reviews([0.3, 0.3, 0.3], seed=1))
    change = second.split(0, 2 * len(second.assignment.groups[0])).change
    assert np.isnan(change.before).any() and np.isfinite(change.before).sum() >= 2 and not change.moved


@pytest.mark.parametrize("saved", [False, True])
def test_a_rising_phrase_is_found_and_quoted(first, saved, tmp_path):
    texts = [text + " It keeps timing out." * (row % 10 == 0) for row, text in enumerate(reviews([0.3] * 3, seed=1))]
    change = (reloaded(first, tmp_path) if saved else first).apply(texts).change
    (rise,) = [rise for rise in change.rising if rise.kind == "phrase"]
    assert "keeps timing out" in rise.label and rise.after == pytest.approx(0.1, abs=0.01) and rise.rows == [0, 10, 20]
    assert "It keeps timing out." in rise.quotes[0] and "timing" in change.unknown_words


def test_longer_answers_make_no_phrase_rise(first):
    parts = zip(*(reviews([0.3] * 3, seed=seed) for seed in (1, 2, 3)), strict=True)
    change = first.apply([" ".join(three) for three in parts]).change
    assert not [rise for rise in change.rising if rise.kind == "phrase"] and "times as long" in str(change)


def test_a_saved_batch_holds_no_one_documents_words():
    summary = divtopic.summarize([*reviews([0.3] * 3), *["Ask for Ottoline Quarrender"] * 9], 3)
    (batch,) = batches(summary.assignment, phrases=True)
    saved = json.dumps(batch.to_dict())
    assert "courier" in saved and "ottoline" not in saved.lower()
    again = Batch.from_dict(json.loads(saved))
    assert again.phrases == batch.phrases and np.allclose(
        again.shares(summary.assignment), batch.shares(summary.assignment)
    )


def test_weights_can_undo_a_change_in_who_was_sampled():
    def month(sizes, weights, seed):
        texts = [text for one, n in enumerate(sizes) for text in reviews(np.arange(3) == one, n, seed)]
        return pd.DataFrame({"text": texts, "weight": np.repeat(weights, sizes)})

    before, after = month([100, 100, 100], [1, 1, 1], 0), month([300, 100, 100], [1, 3, 3], 1)
    assert divtopic.summarize(before, 3).apply(after).change.moved
    change = divtopic.summarize(before, 3, weights="weight").apply(after).change
    assert not change.moved and np.allclose(change.after, 1 / 3, atol=0.02)


def test_a_history_needs_only_the_saved_file(first, tmp_path):
    second = reloaded(first, tmp_path).apply(reviews([0.6, 0.3, 0.3], seed=1), batch="February")
    march = reviews([0.3] * 4, seed=2)
    third = reloaded(second, tmp_path).update(march, batch="March")
    history = reloaded(third, tmp_path).history()
    shares = history.pivot(index="batch", columns="topic", values="share")
    assert history["batch"].unique().tolist() == ["1", "February", "March"] and third.new_topics == [3]
    assert np.allclose(shares.loc["February"][:3], second.prevalence()["share"]) and shares[3].isna().sum() == 2
    assert np.allclose(shares.loc["March"], third.prevalence()["share"]) and third.change.before[3] == 0
    assert reloaded(third, tmp_path).apply(march).history().equals(history), "The same documents are no new batch."


@pytest.mark.parametrize("saved", [False, True])
@pytest.mark.parametrize("name", [None, "March"])
def test_an_update_that_is_run_twice_changes_nothing(first, saved, name, tmp_path):
    march = reviews([0.3] * 4, seed=2)
    once = first.update(march, batch=name)
    twice = (reloaded(once, tmp_path) if saved else once).update(march, batch=name)
    assert twice.labels == once.labels and twice.new_topics == [3] and np.array_equal(twice.mentions, once.mentions)
    assert len(twice.assignment.history) == 2 and twice.history().equals(once.history())
    assert twice.change.table.equals(once.change.table)


@pytest.mark.parametrize("step", [1, -1])
def test_giving_a_loaded_summary_its_documents_back_adds_no_batch(first, step, tmp_path):
    texts = reviews([0.6, 0.3, 0.3], seed=1)
    for summary, own in (first, reviews([0.3, 0.3, 0.3])), (first.apply(texts, batch="February"), texts):
        again = reloaded(summary, tmp_path).apply(own[::step])
        assert len(batches(again.assignment)) == len(batches(summary.assignment))
        assert again.history().equals(summary.history()) and (again.change is None) == (summary.change is None)
        named = reloaded(summary, tmp_path).apply(own, batch="Named").history()
        assert len(named) == len(summary.history()) and named["batch"].iloc[-1] == "Named"


def test_long_documents_are_compared_by_their_text():
    def speeches(chances, seed):
        sentences = re.findall(r"\w[^.]+\.", " ".join(reviews(chances, 30 * 200, seed)))
        sentences.sort(key=lambda sentence: [sentence.split()[1] in subject for subject in SUBJECTS])
        return [" ".join(sentences[start::30]) for start in range(30)]

    summary = divtopic.summarize(speeches([0.3, 0.3, 0.3], 0), 3)
    later = summary.apply(speeches([0.7, 0.2, 0.2], 1))
    assert summary.assignment.by_text and np.allclose(later.change.after, later.prevalence()["share"], atol=1e-3)
    assert later.change.moved[0] == later.change.after.argmax()


def test_a_file_from_before_mentions_is_compared_by_shares_of_text():
    old = divtopic.load(Path(__file__).parents[1] / "saved" / "summary-2.divtopic")
    change = old.apply([" ".join(words) for words in old.top_words(5)] * 10).change
    placed = old.assignment.answered.mean()
    assert np.allclose(change.before, old.shares / placed, atol=1e-3) and "counted by shares of text" in str(change)


@pytest.mark.parametrize("saved", [False, True])
def test_a_corrected_file_takes_the_place_of_the_batch_with_its_name(first, saved, tmp_path):
    march = reviews([0.8, 0.3, 0.3, 0.3], seed=2)
    once = first.update(march, batch="March")
    again = (reloaded(once, tmp_path) if saved else once).update(march[:-5], batch="March")
    assert again.history()["base"].tolist() == [400] * 4 + [395] * 4 and again.new_topics == [3]
    assert first.number("Post") in again.change.moved
    with pytest.raises(divtopic.InputError, match="An earlier batch is called 'March'"):
        again.apply(march[:99], batch="April").apply(march, batch="March")


def test_updating_the_batch_that_was_applied_counts_it_once(first):
    march = reviews([0.8, 0.3, 0.3, 0.3], seed=2)
    both, direct = first.apply(march, batch="March").update(march), first.update(march, batch="March")
    assert both.history().equals(direct.history()) and both.change.sentences == direct.change.sentences


def test_weights_make_no_phrase_rise():
    weights = np.where(np.arange(400) < 30, 8, 1)
    months = (
        ["It went wrong. " * (row < 30) + text for row, text in enumerate(reviews([0.3] * 3, seed=s))] for s in (0, 1)
    )
    second = divtopic.summarize(next(months), 3, weights=weights).apply(next(months), weights=weights)
    assert not second.change.rising
    assert "Only the earlier batch is weighted." in second.apply(reviews([0.3] * 3), weights=False).change.sentences


def test_teaching_this_month_is_no_move(tmp_path):
    january, february = (reviews([0.3] * 3, seed=seed) for seed in (0, 1))
    second = divtopic.summarize(january, 1, codebook={"Both": ["parcel"]}).apply(february)
    taught = second.teach(
        {row: ["Both"] * ("price" in text or "van" in text) for row, text in enumerate(february[:99])}
    )
    for one in taught, reloaded(taught, tmp_path):
        assert not one.change.moved and "not tested" in str(one.change) and "chance" not in str(one.change)
        assert "taught" in one.history().notes[0]
    assert "No theme's share moved" in str(taught.apply(january).apply(february).change)


def test_length_does_not_depend_on_which_words_are_known(tmp_path):
    rng = np.random.default_rng(0)
    words = np.array([f"{a}{b}{c}x" for a in "bcdfgh" for b in "aeiou" for c in "lmnp"]).reshape(3, -1)

    def texts(*kinds):
        return [" ".join(np.concatenate([rng.choice(words[kind], 6) for kind in kinds])) for _ in range(150)]

    first, later = divtopic.summarize(texts(0) + texts(1), 2), texts(0) + texts(1) + texts(2, 2, 2, 2, 2)
    for summary in first.apply(later), reloaded(first, tmp_path).update(later), reloaded(first.update(later), tmp_path):
        assert "Answers are 2.4 times as long" in str(summary.change)
