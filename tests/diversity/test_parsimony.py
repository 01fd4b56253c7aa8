"""Parsimonisation against its likelihood."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from divtopic import InputError
from divtopic.diversity.parsimony import parsimonise, reestimate_documents


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.integers(1, 50), st.integers(0, 1000)), min_size=1, max_size=20), st.floats(1e-4, 1))
def test_parsimonise_maximises_the_likelihood(words, weight):
    counts, background = np.array([*words, (0, 1)], float).T
    specific = parsimonise(counts, background, weight).toarray()[0]
    slopes = counts / (weight * specific + (1 - weight) * background / background.sum() + 1e-300)
    assert np.isclose(specific.sum(), 1) and specific[-1] == 0
    assert np.allclose(slopes[specific > 0], slopes.max())  # No move of probability between words gains anything.


def test_parsimonise_keeps_empty_rows_and_the_callers_matrix():
    counts = sp.csr_matrix([[5.0, 3, 2], [0, 0, 0]])
    assert np.allclose(parsimonise(counts, [7, 2, 1], 0.5).toarray(), [[0.3, 0.4, 0.3], [0, 0, 0]])
    assert counts.data.tolist() == [5, 3, 2]


@pytest.mark.parametrize(
    "arguments",
    [
        ([1, 2], [1, 1], 0),
        ([1, 2], [1], 0.5),
        ([1, 2], [0, 0], 0.5),
        ([-1, 2], [1, 1], 0.5),
        ([np.nan, 2], [1, 1], 0.5),
    ],
)
def test_parsimonise_refuses_bad_input(arguments):
    with pytest.raises(InputError):
        parsimonise(*arguments)


def test_dr_wipes_out_no_short_document():
    short = sp.csr_matrix(np.random.default_rng(1).multinomial(2, np.arange(10) / 45, 200))
    cleaned = reestimate_documents(short, short.sum(axis=0).A1, 0.001)
    assert cleaned.getnnz(axis=1).all() and not (cleaned.data % 1).any() and cleaned.nnz < short.nnz
