"""What a summary promises: its parts agree, and odd corpora get a result or a reason."""

from contextlib import suppress

import numpy as np
import pytest
from answers import FOUR, Meaning, answers, assert_consistent

import divtopic
from divtopic import Corpus, InputError, datasets, metrics

PETS = ["cats purr and chase mice", "dogs bark and chase cats", "mice fear cats and dogs", "kittens purr, puppies bark"]
MONEY = ["banks lend money", "markets trade shares", "shares and money move markets", "banks trade shares for money"]


@pytest.fixture(scope="module")
def planted():
    return datasets.planted(6, n_documents=1500, length=70, n_words=700, random_state=1)


@pytest.fixture(scope="module")
def summary(planted):
    return divtopic.summarize(planted.corpus, 6)


def test_planted_topics_and_mixes_come_back(planted, summary):
    assert_consistent(summary)
    assert (np.diff(summary.shares) <= 0).all()
    match = (np.sqrt(planted.topic_word) @ np.sqrt(summary.topic_word).T).argmax(axis=1)
    assert np.abs(summary.doc_topic[:, match] - planted.doc_topic).sum(axis=1).mean() < 0.2
    assert all(summary.main_topic[row] == topic for topic, rows in enumerate(summary.typical(3)) for row in rows)
    assert sorted(part for parts in summary.parts for part in parts) == list(range(len(summary.tree)))


def test_a_long_document_weighs_no_more_than_a_short_one():
    summary = divtopic.summarize([" ".join([text] * 40) for text in MONEY[:2]] + PETS + [f"{t} cats" for t in PETS], 2)
    assert summary.sizes.tolist() == [8, 2]
    np.testing.assert_allclose(summary.shares, [0.8, 0.2], atol=0.05)


def test_empty_documents_keep_their_rows():
    texts = ["", *PETS, None, "the of and", *MONEY]
    summary = divtopic.summarize(texts, 2)
    assert np.flatnonzero(summary.main_topic == -1).tolist() == [0, 5, 6]
    assert len(set(summary.main_topic[1:5])) == len(set(summary.main_topic[7:])) == 1
    assert summary.main_topic[1] != summary.main_topic[7]
    mixes = summary.transform(["zebras gallop", "cats chase zebras"])
    assert not mixes[0].any()
    assert mixes[1].argmax() == summary.main_topic[1]


@pytest.mark.parametrize("model", ["plsa", "lda"])
@pytest.mark.parametrize("k", [None, 1, 2, 4])
@pytest.mark.parametrize(
    "texts", [PETS[:1], [PETS[0], MONEY[0]], PETS[:1] * 40, PETS + MONEY], ids=["one", "two", "alike", "eight"]
)
def test_tiny_corpora_give_a_result_or_say_that_there_is_too_little(texts, k, model):
    try:
        summary = divtopic.summarize(texts, k, model=model)
    except InputError as error:
        assert "too little text" in str(error)
        assert k is not None and k > 1
    else:
        assert_consistent(summary)
        assert summary.k == k or k is None
        assert len({tuple(words) for words in summary.top_words(10)}) == summary.k
        assert str(summary.k) in repr(summary)


@pytest.mark.parametrize("model", ["plsa", "lda"])
@pytest.mark.parametrize(
    ("true_k", "k", "n_documents", "n_words"), [(2, 10, 300, 200), (3, 20, 1500, 600), (1, 5, 200, 100)]
)
def test_too_many_topics_are_still_distinct_and_alive(true_k, k, n_documents, n_words, model):
    summary = divtopic.summarize(
        datasets.planted(true_k, n_documents, 50, n_words, random_state=0).corpus, k, model=model
    )
    assert len({frozenset(words) for words in summary.top_words(10)}) == k
    assert summary.shares.min() > 0.001
    assert metrics.redundancy(summary.topic_word).max() < 0.999


def test_proportional_documents_cannot_fill_several_topics():
    counts = np.outer(np.arange(1, 31), np.arange(1, 21))
    assert divtopic.summarize(Corpus.from_counts(counts)).k == 1
    with pytest.raises(InputError, match="too little"):
        divtopic.summarize(Corpus.from_counts(counts), 3)


def test_words_that_never_occur_are_never_shown():
    counts = np.hstack([np.kron(np.eye(2), np.ones((10, 6))), np.zeros((20, 30))])
    shown = divtopic.summarize(Corpus.from_counts(counts), 2).top_words(10)
    assert max(int(word) for words in shown for word in words) < 12


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "1 or more"),
        ({"k": 2.5}, "whole"),
        ({"k": 9}, "too little"),
        ({"k": 10**5}, "limit"),
        ({"model": "nmf"}, "plsa"),
    ],
)
def test_bad_options_name_their_cause(options, message):
    with pytest.raises(InputError, match=message):
        divtopic.summarize(PETS + MONEY, **options)


def test_real_themes_are_more_coherent_than_noise(summary):
    noise = divtopic.summarize(datasets.planted(1, 1500, 70, 700, random_state=1).corpus, 6)
    assert summary.coherence.min() > noise.coherence.max()
    assert summary.stability(2).min() > noise.stability(2).max()


def test_a_label_has_only_words_that_its_documents_use():
    texts = ["too expensive", "friendly staff", "long wait"]
    summary = divtopic.summarize(np.repeat(texts, [20, 15, 5]), 3)
    assert list(map(set, summary.top_words())) == [{"expensive"}, {"friendly", "staff"}, {"long", "wait"}]
    assert all(label.lower() in text for label, text in zip(summary.labels, texts, strict=True))


def test_a_quote_leaves_out_the_greeting_and_the_sign_off():
    mails = [f"Hi Sam,\n\nThe {text}.\n\nBest regards,\nAlex Doe" for text in PETS + MONEY]
    assert divtopic.summarize(mails, 2).passage(4, 0) == "The banks lend money."


ODD = {
    "two documents": ([PETS[0], MONEY[0]], {"k": 2}),
    "one topic": (answers(FOUR, 10), {"k": 1}),
    "all copies": (PETS[:1] * 30, {}),
    "one book": (["\n\n".join(answers(FOUR, 150))], {}),
    "empty codes": (answers(FOUR, 10), {"k": 2, "codebook": {"Robots": "android", "Moons": "lunar"}}),
    "an array": (answers(FOUR, 10), {"k": 4, "embeddings": Meaning().encode(answers(FOUR, 10))}),
    "bare counts": (Corpus.from_counts(np.kron(np.eye(2), np.ones((10, 6))) + np.eye(20, 12)), {"k": 2}),
}
CALLS = [
    lambda s: (repr(s), s.prevalence(), s.history(), s.topics(), s.documents(), s.mixed, s.components, s.topic_of),
    lambda s: s.quotes(),
    lambda s: s.typical(2),
    lambda s: s.coherence,
    lambda s: s.stability(1),
    lambda s: s.at(1),
    lambda s: s.at(s.k + 3),
    lambda s: s.split(s.k - 1),
    lambda s: s.move(s.subthemes().k - 1),
    lambda s: s.add_code("Cats", "cats"),
    lambda s: s.teach({row: [0] for row in s.to_review(6)}),
    lambda s: s.audit({row: [] for row in s.to_audit(6)}).accuracy(),
]


def assert_every_call_works_or_says_why(summary):
    for call in CALLS:
        with suppress(InputError):
            if isinstance(result := call(summary), divtopic.Summary):
                assert_consistent(result)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", ODD)
def test_odd_corpora_meet_no_fault_before_or_after_saving(name, tmp_path):
    data, options = ODD[name]
    summary = divtopic.summarize(data, **options)
    assert_consistent(summary)
    assert_every_call_works_or_says_why(summary)
    for counts in False, True:
        summary.save(tmp_path / "saved", counts=counts)
        loaded = divtopic.load(tmp_path / "saved")
        assert loaded.labels == summary.labels and loaded.prevalence().equals(summary.prevalence())
        for call in CALLS:
            with suppress(InputError):
                call(loaded)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("embeddings", [None, Meaning()], ids=["words", "vectors"])
def test_a_later_batch_of_blanks_meets_no_fault(embeddings, tmp_path):
    taught = divtopic.summarize(answers(FOUR, 10), 4, embeddings=embeddings).teach({row: [0] for row in range(8)})
    blank = taught.apply(["", "n/a", None])
    assert not blank.answered.any() and blank.to_review() == blank.to_audit() == []
    assert_every_call_works_or_says_why(blank)
    blank.save(tmp_path / "saved")
    assert divtopic.load(tmp_path / "saved").n_unplaced == 3
