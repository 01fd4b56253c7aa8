"""One small survey, with awkward text in it, and the kinds of summary that can be made of it."""

import numpy as np
import pandas as pd
import pytest

import divtopic

SUBJECTS = [
    ["navy", "ships", "sailors", "harbour", "fleet", "anchor", "admiral", "voyage"],
    ["taxes", "revenue", "budget", "treasury", "deficit", "tariff", "bonds", "audit"],
    ["wheat", "harvest", "cattle", "plough", "orchard", "barley", "meadow", "dairy"],
]
ODD = '</script><img src=x> $5 to $\\frac{ "quoted" {{ 7 * 7 }} 铁路'


def answers(subjects, seed=0):
    random = np.random.default_rng(seed)
    return [f"So, the {' '.join(random.choice(SUBJECTS[one], 6, replace=False))}!" for one in subjects]


@pytest.fixture(scope="session")
def table():
    random, subject = np.random.default_rng(0), np.arange(180) % 3
    texts = answers(subject)
    texts[0] += f" {ODD} \x1b[31m"
    texts[3] = "So, the navy ships: ring 020 7946 0321 or kim@example.org."
    texts[6] = f"So, the {' '.join(SUBJECTS[0])}. Then the {' '.join(SUBJECTS[2])}."
    texts[-2:] = ["No comment", ""]
    columns = {
        "id": ["ticket0", "lee@example.org", *(f"ticket{row}" for row in range(2, 180))],
        "text": texts,
        "sent": pd.date_range("2026-01-01", periods=180, freq="2D"),
        "site": np.where(random.random(180) < np.where(subject == 0, 0.9, 0.3), "Coast", f"Inland {ODD}"),
        "stars": np.where(subject == 1, 1, 4) + np.arange(180) % 2,
        "customer": [f"Customer{row}" for row in range(180)],
        "born": pd.date_range("1971-01-01", periods=180),
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="session")
def summary(table):
    found = divtopic.summarize(table, 3, text="text")
    return found.name(dict(zip(found.main_topic[9:12].tolist(), [f"Sea {ODD}", "Money", "Farms"], strict=True)))


@pytest.fixture(scope="session", params=["texts", "counts", "loaded", "one", "edited", "applied", "long"])
def any_summary(request, summary, tmp_path_factory):
    summary.save(saved := tmp_path_factory.mktemp("views") / "saved")
    return {
        "texts": lambda: summary,
        "counts": lambda: divtopic.summarize(divtopic.Corpus.from_counts(summary.corpus.counts, summary.vocabulary), 3),
        "loaded": lambda: divtopic.load(saved),
        "one": lambda: summary.at(1),
        "edited": lambda: summary.merge([0, 1]).drop(1),
        "applied": lambda: summary.apply(["So, navy ships", "zeppelin"]),
        "long": lambda: divtopic.summarize([" ".join(answers([n % 3] * 150 + [0] * 50, n)) for n in range(12)], 3),
    }[request.param]()
