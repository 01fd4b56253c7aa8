"""A corpus keeps its rows, with their segments and vectors."""

import numpy as np
import pytest
from sklearn.preprocessing import normalize

from divtopic import Corpus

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
