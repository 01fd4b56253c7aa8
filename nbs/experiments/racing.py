"""Stopwatches for the benchmark notebooks, and tomotopy on a count matrix."""

import os
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse as sp

THREADS = 2
COMMAND = "from divtopic.cli import main; sys.exit(main())"  # For `process`: the command line.
# Linux's own high-water mark, which unlike getrusage does not count the parent's memory.
_REPORT_PEAK = """
import atexit, pathlib, re, sys
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1], file=sys.stderr))
"""


def timed(job: Callable[..., Any], *arguments: Any, repeats: int = 1, **options: Any) -> tuple[Any, float]:
    """A call's result, and its median seconds."""
    seconds = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Peers warn that they were stopped early, or that threads vary their results.
        for _ in range(repeats):
            start = time.perf_counter()
            result = job(*arguments, **options)
            seconds.append(time.perf_counter() - start)
    return result, float(np.median(seconds))


def process(code: str, *arguments: Any, repeats: int = 1, **environment: str) -> dict[str, float]:
    """Seconds and peak megabytes of a new Python process, start-up included. Linux only."""
    command = [sys.executable, "-c", _REPORT_PEAK + code, *map(str, arguments)]
    done, seconds = timed(
        subprocess.run, command, repeats=repeats, env=os.environ | environment, capture_output=True, check=True
    )
    return {"seconds": seconds, "MB": int(done.stderr.split()[-1]) * 1024 / 1e6}


def tomotopy_model(counts: sp.csr_matrix, k: int, learn_prior: bool = False) -> Any:
    """tomotopy's LDA with priors 0.1 and 0.01, loaded and ready to train."""
    import tomotopy

    model = tomotopy.LDAModel(k=k, alpha=0.1, eta=0.01, seed=1)
    for words in word_lists(counts):
        model.add_doc(words)
    model.optim_interval = 10 if learn_prior else 0
    timed(model.train, 0, workers=THREADS)
    return model


def word_lists(counts: sp.csr_matrix) -> Any:
    """Each document's tokens, named by their column."""
    names = np.arange(counts.shape[1]).astype(str).astype(object)
    for start, stop in zip(counts.indptr, counts.indptr[1:], strict=False):
        yield names[counts.indices[start:stop].repeat(counts.data[start:stop])].tolist()


def tomotopy_topics(model: Any, n_words: int) -> np.ndarray:
    """Its topics, over the count matrix's columns."""
    topics = np.zeros((model.k, n_words))
    topics[:, list(map(int, model.used_vocabs))] = [model.get_topic_word_dist(topic) for topic in range(model.k)]
    return topics
