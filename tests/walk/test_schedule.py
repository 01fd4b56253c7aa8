"""The record of a fit, and the schedules that read it."""

import numpy as np
import pytest

from divtopic.walk.schedule import Record, Steered


def test_a_record_survives_a_trip_through_arrays_and_a_damaged_one_is_refused():
    record = Record(np.arange(3))
    record.add_step(np.array([5, 4, 1]), np.nan, None)
    record.add_step(np.array([5, 5, 0]), -7.0, 1.5)
    record.keep(np.array([0, 1]), np.array([[1, 0, 0], [0, 1, 0], [0.2, 0.8, 0]]))
    back = Record.from_arrays(record.to_arrays())
    assert (back.gamma, back.absorptions, back.n_start) == ([None, 1.5], [(1, 2, 1)], 3)
    for damage in {"alive": np.array([0, 2])}, {"gamma": np.array([1.0])}:
        with pytest.raises(ValueError, match="not a record"):
            Record.from_arrays(record.to_arrays() | damage)


def test_steering_never_drops_more_topics_than_it_may():
    schedule, sizes = Steered(n_topics=3, gamma=1), np.array([0.2, 100, 0.1, 0.3, 0])
    assert schedule.survivors(Record(np.arange(5)), sizes).tolist() == [0, 1, 3]
