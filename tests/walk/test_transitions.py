"""The reinforced walk, against its equations."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from divtopic.walk.transitions import cosine_network, reinforced_transitions

quick = settings(max_examples=25, derandomize=True, deadline=None)

seeds = st.integers(0, 2**32 - 1)


@quick
@given(seeds, st.integers(1, 12), st.floats(0, 60), st.floats(0.01, 0.99), st.booleans())
def test_transitions_are_probabilities_and_never_lead_to_a_dead_topic(seed, k, gamma, alpha, count_self):
    rng = np.random.default_rng(seed)
    counts = np.vstack([rng.poisson(0.3, (k, 10)) * 1e6 + np.eye(k, 10) + 1e-3, np.zeros(10)])
    transitions = reinforced_transitions(cosine_network(counts), counts.sum(axis=1), gamma + 0.1, alpha, count_self)
    np.testing.assert_allclose(transitions.sum(axis=1), 1)
    assert transitions.min() >= 0
    assert not transitions[:-1, -1].any()


def test_leaving_the_self_link_out_offers_alpha_to_the_neighbours():
    network = np.array([[1, 0.3, 0.1], [0.3, 1, 0.2], [0.1, 0.2, 1]])
    transitions = reinforced_transitions(network, np.array([1.0, 2, 4]), gamma=1, alpha=0.2, count_self=False)
    np.testing.assert_allclose(transitions[0], np.array([0.8, 0.15 * 2, 0.05 * 4]) / 1.3)
