"""Bytes become text, whatever wrote them."""

import gzip
import subprocess
import sys

import pytest

from divtopic import InputError, read_corpus
from divtopic.read import files
from divtopic.read.files import File, text_of

WRITTEN = {
    "cp1252": "Le café était très froid, et ça coûte 5 €. C’est déjà trop.\n",
    "cp1251": "Автобус снова опоздал на двадцать минут.\n",
    "cp932": "バスがまた遅れました。とても困ります。\n",
    "utf-16": "The crème brûlée was cold.\n",
    "utf-8-sig": "Ο καφές ήταν κρύος.\n",
}


def test_a_folder_of_mixed_encodings(tmp_path):
    for encoding, text in WRITTEN.items():
        (tmp_path / f"{encoding}.txt").write_bytes(text.encode(encoding))
    corpus = read_corpus(tmp_path, language=None, tokenizer=str.split)
    assert corpus.texts(range(5)) == [WRITTEN[name.removesuffix(".txt")] for name in corpus.ids]
    assert len(corpus.report.encodings) == 4 and "Windows-1251, Windows-1252" in corpus.report.line
    assert corpus.report.sources == tuple(sorted(path.resolve() for path in tmp_path.iterdir()))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_late(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(files, "FIRST_BLOCK_BYTES", 100)
    monkeypatch.setattr(files, "BLOCK_BYTES", 333)
    text = "The bus was late again.\n" * 200 + WRITTEN["cp1252"] * 9
    (path := tmp_path / "a.txt.gz").write_bytes(gzip.compress(text.replace("\n", "\r\n").encode(encoding)))
    assert text_of(file := File(path)) == text and bool(file.encoding) == (encoding != "utf-8")


def test_two_encodings_in_one_file_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "FIRST_BLOCK_BYTES", 100)
    (path := tmp_path / "a.txt").write_bytes("café\n".encode() + b"tea\n" * 99 + WRITTEN["cp1252"].encode("cp1252"))
    with pytest.raises(InputError, match="only in part"):
        text_of(File(path))


def test_a_stray_nul_is_not_another_encoding(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(b"The bus was late\0\nNo seats\n")
    assert text_of(File(path)) == "The bus was late\0\nNo seats\n"


def test_gzip_is_read_without_isal(tmp_path):
    (path := tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"tea"))
    script = "import sys, pathlib; sys.modules['isal'] = None; from divtopic.read.files import File, text_of; "
    script += "print(text_of(File(pathlib.Path(sys.argv[1]))))"
    assert subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True).stdout == "tea\n"
