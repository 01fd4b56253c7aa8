"""Rows, labels and errors of a corpus."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from divtopic import Corpus, InputError, datasets
from divtopic.read.files import MAX_CHARACTERS
from divtopic.text.reading import as_corpus

from .samples import VECTORIZER, prose, same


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
