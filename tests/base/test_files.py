"""Files are whole or absent, never replace an input, and leave nothing behind."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import divtopic
from divtopic import InputError
from divtopic.base.files import replacing, write_archive


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("folder").mkdir()
    Path("answers.csv").write_text("the only copy")
    return Path("answers.csv").resolve()


@pytest.mark.skipif(os.name == "nt", reason="Links need special rights on Windows.")
@pytest.mark.parametrize("name", ["answers.csv", "folder/../answers.csv", "~/answers.csv", "soft.csv", "hard.csv"])
def test_a_source_is_refused_by_any_of_its_names(source, name):
    Path("soft.csv").symlink_to(source)
    Path("hard.csv").hardlink_to(source)
    with pytest.raises(InputError, match="replace an input"):
        write_archive(name, "summary", {}, {}, sources=[source.with_name("gone.csv"), source])
    assert Path(name).expanduser().read_text() == "the only copy"


def test_another_file_with_the_same_contents_is_replaced(source):
    Path("copy.csv").write_text(source.read_text())
    with replacing("copy.csv", [source]) as file:
        file.write(b"results")
    assert Path("copy.csv").read_text() == "results"


def test_a_full_disk_is_named_and_loses_nothing(source, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="Free some space"):
        write_archive(source, "summary", {}, {"numbers": np.arange(9)})
    assert source.read_text() == "the only copy" and sorted(os.listdir()) == ["answers.csv", "folder"]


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
