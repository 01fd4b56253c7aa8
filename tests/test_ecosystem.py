"""The estimators among other tools: scikit-learn, processes, threads and locked-down machines."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from joblib import Parallel, delayed
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import divtopic
from divtopic import LDA, PLSA, DivLDA, DivPLSA
from divtopic.base.runtime import thread_count

MODELS = [PLSA, LDA, DivPLSA, DivLDA]
PLANTED = divtopic.datasets.planted(k=3, n_documents=150, length=40, n_words=60)


@pytest.mark.parametrize("model", MODELS)
def test_scikit_learns_checks(model):
    results = check_estimator(model(2, max_iter=20), on_fail=None, on_skip=None)
    assert {r["check_name"]: repr(r["exception"])[:150] for r in results if r["status"] == "failed"} == {}


@pytest.mark.parametrize("model", MODELS)
def test_pipeline_and_grid_search(model):
    words = np.array(PLANTED.corpus.vocabulary)
    texts = [" ".join(words.repeat(row)) for row in PLANTED.corpus.counts.toarray()]
    pipeline = make_pipeline(CountVectorizer(), model(), LogisticRegression())
    option = f"{model.__name__.lower()}__n_topics"
    search = GridSearchCV(pipeline, {option: [1, 3]}, cv=2).fit(texts, PLANTED.doc_topic.argmax(axis=1))
    assert search.best_params_ == {option: 3} and search.best_score_ > 0.85
    assert GridSearchCV(model(), {"n_topics": [1, 3]}, cv=2).fit(PLANTED.corpus.counts).best_params_["n_topics"] == 3


def fit_both(_=None):
    return np.array([model(3).fit(PLANTED.corpus).components_ for model in (DivPLSA, DivLDA)])


def test_two_threads_at_once():
    with ThreadPoolExecutor(2) as pool:
        assert all(np.array_equal(topics, fit_both()) for topics in pool.map(fit_both, range(2)))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="This system cannot fork.")
def test_after_a_fork():
    before = fit_both()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(fit_both).get(120), before)


def test_joblib_workers_agree_and_share_the_cores():
    jobs = [delayed(DivPLSA(3).fit)(PLANTED.corpus), delayed(thread_count)(None)]
    model, threads = Parallel(2)(jobs)
    assert np.array_equal(model.components_, fit_both()[0])
    assert threads <= max(1, thread_count(None) // 2)


def test_with_nowhere_to_keep_compiled_code(tmp_path):
    """Permissions do not bind root, so a file stands wherever a cache folder would be made."""
    package = shutil.copytree(
        Path(divtopic.__file__).parent, tmp_path / "divtopic", ignore=shutil.ignore_patterns("__pycache__")
    )
    for module in package.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    (home := tmp_path / "home").touch()
    before = sorted(tmp_path.rglob("*"))
    script = "import divtopic.cli.commands; print(divtopic.PLSA(2).fit([[3, 0], [0, 3]]).components_.max(1).round())"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env={"HOME": str(home)}, capture_output=True)
    assert (done.stdout.strip(), done.stderr) == (b"[1. 1.]", b"")
    assert sorted(tmp_path.rglob("*")) == before
