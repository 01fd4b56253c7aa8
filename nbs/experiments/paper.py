"""The paper's experimental setup (its sections 5.1 and 5.2), shared by the notebooks that repeat its figures."""

from functools import cache

import lab
import numpy as np

from divtopic import LDA, PLSA, Corpus, DivLDA, DivPLSA, metrics

PLAIN = {"PLSA": PLSA, "LDA": LDA}
DIVERSE = {"PLSA": DivPLSA, "LDA": DivLDA}
STEPS = lab.size(300, 12)  # The most EM steps or Gibbs sweeps, for plain and printed models alike.
READINGS = {True: "w(i,i) in the sum", False: "w(i,i) left out"}  # Of eq. 4, by the value of `count_self`.
# The settings with the lowest perplexity in sensitivity.ipynb.
TUNED = {"PLSA": {"gamma": 1.1, "count_self": True}, "LDA": {"gamma": 0.9, "count_self": True}}


@cache
def data(name: str) -> tuple[Corpus, Corpus, Corpus]:
    """A whole corpus, its training documents and its test documents."""
    corpus = lab.load_plainly(name, min_documents=lab.size(20, 2))
    return corpus, *lab.split(corpus, n_test=1000, n_train=11_267)


def fit_printed(family: str, name: str, n_start: int, gamma: float, count_self: bool) -> DivPLSA | DivLDA:
    """Algorithm 1 or 2, after 50 plain steps."""
    options = {"gamma": gamma, "count_self": count_self, "warm_up": lab.size(50, 5), "max_iter": STEPS}
    return DIVERSE[family](n_start_topics=n_start, n_jobs=1, **options).fit(data(name)[1])


def perplexity(name: str, topics: np.ndarray) -> float:
    """Eq. 16 on the test documents."""
    _, train, test = data(name)
    return metrics.perplexity(topics, test, train, n_jobs=1)


def scores(name: str, topics: np.ndarray) -> dict[str, float]:
    """Perplexity, and the mean PMI of the top 20 words over the whole corpus."""
    return {"perplexity": perplexity(name, topics), "pmi": metrics.pmi(topics, data(name)[0]).mean()}
