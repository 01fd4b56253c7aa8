"""Blocks keep their segments however they are cut, and sums do not depend on who adds."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from divtopic.base.runtime import Threads
from divtopic.base.shards import Block, Cuts, Shards, climb, joined, training_rows, tree_sum

LEVELS = "documents", "passages", "segments"
TEXTS = ["ab", "c", "cab", "aa", "b", "bca"]  # Each letter is a word and a segment.
LONG = [False, False, True, False, False, True]


def counts_of(texts):
    return np.array([[text.count(letter) for letter in "abc"] for text in texts]).reshape(-1, 3)


def expected(rows, level):
    """`(row, text, start, end)` for each row of the level."""
    found = []
    for row in rows:
        is_cut = level == "segments" or (level == "passages" and LONG[row])
        spans = [(at, at + 1) for at in range(len(TEXTS[row]))] if is_cut else [(0, len(TEXTS[row]))]
        found += [(row, TEXTS[row][start:end], start, end) for start, end in spans]
    return found


@pytest.fixture
def block():
    """A row's vector is its counts."""
    documents, passages, segments = (counts_of([one[1] for one in expected(range(6), level)]) for level in LEVELS)
    spans = np.array([one[2:] for one in expected(range(6), "segments")])
    cuts = Cuts(
        documents.sum(axis=1), sparse.csr_matrix(segments), np.zeros(len(spans), int), spans, segments, passages
    )
    return Block(0, sparse.csr_matrix(documents), long=np.array(LONG), vectors=documents, texts=TEXTS, cuts=cuts)


def check(block, rows):
    for level in LEVELS:
        finer = block.at(level)
        assert list(zip(finer.rows, finer.texts, *finer.spans.T, strict=True)) == expected(rows, level)
        assert finer.counts.toarray().tolist() == finer.vectors.tolist() == counts_of(finer.texts).tolist()
        assert np.array_equal(block.rows[block.owners(level)], finer.rows)


@pytest.mark.parametrize(
    "which",
    [
        *(slice(None), slice(2, 5), slice(3, 3), slice(-2, None), slice(None, None, -2)),
        *map(np.array, [LONG, [5, 0, 2, 2, 3], [3, 0]]),
    ],
    ids=str,
)
def test_any_rows_keep_their_segments(block, which):
    check(block[which], np.arange(6)[which])
    check(pickle.loads(pickle.dumps(block[which])), np.arange(6)[which])


def test_blocks_with_and_without_long_documents_join(block):
    check(joined([block[:2], block[2:2], block[2:3], block[3:]]), range(6))
    check(joined(Shards.of(block, Threads(1), block_cells=3).pieces), range(6))


def test_a_level_that_adds_nothing_is_the_block_itself(block):
    short, bare = block[:2], Block(0, block.counts)
    assert short.passages is short and bare.passages is bare.segments is bare


def test_a_fit_sees_no_repeat_and_no_non_answer(block):
    block.answered[0] = False
    repeated = np.arange(6) == 2
    assert training_rows(block, repeated, "passages").rows.tolist() == [1, 3, 4, 5, 5, 5]
    assert training_rows(block, repeated, "documents").segments.rows.tolist() == [1, 3, 3, 4, 5, 5, 5]


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 3), min_size=1, max_size=40))
def test_the_tree_is_the_same_however_pieces_are_shared_out(homes):
    n, add = len(homes), "({} {})".format
    parts = [climb([((0, i), str(i)) for i in np.flatnonzero(np.equal(homes, home))], n, add) for home in range(4)]
    (root,) = climb([node for part in parts for node in part.items()], n, add).values()
    assert root == tree_sum(map(str, range(n)), n, add)
    assert root.replace("(", "").replace(")", "").split() == list(map(str, range(n)))
