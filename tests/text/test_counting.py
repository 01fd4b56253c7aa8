"""The same counts, however the texts arrive and whoever counts them."""

import mmap
import multiprocessing
import pickle
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pyarrow as pa
import pytest

from divtopic import Corpus, InputError
from divtopic.text import counting
from divtopic.text.counting import TextStore

from .samples import answers, prose, report, same


def test_counts_agree_with_plain_python():
    texts = prose()
    corpus = Corpus.from_texts(texts)
    for text, row in zip(texts, corpus.counts.toarray(), strict=True):
        plain = Counter(text.replace("neural network", "neural_network").replace(",", "").split())
        del plain["the"], plain["of"]
        assert plain == Counter({w.replace(" ", "_"): n for w, n in zip(corpus.vocabulary, row, strict=True)})
    assert corpus.counts.has_canonical_format


def test_chunks_and_threads_do_not_change_the_result(monkeypatch):
    texts = [*prose(), "", *prose(20), ""]
    whole = Corpus.from_texts(texts, n_jobs=1)
    monkeypatch.setattr(counting, "CHUNK_BYTES", 4000)
    for n_jobs in (1, 3):
        cut = Corpus.from_texts(texts, n_jobs=n_jobs)
        assert same(cut, whole) and cut.report == whole.report


@pytest.mark.filterwarnings("ignore:.*fork")
def test_same_result_from_threads_forks_and_workers():
    texts = prose()
    expected = Corpus.from_texts(texts)
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(Corpus.from_texts, [texts] * 3))
    if "fork" in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context("fork").Pool(1) as pool:
            found.append(pool.apply_async(Corpus.from_texts, [texts]).get(60))
    found += joblib.Parallel(2)([joblib.delayed(Corpus.from_texts)(texts)])
    assert all(same(corpus, expected) for corpus in found)


def test_arrow_batches_chunks_and_samples(monkeypatch):
    texts = [*answers(), "", report(0), "Ça va, in the US"]
    monkeypatch.setattr(counting, "SAMPLE_TOKENS", 1000)
    whole = Corpus.from_texts(texts)
    monkeypatch.setattr(counting, "CHUNK_BYTES", 500)
    monkeypatch.setattr(counting, "_MOST_UNADDED", 100)
    stream = [texts[0], pa.array(texts)[1:100], pa.array([], pa.string()), pa.array(texts[100:], pa.large_string())]
    cut = Corpus.from_texts(iter(stream), n_jobs=3)
    assert cut.encoder == whole.encoder and cut.report == whole.report and cut.texts(range(153)) == texts
    assert (cut.passages.counts != whole.passages.counts).nnz == 0
    assert np.array_equal(cut.passages.spans, whole.passages.spans)


def test_a_huge_text_in_an_arrow_batch_is_refused():
    with pytest.raises(InputError, match="Document 2 has"):
        Corpus.from_texts(iter(["tea", pa.array(["tea", "a" * 20_000_001])]))


def test_a_script_needs_no_main_guard_and_no_pandas(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import sys, divtopic\nprint(divtopic.read_corpus('-', n_jobs=2).ids, 'pandas' in sys.modules)")
    run = subprocess.run([sys.executable, script], input="id,text\n007,hot tea\n", capture_output=True, text=True)
    assert run.stdout == "['007'] False\n", run.stderr


def test_streamed_texts_leave_memory_and_survive_pickling(monkeypatch):
    monkeypatch.setattr(TextStore, "IN_MEMORY", 1000)
    texts = prose()
    corpus = Corpus.from_texts(iter(texts))
    assert isinstance(corpus.whole().texts._texts._data.base.obj, mmap.mmap)
    assert pickle.loads(pickle.dumps(corpus)).texts([299, 0]) == corpus.texts([299, 0]) == [texts[299], texts[0]]


def test_narrow_counts_do_not_overflow(monkeypatch):
    monkeypatch.setattr(counting, "CHUNK_BYTES", 1000)
    sizes = [255, 256, 1, 70_000]
    corpus = Corpus.from_texts(["tea " * size for size in sizes] * 3, max_share=1)
    assert corpus.counts.toarray().ravel().tolist() == sizes * 3 and corpus.segments.counts.sum() == 3 * sum(sizes)
    assert corpus.counts.dtype == corpus.segments.counts.dtype == np.int32
