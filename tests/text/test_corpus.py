"""A corpus keeps its rows, with their segments and vectors."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize

from divtopic import Corpus, InputError, datasets
from divtopic.read.files import MAX_CHARACTERS
from divtopic.text.reading import as_corpus

from .samples import VECTORIZER, prose, same

MIXED = ["Late parcel. Rude staff.", "n/a", "Fair price, late parcel. " * 300, "Late parcel. Rude staff.", "Rude price"]


def word_vectors(block, threads):
    return block.counts.toarray() / np.maximum(block.lengths, 1)[:, None]


def test_taken_rows_keep_their_segments_and_vectors():
    corpus = Corpus.from_texts(MIXED).with_vectors(word_vectors, level="segments")
    some = corpus.take([3, 2, 1, 3])
    assert some.long.tolist() == [False, True, False, False] and some.answered.tolist() == [True, True, False, True]
    assert some.repeated.tolist() == [False, False, False, True] and some.texts([2]) == ["n/a"]
    assert [text.strip(".") for text in some.segments.texts[:2]] == ["Late parcel", "Rude staff"]
    assert np.allclose(some.segments.vectors, word_vectors(some.segments, None))


@pytest.mark.parametrize("level", ["passages", "segments"])
def test_a_documents_vector_points_along_the_weighted_mean_of_its_parts(level):
    corpus = Corpus.from_texts(MIXED).with_vectors(word_vectors, level=level)
    totals = corpus.counts.toarray()
    assert np.allclose(normalize(corpus.vectors), normalize(totals), atol=1e-6)
    assert np.allclose(normalize(corpus.passages.vectors), normalize(corpus.passages.counts.toarray()), atol=1e-6)
    assert (corpus.segments.vectors is None) == (level == "passages")


def test_vectors_are_made_once_for_a_key_and_level():
    calls, corpus = [], Corpus.from_texts(MIXED)

    def counted(block, threads):
        calls.append(len(block.rows))
        return word_vectors(block, threads)

    for level in "passages", "segments", "passages":
        corpus = corpus.with_vectors(counted, level=level, key="words")
    assert calls == [len(corpus.passages.rows), len(corpus.segments.rows)]


def test_every_document_keeps_its_row():
    corpus = Corpus.from_texts(["hot tea", "", None, np.nan, pd.NA, "the of", "Hot tea!", 1984, "hot tea 2", ""])
    assert np.flatnonzero(~corpus.empty).tolist() == [0, 6, 8]
    assert np.flatnonzero(corpus.repeated).tolist() == [6]
    assert corpus.texts([2, 7, -2]) == ["", "1984", "hot tea 2"]
    assert corpus.metadata.shape == (10, 0)


def test_another_corpus_is_counted_again():
    encoder = Corpus.from_counts([[1, 1]], ["Heron", "word1"]).encoder
    other = Corpus.from_texts([*prose(), "heron"])
    assert "heron" not in other.vocabulary
    assert as_corpus(other, encoder).counts[-1].toarray().tolist() == [[1, 0]]


def test_pandas_labels_follow_their_texts():
    texts = pd.Series(["hot tea", None, "iced tea"], index=[30, 10, 20])
    corpus = Corpus.from_texts(texts, metadata=pd.DataFrame({"n": [1, 2, 3]}, index=[10, 20, 30]))
    assert corpus.ids == [30, 10, 20] and corpus.metadata.n.to_dict() == {0: 3, 1: 1, 2: 2}


def test_counts_are_taken_as_they_are_and_not_changed():
    matrix = sparse.csr_matrix(([1.5, 0, 2, 1], [2, 1, 0, 0], [0, 4, 4]), (2, 4))
    corpus = Corpus.from_counts(matrix, {"b": 1, "a": 0, "the": 2, "7": 3})
    assert corpus.counts.toarray().tolist() == [[3, 0, 1.5, 0], [0] * 4] and corpus.counts.nnz == 2
    assert corpus.vocabulary == ["a", "b", "the", "7"] and not corpus.has_texts
    assert matrix.indices.tolist() == [2, 1, 0, 0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Corpus.from_texts("one string"), "list of texts"),
        (lambda: as_corpus("one string " * 999), "in a list"),
        (lambda: as_corpus({"tea", "cake"}), "no order"),
        (lambda: as_corpus(None), "NoneType"),
        (lambda: as_corpus([]), "no documents"),
        (lambda: as_corpus(["", "?"]), "no words"),
        (lambda: as_corpus(["the of 12"]), "No words are left"),
        (lambda: as_corpus([b"tea"]), "Decode"),
        (lambda: as_corpus(["a" * (MAX_CHARACTERS + 1)]), "20,000,001 characters"),
        (lambda: as_corpus(["tea"], ids=[1, 2]), "1 documents but 2 ids"),
        (lambda: as_corpus(["tea"], metadata={"n": [1, 2]}), "2 rows of metadata"),
        (lambda: as_corpus(["tea"], min_df=2), "min_documents"),
        (lambda: as_corpus(["tea"], language="german"), " de "),
        (lambda: as_corpus(["tea"], stop_words="english"), "language="),
        (lambda: as_corpus(["tea"], max_share=50), "max_share"),
        (lambda: as_corpus(["tea"], tokenizer=str.lower), "list of strings"),
        (lambda: as_corpus(["tea"], VECTORIZER, phrases=False), "already fixed"),
        (lambda: as_corpus(np.array([[1, -1]])), "row 0, column 1 is -1"),
        (lambda: as_corpus(np.array([[1], [np.nan]])), "row 1, column 0 is nan"),
        (lambda: as_corpus(np.ones((2, 2)), VECTORIZER), "2 columns"),
        (lambda: as_corpus(sparse.coo_matrix((1, 10**9))), "limit is 5,000,000"),
        (lambda: as_corpus(sparse.coo_matrix((10**10, 1))), "limit is 50,000,000"),
        (lambda: Corpus.from_counts([[1, 1]], ["a", "a"]), "'a' twice"),
        (lambda: Corpus.from_counts([[1]]).texts([0]), "no texts"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_planted_documents_follow_their_topics():
    truth = datasets.planted(3, 200, 100, 60, random_state=1)
    mass = truth.corpus.counts.toarray().reshape(200, 3, 20).sum(axis=2) / 100
    assert np.abs(mass - (0.9 * truth.doc_topic + 0.1 / 3)).mean() < 0.03
    assert same(truth.corpus, datasets.planted(3, 200, 100, 60, random_state=1).corpus)


def test_newsgroups_labels_each_post(monkeypatch):
    from sklearn.utils import Bunch

    posts = Bunch(data=["orbit launch", "goalie puck"], target=np.array([1, 0]), target_names=["hockey", "space"])
    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", lambda **_: posts)
    assert datasets.newsgroups().metadata.label.tolist() == ["space", "hockey"]
