"""The command line, as it is typed."""

import inspect
import json
import os
import subprocess
import sys
from dataclasses import fields

import pandas as pd
import pytest

import divtopic
from divtopic import cli, commands
from divtopic.text.vocabulary import Settings

PROGRAM = [sys.executable, "-c", "import sys, divtopic.cli; sys.exit(divtopic.cli.main())"]
SEA = ["navy", "ships", "sailors", "harbour", "fleet", "anchor"]
MONEY = ["treasury", "taxes", "revenue", "budget", "debt", "café"]


@pytest.fixture(autouse=True)
def survey(tmp_path, monkeypatch):
    texts = [
        ", ".join(words[(row * step) % 6] for step in (0, 1, 2, 5, 7)) for row in range(6) for words in (SEA, MONEY)
    ]
    table = pd.DataFrame({"id": [f"{row:03}" for row in range(13)], "answer": [*texts, ", ".join(SEA + MONEY)]})
    table.loc[12, "id"] = "red\x1b[31m\nid"
    monkeypatch.chdir(tmp_path)
    table.to_csv("survey.csv", index=False)
    return table


@pytest.fixture
def run(capsys):
    def typed(line):
        return cli.main(line.split()), *capsys.readouterr()

    return typed


def test_summarize_writes_everything_and_apply_agrees(run):
    code, out, _ = run("summarize survey.csv -k 2 --json --out d.csv --topics t.xlsx --html r.html --save m")
    assert code == 0
    assert sorted(os.listdir()) == ["d.csv", "m", "r.html", "survey.csv", "t.xlsx"]
    fitted = json.loads(out)
    assert [topic["share"] for topic in fitted["topics"]] == divtopic.summarize("survey.csv", 2).shares.tolist()
    assert fitted["documents"][7]["id"] == "007"
    assert json.loads(run("apply m survey.csv --json")[1])["documents"] == fitted["documents"]
    assert "13 documents in 2 saved topics" in run("apply m survey.csv")[1]


def test_diversity_ranks_the_mixed_answer_first_and_prints_safely(run):
    code, out, _ = run("diversity survey.csv -k 2 -n 1 --out scores.csv --save m")
    assert code == 0 and "red [31m id" in out and "\x1b" not in out
    assert pd.read_csv("scores.csv")["diversity"].idxmax() == 12
    assert run("apply m survey.csv -n 1")[1] == out


def test_every_reading_option_has_a_flag():
    keywords = {*inspect.signature(divtopic.read_corpus).parameters, *(field.name for field in fields(Settings))}
    assert keywords - set(cli.OPTIONS) == {"path", "options", "tokenizer"}


def test_the_flag_that_an_error_names_puts_it_right(run, survey):
    survey.to_csv("windows.csv", index=False, sep=";", encoding="cp1252")
    assert "--encoding 'cp1252'" in run("summarize windows.csv -k 2")[2]
    assert run("summarize windows.csv -k 2 --encoding cp1252") == run("summarize survey.csv -k 2")


def test_word_lists_come_typed_or_from_a_file(run, tmp_path):
    (tmp_path / "stop.txt").write_text("navy\nships\n")
    run("summarize survey.csv -k 2 --stop-words @stop.txt --stop-words debt,taxes --language none --save m")
    assert set(SEA + MONEY) - set(divtopic.load("m").vocabulary) == {"navy", "ships", "debt", "taxes"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("summarize missing.csv", "no file"),
        ("summarize survey.csv -k 0", "-k must be"),
        ("summarize survey.csv -k 500", "too little text"),
        ("summarize survey.csv --text body", "Set --text to"),
        ("summarize survey.csv --sheet one", "--sheet does not apply"),
        ("summarize survey.csv --stop-words @missing.txt", "missing.txt"),
        ("summarize survey.csv --save-counts", "without --save"),
        ("diversity survey.csv -n 0", "-n must be"),
        ("diversity survey.csv -k 0", "-k must be"),
        ("apply survey.csv survey.csv", "not a divtopic file"),
    ],
)
def test_bad_input_gets_one_line(run, line, message):
    code, out, error = run(line)
    assert (code, out, error.count("\n")) == (1, "", 1)
    assert message in error


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("survey.csv --out survey.csv", "replace an input"),
        ("survey.csv --save link.csv", "replace an input"),
        (". --html report.html", "read as one"),
        ("survey.csv --html nowhere/report.html", "Make its folder"),
        ("survey.csv --save .", "is a folder"),
        ("survey.csv --out table.doc", ".xlsx"),
        ("survey.csv --out a.csv --topics ./a.csv", "both write"),
    ],
)
def test_bad_outputs_are_refused_before_reading(run, monkeypatch, arguments, message):
    os.link("survey.csv", "link.csv")
    monkeypatch.setattr(commands, "as_corpus", None)
    code, _, error = run(f"summarize {arguments}")
    assert code == 1 and message in error
    assert sorted(os.listdir()) == ["link.csv", "survey.csv"]


def test_ctrl_c_is_quiet(run, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(commands, "summarize", interrupted)
    assert run("summarize survey.csv --out d.csv") == (130, "", "divtopic: Stopped.\n")
    assert os.listdir() == ["survey.csv"]


def test_a_closed_pipe_is_quiet_and_files_are_whole():
    reader, writer = os.pipe()
    os.close(reader)
    with open("survey.csv") as survey:
        arguments = [*PROGRAM, "summarize", "-", "-k", "2", "--out", "d.csv"]
        done = subprocess.run(arguments, stdin=survey, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
    assert len(pd.read_csv("d.csv")) == 13


def test_help_loads_no_heavy_library():
    done = subprocess.run([PROGRAM[0], "-X", "importtime", *PROGRAM[1:], "summarize", "-h"], capture_output=True)
    assert b"--text COLUMN" in done.stdout
    assert b"divtopic.cli" in done.stderr and b"numpy" not in done.stderr


def test_files_that_were_not_read_are_mentioned(tmp_path, capsys):
    for name in ("a.txt", "b.pdf", "c.pdf"):
        (tmp_path / name).write_text("The navy needs ships.")
    assert cli.main(["summarize", str(tmp_path), "--json"]) == 0
    assert "b.pdf, c.pdf" in capsys.readouterr().err
    assert "b.pdf, c.pdf" in repr(divtopic.summarize(tmp_path))
