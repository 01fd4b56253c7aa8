"""No writer replaces an input, and a full disk loses nothing."""

import gc
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import divtopic
from divtopic import InputError, cli
from divtopic.analysis.tables import write_tables

SUBJECTS = ["parcel late crushed courier", "staff rude unhelpful manager", "price cheap fair bargain"]
TEXTS = [" ".join(np.random.default_rng(row).choice(SUBJECTS[row % 3].split(), 6)) for row in range(60)]
WRITERS = pytest.mark.parametrize("writer", ["export", "save", "report"])


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("months").mkdir()
    for name in "may.csv", "june.csv", "months/1.csv", "months/2.csv":
        pd.DataFrame({"text": TEXTS}).to_csv(name, index=False)
    Path("codes.csv").write_text("code,words\nDelivery,parcel\n")


def assert_refused(write, path):
    before = Path(path).read_bytes()
    with pytest.raises(InputError):
        write(path)
    assert Path(path).read_bytes() == before


@WRITERS
@pytest.mark.parametrize(("source", "target"), [("may.csv", "months/../may.csv"), ("months", "months/2.csv")])
def test_the_documents_are_spared(writer, source, target):
    write = getattr(divtopic.summarize(source, 3).merge([0, 1]), writer)
    assert_refused(write, target)
    write("june.csv")


@WRITERS
def test_the_codebook_is_spared(writer):
    assert_refused(getattr(divtopic.summarize(TEXTS, 3, codebook="codes.csv"), writer), "codes.csv")


@WRITERS
@pytest.mark.parametrize("step", ["apply", "update"])
def test_every_batch_is_spared(writer, step):
    later = getattr(divtopic.summarize("may.csv", 3), step)("june.csv")
    last = getattr(later, step)(TEXTS)
    for name in "may.csv", "june.csv":
        assert_refused(getattr(later, writer), name)
        assert_refused(getattr(last, writer), name)


def test_a_saved_summary_may_be_saved_again():
    divtopic.summarize("may.csv", 3).save("saved")
    divtopic.load("saved").merge([0, 1]).save("saved")
    assert divtopic.load("saved").k == 2


def test_checkpoints_rankers_and_commands_spare_the_documents():
    corpus = divtopic.read_corpus("may.csv")
    assert_refused(lambda path: divtopic.summarize(corpus, 3, checkpoint=path), "may.csv")
    assert_refused(lambda path: divtopic.PLSA(3).fit(corpus, checkpoint=path), "may.csv")
    assert_refused(divtopic.HiTR(3).fit(corpus.take(range(50))).save, "may.csv")
    assert cli.main(["summarize", "months", "--out", "months/2.csv"]) == 1
    assert Path("months/2.csv").read_bytes() == Path("may.csv").read_bytes()


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("ending", ["csv", "json", "jsonl", "xlsx"])
@pytest.mark.parametrize(("n_rows", "room"), [(3, 10), (30, 6000), (3000, 60_000)])
def test_a_full_disk_keeps_the_old_file_and_leaves_no_other(ending, n_rows, room, monkeypatch):
    resource = pytest.importorskip("resource")
    Path("out").mkdir()
    monkeypatch.setenv("TMPDIR", "out")
    monkeypatch.setattr("divtopic.analysis.tables._MAX_IN_MEMORY", 100)
    tables, path = (
        {"numbers": lambda: pd.DataFrame(np.random.default_rng(0).random((n_rows, 12)))},
        Path(f"out/t.{ending}"),
    )
    write_tables(tables, path)
    before, usual = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        with pytest.raises(InputError, match="Cannot write"):
            write_tables(tables, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    gc.collect()
    assert path.read_bytes() == before and os.listdir("out") == [path.name]
