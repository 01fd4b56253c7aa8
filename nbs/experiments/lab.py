"""What the experiment notebooks share: corpora, scores and stored results. See index.ipynb for the switches."""

import ast
import gzip
import hashlib
import json
import os
import platform
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_mutual_info_score

import divtopic
from divtopic import Corpus, InputError, datasets, read_corpus

FULL = os.environ.get("DIVTOPIC_FULL") == "1"
RESULTS = Path(__file__).resolve().parent / "results"
PACKAGE = Path(divtopic.__file__).parent

T = TypeVar("T")
_scratch = tempfile.TemporaryDirectory(prefix="divtopic-")
_substitutes: dict[str, str] = {}  # For each corpus that was asked for and not used, what was used.


def size(full: T, tiny: T) -> T:
    """`full` in a full-size run, and `tiny` in a check."""
    return full if FULL else tiny


def path(name: str) -> Path:
    """The file of a corpus. A check always gets 300 planted documents, with `id`, `text` and `label`."""
    if not FULL:
        return _planted_file()
    if own := os.environ.get("DIVTOPIC_CORPUS"):
        _substitutes[name] = own
        return Path(own)
    if (folder := os.environ.get("DIVTOPIC_CORPORA")) and (file := Path(folder, f"{name}.jsonl.gz")).exists():
        return file
    _substitutes[name] = "the State of the Union addresses"
    return _demo_file()


def load(name: str, **options: Any) -> Corpus:
    """A corpus by name. The options are those of `read_corpus`."""
    return read_corpus(path(name), **options)


def shuffled(name: str, having: str = "text") -> pd.DataFrame:
    """The rows of a corpus that have a value in this column, without repeated texts, in a random order."""
    rows = pd.read_json(path(name), lines=True, dtype=False).dropna(subset=having)
    return rows.drop_duplicates("text").sample(frac=1, random_state=0)


def load_plainly(name: str, min_documents: int, n_documents: int | None = None) -> Corpus:
    """Shuffled texts, counted by scikit-learn: stop words go, and nothing is cleaned or joined."""
    rows = shuffled(name)[:n_documents]
    counter = CountVectorizer(stop_words="english", min_df=min_documents, token_pattern=r"\b[^\W\d_][^\W_]{2,}\b")
    counts = counter.fit_transform(rows.text).sorted_indices()
    encoder = Corpus.from_counts(counts, counter.get_feature_names_out()).encoder
    return Corpus(counts, encoder, rows.index, rows.drop(columns="text"), rows.text.tolist())


def split(corpus: Corpus, n_test: int = 1000, n_train: int | None = None, seed: int = 0) -> tuple[Corpus, Corpus]:
    """Training and test documents, at random, without empty or repeated ones. At most a fifth go to the test."""
    order = np.random.default_rng(seed).permutation(np.flatnonzero(~corpus.empty & ~corpus.repeated))
    test, train = np.split(order, [min(n_test, len(order) // 5)])
    return corpus.take(train[:n_train]), corpus.take(test)


def hardware() -> str:
    """This machine, in a line."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    processor = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), None)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return f"{processor or platform.machine()}, {cores} cores, {platform.system()}, Python {platform.python_version()}"


def _code(file: Path) -> str:
    """A module without its comments, docstrings and layout, none of which can change a result."""
    tree = ast.parse(file.read_text("utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree)


@cache
def fingerprints() -> dict[str, str]:
    """A short digest of the code of each layer of the package."""
    layers: dict[str, str] = {}
    for file in sorted(PACKAGE.rglob("[!_]*.py")):
        layer = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        layers[layer] = layers.get(layer, "") + _code(file)
    return {layer: hashlib.sha256(code.encode()).hexdigest()[:6] for layer, code in layers.items()}


def staleness() -> pd.Series:
    """For each stored result about divtopic, the layers whose code has changed since it was made."""

    def changed(made_by: dict[str, str]) -> str:
        return ", ".join(layer for layer, digest in fingerprints().items() if made_by.get(layer) != digest) or "nothing"

    codes = {file.stem: _stored(file).attrs["code"] for file in sorted(RESULTS.glob("*.csv"))}
    return pd.Series({name: changed(code) for name, code in codes.items() if code}, name="changed since")


def result(name: str, compute: Callable[..., Any], *arguments: Any, ours: bool = True) -> pd.DataFrame:
    """The table `results/NAME.csv`, with what made it in `.attrs["hardware"]` and `.attrs["code"]`.

    `compute(*arguments)` gives a DataFrame, or rows for one. A full-size run stores that table. A check computes a
    tiny one, makes sure that it has the stored columns, and discards it; `compute` may give no rows to skip the check.
    A table that is not `ours` depends on none of the package's code, so it records none and never goes stale.
    """
    file, only = RESULTS / f"{name}.csv", os.environ.get("DIVTOPIC_ONLY")
    if FULL and only and not any(Path(name).match(pattern) for pattern in only.split(",")):
        return _stored(file)
    table = pd.DataFrame(compute(*arguments))
    if not FULL:
        stored = _stored(file)
        if len(table) and set(table) != set(stored):
            raise InputError(f"{file.name} has other columns than its code makes. Run again with DIVTOPIC_FULL=1.")
        return stored
    if _substitutes:
        print(f"{name}: not stored. Used", "; ".join(f"{used} for {asked}" for asked, used in _substitutes.items()))
        table.attrs["hardware"] = hardware()
        return table
    if len(table):
        header = f"# {hardware()}\n" + (f"# {json.dumps(fingerprints())}\n" if ours else "")
        file.write_text(header + table.to_csv(index=False, float_format="%.5g"), "utf-8", newline="")
    else:
        print(f"{name}: skipped, so this is the stored result.")
    return _stored(file)


def _stored(file: Path) -> pd.DataFrame:
    if not file.exists():
        raise InputError(f"There is no {file.name} yet. Make it with DIVTOPIC_FULL=1 DIVTOPIC_ONLY={file.stem}.")
    machine, *code = [line[2:] for line in file.read_text("utf-8").splitlines()[:2] if line.startswith("# ")]
    table = pd.read_csv(file, skiprows=1 + len(code), keep_default_na=False, na_values=[""])
    table.attrs = {"hardware": machine, "code": json.loads(code[0]) if code else {}}
    return table


def _write(name: str, texts: list[str], labels: list[str]) -> Path:
    file = Path(_scratch.name) / f"{name}.jsonl.gz"
    with gzip.open(file, "wt", compresslevel=1, encoding="utf-8") as lines:
        for number, (text, label) in enumerate(zip(texts, labels, strict=True)):
            print(json.dumps({"id": number, "text": text, "label": label}), file=lines)
    return file


@cache
def _planted_file() -> Path:
    planted, random = datasets.planted(k=5, n_documents=300, length=60, n_words=200), np.random.default_rng(0)
    words = np.array(planted.corpus.vocabulary)
    texts = [" ".join(random.permutation(words[row.indices].repeat(row.data))) for row in planted.corpus.counts]
    return _write("planted", texts, [f"theme{topic}" for topic in planted.doc_topic.argmax(axis=1)])


@cache
def _demo_file() -> Path:
    corpus = datasets.state_of_the_union()
    return _write("addresses", corpus.texts(range(len(corpus))), corpus.metadata["president"].tolist())


@cache
def labelled(name: str, n_documents: int = 4000) -> tuple[list[str], np.ndarray]:
    """Distinct texts in a random order, and their labels as numbers. Labels with under 20 of them are left out."""
    rows = shuffled(name, "label")[:n_documents]
    rows = rows[rows.label.map(rows.label.value_counts()) >= 20]
    return rows.text.tolist(), pd.factorize(rows.label, sort=True)[0]


@cache
def coded(name: str, n_documents: int = 3000) -> tuple[list[str], np.ndarray]:
    """The same for texts with several `labels`, as a table of texts by labels. Catch-all labels are left out."""
    rows = shuffled(name)[:n_documents]
    marks = (
        (rows["labels"].str.join("|") if "labels" in rows else rows.label.astype(str)).str.get_dummies().astype(bool)
    )
    return rows.text.tolist(), marks.loc[
        :, (marks.sum() >= 20) & ~marks.columns.str.contains("miscellaneous")
    ].to_numpy()


def paired(truth: np.ndarray, found: np.ndarray) -> tuple[np.ndarray, float]:
    """Give each label (a column of `truth`) its own theme (a column of `found`): those themes, and their mean F1."""
    both = truth.T.astype(int) @ found
    f1 = 2 * both / np.add.outer(truth.sum(axis=0), found.sum(axis=0)).clip(1)
    pairs = linear_sum_assignment(f1, maximize=True)
    return pairs[1], f1[pairs].sum() / truth.shape[1]


def two_samples(n_documents: int) -> list[np.ndarray]:
    """Two random nine tenths of the rows, for fits that are then compared with each other."""
    return [np.flatnonzero(draws < 0.9) for draws in np.random.default_rng(0).random((2, n_documents))]


def agreement_and_steadiness(labels: np.ndarray, topics: list[np.ndarray]) -> dict[str, float]:
    """From the main topics of `two_samples`: their mean AMI with the labels, and their AMI with each other."""
    samples = two_samples(len(labels))
    _, first, second = np.intersect1d(*samples, return_indices=True)
    agreements = [adjusted_mutual_info_score(labels[rows], found) for rows, found in zip(samples, topics, strict=True)]
    steadiness = adjusted_mutual_info_score(topics[0][first], topics[1][second])
    return {"agreement": float(np.mean(agreements)), "steadiness": steadiness}
