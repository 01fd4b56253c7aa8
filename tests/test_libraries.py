"""One real use of each library, through the public names. `make test-lowest` runs these on its lowest versions."""

import gzip

import docx
import matplotlib
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from matplotlib.figure import Figure

import divtopic
from divtopic.text.embeddings import open_embedder

matplotlib.use("agg")
pytestmark = pytest.mark.filterwarnings("ignore:Port 8787 is already in use")
SUBJECTS = ["the parcel arrived late and crushed", "rude staff ignored my question", "fair prices and good value"]
TEXTS = [f"{SUBJECTS[row % 3]} in {'abcdefg'[row % 7] * 3}" for row in range(90)]
TABLE = pd.DataFrame({"text": TEXTS, "shop": ["Leeds", "York", "York"] * 27 + ["York", "Leeds", "Leeds"] * 3})


@pytest.fixture(scope="module")
def summary():
    return divtopic.summarize(TABLE, 3)


@pytest.mark.parametrize(
    ("language", "text", "n_words"),
    [
        ("pl", "paczka paczki", 1),
        ("cs", "zásilka zásilky", 1),
        ("zh", "电脑 電腦", 1),
        ("zh", "电脑手机", 2),
        ("th", "โรงเรียนอาหาร", 2),
    ],
)
def test_words_are_split_and_their_forms_joined(language, text, n_words):
    corpus = divtopic.Corpus.from_texts([text], language=language, min_documents=1)
    assert (len(corpus.vocabulary), corpus.lengths[0]) == (n_words, 2)


WRITERS = {
    "csv.gz": lambda path: path.write_bytes(gzip.compress(TABLE.to_csv(index=False).encode())),
    "csv": lambda path: TABLE.to_csv(path, index=False, encoding="utf-16"),
    "jsonl": lambda path: TABLE.to_json(path, orient="records", lines=True),
    "parquet": TABLE.to_parquet,
    "xlsx": lambda path: TABLE.to_excel(path, index=False),
}


@pytest.mark.parametrize("ending", WRITERS)
def test_a_table_is_read(ending, tmp_path):
    WRITERS[ending](path := tmp_path / f"answers.{ending}")
    corpus = divtopic.read_corpus(path)
    assert corpus.texts(range(90)) == TEXTS and corpus.metadata["shop"].tolist() == TABLE["shop"].tolist()


def test_documents_are_read(tmp_path):
    letter, page = docx.Document(), Figure()
    letter.add_paragraph(SUBJECTS[0])
    letter.save(tmp_path / "a.docx")
    page.text(0, 0.5, SUBJECTS[1])
    page.savefig(tmp_path / "b.pdf")
    assert [text.strip() for text in divtopic.read_corpus(tmp_path).texts([0, 1])] == SUBJECTS[:2]


def test_results_are_written(summary, tmp_path):
    summary.export(tmp_path / "results.xlsx")
    assert 90 in map(len, pd.read_excel(tmp_path / "results.xlsx", None, engine="openpyxl").values())
    summary.report(tmp_path / "report.html", by="shop")
    assert "Leeds" in (tmp_path / "report.html").read_text("utf-8")


def test_groups_are_compared(summary):
    effects = summary.effects("shop")
    assert (effects["low"] < effects["high"]).all() and (effects["p"] < 0.01).any()


def test_results_are_drawn(summary):
    summary.effects("shop").plot().figure.canvas.draw()
    assert summary.explore().summary.k == 3


def test_pyldavis_takes_a_summary(summary):
    pytest.importorskip("pyLDAvis")
    assert len(summary.to_pyldavis(lambda_step=0.5).topic_coordinates) == 3


def test_the_default_encoder_knows_what_is_alike():
    one, alike, other = open_embedder(True).encode(["late parcel", "the delivery was delayed", "rude staff"])
    assert one @ alike > one @ other + 0.1


def test_a_cluster_gives_the_same_topics(summary, tmp_path):
    TABLE.to_csv(tmp_path / "answers.csv", index=False)
    with Client(n_workers=2, processes=False, host="127.0.0.1", protocol="tcp", dashboard_address=None) as client:
        there = divtopic.summarize(tmp_path / "answers.csv", 3, client=client)
    assert np.array_equal(there.topic_word, summary.topic_word)
