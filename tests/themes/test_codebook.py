"""Codebooks: what a keyword matches, and how far a code may grow beyond its keywords."""

import numpy as np
import pytest
from answers import FOUR, Meaning, answers, assert_consistent, reviews

import divtopic
from divtopic import Corpus, InputError

BOOK = {"Health": ["doctors", "nurse"], "Travel": "taking the bus or the train with a ticket"}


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
    assert "“Robots”" in repr(summary)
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


CASES = [
    ("iraq", ["IRAQ now", "the war in Iraq's north", "(iraq)"], ["an Iraqi town"]),
    ("don't know", ["I don’t know why", "dont  know what", "Don't know"], ["I know, don't ask"]),
    ("immigr*", ["Immigration", "two immigrants"], ["nonimmigrant visas", "emigrants"]),
    ("gas prices", ["gas prices rose", "high gas-prices"], ["prices of gas", "gas. Prices"]),
    ("apple, -apple pie", ["an apple", "I ate apple pie. My apple broke."], ["warm apple pie"]),
    ("US", ["the US army"], ["tell us more"]),
    ("café", ["a CAFÉ", "cafe\u0301 noir"], ["cafés"]),
    ("c++", ["I write C++ daily"], ["vitamin c"]),
    ("地铁", ["我坐地铁上班", "地铁2号线"], ["铁路很快"]),
]


@pytest.mark.parametrize(("words", "holding", "lacking"), CASES, ids=range(len(CASES)))
def test_a_literal_match_counts_and_is_the_quote(words, holding, lacking):
    texts = [*holding, *lacking, *answers(FOUR[:2], 20)]
    fitted = divtopic.summarize(texts, 3, codebook={"Code": words})
    for summary in fitted, divtopic.summarize(texts, 2).add_code("Code", words), fitted.apply(texts):
        evidence = summary.assignment.evidence
        assert evidence.rows[evidence.literal].tolist() == list(range(len(holding)))
        assert summary.mentions[: len(holding), 0].all() and summary.answered[: len(holding)].all()


def test_keywords_are_found_in_bare_counts():
    counts = Corpus.from_texts(answers(FOUR, 30))
    summary = divtopic.summarize(Corpus.from_counts(counts.counts, counts.vocabulary), codebook={"Bus": ["bus"]})
    holding = counts.counts[:, counts.vocabulary.index("bus")].nonzero()[0]
    assert summary.mentions[holding, 0].all() and not summary.mentions[30:, 0].any()


def test_a_text_gets_each_of_its_codes_with_the_clause_that_shows_it(embeddings):
    (texts, truth), book = reviews(), {"Travel": ["bus", "train", "tram", "fare"], "Health": "doctor, nurse, ward"}
    summary = divtopic.summarize(texts, 2, codebook=book, embeddings=embeddings)
    assert_consistent(summary)
    assert not (summary.mentions & ~truth[:, :2]).any() and np.mean(summary.mentions == truth[:, :2]) > 0.9
    assert all(
        "bus" in quote
        for row, topic, quote in summary.quotes()[["row", "topic", "quote"]].values
        if topic == 0 and "bus" in texts[row]
    )


@pytest.mark.parametrize("k", [None, 1])
def test_a_small_code_swallows_nothing(embeddings, k):
    texts = [*(f"{text[:-1]} lottery." for text in answers(["travel"], 6, seed=5)), *answers(FOUR, 100)]
    summary = divtopic.summarize(texts, k, codebook={"Lottery": ["lottery", "scratch cards"]}, embeddings=embeddings)
    assert summary.mentions[:6, 0].all() and summary.mentions[:, 0].sum() <= 18


@pytest.mark.parametrize("method", ["apply", "update"])
def test_a_code_that_was_empty_fills_next_month(embeddings, method):
    book = {"Bags": ["suitcase", "baggage", "trolley"], "Health": ["doctor"]}
    first, texts = (
        divtopic.summarize(answers(FOUR), codebook=book, embeddings=embeddings),
        answers(["luggage", *FOUR], seed=1),
    )
    later = getattr(first, method)(texts)
    holding = np.array([any(word in text for word in book["Bags"]) for text in texts])
    assert not first.mentions[:, 0].any() and later.labels == first.labels
    assert later.mentions[holding, 0].all() and not later.mentions[60:, 0].any()
    assert method == "apply" or later.mentions[:60, 0].all()
    assert_consistent(later)


def test_an_added_code_changes_no_other_count():
    before = divtopic.summarize(answers(FOUR), 4).teach({row: [0] for row in range(10)})
    after = before.add_code("Meals", ["soup", "pasta"])
    assert after.labels == ["Meals", *before.labels] and np.array_equal(after.mentions[:, 1:], before.mentions)
    assert_consistent(after)
    with pytest.raises(InputError, match="Two themes"):
        after.add_code("Meals", "bread")
    with pytest.raises(InputError, match="cannot be split"):
        after.split("Meals")
