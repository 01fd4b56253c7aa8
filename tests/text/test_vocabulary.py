"""Which words count, and what a saved vectorizer knows."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from divtopic import Corpus, InputError
from divtopic.text.reading import as_corpus
from divtopic.text.vocabulary import Vectorizer

from .samples import VECTORIZER, answers, prose, reloaded, row, same, vocabulary, words


def test_cut_offs_follow_the_corpus():
    assert Corpus.from_texts(["one lonely heron"]).vocabulary == ["heron", "lonely"]
    assert Corpus.from_texts(["grey heron"] * 100).vocabulary == ["grey", "heron"]
    assert not Corpus.from_texts([f"answer{i} reply{i}" for i in range(30)]).empty.any()
    texts = [f"{text} ubiquitous" for text in prose()] + ["heron"]
    assert not {"heron", "ubiquitous"} & set(Corpus.from_texts(texts).vocabulary)
    assert {"heron", "ubiquitous"} <= set(Corpus.from_texts(texts, min_documents=1, max_share=1).vocabulary)
    assert len(Corpus.from_texts(texts, max_words=7).vocabulary) == 7


def test_the_report_accounts_for_every_token():
    texts = [*prose(), "a 1984 x heron " + "z" * 50]
    report = Corpus.from_texts(texts, phrases=False).report
    assert report.tokens + sum(gone.tokens for gone in report.dropped.values()) == len(" ".join(texts).split())
    assert report.dropped["in fewer than 2 documents"].examples == ["heron"]


def test_options_about_forms():
    texts = ["fee and fees and fees", "charge and charges"]
    assert vocabulary(texts, stop_words=["charge"]) == {"fees"}
    assert vocabulary(texts, keep_words=["fee"]) == {"fee", "charge"}
    assert len(vocabulary(texts, merge_forms=False)) == 4
    assert vocabulary(["@bo fee fees 12"], tokenizer=str.split) == {"@bo", "fee", "fees", "12"}


def test_the_subject_of_every_long_document_stays():
    texts = [f"{'. '.join(answers(50, seed))}. The climate, number {seed}." for seed in range(60)]
    assert "climate" in vocabulary(texts)


PIECES = [
    "neural network",
    "café",
    "word1",
    "word2",
    " ",
    " ",
    "\n",
    ".",
    "-",
    "'s",
    "<b>",
    "$",
    "&amp;",
    "\uffff",
    "東京",
]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(
        st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=3)).map("".join), min_size=1, max_size=3
    )
)
def test_spans_are_what_was_counted(texts):
    corpus = Corpus.from_texts(iter(texts), encoder=VECTORIZER, n_jobs=1)
    assert corpus.texts(range(len(texts))) == texts
    for text, counts in zip(texts, corpus.counts.toarray(), strict=True):
        spans = VECTORIZER.spans(text)
        assert np.bincount([column for *_, column in spans], minlength=6).tolist() == counts.tolist()
        for start, end, column in spans:
            assert words(text[start:end]) == VECTORIZER.vocabulary[column]


def test_a_saved_vectorizer_knows_unseen_forms_and_counts_the_rest():
    corpus = Corpus.from_texts([f"{text} survey" for text in answers()] + ["one heron"], stop_words=["acme"])
    assert corpus.unknown.tolist() == [0] * 150 + [1]
    later = Corpus.from_texts(
        ["The Nurses' surveys of 12 Acme floods", "a flood, floods"], encoder=reloaded(corpus.encoder)
    )
    assert row(later, 0) == {"nurse": 1} and later.unknown.tolist() == [1, 2] and later.new_words == ["floods"]
    wider = later.over(later.encoder.extended(later.new_words))
    assert wider.vocabulary[:-1] == corpus.vocabulary and row(wider, 1) == {"floods": 2} and not wider.unknown.any()
    assert [corpus.vocabulary[column] for column in later.encoder.columns("Trams and exams")] == ["tram", "exam"]


def test_a_vectorizer_of_format_1_stems_nothing():
    saved = {
        "vocabulary": ["fee", "fees", "aids", "401", "credit card"],
        "phrases": [["credit", "card"]],
        "clean": True,
    }
    corpus = Corpus.from_texts(
        ["Fees, feed and AIDS on a credit card, not credit cards"], encoder=Vectorizer.from_dict(saved)
    )
    assert row(corpus, 0) == {"fees": 1, "aids": 1, "credit card": 1}


def test_a_saved_vectorizer_counts_the_training_texts_alike():
    texts = [text + ". word1 word2 word3 word4 word5 word6 addressee" * (i % 4 == 0) for i, text in enumerate(prose())]
    corpus = Corpus.from_texts(texts)
    assert corpus.encoder.phrases and corpus.encoder.boilerplate
    assert same(as_corpus(texts, Vectorizer.from_dict(json.loads(json.dumps(corpus.encoder.to_dict())))), corpus)


def test_own_tokenizer_and_its_loss_on_saving():
    def split(text):
        return text.split("|")

    corpus = Corpus.from_texts(["New York|:)|The|7"], tokenizer=split)
    assert corpus.vocabulary == ["7", ":)", "New York"]
    assert corpus.encoder.spans("x|New York") == [(2, 10, 2)]
    loaded = Vectorizer.from_dict(json.loads(json.dumps(corpus.encoder.to_dict())))
    with pytest.raises(InputError, match="own tokenizer"):
        as_corpus(["7"], loaded)
    assert as_corpus(["7|7"], loaded, tokenizer=split).counts.toarray().tolist() == [[2, 0, 0]]


@pytest.mark.parametrize("saved", [None, {}, {"vocabulary": [1]}, {"vocabulary": ["a"], "phrases": [["a"]]}])
def test_a_damaged_vectorizer_is_refused(saved):
    with pytest.raises(InputError, match="damaged"):
        Vectorizer.from_dict(saved)


def test_the_boilerplate_of_format_2_is_still_known():
    """The fingerprints are those of the label "Device" and of the opening "Caller rang Acme helpline"."""
    saved = {"vocabulary": ["acme", "device", "tram"], "edges": [[0, "b7bd169247485453"], [4, "06d6e61d6c42b5af"]]}
    texts = ["Device: tram", "Caller rang Acme helpline on the tram", "Acme device"]
    for vectorizer in Vectorizer.from_dict(saved), reloaded(Vectorizer.from_dict(saved)):
        assert Corpus.from_texts(texts, encoder=vectorizer).counts.toarray().tolist() == [
            [0, 0, 1],
            [0, 0, 1],
            [1, 1, 0],
        ]
