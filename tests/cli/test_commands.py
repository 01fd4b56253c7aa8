"""The command line, as it is typed."""

import inspect
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import nullcontext
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import divtopic
from divtopic import cli
from divtopic.analysis import model_names
from divtopic.cli import OPTIONS, commands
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
    assert [topic["share"] for topic in fitted["topics"][:2]] == divtopic.summarize(
        "survey.csv", 2
    ).prevalence().share.tolist()
    assert fitted["documents"][7]["id"] == "007"
    assert json.loads(run("apply m survey.csv --json")[1])["documents"] == fitted["documents"]
    assert "2 themes in 13 documents" in run("apply m survey.csv")[1]


def test_diversity_ranks_the_mixed_answer_first_and_prints_safely(run, survey):
    rng = np.random.default_rng(0)
    subjects = [[f"{stem}{a}{b}k" for a in "bcdfg" for b in "aiou"] for stem in ("nav", "tax", "law", "far")]
    pure = [" ".join(rng.choice(words, 30)) + "." for words in subjects * 20]
    table = pd.DataFrame({"id": [*range(80), survey.id[12]], "answer": [*pure, f"{pure[0]}\n\n{pure[1]}"]})
    table.to_csv("survey.csv", index=False)
    code, out, _ = run("diversity survey.csv -k 4 -n 1 --out scores.csv --with-text --save m")
    assert code == 0 and "red [31m id" in out and "\x1b" not in out
    written = pd.read_csv("scores.csv")
    assert written["diversity"].idxmax() == 80 and written["text"].tolist() == table.answer.tolist()
    assert run("apply m survey.csv -n 1")[1] == out


def test_every_reading_option_has_a_flag():
    keywords = {*inspect.signature(divtopic.read_corpus).parameters, *(field.name for field in fields(Settings))}
    assert keywords - set(OPTIONS) == {"path", "options", "tokenizer"}


def test_the_flag_that_an_error_names_puts_it_right(run, survey):
    survey.to_csv("windows.csv", index=False, sep=";", encoding="cp1252")
    assert "--encoding 'cp1252'" in run("summarize windows.csv -k 2 --encoding utf-8")[2]
    assert run("summarize windows.csv -k 2 --json --encoding cp1252") == run("summarize survey.csv -k 2 --json")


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
        ("summarize survey.csv --name Pay", "--name 0=Parking"),
        ("summarize survey.csv --by team", "needs a column"),
        ("summarize survey.csv --controls team", "without --by"),
        ("summarize survey.csv --where id", "--where must be"),
        ("summarize survey.csv --where id=none", "No row meets the conditions in --where"),
        ("summarize survey.csv --where answer>3", "both must be numbers"),
        ("summarize survey.csv --codebook missing.csv", "no codebook file"),
        ("summarize survey.csv --weights w", "needs a column"),
        ("summarize survey.csv --min-group 3", "without --html"),
        ("summarize survey.csv --name-with m", "without --server"),
        ("summarize survey.csv --to-audit 5", "without --coding-sheet"),
        ("summarize survey.csv --coding-sheet s.csv --to-audit 0", "--to-audit must be"),
        ("summarize survey.csv --coding-sheet s.csv --to-audit 5 --to-review 5", "not both"),
        ("summarize survey.csv --teach missing.csv", "no coding sheet"),
        ("summarize survey.csv -k 2 --accuracy a.csv", "documents of --to-audit"),
        ("summarize survey.csv --split =2", "--split 0"),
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
    assert "b.pdf, c.pdf" in " ".join(repr(divtopic.summarize(tmp_path)).split())


@pytest.fixture
def tickets():
    """Team a writes of the sea and team b of money, but for every fifth row."""
    rng = np.random.default_rng(0)
    subjects = [(SEA, MONEY)[(row % 2) ^ (row % 5 == 0)] for row in range(120)]
    table = pd.DataFrame({"Q1": [", ".join(rng.choice(words, 4, replace=False)) for words in subjects]})
    table = table.assign(Notes="We rang them back at once", team=["a", "b"] * 60, stars=np.arange(120) % 5 + 1)
    table = table.assign(sent=[f"01/{row % 12 + 1:02}/2024" for row in range(120)], nr=np.arange(120) + 500)
    table.to_csv("tickets.csv", index=False)
    return table


def test_effects_are_those_of_python(run, tickets):
    code, out, _ = run("summarize tickets.csv -k 2 --by TEAM --by stars --controls stars --effects e.csv")
    expected = divtopic.summarize("tickets.csv", 2).effects("team", controls="stars")
    written = pd.read_csv("e.csv")
    assert code == 0 and " ".join(expected.sentences[0].split()) in " ".join(out.split())
    assert written.by.unique().tolist() == ["team", "stars"]
    assert np.allclose(written.query("by == 'team'").estimate, expected.estimate)


def test_columns_and_dates_are_asked_about_before_the_fit(run, tickets, monkeypatch):
    assert run("summarize tickets.csv -k 2 --by sent --day-first")[0] == 0
    monkeypatch.setattr(commands, "summarize", None)
    assert "Set --by to one of" in run("summarize tickets.csv --by taem")[2]
    assert "--day-first if the day comes first, or with --month-first" in run("summarize tickets.csv --by sent")[2]


def test_filtered_rows_keep_their_place_and_their_text(run, tickets):
    code, out, _ = run("summarize tickets.csv -k 2 --where team=b --where stars<=2 --out d.csv --with-text")
    expected, written = tickets.query("team == 'b' and stars <= 2"), pd.read_csv("d.csv")
    assert code == 0 and "Skipped 96 filtered rows" in " ".join(out.split())
    assert written.id.tolist() == [f"Row {row + 2}" for row in expected.index]
    assert written.text.tolist() == expected.Q1.tolist()


def test_apply_remembers_columns_and_names_and_the_filter(run, tickets):
    tickets.assign(Notes=tickets.Q1[::-1].to_numpy()).to_csv("two.csv", index=False, encoding="utf-16")
    run("summarize two.csv --encoding utf-16 --text Q1 --ids nr --where stars>1 -k 2 --name 0=First --save m")
    assert run("apply m two.csv --name 1=Second --save m --html r.html")[0] == 0
    assert len(json.loads(run("apply m two.csv --json")[1])["documents"]) == (tickets.stars > 1).sum()
    found = json.loads(run("apply m two.csv --json --with-text --where=")[1])
    assert [topic["label"] for topic in found["topics"][:2]] == ["First", "Second"]
    assert [(row["id"], row["text"]) for row in found["documents"]] == list(
        zip(tickets.nr.astype(str), tickets.Q1, strict=True)
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
def test_sigterm_removes_the_copy_of_standard_input(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*PROGRAM, "summarize", "-"], env=os.environ | {"TMPDIR": str(scratch)}, **pipes) as process:
        while process.poll() is None and not list(scratch.glob("*/standard input")):
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
        assert (process.wait(), process.stderr.read()) == (-signal.SIGTERM, b"")
    assert not list(scratch.iterdir())


def test_printing_a_summary_loads_no_heavy_library():
    script = "import sys, divtopic.cli; divtopic.cli.main(); print(*sys.modules)"
    done = subprocess.run([PROGRAM[0], "-c", script, "summarize", "survey.csv"], capture_output=True, text=True)
    assert "Read 13 rows of survey.csv, column 'answer'" in done.stdout
    assert not {"pandas", "sklearn", "matplotlib"} & set(done.stdout.split())


def test_a_codebook_from_a_file(run, tickets):
    pd.DataFrame([["Money", "taxes, debt"], ["Sea", "navy"], ["Sea", "ships"]]).to_csv(
        "codes.csv", header=False, index=False
    )
    found = json.loads(run("summarize tickets.csv -k 2 --codebook codes.csv --json")[1])
    assert [topic["label"] for topic in found["topics"][:2]] == ["Money", "Sea"]
    assert [row["label"] == "Sea" for row in found["documents"]] == [text.split(",")[0] in SEA for text in tickets.Q1]


def test_update_adds_the_new_theme_and_saves_it(run, tickets):
    rng, clinic = np.random.default_rng(0), ["doctor", "nurse", "clinic", "vaccine", "dentist", "ward"]
    new = [", ".join(rng.choice(clinic, 4, replace=False)) for _ in range(60)]
    pd.DataFrame({"Q1": [*tickets.Q1, *new]}).to_csv("next.csv", index=False)
    run("summarize tickets.csv -k 2 --name 0=Old --save m")
    assert run("apply m next.csv --update --save m --topics t.csv")[0] == 0
    updated, table = divtopic.load("m"), pd.read_csv("t.csv")
    assert updated.k == 3 and updated.names[0] == "Old" and set(updated.top_words(3)[2]) <= set(clinic)
    assert table.documents[2] == 60 and not table.share_in_fit[2] > 0


def test_vectors_from_a_file(run, tickets):
    np.save("v.npy", np.array([[text.split(",")[0] in SEA, 0.5] for text in tickets.Q1]))
    found = json.loads(run("summarize tickets.csv -k 2 --embeddings v.npy --json")[1])
    expected = divtopic.summarize("tickets.csv", 2, embeddings=np.load("v.npy"))
    assert [topic["share"] for topic in found["topics"][:2]] == expected.prevalence().share.tolist()


def test_diversity_calls_a_document_without_an_id_by_its_row_in_the_file(run):
    texts = [" ".join(np.random.default_rng(row).choice((SEA, MONEY)[row % 2], 12)) for row in range(80)]
    pd.DataFrame({"text": [*texts, f"{' '.join(SEA)}. {' '.join(MONEY)}."]}).to_csv("plain.csv", index=False)
    code, out, _ = run("diversity plain.csv -n 1 --out scores.csv")
    assert code == 0 and "\nRow 82: " in out
    assert pd.read_csv("scores.csv")["file_row"].tolist() == list(range(2, 83))


def test_apply_changes_the_number_of_topics_and_keeps_the_names(run):
    assert run("summarize survey.csv -k 2 --name 0=First --save m")[0] == 0
    assert run("apply m survey.csv -k 1 --save one")[0] == 0
    (label,) = divtopic.load("one").labels
    assert "First" in label


def test_apply_remembers_the_sheet_and_the_order_of_day_and_month(survey):
    table = survey[:12].assign(sent="03/04/2024")
    with pd.ExcelWriter("book.xlsx") as book:
        table[:4].to_excel(book, sheet_name="Shown", index=False)
        table.to_excel(book, sheet_name="Raw", index=False)
        book.sheets["Raw"].sheet_state = "hidden"
    divtopic.summarize("book.xlsx", k=2, sheet="Raw", dayfirst=True).save("m")
    table.to_csv("next.csv", index=False)
    for data in ("book.xlsx", "next.csv", table):
        sent = divtopic.load("m").apply(data).metadata["sent"]
        assert sent.tolist() == [pd.Timestamp("2024-04-03")] * 12


def test_weights_non_answers_and_drivers_are_those_of_python(run, tickets):
    tickets.assign(Q1=["skip me", *tickets.Q1[1:]]).to_csv("tickets.csv", index=False)
    Path("skips.txt").write_text("skip me\n")
    line = "summarize tickets.csv -k 2 --weights NR --non-answers @skips.txt --rating stars --controls team"
    code, out, _ = run(f"{line} --topics t.csv --drivers d.csv --quotes q.csv --html r.html --min-group 3 --save m")
    expected = divtopic.summarize("tickets.csv", 2, weights="nr", non_answers=["skip me"])
    assert code == 0 and out.startswith(repr(expected)) and "What drives stars" in out
    topics, figure = pd.read_csv("t.csv"), ["documents", "base", "share", "low", "high"]
    assert topics.base[0] == 119 and np.allclose(topics[figure][:2], expected.prevalence()[figure])
    assert np.allclose(pd.read_csv("d.csv").estimate, expected.drivers("stars", "team").estimate)
    assert pd.read_csv("q.csv").quote.tolist() == expected.quotes().quote.tolist()
    assert "weighted" in run("apply m tickets.csv")[1] and "weighted" not in run("apply m tickets.csv --no-weights")[1]
    assert list(json.loads(run(f"{line} --json")[1])) == ["topics", "subthemes", "drivers", "documents"]


def test_teaching_and_auditing_a_saved_summary_make_no_new_batch(run, tickets):
    def fill(name, **cells):
        pd.read_csv(name).assign(checked="x", **cells).to_csv(name, index=False)

    run("summarize tickets.csv -k 2 --name 0=First --batch May --save m --coding-sheet review.csv --to-review 5")
    fill("review.csv", themes="none")
    assert "not drawn at random" in run("apply m tickets.csv --audit review.csv")[2]
    assert "replace an input" in run("apply m tickets.csv --teach review.csv --out review.csv")[2]
    assert run("apply m tickets.csv --teach review.csv --save m --coding-sheet audit.csv --to-audit 40")[0] == 0
    fill("audit.csv")
    code, out, _ = run("apply m tickets.csv --audit audit.csv --accuracy a.csv --save m")
    expected = divtopic.summarize("tickets.csv", 2).name({0: "First"}).teach("review.csv").audit("audit.csv")
    assert code == 0 and "Audited share" in out and "moved" not in out
    figures = ["precision", "recall", "share", "low", "high"]
    assert np.allclose(pd.read_csv("a.csv")[figures], expected.accuracy()[figures])
    assert "Audited share" in run("show m --accuracy shown.csv")[1]
    assert pd.read_csv("shown.csv").equals(pd.read_csv("a.csv")) and "accuracy" in json.loads(run("show m --json")[1])

    tickets[:80].to_csv("june.csv", index=False)
    assert "another batch" in run("apply m june.csv --teach review.csv")[2]
    run("apply m june.csv --batch June --save m")
    assert run("show m --history h.csv --subthemes s.csv --out all.xlsx")[0] == 0
    history = pd.read_csv("h.csv")
    assert history.batch.tolist() == ["May", "May", "June", "June"]
    assert np.allclose(history.share[:2], expected.prevalence().share)


def test_splits_and_moves_are_those_of_python(run, tickets):
    whole = divtopic.summarize("tickets.csv", 1)
    for flags, expected in (("--split 0=2", whole.split(0, 2)), ("--move 1", whole.move(1))):
        assert run(f"summarize tickets.csv -k 1 {flags} --save m")[0] == 0
        assert expected.k == 2 and np.array_equal(divtopic.load("m").mentions, expected.mentions)


def test_a_language_model_gets_the_prompts_that_were_shown(run, tickets, monkeypatch):
    sent = []

    def model(prompt):
        sent.append(prompt)
        return '{"name": "Named", "description": "A theme."}' if len(sent) == 1 else "No."

    monkeypatch.setattr(model_names, "_connected", lambda *_: nullcontext(model))
    line = "summarize tickets.csv -k 2 --name-with small --server unused --prompt-quotes 1"
    shown = run(f"{line} --show-prompts")[1]
    assert not sent
    _, out, error = run(f"{line} --json")
    assert len(sent) == 2 and all(prompt in shown for prompt in sent) and "theme 1 stays as it was" in error
    assert [json.loads(out)["topics"][0][name] for name in ("label", "description")] == ["Named", "A theme."]


def test_messages_speak_of_themes():
    shown = " ".join(str(option.details.get(part)) for option in OPTIONS.values() for part in ("help", "metavar"))
    assert "topic" not in shown.lower().replace("divtopic", "")
