"""A cluster of two worker processes on the loopback interface."""

import gc
import json
import os
import signal
import time
import zlib

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import divtopic
from divtopic import LDA, PLSA, DivLDA, DivPLSA, HiTR, InputError, cli
from divtopic.base.shards import Shards
from divtopic.cluster import pool
from divtopic.cluster.corpus import WorkerShards
from divtopic.models import training
from divtopic.models.training import Checkpoint

pytestmark = pytest.mark.filterwarnings("ignore:Port 8787 is already in use")

CELLS = 2500  # Three blocks.
MODELS = [PLSA(3, max_iter=6), LDA(3, max_iter=6), DivPLSA(3), DivLDA(3, gamma=1.5, warm_up=2, max_iter=6)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One table, whole and in uneven parts. It has an empty text, and a repeat of one in another part."""
    planted, rng = (
        divtopic.datasets.planted(k=3, n_documents=300, length=40, n_words=90).corpus,
        np.random.default_rng(0),
    )
    words = np.array(planted.vocabulary)
    halves = [np.split(rng.permutation(words.repeat(row)), 2) for row in planted.counts.toarray()]
    texts = [". ".join(map(" ".join, two)) for two in halves]
    texts[7], texts[250] = "", texts[3]
    table = pd.DataFrame({"text": texts, "year": 1900 + np.arange(300) // 100})
    table.to_csv((folder := tmp_path_factory.mktemp("parts")) / "whole.csv", index=False)
    for number, rows in enumerate([slice(20), slice(20, 230), slice(230, None)]):
        table[rows].to_csv(folder / f"part{number}.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def here(folder):
    return divtopic.read_corpus(folder / "whole.csv")


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(Shards, "block_cells", CELLS)


def count_steps(monkeypatch, action=lambda step: None):
    """The numbers of the steps over all documents that the next fit takes."""
    steps, keep = [], Checkpoint.keep

    def counted(self, engine, record, last):
        steps.append(len(record) - 1)
        keep(self, engine, record, last)
        action(len(steps))

    monkeypatch.setattr(Checkpoint, "keep", counted)
    return steps


def printed(capsys, *arguments):
    assert cli.main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


LOOPBACK = {"threads_per_worker": 1, "host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}


@pytest.fixture(scope="module")
def client():
    with Client(n_workers=2, **LOOPBACK) as client:
        yield client


@pytest.fixture(scope="module")
def there(folder, client):
    return divtopic.spread(folder / "part*.csv", client, block_cells=CELLS)


def test_workers_read_what_one_machine_reads(here, there):
    assert (there.vocabulary, there.ids) == (here.vocabulary, here.ids)
    assert (there.counts != here.counts).nnz == 0
    assert np.flatnonzero(there.repeated).tolist() == [250] and np.flatnonzero(there.empty).tolist() == [7]
    assert np.array_equal(there.copies, here.copies) and np.array_equal(there.unknown, here.unknown)
    assert there.metadata.equals(here.metadata) and there.report.dropped == here.report.dropped
    ours, theirs = here.take([299, 0, 25, 250, 0]), there.take([299, 0, 25, 250, 0])
    assert (ours.counts != theirs.counts).nnz == 0 and ours.texts(range(5)) == theirs.texts(range(5))


def segments_seen(block, threads):
    return block.rows, block.spans, block.counts


def first_letters(block, threads):
    return np.array([[1, ord(text.strip()[:1] or " ")] for text in block.texts]).reshape(-1, 2)


def test_segments_and_their_vectors_are_the_local_ones(here, there, small_blocks):
    ours, theirs = (
        corpus.with_blocks(lambda blocks: blocks.each(segments_seen), level="segments") for corpus in (here, there)
    )
    assert len(ours) == len(theirs) > 1
    for (rows, spans, counts), other in zip(ours, theirs, strict=True):
        assert np.array_equal(rows, other[0]) and np.array_equal(spans, other[1]) and (counts != other[2]).nnz == 0
    ours, theirs = (corpus.with_vectors(first_letters, level="segments") for corpus in (here, there))
    assert len(ours.segments.rows) > len(here) and np.array_equal(ours.segments.vectors, theirs.segments.vectors)
    assert np.array_equal(ours.vectors, theirs.vectors)


def test_a_large_corpus_is_not_fetched(there, monkeypatch):
    monkeypatch.setattr(WorkerShards, "most_fetched", 100)
    assert len(there.take([0, 299])) == 2
    with pytest.raises(InputError, match="300 documents to one machine"):
        there.whole()


def test_a_corpus_with_no_words_reaches_its_job(client):
    assert divtopic.spread(divtopic.Corpus.from_counts(np.zeros((4, 3))), client).with_blocks(len) == 1


def test_a_column_has_one_type_in_all_files(client, tmp_path):
    for name, years in ("a", "2020 2021"), ("b", "2020 unknown"), ("c", ""):
        rows = "".join(f"late delivery of the box,{year}\n" for year in years.split())
        (tmp_path / f"{name}.csv").write_text(f"text,year\n{rows}")
    assert divtopic.spread(tmp_path / "*.csv", client).metadata["year"].nunique() == 3


def test_a_pattern_of_text_files_has_lines_and_their_folder_has_documents(client, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("late delivery\nrude staff\nfair price\n")
    lines = divtopic.spread(tmp_path / "*.txt", client)
    assert lines.texts([1, 5]) == ["rude staff", "fair price"] and len(lines.report.sources) == 2
    assert divtopic.spread(tmp_path, client).ids == divtopic.read_corpus(tmp_path).ids == ["a.txt", "b.txt"]
    assert len(divtopic.spread(tmp_path / "*.txt", client, format="documents")) == 2


def test_a_bad_file_is_named(client, tmp_path):
    with pytest.raises(InputError, match=r"nothing\.csv"):
        divtopic.spread(tmp_path / "nothing.csv", client)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_every_model_gives_the_local_result(model, here, there, small_blocks):
    topics, mixes = model.fit(here).components_, model.transform(here)
    assert here.with_blocks(len) == there.with_blocks(len) == 3
    assert np.array_equal(model.fit(there).components_, topics)
    assert np.array_equal(model.transform(there), mixes)


@pytest.mark.parametrize("model", [PLSA(3, max_iter=40), LDA(3, max_iter=40)], ids=repr)
def test_early_steps_on_a_sample_give_the_local_result(model, here, there, small_blocks, monkeypatch):
    monkeypatch.setattr(training, "FEWEST_EARLY_ROWS", 1)
    topics = model.fit(here).components_
    assert np.array_equal(model.fit(there).components_, topics) and np.isnan(model.record_.log_likelihood[0])


def test_diversity_is_the_local_one(here, there, small_blocks):
    local, remote = (HiTR(4).fit(corpus).rank(corpus) for corpus in (here, there))
    assert np.array_equal(local.scores, remote.scores)
    assert [one.themes for one in local.most_diverse(3)] == [one.themes for one in remote.most_diverse(3)]


def test_the_posters_recipe_fetches_no_counts(here, there, small_blocks, monkeypatch):
    monkeypatch.setattr(WorkerShards, "most_fetched", 0)
    hitr = HiTR(model=LDA(3, max_iter=6), recipe="poster")
    assert np.array_equal(hitr.fit(there).diversity(there), hitr.fit(here).diversity(here))


def assert_same(local, remote):
    tables = [one.documents().drop(columns="file_row", errors="ignore") for one in (local, remote)]  # Of a single file.
    assert local.labels == remote.labels and tables[0].equals(tables[1])
    assert np.array_equal(local.topic_word, remote.topic_word) and np.array_equal(local.misfit, remote.misfit, True)
    assert local.topics().equals(remote.topics())


def test_a_summary_is_the_local_one(here, there, small_blocks):
    local, remote = (divtopic.summarize(corpus, 3) for corpus in (here, there))
    assert_same(local, remote)
    assert_same(local.at(2), remote.at(2))
    assert np.array_equal(local.coherence, remote.coherence)
    assert np.array_equal(local.diversity().scores, remote.diversity().scores)


def letter_encoder():
    """Made in a function, so that it is sent to the workers whole."""

    class Letters:
        def encode(self, texts):
            codes = [[zlib.crc32(word.encode()) % 32 for word in text.split()] for text in texts]
            return np.array([np.bincount(some, minlength=32) for some in codes], float)

    return Letters()


def test_vectors_and_codebooks_give_the_local_result(here, there, small_blocks):
    array = np.random.default_rng(0).normal(size=(len(here), 8))
    codebook = {"First": divtopic.summarize(here, 3).top_words(3)[0]}
    for options in {"embeddings": letter_encoder()}, {"embeddings": array}, {"codebook": codebook}:
        assert_same(*(divtopic.summarize(corpus, 3, **options) for corpus in (here, there)))


def test_apply_and_update_give_the_local_result(here, there, small_blocks):
    summary = divtopic.summarize(here.texts(range(60)), 2, min_documents=12)
    assert summary.vocabulary != here.vocabulary
    assert_same(summary.apply(here), summary.apply(there))
    assert_same(summary.update(here), summary.update(there))


def test_long_documents_give_the_local_result(here, client, tmp_path):
    texts = [". ".join(here.texts(range(start, start + 30))) for start in range(0, 300, 30)]
    for part in range(2):
        pd.DataFrame({"text": texts[5 * part : 5 * part + 5]}).to_csv(tmp_path / f"{part}.csv", index=False)
    ours, theirs = divtopic.Corpus.from_texts(texts), divtopic.spread(tmp_path / "*.csv", client)
    assert theirs.has_passages and list(theirs.passages.texts) == list(ours.passages.texts)
    assert_same(*(divtopic.summarize(corpus, 3, embeddings=letter_encoder()) for corpus in (ours, theirs)))


def test_the_command_line_takes_an_address(folder, client, tmp_path, capsys):
    on_cluster, saved = [folder / "part*.csv", "--scheduler", client.scheduler.address], tmp_path / "m"
    local = printed(capsys, "summarize", folder / "whole.csv", "-k", 3)
    assert printed(capsys, "summarize", *on_cluster, "-k", 3, "--save", saved)["topics"] == local["topics"]
    applied = printed(capsys, "apply", saved, *on_cluster)["documents"]
    assert [one["topic_0"] for one in applied] == [one["topic_0"] for one in local["documents"]]
    assert cli.main(["summarize", *map(str, on_cluster), "--out", str(folder / "part1.csv")]) == 1
    assert cli.main(["summarize", *map(str, on_cluster), "--text", "body"]) == 1


def test_a_summary_outlives_its_client(here, client):
    with Client(client.scheduler.address, set_as_default=False) as brief:
        summary = divtopic.summarize(here, 3, client=brief)
    assert summary.top_words(1)[0][0] in repr(summary) and summary.top_words(1)[0][0] in summary._repr_html_()
    assert len(summary.at(2).documents()) == len(here)
    with pytest.raises(InputError, match="client is closed"):
        summary.corpus.texts([0])


def test_a_fit_survives_a_killed_worker(here, there, client, tmp_path, monkeypatch, small_blocks):
    model, victim = LDA(3, max_iter=8), min(client.run(os.getpid).values())
    topics = model.fit(here).components_
    steps = count_steps(monkeypatch, lambda n: n == 4 and os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM)))
    assert np.array_equal(model.fit(there, checkpoint=tmp_path / "c").components_, topics)
    assert 0 not in steps[1:] and victim not in client.run(os.getpid, on_error="ignore").values()


def eventually(holds):
    return any(holds() or time.sleep(0.05) for _ in range(400))


def test_calls_are_passed_on_and_a_worker_can_be_retired(folder, here, tmp_path, monkeypatch, small_blocks):
    monkeypatch.setattr(pool, "FAN_OUT", 1)  # The first worker passes each call to the second, and that to the third.
    model = PLSA(3, max_iter=6)
    topics = model.fit(here).components_
    with Client(n_workers=3, processes=False, threads_per_worker=1, dashboard_address="127.0.0.1:0") as client:
        corpus = divtopic.spread(folder / "part*.csv", client, block_cells=CELLS)
        assert np.array_equal(model.fit(corpus).components_, topics)
        count_steps(monkeypatch, lambda n: n == 3 and client.retire_workers([max(client.nthreads())]))
        assert np.array_equal(model.fit(corpus, checkpoint=tmp_path / "c").components_, topics)
        assert len(client.nthreads()) == 2


def test_files_that_changed_are_not_read_again_in_silence(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text("late delivery\nrude staff\n")
    with Client(n_workers=2, processes=False, **LOOPBACK) as client:
        corpus = divtopic.spread(tmp_path / "*.txt", client)
        (tmp_path / "b.txt").write_text("late delivery\nkind staff\n")
        client.retire_workers([max(client.nthreads())])
        with pytest.raises(InputError, match="files have changed"):
            corpus.texts([0])


def test_an_adaptive_cluster_starts_keeps_and_lets_go_of_its_workers(folder, here, small_blocks):
    model = PLSA(3, max_iter=6)
    topics = model.fit(here).components_
    with LocalCluster(n_workers=0, processes=False, **LOOPBACK) as cluster, Client(cluster) as client:
        cluster.adapt(minimum=0, maximum=2, interval="50ms", wait_count=2)
        corpus = divtopic.spread(folder / "part*.csv", client, block_cells=CELLS)
        holders = set(corpus.shards.site.pool.workers)
        time.sleep(0.5)  # Ten chances to close them.
        assert holders <= set(client.nthreads()) and np.array_equal(model.fit(corpus).components_, topics)
        del corpus
        gc.collect()
        assert eventually(lambda: not client.nthreads())
