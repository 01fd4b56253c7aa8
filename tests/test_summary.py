"""What a summary promises: its parts agree, its edits keep them agreeing, and odd corpora get a result or a reason."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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


def assert_consistent(summary):
    np.testing.assert_allclose(summary.topic_word.sum(axis=1), 1)
    np.testing.assert_allclose(summary.doc_topic.sum(axis=1), summary.main_topic >= 0, atol=1e-5)
    np.testing.assert_allclose(summary.shares, summary.doc_topic.mean(axis=0), atol=1e-5)
    np.testing.assert_allclose([summary.tree.shares[parts].sum() for parts in summary.parts], summary.shares)
    np.testing.assert_array_equal(summary.transform(summary.corpus), summary.doc_topic)
    assert (np.diff(summary.shares) <= 0).all()
    assert summary.sizes.sum() + summary.n_unplaced == len(summary.ids)
    assert len(summary.top_words()) == len(summary.parts) == len(summary.labels) == summary.k


def test_planted_topics_and_mixes_come_back(planted, summary):
    assert_consistent(summary)
    match = (np.sqrt(planted.topic_word) @ np.sqrt(summary.topic_word).T).argmax(axis=1)
    assert np.abs(summary.doc_topic[:, match] - planted.doc_topic).sum(axis=1).mean() < 0.2
    assert all(summary.main_topic[row] == topic for topic, rows in enumerate(summary.typical(3)) for row in rows)
    assert sorted(part for parts in summary.parts for part in parts) == list(range(len(summary.tree)))


@pytest.mark.parametrize("k", [1, 3, 9, 12, 30])
def test_every_level_is_about_as_good_as_a_new_fit(planted, summary, k):
    level, fresh = summary.at(k), divtopic.summarize(planted.corpus, k)
    assert level.k == k
    assert_consistent(level)
    assert metrics.perplexity(level.topic_word, planted.corpus) < 1.05 * metrics.perplexity(
        fresh.topic_word, planted.corpus
    )


def test_a_name_follows_its_topic(summary):
    named = summary.name({5: "Smallest", 0: "Largest"})
    merged = named.merge([3, 4])
    assert merged.top_words(3)[merged.number("Smallest")] == summary.top_words(3)[5]
    assert named.at(2).at(6).names == named.at(15).at(6).names == named.names


def test_the_parts_of_a_named_topic_show_its_name(summary):
    finer = summary.name({0: "Whole"}).at(30)
    parts = [topic for topic, name in enumerate(finer.names) if name == "Whole"]
    assert len(parts) > 1 and all(finer.labels[topic].startswith("Whole: ") for topic in parts)
    assert np.isclose(finer.shares[parts].sum(), summary.shares[0])
    assert finer.drop("Whole").k == 30 - len(parts)
    with pytest.raises(InputError, match="divided into topics"):
        finer.number("Whole")


def test_a_coarser_topic_lists_the_names_that_it_holds(summary):
    assert summary.name({0: "A", 1: "B"}).at(1).names == ("A + B + more",)


@pytest.mark.parametrize("k", [2, 4, 9, 30])
def test_a_drop_and_a_merge_last_at_every_level(summary, k):
    edited = summary.merge([1, 2], "Mine")
    edited = edited.drop(gone := (edited.number("Mine") + 1) % 5)
    level = edited.at(k)
    assert (level.main_topic[summary.merge([1, 2]).main_topic == gone] == -1).mean() > 0.99
    assert abs(level.n_unplaced - edited.n_unplaced) <= (k == 30) * 5
    (home,) = [topic for topic, name in enumerate(level.names) if name and "Mine" in name]
    assert level.shares[home] >= edited.shares[edited.number("Mine")] - 0.005


def test_dropping_leaves_the_other_topics_words_alone(summary):
    assert sorted(summary.drop(0).top_words()) == sorted(summary.top_words()[1:])


def test_a_long_document_weighs_no_more_than_a_short_one():
    summary = divtopic.summarize([" ".join([text] * 40) for text in MONEY[:2]] + PETS + [f"{t} cats" for t in PETS], 2)
    assert summary.sizes.tolist() == [8, 2]
    np.testing.assert_allclose(summary.shares, [0.8, 0.2], atol=0.05)


def test_a_spot_check_stays_with_exactly_its_topic(summary):
    checked = summary.spot_check(1, 17, 20)
    assert checked.at(2).at(6).spot_checks == [None, (17, 20), None, None, None, None]
    assert not any(checked.merge([1, 2]).spot_checks) and not any(checked.spot_check(1, 0, 0).spot_checks)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["merge", "drop", "at"]), st.integers(0, 99), st.integers(1, 99)), max_size=4)
)
def test_any_run_of_edits_leaves_a_consistent_summary(summary, edits):
    for kind, first, second in edits:
        k = summary.k
        if kind == "at" or k == 1:
            summary = summary.at(first % 8 + 2)
        elif kind == "drop":
            summary = summary.drop(first % k)
        else:
            pair = [first % k, (first + 1 + second % (k - 1)) % k]
            share, summary = (
                summary.shares[pair].sum(),
                summary.name({pair[0]: f"topic {k} {first} {second}"}).merge(pair),
            )
            assert np.isclose(summary.shares, share, atol=1e-6).any()
        assert_consistent(summary)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda s: s.merge([1, 1]), "two or more"),
        (lambda s: s.merge([0, 6]), "no topic 6"),
        (lambda s: s.drop(range(6)), "every topic"),
        (lambda s: s.drop(-1), "no topic -1"),
        (lambda s: s.name({0: "A", 1: "A"}), "Two topics"),
        (lambda s: s.name(["A"]), "dict"),
        (lambda s: s.at(0), "k must be"),
        (lambda s: s.spot_check(0, 5, 4), "right is 5"),
        (lambda s: s.transform("one string"), "one string"),
    ],
)
def test_a_bad_edit_names_its_cause(summary, edit, message):
    with pytest.raises(InputError, match=message):
        edit(summary)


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
    "texts", [PETS[:1], PETS[:1] * 40, [*PETS, MONEY[0]], PETS + MONEY], ids=["one", "alike", "five", "eight"]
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
    summary = divtopic.summarize(["too expensive"] * 20 + ["friendly staff"] * 15 + ["long wait"] * 5, 3)
    assert [set(label.split(", ")) for label in summary.labels] == [
        {"expensive"},
        {"friendly", "staff"},
        {"long", "wait"},
    ]


def test_a_quote_leaves_out_the_greeting_and_the_sign_off():
    mails = [f"Hi Sam,\n\nThe {text}.\n\nBest regards,\nAlex Doe" for text in PETS + MONEY]
    assert divtopic.summarize(mails, 2).passage(4, 0) == "The banks lend money."
