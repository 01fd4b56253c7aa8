"""Other people's topic models, each as its own documentation suggests. See peers.ipynb.

It runs in an environment of its own, which needs divtopic only for EVoC's vectors:

    python peer_tools.py TOOL JOB.json ANSWER.json
"""

import hashlib
import json
import sys
import time
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
WORDS = {"stop_words": "english", "min_df": 3}


def with_words(texts: list[str], fit: Callable[[list[list[str]]], np.ndarray]) -> np.ndarray:
    """Main topics from a model that takes lists of words, and -1 for a text that has none."""
    counter = CountVectorizer(**WORDS)
    counts, words = counter.fit_transform(texts), counter.get_feature_names_out()
    filled, main = np.flatnonzero(counts.getnnz(axis=1)), np.full(len(texts), -1)
    main[filled] = fit([words[row.indices].repeat(row.data).tolist() for row in counts[filled]]).argmax(axis=1)
    return main


def nmf(texts: list[str], k: int, seed: int, _: np.ndarray) -> np.ndarray:
    weights = TfidfVectorizer(**WORDS).fit_transform(texts)
    return NMF(k, init="nndsvda", max_iter=300, random_state=seed).fit_transform(weights).argmax(axis=1)


def tomotopy(texts: list[str], k: int, seed: int, _: np.ndarray) -> np.ndarray:
    from tomotopy import LDAModel

    def fit(documents: list[list[str]]) -> np.ndarray:
        model = LDAModel(k=k, seed=seed + 1)
        for words in documents:
            model.add_doc(words)
        model.train(1000, workers=1)
        return np.array([document.get_topic_dist() for document in model.docs])

    return with_words(texts, fit)


def topica(texts: list[str], k: int, seed: int, _: np.ndarray) -> np.ndarray:
    from topica import STM

    def fit(documents: list[list[str]]) -> np.ndarray:
        # STM needs a covariate. The labels would give the answer away, so it gets the documents' lengths.
        lengths = np.log([[len(words)] for words in documents])
        return STM(k, seed=seed).fit(documents, lengths, iters=75, keep_eta_cov=False, num_threads=1).doc_topic

    return with_words(texts, fit)


@cache
def encoder() -> object:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(ENCODER, device="cpu")


def bertopic(texts: list[str], k: int, seed: int, vectors: np.ndarray) -> np.ndarray:
    from bertopic import BERTopic

    model = BERTopic(hdbscan_model=KMeans(k, n_init=4, random_state=seed))
    model.umap_model.random_state = seed
    return np.array(model.fit_transform(texts, vectors)[0])


def turftopic(texts: list[str], k: int, seed: int, vectors: np.ndarray) -> np.ndarray:
    from turftopic import GMM

    model = GMM(k, encoder(), dimensionality_reduction=PCA(20, random_state=seed), random_state=seed)
    return model.fit_transform(texts, embeddings=vectors).argmax(axis=1)


def evoc(texts: list[str], k: int, seed: int, vectors: np.ndarray) -> np.ndarray:
    from evoc import EVoC

    found = EVoC(approx_n_clusters=k, random_state=seed).fit_predict(vectors)
    centres = normalize([vectors[found == cluster].sum(axis=0) for cluster in range(found.max() + 1)])
    return np.where(found < 0, (vectors @ centres.T).argmax(axis=1), found)  # Noise joins its nearest cluster.


@cache
def quick_encoder() -> object:
    from divtopic.text.embeddings import open_embedder

    return open_embedder(True)


TOOLS = {tool.__name__: tool for tool in (nmf, tomotopy, topica, bertopic, turftopic, evoc)}
ENCODERS = {"bertopic": encoder, "turftopic": encoder, "evoc": quick_encoder}


def encoded(texts: list[str], opener: Callable[[], Any], folder: Path) -> tuple[np.ndarray, float]:
    """The texts' vectors, and the processor seconds that they took. Tools share them through `folder`."""
    file = folder / f"{opener.__name__}-{hashlib.sha256(json.dumps(texts).encode()).hexdigest()}.npz"
    if not file.exists():
        model, start = opener(), time.process_time()
        np.savez(file, vectors=model.encode(texts), seconds=time.process_time() - start)
    with np.load(file) as saved:
        return saved["vectors"], float(saved["seconds"])


def main(tool: str, job: Path, answer: Path) -> None:
    """Fit each case's samples, and write their main topics and processor seconds."""
    fits = []
    for case in json.loads(job.read_text()):
        texts = case["texts"]
        vectors, encoding = (
            encoded(texts, ENCODERS[tool], job.parent) if tool in ENCODERS else (np.zeros(len(texts)), 0)
        )
        if not fits:  # No tool is timed while it imports or compiles.
            TOOLS[tool](texts[:200], 3, 0, vectors[:200])
        for seed, rows in enumerate(case["samples"]):
            start = time.process_time()
            topics = TOOLS[tool]([texts[row] for row in rows], case["k"], seed, vectors[rows])
            fits.append([topics.tolist(), time.process_time() - start + encoding * len(rows) / len(texts)])
    answer.write_text(json.dumps({"version": version("scikit-learn" if tool == "nmf" else tool), "fits": fits}))


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
