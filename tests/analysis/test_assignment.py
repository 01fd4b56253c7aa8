"""Who mentions what, the quotes that show it, and who did not answer."""

import numpy as np
import pytest
from answers import FOUR, SUBJECTS, Meaning, answers, assert_consistent, reviews, topics_of

import divtopic

BLANKS = ["", None, "n/a", "No comment.", "idk", "keine Ahnung", "  -  "]


@pytest.mark.parametrize("options", [{}, {"model": "lda"}, {"embeddings": Meaning()}], ids=["plsa", "lda", "vectors"])
def test_each_subject_that_a_text_raises_is_counted_and_quoted(options):
    texts, truth = reviews()
    summary = divtopic.summarize(texts, 4, **options)
    assert_consistent(summary)
    order, quotes, shown = topics_of(summary), summary.quotes(), summary.prevalence().set_index("topic").loc[range(4)]
    assert np.mean(summary.mentions[:, order] == truth) > 0.99
    assert np.array_equal(shown.documents, summary.mentions.sum(axis=0)) and np.allclose(
        shown.share, shown.documents / 400
    )
    assert sorted(zip(quotes.row, quotes.topic, strict=True)) == list(zip(*summary.mentions.nonzero(), strict=True))
    for row, topic, quote in zip(quotes.row, quotes.topic, quotes.quote, strict=True):
        assert quote in texts[row] and quote.split()[1] in SUBJECTS[FOUR[order.index(topic)]].split()


def test_a_text_on_one_subject_mentions_no_other():
    assert (divtopic.summarize(answers(FOUR), 4).mentions.sum(axis=1) == 1).all()


def test_a_quote_is_cut_from_the_text_as_it_was_written():
    texts = [f"🙂 <b>Ünïcode</b> &amp; http://example.org/x\r\n\r\n{text}" for text in reviews(200)[0]]
    quotes = divtopic.summarize(texts, 4).quotes()
    assert all(quote in texts[row] and " had a " in quote for row, quote in zip(quotes.row, quotes.quote, strict=True))


@pytest.mark.parametrize("embeddings", [None, Meaning()], ids=["words", "vectors"])
def test_those_who_did_not_answer_are_in_no_theme_and_no_base(embeddings):
    summary = divtopic.summarize(BLANKS * 10 + answers(FOUR, 30), 4, embeddings=embeddings)
    assert np.array_equal(summary.answered, np.arange(190) >= 70) and not summary.mentions[:70].any()
    assert not summary.assignment.outliers[:70].any() and (summary.prevalence().base == 120).all()
    assert summary.sizes.tolist() == [30] * 4


def test_a_users_own_non_answers_hold_for_later_batches(tmp_path):
    texts = ["See above"] * 5 + answers(FOUR, 20)
    divtopic.summarize(texts, 4, non_answers=["see above"]).save(tmp_path / "saved")
    assert divtopic.load(tmp_path / "saved").apply(texts).answered.tolist() == [False] * 5 + [True] * 80


def test_each_document_with_no_theme_has_one_reason():
    summary = divtopic.summarize(answers(FOUR), 4)
    found = (
        summary.drop(summary.main_topic[0]).apply(["", *answers(["travel", "garden", "food"], 1, seed=1)]).assignment
    )
    assert np.array_equal([~found.answered, found.dropped, found.outliers, found.main_topic >= 0], np.eye(4))


def test_long_documents_go_by_their_share_of_text():
    pages = [answers([FOUR[n % 4]] * 3 + [FOUR[(n + 1) % 4]], 40, seed=n) for n in range(8)]
    summary = divtopic.summarize(["\n\n".join(page) for page in pages], 4)
    assert summary.assignment.by_text and (summary.mentions.sum(axis=1) == 2).all()
    np.testing.assert_allclose(np.sort(summary.doc_topic)[:, -2:], [[0.25, 0.75]] * 8, atol=0.05)
    assert (
        summary.passage(0, topics_of(summary)[1], 60).split()[-1].strip(".") in SUBJECTS["health"] + SUBJECTS["travel"]
    )
