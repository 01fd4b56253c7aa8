"""The estimators as users meet them, and among other tools: scikit-learn, processes and threads."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from joblib import Parallel, delayed
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import divtopic
from divtopic import LDA, PLSA, DivLDA, DivPLSA, InputError, datasets, metrics
from divtopic.base.runtime import thread_count

MODELS = [PLSA, LDA, DivPLSA, DivLDA]

PLANTED = divtopic.datasets.planted(k=3, n_documents=150, length=40, n_words=60)


@pytest.mark.parametrize("model", MODELS)
def test_scikit_learns_checks(model):
    results = check_estimator(model(2, max_iter=8), on_fail=None, on_skip=None)
    assert {r["check_name"]: repr(r["exception"])[:150] for r in results if r["status"] == "failed"} == {}


@pytest.mark.parametrize("model", MODELS)
def test_pipeline_and_grid_search(model):
    words = np.array(PLANTED.corpus.vocabulary)
    texts = [" ".join(words.repeat(row)) for row in PLANTED.corpus.counts.toarray()]
    pipeline = make_pipeline(CountVectorizer(), model(max_iter=60), LogisticRegression())
    option = f"{model.__name__.lower()}__n_topics"
    search = GridSearchCV(pipeline, {option: [1, 3]}, cv=2).fit(texts, PLANTED.doc_topic.argmax(axis=1))
    assert search.best_params_ == {option: 3} and search.best_score_ > 0.85
    assert (
        GridSearchCV(model(max_iter=60), {"n_topics": [1, 3]}, cv=2).fit(PLANTED.corpus.counts).best_params_["n_topics"]
        == 3
    )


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


@pytest.fixture(scope="module")
def planted():
    return datasets.planted(5, n_documents=2500, length=80, n_words=800, random_state=3)


@pytest.mark.parametrize(
    "model", [PLSA(20, max_iter=10), DivPLSA(5), DivPLSA(), DivPLSA(gamma=1.5, warm_up=3, max_iter=20)]
)
def test_one_seed_gives_the_same_bits_on_any_threads(planted, model):
    fits = [model.set_params(n_jobs=n).fit(planted.corpus).components_ for n in (1, 2, 5)]
    assert np.array_equal(fits[0], fits[1])
    assert np.array_equal(fits[0], fits[2])


@pytest.mark.parametrize(("k", "n_documents", "length"), [(2, 300, 40), (4, 800, 20), (11, 2500, 60)])
def test_the_number_of_planted_topics_is_found(k, n_documents, length):
    model = DivPLSA().fit(datasets.planted(k, n_documents, length, n_words=900, random_state=k).corpus)
    assert len(model.components_) == k
    assert model.choice_.clear


def test_the_right_topics_predict_best(planted):
    counts = planted.corpus.counts
    right, few = DivPLSA(5).fit(counts[:2000]), DivPLSA(2).fit(counts[:2000])
    assert right.score(counts[2000:]) > few.score(counts[2000:])
    assert metrics.perplexity(right.components_, counts[2000:]) < 1.05 * metrics.perplexity(
        planted.topic_word, counts[2000:]
    )


@pytest.mark.parametrize(
    ("model", "counts", "message"),
    [
        (PLSA(0), [[1, 2]], "n_topics"),
        (PLSA(10**6), [[1, 2]], "limit"),
        (PLSA(2, tol=-1), [[1, 2]], "tol"),
        (PLSA(2, n_jobs=0), [[1, 2]], "n_jobs"),
        (PLSA(2), [[1, -2]], "Negative"),
        (PLSA(2), [[1, np.nan]], "NaN"),
        (PLSA(2), [[0, 0]], "No document has any words"),
        (PLSA(2), [[1e30, 1]], "limit"),
        (PLSA(2), ["some text"], "not text"),
        (PLSA(2000), sp.eye(2, 4 * 10**6, format="csr"), "GB"),
        (DivPLSA(2, gamma="high"), [[1, 2]], "gamma"),
        (DivPLSA(2, recipe="poster"), [[1, 2]], '"guided" or "paper"'),
        (DivPLSA(recipe="paper"), [[1, 2]], "Give n_topics"),
        (DivPLSA(2, alpha=1.5), [[1, 2]], "alpha"),
        (DivPLSA(4, n_start_topics=3), [[1, 2]], "cannot add topics"),
    ],
)
def test_bad_input_names_its_cause(model, counts, message):
    with pytest.raises(InputError, match=message):
        model.fit(counts)


def test_the_callers_matrix_is_left_alone():
    data, columns = np.array([100, 100, 0, 5, 7], np.int8), np.array([1, 1, 0, 2, 0])
    counts = sp.csr_matrix((data.copy(), columns.copy(), [0, 3, 5]), (2, 3))
    model = PLSA(1).fit(counts)
    assert np.array_equal(counts.data, data)
    assert np.array_equal(counts.indices, columns)
    np.testing.assert_allclose(model.components_[0], np.array([7, 200, 5]) / 212, rtol=1e-5)


@pytest.mark.parametrize(("make", "engine"), [(DivPLSA, "PLSA"), (DivLDA, "LDA")])
def test_a_fit_says_which_method_ran(make, engine):
    options = [{}, {"recipe": "paper"}, {"gamma": 1.5}]
    methods = [make(2, n_start_topics=4, max_iter=8, **each).fit(PLANTED.corpus).method_ for each in options]
    assert methods == [f"guided {engine}", f"Div{engine}", f"Div{engine}"]


@pytest.mark.parametrize("make", [DivPLSA, DivLDA])
@pytest.mark.parametrize(
    ("k", "options"),
    [
        (1, {}),
        (3, {"max_iter": 1}),
        (3, {"max_iter": 9, "warm_up": 8}),
        (4, {"warm_up": 0}),
        (8, {}),
        (2, {"alpha": 0.001}),
    ],
)
def test_the_papers_recipe_ends_with_exactly_k_within_its_steps(make, k, options):
    model = make(k, recipe="paper", n_start_topics=8, **options).fit(PLANTED.corpus)
    assert len(model.record_.alive) == len(model.components_) == k and model.n_iter_ <= model.max_iter
    assert model.transform(PLANTED.corpus).sum(axis=1) == pytest.approx(1, rel=1e-5)
