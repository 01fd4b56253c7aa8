"""Early steps on a sample, and checkpoints."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest

import divtopic
from divtopic import LDA, PLSA, DivLDA, DivPLSA, InputError, cli, datasets
from divtopic.base.shards import Shards
from divtopic.models.training import Checkpoint

CELLS = 2500  # Three blocks.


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
    monkeypatch.setattr(Shards, "block_cells", CELLS)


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
    """The numbers of the steps over all documents that the next fit takes."""
    steps, keep = [], Checkpoint.keep

    def counted(self, engine, record, last):
        steps.append(len(record) - 1)
        keep(self, engine, record, last)
        action(len(steps))

    monkeypatch.setattr(Checkpoint, "keep", counted)
    return steps


ABSORBING = DivPLSA(3, gamma=2.0, warm_up=2, max_iter=60)  # The published walk, which drops topics as it goes.
STEERED = [make(3, recipe="paper", n_start_topics=6, max_iter=40) for make in (DivPLSA, DivLDA)]


@pytest.mark.parametrize(
    "model", [PLSA(3, max_iter=9), LDA(3, max_iter=60), DivPLSA(3), DivLDA(3), ABSORBING, *STEERED], ids=repr
)
def test_a_resumed_fit_takes_only_the_remaining_steps(model, here, tmp_path, monkeypatch, small_blocks):
    with monkeypatch.context() as first:
        every = count_steps(first)
        topics, record = model.fit(here, checkpoint=tmp_path / "whole").components_, model.record_
    stop = record.absorptions[0].step + 1 if model in [ABSORBING, *STEERED] else len(every) - 4
    interrupt(monkeypatch, lambda record: len(record) == stop)
    with pytest.raises(KeyboardInterrupt):
        model.fit(here, checkpoint=tmp_path / "c")
    steps = count_steps(monkeypatch)
    assert np.array_equal(model.set_params(n_jobs=1).fit(here, checkpoint=tmp_path / "c").components_, topics)
    assert steps == every[stop:] != []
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


@pytest.mark.parametrize("make", [partial(PLSA, tol=0), LDA], ids=["PLSA", "LDA"])
def test_early_steps_on_a_sample_count_as_steps_and_find_the_topics(make, tmp_path):
    truth = datasets.planted(3, n_documents=1700, length=30, n_words=300, random_state=1)
    model = make(3, max_iter=90, n_jobs=1).fit(truth.corpus, checkpoint=tmp_path / "c")
    assert model.n_iter_ == 90 and np.isnan(model.record_.log_likelihood).tolist() == [True] * 40 + [False] * 50
    assert (np.sqrt(truth.topic_word) @ np.sqrt(model.components_).T).max(axis=1).min() > 0.97
    for checkpoint in None, tmp_path / "c":
        again = make(3, max_iter=90, n_jobs=3).fit(truth.corpus, checkpoint=checkpoint)
        assert np.array_equal(again.components_, model.components_) and again.n_iter_ == 90


@pytest.mark.parametrize(
    ("n_documents", "k", "max_iter", "n_early"),
    [(1500, 3, 50, 0), (1700, 3, 50, 34), (1700, 3, 31, 0), (1700, 250, 40, 0)],
)
def test_a_sample_is_used_only_with_enough_documents_and_steps(n_documents, k, max_iter, n_early):
    counts = np.random.default_rng(0).poisson(2, (n_documents, 12))
    model = PLSA(k, max_iter=max_iter, tol=0).fit(counts)
    assert (np.isnan(model.record_.log_likelihood).sum(), model.n_iter_) == (n_early, max_iter)
