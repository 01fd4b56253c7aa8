"""The paper's experimental setup (its sections 5.1 and 5.2), shared by the notebooks that repeat its figures."""

from functools import cache
from typing import NamedTuple

import lab
import numpy as np

from divtopic import LDA, PLSA, Corpus, DivLDA, DivPLSA, metrics

PLAIN = {"PLSA": PLSA, "LDA": LDA}
DIVERSE = {"PLSA": DivPLSA, "LDA": DivLDA}
STEPS = lab.size(200, 12)  # The most EM steps or Gibbs sweeps, for plain and printed models alike.
READINGS = {True: "w(i,i) in the sum", False: "w(i,i) left out"}  # Of eq. 4, by the value of `count_self`.


class Data(NamedTuple):
    """Settings are chosen on the validation documents, and results are reported on the test documents."""

    whole: Corpus
    train: Corpus
    validation: Corpus
    test: Corpus


@cache
def data(name: str) -> Data:
    """A corpus and its three parts."""
    corpus = lab.load_plainly(name, min_documents=lab.size(20, 2))
    rest, test = lab.split(corpus, n_test=1000)
    return Data(corpus, *lab.split(rest, n_test=len(test) // 2, n_train=11_267), test)


def fit_printed(family: str, name: str, n_start: int, gamma: float, count_self: bool) -> DivPLSA | DivLDA:
    """Algorithm 1 or 2, after 50 plain steps."""
    options = {"gamma": gamma, "count_self": count_self, "warm_up": lab.size(50, 5), "max_iter": STEPS}
    return DIVERSE[family](n_start_topics=n_start, n_jobs=1, **options).fit(data(name).train)


def validation_perplexity(name: str, topics: np.ndarray) -> float:
    """Eq. 16 on the documents that settings are chosen by."""
    return metrics.perplexity(topics, data(name).validation, data(name).train, n_jobs=1)


def scores(name: str, topics: np.ndarray) -> dict[str, float]:
    """Eq. 16 on the test documents, and the mean PMI of the top 20 words over the whole corpus."""
    whole, train, _, test = data(name)
    return {"perplexity": metrics.perplexity(topics, test, train, n_jobs=1), "pmi": metrics.pmi(topics, whole).mean()}


def tuned(family: str) -> tuple[float, bool]:
    """The gamma and the reading of eq. 4 that did best on the validation documents in sensitivity.ipynb."""
    tried = lab.stored("sensitivity_gamma")
    best = tried[tried.family == family].sort_values("validation").iloc[0]
    return float(best.gamma), bool(best.count_self)
