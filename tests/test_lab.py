import importlib.util
import shutil
from pathlib import Path

import numpy as np
import pytest

from divtopic import Corpus, InputError


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """A fresh copy of the experiments' helper module, at full size, with its results in a temporary folder."""
    for name in ("DIVTOPIC_ONLY", "DIVTOPIC_CORPUS", "DIVTOPIC_CORPORA"):
        monkeypatch.delenv(name, raising=False)
    spec = importlib.util.spec_from_file_location("lab", Path(__file__).parents[1] / "nbs/experiments/lab.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.RESULTS, module.FULL = tmp_path, True
    return module


def rows(value):
    return [{"word": "null", "value": value}]


def test_a_check_shows_the_stored_result_and_notices_other_columns(lab):
    lab.result("a", rows, 1)
    lab.FULL = False
    assert lab.result("a", rows, 2).to_dict("records") == rows(1)
    with pytest.raises(InputError, match="other columns"):
        lab.result("a", lambda: [{"other": 1}])


def test_one_named_result_is_computed_again(lab, monkeypatch):
    lab.result("a", rows, 1), lab.result("b", rows, 1)
    monkeypatch.setenv("DIVTOPIC_ONLY", "b*")
    assert [lab.result(name, rows, 2).value[0] for name in "ab"] == [1, 2]


@pytest.mark.parametrize("source", ["folder", "own file", "stand-in"])
def test_only_the_named_corpus_is_stored(lab, monkeypatch, tmp_path, source):
    file = shutil.copy(lab._planted_file(), tmp_path / ("20ng.jsonl.gz" if source == "folder" else "mine.jsonl.gz"))
    monkeypatch.setenv("DIVTOPIC_CORPORA", str(tmp_path))
    monkeypatch.setattr(lab, "_demo_file", lab._planted_file)
    if source == "own file":
        monkeypatch.setenv("DIVTOPIC_CORPUS", str(file))
    assert lab.result("a", lambda: rows(len(lab.load("20ng")))).value[0] == 300
    assert (tmp_path / "a.csv").exists() == (source == "folder")


def test_a_split_shares_no_text(lab):
    texts = [f"alpha{n % 40} beta{n % 40} gamma{n % 5}" for n in range(80)]
    train, test = lab.split(Corpus.from_texts(texts, min_documents=1), n_test=8)
    assert (len(train), len(test)) == (32, 8)
    assert not set(train.texts(range(32))) & set(test.texts(range(8)))


def test_a_result_goes_stale_when_code_changes_and_not_when_comments_do(lab, tmp_path):
    lab.PACKAGE, module = tmp_path, tmp_path / "engines.py"
    module.write_text('def step():\n    """One step."""\n    return 1\n')
    lab.result("a", rows, 1)
    for source, changed in [("def step():\n    return 1  # One.\n", "nothing"), ("def step(): return 2", "engines")]:
        module.write_text(source)
        lab.fingerprints.cache_clear()
        assert lab.staleness().to_dict() == {"a": changed}


def test_another_tools_result_never_goes_stale(lab):
    assert lab.result("a", rows, 1, ours=False).to_dict("records") == rows(1)
    assert lab.staleness().empty


def test_each_label_is_paired_with_a_theme_of_its_own(lab):
    truth = np.array([[1, 1], [1, 1], [1, 0], [0, 0]], bool)
    found = np.array([[0, 1, 1], [0, 0, 1], [0, 0, 1], [1, 0, 0]], bool)
    themes, f1 = lab.paired(truth, found)
    assert themes.tolist() == [2, 1]
    assert f1 == pytest.approx((1 + 2 / 3) / 2)
