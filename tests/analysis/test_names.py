"""Phrases as names: whose words they may be, and that no two are alike."""

from types import SimpleNamespace

import numpy as np
import pytest

from divtopic import Corpus
from divtopic.analysis.names import SampleTokens, ThemeTexts, name_themes, phrase_labels, sample_of
from divtopic.text.embeddings import embed, open_embedder
from divtopic.text.vocabulary import Grammar

OTHER = ["The cold soup again", "Such cold soup today"]
WORDS = [["first", "second", "third", "fourth"], ["soup"]]


def named(texts, others=OTHER, authors=None, language="en", ignored=(), **options):
    themes = np.repeat([0, 1], [len(texts), len(others)])
    tokens = SampleTokens([*texts, *others], Grammar([language], [language], ignored=list(ignored)))
    sample = ThemeTexts(tokens, np.arange(len(themes)) if authors is None else np.array(authors), themes)
    return name_themes(sample, 2, **options)


@pytest.mark.parametrize(
    ("language", "texts", "name"),
    [
        ("en", ["Lost my luggage", "You lost my\tluggage again", "Who lost my luggage?"], "lost my luggage"),
        ("en", ["The ATM fee is high", "Why an ATM fee?", "an atm fee"], "ATM fee"),
        ("en", ["I cannot top up", "How to top up?", "My top up"], "top up"),
        ("en", ["It is not working", "Still not working", "Why is this not working"], "not working"),
        ("de", ["Die Preise für Strom sind zu hoch", "Wer senkt die Preise für Strom?"], "Preise für Strom"),
        ("fr", ["Le prix de l'essence monte", "Baissez le prix de l'essence"], "prix de l'essence"),
        ("zh", ["我觉得快递速度太慢了", "你们的快递速度需要提高", "快递速度让人失望"], "快递速度"),
    ],
)
def test_a_name_is_as_people_wrote_it(language, texts, name):
    assert named(texts, language=language)[0] == name


def test_one_persons_words_are_never_a_name():
    letter = "My neighbour poisoned the cat. Call the police"
    assert named([letter] * 5)[0] == ""
    assert named([f"{word}. My neighbour poisoned the cat" for word in ("Oak", "Elm", "Ash")])[0] == ""
    assert named(["a poisoned cat", "the poisoned cat"], authors=[7, 7, 1, 2])[0] == ""
    assert named(["gas prices"] * 2)[0] == "gas prices"


@pytest.mark.parametrize("detail", ["07700 900456", "desk@example.org", "tel5550100123", "https://example.org/help"])
def test_a_name_holds_no_contact_detail(detail):
    assert named([f"{word} ring {detail} helpline" for word in ("Oak", "Elm", "Ash")])[0] in (
        "ring, helpline",
        "helpline, ring",
    )


def test_the_users_stop_words_stay_out():
    assert named(["Acme loans are dear", "Two more Acme loans"], ignored=["acme"])[0] == "loans"


def test_siblings_contrast_and_never_repeat():
    first = ["dispute my credit report", "I dispute my credit report", "the credit report"]
    second = ["freeze the credit report", "do freeze the credit report", "a credit report"]
    assert named(first, second) == ["dispute my credit report", "freeze the credit report"]
    assert len(set(named(first, first))) == 2


def test_taken_names_are_avoided():
    assert named(["gas prices"] * 2, taken=["Gas Prices"], wanted=[0]) != ["gas prices"]
    labels = phrase_labels(mentioning_both(["Oak tree. Elm bark."]), [0, 1], ["First, second, third", "Soup"])
    assert labels == ["first, second, third, fourth", "soup (2)"]
    assert named([], []) == ["", ""]


def test_a_name_is_in_the_language_of_most_of_its_texts():
    english = [f"{word} says that the bread was {how}" for word, how in zip("ABCD", ["old", "dry"] * 2, strict=True)]
    german = [f"Das ist ein altes hartes Brot {when}" for when in ("heute", "gewesen", "geworden")]
    others, grammar = ["Fresh bread, cold soup", "Warm bread, the cold soup"], Grammar(["en", "de"], ["en", "de"])
    for texts, word in ([*english, *german], "bread"), ([*english[:2], *german, "Brot", "Brot"], "Brot"):
        sample = ThemeTexts(SampleTokens([*texts, *others], grammar), np.arange(9), np.repeat([0, 1], [7, 2]))
        name = name_themes(sample, 2)[0]
        assert word in name and ("bread" in name) != ("Brot" in name)


class Letters:
    """An encoder that knows only how often a text says "tooth" and "soup"."""

    def encode(self, texts):
        return [[text.count("tooth"), text.count("soup"), 0.1] for text in texts]


def test_meaning_chooses_among_the_phrases():
    texts = (
        [f"tooth{word}: Tuesday clinic" for word in ("Oak", "Elm", "Ash", "Yew", "Fir")] + ["tooth clinic"] * 2 + OTHER
    )
    embedder = open_embedder(Letters())
    sample = ThemeTexts(SampleTokens(texts, Grammar()), np.arange(9), np.repeat([0, 1], [7, 2]), embedder.encode(texts))
    assert name_themes(sample, 2)[0] == "Tuesday clinic"
    assert name_themes(sample, 2, embedder=embedder)[0] == "tooth clinic"


def mentioning_both(texts, level="segments"):
    """An assignment in which each text's first clause is of theme 0, and its second of theme 1."""
    corpus, embedder, _ = embed(Corpus.from_texts(texts, min_documents=1), Letters(), level=level)
    rows, spans = corpus.segments.rows, corpus.segments.spans
    evidence = SimpleNamespace(rows=rows, topics=np.arange(len(rows)) % 2, spans_at=spans.__getitem__)
    topics = SimpleNamespace(embedder=embedder, encoder=corpus.encoder, level="segments")
    known = {"corpus": corpus, "evidence": evidence, "topics": topics, "main_topic": 0 * rows, "parent": None}
    known |= {"groups": WORDS, "known": {}, "parents_of": lambda _: [0, 1]}
    assignment = SimpleNamespace(**known, edited=lambda groups: SimpleNamespace(top_words=lambda _: groups))
    assignment.subthemes = assignment
    return assignment


def test_a_summary_is_named_from_a_bounded_sample_of_its_mentions(monkeypatch):
    monkeypatch.setattr("divtopic.analysis.names.MOST_TEXTS", 4)
    texts = [
        f"My broken tooth in {place}. The cold soup at {place}." for place in "Oslo Lima Rome Bern Kyiv Doha".split()
    ]
    sample = sample_of(mentioning_both(texts))
    assert sample.themes.tolist() == sample.vectors.argmax(axis=1).tolist() == [0] * 4 + [1] * 4
    assert phrase_labels(mentioning_both(texts), [1, 0]) == ["cold soup", "broken tooth"]
    assert len(sample_of(mentioning_both(texts, "passages")).vectors) == 8


def test_the_short_clauses_of_a_pasted_letter_have_one_author():
    assert phrase_labels(mentioning_both(["My broken tooth. The cold soup."] * 5), [0]) == ["first, second, third"]


@pytest.mark.parametrize(("language", "denial"), [("en", "no"), ("en", "no visible"), ("de", "kein")])
def test_what_people_deny_does_not_name_their_theme(language, denial):
    texts = [f"{denial} damage reported"] * 12 + ["wing damage reported", "nose damage reported"]
    assert named(texts, language=language)[0].startswith(denial)
