"""An assignment whose mentions are given, so that the arithmetic on them can be tested without a fit."""

from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from divtopic.themes.topics import Edits


@dataclass
class Planted:
    mentions: np.ndarray
    columns: dict[str, Any] = field(default_factory=dict)
    answered: Any = None
    weights: Any = None
    lengths: Any = None
    doc_topic: Any = None
    by_text: bool = False
    n_codes: int = 0
    corpus: None = None

    def __post_init__(self):
        n, k = self.mentions.shape
        self.answered = np.ones(n, bool) if self.answered is None else self.answered
        self.lengths = np.full(n, 8) if self.lengths is None else self.lengths
        self.mentions = self.mentions & self.answered[:, None]
        self.metadata, self.ids = pd.DataFrame(self.columns, range(n)), list(range(n))
        self.groups, self.known = [frozenset([topic]) for topic in range(k)], {}
        self.labels = [f"T{topic}" for topic in range(k)]
        self.topics = SimpleNamespace(edits=Edits(tuple(self.groups)))


def drawn(*chances, seed=0):
    """Mentions with these chances, which are a number, or one for each document, for each topic."""
    chances = np.column_stack(np.broadcast_arrays(*chances))
    return np.random.default_rng(seed).random(chances.shape) < chances


def weighted_survey(**options):
    """The survey on which R's survey package 4.5 gave the known answers."""
    i = np.arange(240)
    y = (i * i + 3 * i) % 17 < 3 + 4 * (i // 8 % 2) + 2 * (i % 3 == 0)
    columns = {"b": i // 8 % 2, "who": i // 8, "age": i * 7 % 31}
    return Planted(y[:, None], columns, weights=1 + i % 3 + i % 7 / 2, **options)
