"""Saved files: what they hold, what they leave out, and what damage does."""

import io
import json
import subprocess
import sys
import tracemalloc
import zipfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from answers import FOUR, Meaning, answers, nested, reviews
from hypothesis import given, settings
from hypothesis import strategies as st

import divtopic
from divtopic import InputError, storage
from divtopic.base import files
from divtopic.engines.sparse import unit

SAVED = Path(__file__).parent / "saved"
TEXTS = [
    "navy ships sailors harbour fleet",
    "fleet of navy ships in harbour",
    "",
    "treasury taxes revenue budget",
    "budget cuts taxes and revenue for the treasury",
    "sailors fleet ships, and the budget of taxes",
]


@pytest.fixture(scope="module")
def table():
    columns = {"id": ["007", "008", "x", "y", "z", "=id()"], "text": TEXTS, "topic": list("abcdef")}
    columns |= {"year": pd.array([1901, 1901, 1903, None, 1902, 1902], "Int64"), "phone": 5550100 + np.arange(6)}
    columns |= {"when": pd.date_range("2020-01-01", periods=6, tz="Europe/Paris"), "private": "confidential aside"}
    return pd.DataFrame(columns)


@pytest.fixture(scope="module")
def summary(table):
    return divtopic.summarize(table, k=2)


def assert_same(ours, theirs):
    documents = "ids", "doc_topic", "mentions", "answered", "misfit", "lengths"
    for name in *documents, "k", "labels", "names", "topic_word", "shares", "parts", "notes", "spot_checks", "options":
        np.testing.assert_equal(getattr(ours, name), getattr(theirs, name))
    np.testing.assert_equal(*(replace(one.record, fine_counts=None).to_arrays() for one in (ours, theirs)))
    assert ours.tree.merges == theirs.tree.merges and (ours.choice is None) == (theirs.choice is None)


@pytest.mark.parametrize("options", [{"k": 3}, {"k": 3, "n_start_topics": 3}, {"k": 3, "model": "lda"}, {}])
def test_every_field_survives_saving(table, tmp_path, options):
    summary = divtopic.summarize(table, **options)
    summary = summary.merge([0, 2], "Both") if options else summary
    summary.save(tmp_path / "m", counts=True, metadata=True)
    loaded = divtopic.load(tmp_path / "m")
    assert_same(summary, loaded)
    pd.testing.assert_frame_equal(summary.metadata, loaded.metadata)
    assert np.array_equal(loaded.transform(TEXTS), summary.transform(TEXTS))
    assert np.array_equal(loaded.at(1).topic_word, summary.at(1).topic_word)


def test_a_saved_file_holds_no_text_or_counts_unless_asked(summary, tmp_path):
    summary.save(tmp_path / "m")
    with zipfile.ZipFile(tmp_path / "m") as file:
        contents, names = b"".join(map(file.read, file.namelist())), file.namelist()
    assert not any(text.encode() in contents for text in ["confidential", "5550100", *filter(None, TEXTS)])
    assert not any(name.startswith("documents.counts") for name in names)
    loaded = divtopic.load(tmp_path / "m")
    assert not list(loaded.metadata)
    assert "navy" in repr(loaded)
    with pytest.raises(InputError, match="apply"):
        loaded.typical()
    with pytest.raises(InputError, match="was not saved"):
        loaded.shares_by("private")
    summary.save(tmp_path / "m", metadata=["topic"])
    assert list(divtopic.load(tmp_path / "m").metadata) == ["topic"]


def test_hitr_scores_the_same_after_loading(tmp_path):
    corpus = divtopic.datasets.planted(n_documents=100).corpus
    (model := divtopic.HiTR().fit(corpus)).save(tmp_path / "m")
    assert np.array_equal(divtopic.load(tmp_path / "m").diversity(corpus), model.diversity(corpus))
    with pytest.raises(InputError, match="fit"):
        divtopic.HiTR().save(tmp_path / "m")


@pytest.fixture(scope="module")
def saved(summary, tmp_path_factory):
    summary.save(path := tmp_path_factory.mktemp("saved") / "m", counts=True)
    return path


def rewritten(saved, changes):
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(saved.with_name("changed"), "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, changes.get(name, old.read(name)))
    return saved.with_name("changed")


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255), st.booleans())
def test_damage_is_reported_or_harmless(summary, saved, where, flip, cut):
    data = bytearray(saved.read_bytes())
    data[place := int(where * len(data))] ^= flip
    (path := saved.with_name("damaged")).write_bytes(data[:place] if cut else data)
    try:
        loaded = divtopic.load(path)
    except InputError:
        return
    assert not cut
    assert np.array_equal(loaded.topic_word, summary.topic_word)


@pytest.mark.parametrize(
    "name",
    [
        "fitted_counts",
        "scorer.constants",
        "leaves.family",
        "leaves.products",
        "documents.counts.indices",
        "documents.mixes.indptr",
        "documents.misfit",
        "alive",
    ],
)
@pytest.mark.parametrize("change", [lambda a: a[..., :-1], lambda a: a[None], lambda a: a.astype(object)])
def test_parts_that_do_not_fit_are_refused(saved, name, change):
    with np.load(saved) as arrays, pytest.raises(InputError, match="damaged"):
        divtopic.load(rewritten(saved, {f"{name}.npy": npy(change(arrays[name]))}))


def test_a_newer_format_says_to_upgrade(saved):
    with pytest.raises(InputError, match=r"format 99.*Upgrade to divtopic 7\.0"):
        divtopic.load(rewritten(saved, {"divtopic.json": '{"format": 99, "written_by": "7.0"}'}))


def test_limits_are_checked_before_memory_is_taken(saved, monkeypatch):
    claim = io.BytesIO()
    np.lib.format.write_array_header_1_0(claim, {"descr": "<f8", "fortran_order": False, "shape": (10**8,)})
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 10**7)
    for member, message in ((npy(np.zeros(2 * 10**6)), "limit is 10,000,000"), (claim.getvalue(), "damaged")):
        path = rewritten(saved, {"documents.misfit.npy": member})
        tracemalloc.start()
        with pytest.raises(InputError, match=message):
            divtopic.load(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 10**6


@pytest.mark.skipif(sys.platform != "linux", reason="reads the size of the process from /proc")
def test_loading_under_a_memory_cap(tmp_path):
    """With 100 MB to spare, a real file opens, and one that claims a 4 GB array is refused and not allocated."""
    claim = io.BytesIO()
    np.lib.format.write_array_header_1_0(claim, {"descr": "<f8", "fortran_order": False, "shape": (5 * 10**8,)})
    real = tmp_path / "real.divtopic"
    real.write_bytes((SAVED / "summary-1.divtopic").read_bytes())
    script = """if True:
        import resource, sys, divtopic.summarizing, divtopic.analysis.tables
        used = int(open("/proc/self/statm").read().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (used + 100_000_000,) * 2)
        print(divtopic.load(sys.argv[1]).ids[7])
        divtopic.load(sys.argv[2])
    """
    paths = [SAVED / "summary-1.divtopic", rewritten(real, {"components.npy": claim.getvalue()})]
    run = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True)
    assert run.stdout == "007\n" and "damaged" in run.stderr and "MemoryError" not in run.stderr, run.stderr


def test_files_of_format_1_still_open():
    """These files are never made again. A new format gets new files beside them."""
    expected = json.loads((SAVED / "expected-1.json").read_text())
    summary, hitr = (divtopic.load(SAVED / f"{kind}-1.divtopic") for kind in ("summary", "hitr"))
    assert summary.labels == expected["labels"] and summary.ids[7] == "007"
    mixes = summary.transform(expected["texts"])
    assert np.allclose(mixes[:2], expected["mixes"][:2], atol=0.01) and not mixes[2].any()
    assert np.allclose(hitr.diversity(expected["texts"]), expected["scores"], atol=0.01)
    assert summary.choice.ranking[0] == summary.k and "flying squadron" in summary.vocabulary
    assert summary.at(2).shares_by("group").shape == (2, 2)


def test_edits_come_back_with_the_documents(tmp_path):
    corpus = divtopic.datasets.planted(6, 600).corpus
    table = pd.DataFrame({"answer": [" ".join(np.array(corpus.vocabulary)[row.indices]) for row in corpus.counts]})
    table["group"], table["notes"] = ["a", "b"] * 300, table["answer"][::-1].to_numpy()
    edited = divtopic.summarize(table, 6, text="answer").merge([0, 1], "Both").drop(4).name({2: "Two"})
    edited = edited.spot_check("Two", 9, 10)
    edited.save(tmp_path / "m")
    loaded = divtopic.load(tmp_path / "m")
    back = loaded.apply(table)
    for k in (2, 3, 4):
        assert_same(edited.at(k), loaded.at(k))
        assert_same(edited.at(k), back.at(k).largest_first())
    assert back.typical(2) == edited.typical(2) and back.shares_by("group").equals(edited.shares_by("group"))


def test_an_edited_file_of_format_1_keeps_its_numbers():
    """It was merged, dropped from and named, and saved without counts."""
    expected = json.loads((SAVED / "expected-1-edited.json").read_text())
    summary = divtopic.load(SAVED / "summary-1-edited.divtopic")
    assert summary.labels == expected["labels"] and list(summary.metadata) == ["year"]
    assert summary.main_topic.tolist() == expected["main_topic"]
    np.testing.assert_allclose(summary.topic_word[:, :5], expected["topic_word"], rtol=1e-4)
    np.testing.assert_allclose(summary.transform(expected["texts"]), expected["mixes"], atol=0.01)
    assert summary.at(2).k == 2 and np.isnan(summary.misfit).all()
    with pytest.raises(InputError, match="apply"):
        summary.at(summary.k + 1)


def test_a_file_of_format_2_still_opens():
    """It has a codebook, a dropped topic, a spot check and a theme that `update` added."""
    expected, summary = json.loads((SAVED / "expected-2.json").read_text()), divtopic.load(SAVED / "summary-2.divtopic")
    assert (summary.labels, summary.sizes.tolist()) == (expected["labels"], expected["sizes"])
    assert summary.spot_checks[0] == (9, 10)
    as_in_0_2_0 = [0, 0, -1, *[0] * 7, *[1] * 7, -1, 1, 1]  # Two go with the dropped topic.
    placed = summary.apply(answers(["health", "travel"], 10)).main_topic
    assert placed[2] == 0  # It keeps its other mention.
    assert np.array_equal(np.delete(placed, 2), np.delete(as_in_0_2_0, 2))
    # The recorded texts have two known words each, which is too few to pass this file's limit for misfit.
    lenient = replace(summary.assignment, topics=replace(summary.learned, misfit_limit=1.0))
    mixes = divtopic.Summary(lenient).transform(expected["texts"][1:])
    np.testing.assert_allclose(mixes, expected["mixes"][1:], atol=0.01)


def test_a_file_of_format_3_still_opens():
    """It has a code, a split, verdicts that overrule the scorer, their lesson, an audit and two batches."""
    expected, summary = json.loads((SAVED / "expected-3.json").read_text()), divtopic.load(SAVED / "summary-3.divtopic")
    assert (summary.labels, summary.mentions.sum(axis=0).tolist()) == (expected["labels"], expected["mentions"])
    np.testing.assert_allclose(summary.history().share, expected["history"], atol=1e-3)
    assert len(summary.learned.edits.apart) == 2 and summary.at(2).labels[0] == "Travel"

    back = summary.apply(expected["texts"])
    assert np.mean(back.mentions == summary.mentions) > 0.98 and np.abs(back.shares - summary.shares).max() < 0.02
    assert back.mentions[0].tolist() == [True] + [False] * (summary.k - 1) and back.accuracy().checked[0] == 20
    assert not summary.transform(["The rose tulip had a spade hedge pass."])[0, 0]


def saved_arrays(summary, path):
    summary.save(path)
    with np.load(path) as file:
        return {name: file[name] for name in file.files if isinstance(file[name], np.ndarray)}


@pytest.mark.parametrize(("n_documents", "length", "finer"), [(12, 20, 0), (50, 20, 0), (50, 20, 6), (24, 1500, 0)])
def test_no_saved_row_is_one_documents_vector(n_documents, length, finer, tmp_path):
    rng, truth = np.random.default_rng(0), divtopic.datasets.planted(2, n_documents=n_documents, length=length)
    words = np.array(truth.corpus.vocabulary)
    texts = [" ".join(rng.permutation(words[row.indices].repeat(row.data))) for row in truth.corpus.counts]
    summary = divtopic.summarize(texts, 2, embeddings=rng.normal(size=(n_documents, 77)))
    arrays = saved_arrays(summary.at(finer or 2), tmp_path / "saved")
    rows = np.vstack([array for array in arrays.values() if array.ndim == 2 and array.shape[1] == 77])
    assert len(rows) >= 4 and (unit(rows) @ summary.corpus.vectors.T).max() < 0.9


@pytest.mark.parametrize("seed", range(3))
def test_no_saved_fine_theme_lists_one_documents_words(seed, tmp_path):
    corpus = divtopic.datasets.planted(3, n_documents=45, length=12, random_state=seed).corpus
    arrays, held = saved_arrays(divtopic.summarize(corpus, 3), tmp_path / "saved"), corpus.counts.sign().toarray()
    tables = [table for array in arrays.values() if array.ndim == 2 for table in (array, array.T)]
    tables.append(divtopic.load(tmp_path / "saved").learned.leaves.frequency.toarray())
    rows = np.vstack([table for table in tables if table.shape[1] == held.shape[1]])
    assert len(rows) > 6 and (unit(rows) @ unit(held).T).max() < 0.9


def test_one_correction_puts_no_document_in_the_file(tmp_path):
    rng, subject = np.random.default_rng(0), np.arange(200) % 2
    counts = 1.0 * ((rng.random((200, 600)) < 0.04) & (np.arange(600) % 2 == subject[:, None]))
    vectors = rng.normal(size=(200, 300)) + 6 * np.eye(2, 300)[subject]
    summary = divtopic.summarize(divtopic.Corpus.from_counts(counts), 2, embeddings=vectors)
    verdicts = {row: [summary.main_topic[row]] for row in range(20)} | {7: [1 - summary.main_topic[7]]}
    arrays = saved_arrays(summary.teach(verdicts), tmp_path / "saved")
    for name, rows in ("words", counts), ("vectors", vectors):
        assert np.abs(unit(arrays[f"lesson0.{name}"].T) @ unit(rows).T).max() < 0.7


NEED_TEXTS = [
    lambda s: s.teach({0: []}),
    lambda s: s.audit({0: []}),
    lambda s: s.to_review(),
    lambda s: s.to_audit(),
    lambda s: s.add_code("Bus", "bus"),
    lambda s: s.quotes(),
]
SCORE_AGAIN = [lambda s: s.at(40), lambda s: s.split(0, 12), lambda s: s.stability(1)]


@pytest.mark.parametrize("counts", [False, True])
@pytest.mark.parametrize("kind", ["vectors", "clauses", "verdicts"])
def test_what_a_file_lacks_is_named_and_never_done_without(kind, counts, tmp_path):
    texts = reviews(200)[0] if kind == "clauses" else answers(FOUR)
    summary = divtopic.summarize(texts, 4, embeddings=Meaning() if kind == "vectors" else None)
    (summary.teach({0: []}) if kind == "verdicts" else summary).save(tmp_path / "saved", counts=counts)
    loaded = divtopic.load(tmp_path / "saved")
    for call in NEED_TEXTS + SCORE_AGAIN:
        with pytest.raises(InputError, match="apply"):
            call(loaded)
    assert loaded.merge([0, 1]).drop(0).at(1).k == 1
    if kind == "vectors":
        with pytest.raises(InputError, match="embeddings"):
            loaded.apply(texts)


def test_saved_counts_are_enough_for_what_needs_only_counts(tmp_path):
    summary = divtopic.summarize(nested(), 3).spot_check(1, 9, 10)
    summary.save(tmp_path / "saved", counts=True)
    ours, theirs = summary.split(0, 7), divtopic.load(tmp_path / "saved").split(0, 7)
    assert np.array_equal(ours.mentions, theirs.mentions) and theirs.spot_checks[1] == (9, 10)

    bare = divtopic.summarize(divtopic.datasets.planted(3, 100).corpus, 3).teach({0: [], 1: [0, 1]})
    bare.save(tmp_path / "saved", counts=True)
    assert np.array_equal(divtopic.load(tmp_path / "saved").teach({2: []}).mentions, bare.teach({2: []}).mentions)


def test_a_spot_check_on_a_loaded_summary_finds_its_documents(summary, table, tmp_path):
    summary.save(tmp_path / "saved")
    checked = divtopic.load(tmp_path / "saved").spot_check(0, 2, 3)
    assert checked.spot_checks == checked.apply(table).spot_checks == [(2, 3), None]
    assert not any(checked.apply(table[:4]).apply(table[:4]).spot_checks)


@pytest.mark.parametrize("name", ["1", "1-edited", "2"])
def test_an_old_file_asks_for_its_data_before_counting_mentions_and_finds_outliers(name, tmp_path):
    summary = divtopic.load(SAVED / f"summary-{name}.divtopic")
    for call in NEED_TEXTS if name == "1" else [lambda s: s.mentions, *NEED_TEXTS]:  # The first has its counts.
        with pytest.raises(InputError, match="apply"):
            call(summary)
    summary.save(tmp_path / "saved")
    again = divtopic.load(tmp_path / "saved")
    assert again.labels == summary.labels and np.array_equal(again.doc_topic, summary.doc_topic)
    familiar, strange = (
        " ".join(summary.top_words(4)[0]),
        [f"qu{a}{b}{c}" for a, b, c in product("aeiou", "bcdfgklm", "aeiou")],
    )
    placed = again.apply([familiar, " ".join(strange)])
    assert placed.main_topic.tolist() == [0, -1] and placed.assignment.outliers.tolist() == [False, True]


@pytest.mark.parametrize("with_vectors", [False, True])
def test_a_scorer_of_format_2_gets_the_scale_of_a_new_one(with_vectors):
    """A fine theme's mean vector scores far above its documents, and would leave none of them a second mention."""
    corpus = divtopic.datasets.planted(4, 600).corpus
    texts = [" ".join(np.array(corpus.vocabulary)[row.indices]) for row in corpus.counts]
    vectors = corpus.counts.sign().toarray() if with_vectors else None
    topics = divtopic.summarize(texts, 4, embeddings=vectors).learned
    new = topics.scorer
    mixture = {"rarity": new.idf, "word_scores": new.word_slopes, "vector_scores": new.vector_slopes}
    mixture |= {"mean_vector": new.mean_vector, "constants": new.constants}
    old, _ = storage._scorer_of_format_2(mixture, topics.fitted_counts, topics.leaves)
    assert np.array_equal(old.thresholds, new.thresholds)
    assert np.mean(old.typical - old.usual) == pytest.approx(np.mean(new.typical - new.usual), rel=0.25)
