"""Later batches: outliers, new themes, and what must stay as it was."""

import numpy as np
import pandas as pd
import pytest
from answers import FOUR, SUBJECTS, Meaning, answers, assert_consistent

import divtopic
from divtopic import InputError


@pytest.fixture(scope="module", params=[None, Meaning()], ids=["words", "vectors"])
def embeddings(request):
    return request.param


@pytest.fixture(scope="module")
def january(embeddings):
    summary = divtopic.summarize(answers(["travel", "health", "school", "food"]), 4, embeddings=embeddings)
    return summary.name({summary.main_topic[0]: "Travel"}).drop(summary.main_topic[-1])


def test_apply_leaves_strangers_out_and_says_what_changed(january):
    new = january.apply(answers(["travel", "luggage"], seed=1))
    assert new.labels == january.labels and new.misfit[:60].max() < new.misfit[60:].min()
    assert new.main_topic.tolist() == [january.number("Travel")] * 60 + [-1] * 60
    assert set(new.change.unknown_words) == set(SUBJECTS["luggage"].split())
    assert january.number("Travel") in new.change.moved and "60 of 120" in repr(new.change)


def test_update_works_month_after_month_from_a_saved_file(january, embeddings, tmp_path):
    summary = january
    for month, subject in enumerate(["luggage", "garden"], 1):
        summary.save(tmp_path / "saved")
        batch = answers([subject, "travel", "health", "school", "food"], seed=month)
        before, summary = summary, divtopic.load(tmp_path / "saved").update(batch, embeddings=embeddings)
        assert summary.new_topics == [before.k] and summary.labels[: before.k] == before.labels
        assert set(summary.top_words(5)[-1]) <= set(SUBJECTS[subject].split())
        assert (summary.main_topic[:60] == before.k).all() and (summary.main_topic[-60:] == -1).all()
        assert np.array_equal(summary.main_topic[60:], before.apply(batch, embeddings=embeddings).main_topic[60:])
    assert (summary.apply(answers(["luggage"], seed=9), embeddings=embeddings).main_topic == 3).all()


def test_two_new_themes_come_apart(january):
    new = january.update(answers(["luggage", "garden", "travel", "health", "school"], seed=1))
    assert new.sizes[new.new_topics].tolist() == [60, 60] and new.main_topic[0] != new.main_topic[60]


@pytest.mark.parametrize(
    "batch",
    [
        answers(["travel", "health", "school", "food"], seed=1),
        answers(["travel"] * 5 + ["health"], seed=1),
        [f"{text[:-1]} february" for text in answers(["travel", "health", "school"], seed=1)],
        answers(["travel"], seed=1) + answers(["luggage"], 3),
        ["", "qwerty"],
        ["", "n/a", None],
    ],
    ids=["the same", "one theme grows", "a new word everywhere", "three strays", "nothing", "all blank"],
)
def test_update_adds_nothing_when_nothing_is_new(january, batch):
    new = january.update(batch)
    assert_consistent(new)
    assert new.k == january.k and new.vocabulary == january.vocabulary and "no new theme" in repr(new.change)


def test_words_alone_refuse_embeddings_later():
    with pytest.raises(InputError, match="words alone"):
        divtopic.summarize(answers(["travel", "health"]), 2).apply(["bus"], embeddings=Meaning())


def test_more_of_the_same_gets_a_theme_as_often(january):
    assert january.apply(answers(FOUR, seed=3)).n_unplaced <= january.n_unplaced + 5


def test_a_new_theme_outlasts_levels_and_saving_and_a_drop_renumbers_nothing(january, tmp_path):
    new = january.update(answers(["luggage"], 120, seed=1) + answers(FOUR, seed=1))
    new.save(tmp_path / "saved")
    assert divtopic.load(tmp_path / "saved").new_topics == new.new_topics == [3]
    assert new.drop(0).labels == new.labels[1:] and new.labels[3] in new.at(2).labels
    finer = new.at(8)
    assert np.array_equal(finer.mentions[:, finer.new_topics].any(axis=1), new.mentions[:, 3])


def test_vectors_that_were_an_array_are_asked_for_again():
    first, later = answers(FOUR), answers(["luggage", *FOUR], seed=1)
    summary = divtopic.summarize(first, 4, embeddings=Meaning().encode(first))
    with pytest.raises(InputError, match="embeddings"):
        summary.apply(later)
    assert summary.update(later, embeddings=Meaning().encode(later)).new_topics == [4]


def test_weights_and_history_go_from_batch_to_batch(tmp_path):
    tables = [pd.DataFrame({"text": answers(FOUR, seed=n), "w": np.repeat([n, 1, 1, 1], 60)}) for n in (1, 3, 5)]
    summary = divtopic.summarize(tables[0], 4, text="text", weights="w")
    for table in tables[1:]:
        summary.save(tmp_path / "saved")
        summary = divtopic.load(tmp_path / "saved").update(table)
    history = summary.history()
    np.testing.assert_allclose(history.share[history.topic == summary.main_topic[0]], [1 / 4, 3 / 6, 5 / 8], atol=0.02)
    with pytest.raises(InputError, match="weights=False"):
        divtopic.summarize(tables[0].text, 4, weights=tables[0].w).apply(tables[1].text)
