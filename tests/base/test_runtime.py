"""Compiled code, its cache, and what shows on the screen."""

import os
import re
import subprocess
import sys

import numba
import numpy as np
import pytest

from divtopic.base import runtime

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

    @runtime.kernel
    def inner(values):
        return values.min()

    @runtime.kernel
    def outer(values):
        return inner(values) + inner(-values)

    inner._cache = outer._cache = numba.core.caching.NullCache()
    assert outer(np.arange(3.0)) == -2
    defined = re.findall(r"^define .*\d(inner|outer)B", outer.inspect_llvm(outer.signatures[0]), re.MULTILINE)
    assert set(defined) == {"outer"}


def test_only_a_run_that_compiles_says_so_and_wipes_it(run_kernel, monkeypatch):
    lines = []
    monkeypatch.setattr(runtime, "_screen_of", lambda cell: lines.append)
    run_kernel(2)
    assert len(lines) == 2 and "Compiling" in lines[0] and lines[1] == ""
    run_kernel(2)
    assert len(lines) == 2


def test_kernels_work_with_numba_switched_off_and_leave_it_off(tmp_path):
    script = """
import numba, numpy as np, divtopic
from scipy import sparse
from divtopic.base.runtime import Threads
from divtopic.engines.inference import fold_in
with Threads() as threads:
    mixes = fold_in(sparse.csr_matrix([[9, 0], [0, 9]]), np.eye(2), threads)
print(mixes.argmax(axis=1), type(numba.njit(lambda: 0)).__name__)
"""
    settings = {"NUMBA_DISABLE_JIT": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | settings, capture_output=True, text=True)
    assert done.stdout.strip() == "[0 1] function", done.stderr


@pytest.mark.parametrize("watched", [True, False])
def test_a_bar_shows_only_in_a_terminal_and_is_wiped(watched, monkeypatch, capsys):
    monkeypatch.setattr(runtime, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: watched)
    with runtime.progress("Reading", 4) as bar:
        bar.update(3)
    lines = [line.strip() for line in capsys.readouterr().err.split("\r") if line]
    assert ("3/4" in lines[0] and lines[-1] == "") if watched else not lines
