"""Checkpoints, and a cluster of two worker processes on the loopback interface."""

import json
import os
import signal
from functools import partial

import numpy as np
import pandas as pd
import pytest
from distributed import Client

import divtopic
from divtopic import LDA, PLSA, DivLDA, DivPLSA, HiTR, InputError, cli
from divtopic.base.runtime import Threads
from divtopic.engines.blocks import Blocks, training_rows
from divtopic.models.checkpoint import Checkpoint
from divtopic.walk.record import Record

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
    texts = [" ".join(rng.permutation(words.repeat(row))) for row in planted.counts.toarray()]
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
    monkeypatch.setattr("divtopic.engines.blocks.Blocks", partial(Blocks, block_cells=CELLS))


def interrupt(monkeypatch, when):
    """Stop the next fit dead, with a checkpoint, at the first step for which `when(record)` holds."""
    keep = Checkpoint.keep

    def save_and_die(self, engine, record, last):
        if when(record):
            keep(self, engine, record, last=True)
            monkeypatch.setattr(Checkpoint, "keep", keep)
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "keep", save_and_die)


def count_steps(monkeypatch, action=lambda step: None):
    steps, add_step = [], Record.add_step

    def counted(record, *arguments):
        steps.append(len(record))
        action(len(steps))
        add_step(record, *arguments)

    monkeypatch.setattr(Record, "add_step", counted)
    return steps


@pytest.mark.parametrize("model", [PLSA(3, max_iter=9), LDA(3, max_iter=60), DivPLSA(3), DivLDA(3)], ids=repr)
def test_a_resumed_fit_takes_only_the_remaining_steps(model, here, tmp_path, monkeypatch, small_blocks):
    topics, record = model.fit(here).components_, model.record_
    stop = record.absorptions[0].step + 1 if record.absorptions else len(record) - 4
    interrupt(monkeypatch, lambda record: len(record) == stop)
    with pytest.raises(KeyboardInterrupt):
        model.fit(here, checkpoint=tmp_path / "c")
    steps = count_steps(monkeypatch)
    assert np.array_equal(model.set_params(n_jobs=1).fit(here, checkpoint=tmp_path / "c").components_, topics)
    assert steps == list(range(stop, len(record)))
    np.testing.assert_equal(model.record_.to_arrays(), record.to_arrays())
    assert np.array_equal(model.fit(here, checkpoint=tmp_path / "c").components_, topics)


def test_a_checkpoint_of_something_else_is_refused_and_kept(here, tmp_path):
    summary = divtopic.summarize(here, 3, checkpoint=tmp_path / "c")
    summary.save(tmp_path / "saved")
    before = (tmp_path / "c").read_bytes()
    (tmp_path / "cut").write_bytes(before[:-100])
    for model, data, name, message in [
        (DivPLSA(3), here.counts * 2, "c", "differs in data"),
        (DivPLSA(3, random_state=1), here, "c", "differs in random_state"),
        (DivPLSA(4), here, "c", "differs in n_topics"),
        (DivLDA(3), here, "c", "model"),
        (DivPLSA(3), here, "saved", "not a checkpoint"),
        (DivPLSA(3), here, "cut", "cut short"),
    ]:
        with pytest.raises(InputError, match=message):
            model.fit(data, checkpoint=tmp_path / name)
    assert (tmp_path / "c").read_bytes() == before


def printed(capsys, *arguments):
    assert cli.main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_command_line_resumes(folder, tmp_path, monkeypatch, capsys):
    command = ["summarize", str(folder / "whole.csv"), "--checkpoint", str(tmp_path / "c")]
    whole = printed(capsys, *command[:2])
    interrupt(monkeypatch, lambda record: len(record) == 8)
    assert cli.main(command) == 130
    steps = count_steps(monkeypatch)
    assert printed(capsys, *command) == whole and steps[0] == 8


@pytest.fixture(scope="module")
def client():
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        yield client


@pytest.fixture(scope="module")
def there(folder, client):
    return divtopic.spread(folder / "part*.csv", client, block_cells=CELLS)


def test_workers_read_what_one_machine_reads(here, there):
    assert (there.vocabulary, there.ids) == (here.vocabulary, here.ids)
    assert (there.counts[:] != here.counts).nnz == (there.counts[[299, 0, 150]] != here.counts[[299, 0, 150]]).nnz == 0
    assert np.flatnonzero(there.repeated).tolist() == [250] and np.flatnonzero(there.empty).tolist() == [7]
    assert there.metadata.equals(here.metadata) and there.texts([299, 0, 25]) == here.texts([299, 0, 25])
    assert repr(there.report) == repr(here.report)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_every_model_gives_the_local_result(model, here, there):
    with Threads() as threads:
        blocks = Blocks(training_rows(here.counts, here.repeated), threads, CELLS)
        topics, mixes = model.fit_blocks(blocks).components_, model.transform(here.counts)
    assert len(blocks) == 3
    assert np.array_equal(model.fit(there).components_, topics)
    assert np.array_equal(model.transform(there), mixes)


def test_diversity_is_the_local_one(here, there, small_blocks):
    local, remote = (HiTR(4).fit(corpus).rank(corpus) for corpus in (here, there))
    assert np.array_equal(local.scores, remote.scores) and local.most_diverse(2) == remote.most_diverse(2)


def test_a_summary_is_the_local_one(here, there, small_blocks):
    local, remote = (divtopic.summarize(corpus, 3) for corpus in (here, there))
    assert repr(local) == repr(remote) and local.documents().equals(remote.documents())
    assert np.array_equal(local.coherence, remote.coherence)
    assert np.array_equal(local.at(2).topic_word, remote.at(2).topic_word)


def test_the_command_line_takes_an_address(folder, client, tmp_path, capsys):
    on_cluster, saved = [folder / "part*.csv", "--scheduler", client.scheduler.address], tmp_path / "m"
    local = printed(capsys, "summarize", folder / "whole.csv", "-k", 3)
    assert printed(capsys, "summarize", *on_cluster, "-k", 3, "--save", saved) == local
    assert printed(capsys, "apply", saved, *on_cluster)["documents"] == local["documents"]
    assert cli.main(["summarize", *map(str, on_cluster), "--out", str(folder / "part1.csv")]) == 1
    assert cli.main(["summarize", *map(str, on_cluster), "--text", "body"]) == 1


def test_a_summary_outlives_its_client(here, client):
    with Client(client.scheduler.address, set_as_default=False) as brief:
        summary = divtopic.summarize(here, 3, client=brief)
    assert summary.top_words(1)[0][0] in repr(summary)
    with pytest.raises(InputError, match="client is closed"):
        summary.at(2)


def test_a_fit_survives_a_killed_worker(here, there, client, tmp_path, monkeypatch, small_blocks):
    model, victim = LDA(3, max_iter=8), min(client.run(os.getpid).values())
    topics = model.fit(here).components_
    steps = count_steps(monkeypatch, lambda n: n == 4 and os.kill(victim, signal.SIGKILL))
    assert np.array_equal(model.fit(there, checkpoint=tmp_path / "c").components_, topics)
    assert 0 not in steps[1:] and victim not in client.run(os.getpid, on_error="ignore").values()
