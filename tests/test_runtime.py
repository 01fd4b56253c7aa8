"""The cache of compiled code, signals, and sums that do not depend on who adds."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import divtopic
from divtopic.base import runtime
from divtopic.base.shards import climb, tree_sum
from divtopic.diversity import passages

SOURCE = "from divtopic.base.runtime import kernel\n"


@pytest.fixture
def run_kernel(tmp_path, monkeypatch):
    """Import a kernel afresh, whose helper is in another file. Gives its result, and whether it came from the disk."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / "caller.py").write_text(f"{SOURCE}from helper import scaled\n@kernel\ndef f(x): return scaled(x) + 1")

    def run(scale, remark=""):
        (tmp_path / "helper.py").write_text(
            f"{SOURCE}{remark}\nSCALE = {scale}\n@kernel\ndef scaled(x): return SCALE * x"
        )
        f = __import__("caller").f
        result = f(10), bool(f.stats.cache_hits)
        del sys.modules["caller"], sys.modules["helper"]
        return result

    return run


def test_a_kernel_is_compiled_again_only_when_what_it_uses_changes(run_kernel):
    assert run_kernel(2) == (21, False)
    assert run_kernel(2, "unused = 1") == (21, True)
    assert run_kernel(3) == (31, False)


@pytest.mark.parametrize("damage", [lambda kept: b"", lambda kept: kept[:-50], lambda kept: kept[:-9] + b"\0" * 9])
def test_a_damaged_cache_is_replaced(run_kernel, tmp_path, damage):
    run_kernel(2)
    for path in tmp_path.glob("__pycache__/*.kernel"):
        path.write_bytes(damage(path.read_bytes()))
    assert [run_kernel(2), run_kernel(2)] == [(21, False), (21, True)]


def test_a_cache_that_cannot_be_written_is_done_without(run_kernel, tmp_path):
    run_kernel(2)
    for path in list(tmp_path.glob("__pycache__/*.kernel")):
        path.unlink()
        path.mkdir()
    assert run_kernel(3) == (31, False)


def test_a_caller_holds_no_second_copy_of_a_kernel():
    """Two copies can round differently, and a run that compiles them picks another than a run that loads them."""
    caller = runtime.kernel(passages._best_paths.py_func)
    caller._cache = numba.core.caching.NullCache()
    one, evidence = np.zeros(1, np.int64), np.ones((1, 2), np.float32)
    caller(one, np.arange(2), one, np.ones(1), evidence, (one.copy(), np.zeros(1)))
    defined = re.findall(
        r"^define .*passages\d+(_best_paths?)B", caller.inspect_llvm(caller.signatures[0]), re.MULTILINE
    )
    assert set(defined) == {"_best_paths"}


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without telling it.")
def test_sigterm_removes_temporary_files(tmp_path):
    script = """
import os, signal, sys, time
from divtopic.base.files import replacing, scratch_folder
with scratch_folder() as folder, replacing(sys.argv[1]) as file:
    (folder / "answers").write_text("private")
    print(len(os.listdir(folder.parent)), flush=True)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(30)
"""
    places = {"TMPDIR": str(tmp_path), "PYTHONPATH": str(Path(divtopic.__file__).parents[1])}
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "out"], env=os.environ | places, capture_output=True
    )
    assert (done.returncode, done.stdout.strip(), os.listdir(tmp_path)) == (-signal.SIGTERM, b"2", [])


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 3), min_size=1, max_size=40))
def test_the_tree_is_the_same_however_pieces_are_shared_out(homes):
    n, add = len(homes), "({} {})".format
    parts = [climb([((0, i), str(i)) for i in np.flatnonzero(np.equal(homes, home))], n, add) for home in range(4)]
    (root,) = climb([node for part in parts for node in part.items()], n, add).values()
    assert root == tree_sum(map(str, range(n)), n, add)
    assert root.replace("(", "").replace(")", "").split() == list(map(str, range(n)))


@pytest.mark.parametrize("watched", [True, False])
def test_a_bar_shows_only_in_a_terminal_and_is_wiped(watched, monkeypatch, capsys):
    monkeypatch.setattr(runtime, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: watched)
    with runtime.progress("Reading", 4) as bar:
        bar.update(3)
    lines = [line.strip() for line in capsys.readouterr().err.split("\r") if line]
    assert ("3/4" in lines[0] and lines[-1] == "") if watched else not lines
