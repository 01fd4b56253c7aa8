"""Codebooks, misfit, apply and update, on planted topics whose answers are known."""

import numpy as np
import pytest

import divtopic
from divtopic import InputError

SUBJECTS = {
    "travel": "bus train ticket platform driver route fare station timetable tram conductor depot",
    "health": "doctor nurse clinic medicine appointment pharmacy ward surgeon vaccine dentist bandage patient",
    "school": "teacher pupil lesson homework classroom exam library playground uniform textbook chalk essay",
    "food": "soup bread canteen salad recipe oven dessert waiter menu pasta cheese sandwich",
    "luggage": "suitcase carousel baggage trolley label strap zipper porter trunk handle wheel padlock",
    "garden": "rose tulip spade hedge lawn compost seed weed orchard shed pond blossom",
}
BOOK = {"Health": ["doctors", "nurse"], "Travel": "taking the bus or the train with a ticket"}


def answers(subjects, n=60, seed=0):
    """`n` answers on each subject, one subject after another."""
    rng = np.random.default_rng(seed)
    return [", ".join(rng.choice(SUBJECTS[name].split(), 5, replace=False)) for name in subjects for _ in range(n)]


class Meaning:
    """An encoder that knows each word's subject."""

    def encode(self, texts):
        rows = [[sum(word in text for word in words.split()) for words in SUBJECTS.values()] for text in texts]
        return np.pad(np.array(rows, float), ((0, 0), (0, 2)), constant_values=0.1)


@pytest.fixture(scope="module", params=[None, Meaning()], ids=["words", "vectors"])
def embeddings(request):
    return request.param


@pytest.mark.parametrize("model", ["plsa", "lda"])
def test_codes_keep_their_order_and_force_nothing_in(embeddings, model):
    texts = answers(["travel", "health", "school", "food"])
    summary = divtopic.summarize(texts, 2, codebook=BOOK, embeddings=embeddings, model=model)
    assert summary.names == ("Health", "Travel")
    assert np.mean(summary.main_topic == np.repeat([1, 0, -1, -1], 60)) > 0.97


@pytest.mark.parametrize(("subjects", "k"), [(["travel", "health"], 2), (["travel", "health", "school", "food"], 4)])
def test_further_themes_come_only_where_the_documents_hold_them(subjects, k):
    summary = divtopic.summarize(answers(subjects), codebook=BOOK)
    assert summary.names == (*BOOK, *[None] * (k - 2)) and summary.sizes.min() >= 58


def test_no_level_joins_or_divides_a_code():
    summary = divtopic.summarize(answers(["travel", "health", "school", "food"]), 5, codebook=BOOK)
    for k in (3, 5, 7):
        assert summary.at(k).names == (*BOOK, *[None] * (k - 2))
        np.testing.assert_allclose(summary.at(k).shares[:2], summary.shares[:2], atol=1e-6)
    with pytest.raises(InputError, match="never merged"):
        summary.at(2)


@pytest.mark.parametrize("book", [{"Robots": ["android"], **BOOK}, {"Robots": ["android"]}])
def test_a_code_that_matches_nothing_stays_at_zero(book, tmp_path):
    summary = divtopic.summarize(answers(["travel", "health", "school"]), len(book), codebook=book)
    assert summary.names == tuple(book) and summary.shares[0] == 0 and summary.top_words()[0] == []
    assert "“Robots”" in repr(summary) and "“android”" in repr(summary)
    summary.report(tmp_path / "report.html")
    summary.save(tmp_path / "saved")
    assert np.array_equal(divtopic.load(tmp_path / "saved").shares, summary.shares)


@pytest.mark.parametrize(
    ("book", "k", "message"),
    [
        ({}, None, "dict of 1 to"),
        (["pay"], None, "dict of"),
        ({"A": 5}, None, "some text"),
        (BOOK, 1, "counts the codes"),
    ],
)
def test_a_bad_codebook_names_its_cause(book, k, message):
    with pytest.raises(InputError, match=message):
        divtopic.summarize(answers(["travel"]), k, codebook=book)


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
        [f"{text} february" for text in answers(["travel", "health", "school"], seed=1)],
        answers(["travel"], seed=1) + answers(["luggage"], 3),
        ["", "qwerty"],
    ],
    ids=["the same", "one theme grows", "a new word everywhere", "three strays", "nothing"],
)
def test_update_adds_nothing_when_nothing_is_new(january, batch):
    new = january.update(batch)
    assert new.k == january.k and new.vocabulary == january.vocabulary and "no new theme" in repr(new.change)


def test_words_alone_refuse_embeddings_later():
    with pytest.raises(InputError, match="words alone"):
        divtopic.summarize(answers(["travel", "health"]), 2).apply(["bus"], embeddings=Meaning())
