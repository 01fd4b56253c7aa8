"""Stop words, and telling languages apart."""

import pytest

from divtopic import Corpus
from divtopic.text.languages import language_of, stop_list

from .samples import answers


@pytest.mark.parametrize(
    ("language", "content"),
    [
        ("ru", "дом работа люди человек"),
        ("es", "trabajo bueno cuenta"),
        ("fr", "gens cher"),
        ("id", "masalah bekerja"),
        ("tr", "iş çabuk"),
        ("de", "laut wissen"),
        ("it", "attesa"),
    ],
)
def test_stop_lists_hold_no_content_words(language, content):
    assert not stop_list(language) & set(content.split())


def test_stop_words():
    text = ["The computer system stores research information on the web in R"]
    assert Corpus.from_texts(text).vocabulary == ["computer", "information", "research", "stores", "system", "web"]
    chosen = Corpus.from_texts(text, stop_words=["Web"], keep_words=["R"]).vocabulary
    assert "r" in chosen and "web" not in chosen
    assert "the" in Corpus.from_texts(text, language=None).vocabulary
    german = Corpus.from_texts(
        ["Der Zug ist heute nicht mit uns nach Wien gefahren, weil es ein Recht auf Streik gibt."]
    )
    assert german.vocabulary == ["gefahren", "recht", "streik", "wien", "zug"]
    assert german.report.languages == ["de"]


def test_a_minority_language():
    german = [f"Der {noun} war nicht da und die Fahrt ist zu spät" for noun in ("Zug", "Bus", "Arzt", "Chef", "Koch")]
    texts = [f"{text} in the war" if i % 4 == 0 else text for i, text in enumerate(answers(200))] + german
    corpus = Corpus.from_texts(texts)
    assert corpus.report.languages == ["en", "de"]
    assert "war" in corpus.vocabulary and not {"der", "nicht", "und", "die"} & set(corpus.vocabulary)
    assert language_of(texts, ["en", "de"]).tolist() == [0] * 200 + [1] * 5
    assert Corpus.from_texts(german, encoder=Corpus.from_texts(answers()).encoder).report.languages == ["de"]
