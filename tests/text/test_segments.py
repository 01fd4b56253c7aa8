"""Clauses, passages, sentences, and answers that say nothing."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from divtopic import Corpus
from divtopic.text.segments import sentences

from .samples import VECTORIZER, answers, prose, reloaded, report


def cut(text, **options):
    return list(Corpus.from_texts([text], **options).segments.texts)


@pytest.mark.parametrize(
    "marked",
    [
        "The pasta was lovely,| but the waiter ignored us.",
        "not good, really.| However, cheap",
        "food/|service;| wifi| and parking",
        "Dr. Lee paid 1,200.50 on 12/03/2024 w/o a receipt",
        "see example.com/a/b for J. Smith's fig. 2",
        "Bad.| Food cold!|Staff rude",
        "“Lovely view.”| (Noisy street.)",
        "the bus that leaves the station at noon is always late for\nthe train",
        "the bus that leaves the station at noon is always late|\nThe driver is rude",
        "dessert is a joke...|avoid",
        "late bus|\nrude driver",
        "the bus that leaves the station at noon is always late|\n- rude driver",
        "noisy rooms|\u00a0although clean",
        "东西很好，|但是物流太慢。|“客服不错”",
    ],
)
def test_where_clauses_end(marked):
    assert cut(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_a_link_is_not_cut_even_if_it_is_kept():
    assert len(cut("see https://example.com/docs/start today", clean=False)) == 1


def test_joining_words_are_those_of_the_corpus_languages():
    text = "comida rica y servicio lento"
    assert cut(text, language="es") == ["comida rica", "y servicio lento"] and cut(text, language="en") == [text]
    assert cut("bus and tram", keep_words=["and"]) == ["bus and tram"]


def test_no_phrase_spans_two_segments():
    corpus = Corpus.from_texts([f"{text} neural network" for text in prose(30)] + ["tea " + "neural network " * 600])
    over = Corpus.from_texts(list(corpus.segments.texts), encoder=corpus.encoder)
    assert (over.counts != corpus.segments.counts).nnz == 0


PIECES = [
    "café",
    "word1",
    "東京",
    "gnocchi",
    " and ",
    "the",
    " ",
    "\u3000",
    "\n",
    ".",
    ",",
    "/",
    "<b>",
    "👍",
    "\ud83d",
    "n/a",
]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=1, max_size=4))
def test_segments_cover_their_documents(texts):
    corpus = Corpus.from_texts(texts, encoder=VECTORIZER, n_jobs=1)
    segments = corpus.segments
    for number, text in enumerate(texts):
        own = np.flatnonzero(segments.rows == number)
        parts = [text[start:end] for start, end in segments.spans[own]]
        assert (
            parts
            and all(part == part.strip() for part in parts)
            and "".join("".join(parts).split()) == "".join(text.split())
        )
        assert (segments.counts[own].sum(axis=0) == corpus.counts[number]).all()
        assert segments.unknown[own].sum() == corpus.unknown[number]


NOTHING = """|  |-|...|?|N/A|n.a.|NA|idk
|No comment.|no comments, thanks|Nothing to add|Nothing at this time|Not provided|NONE
|don’t know|No, nothing|I don't really know|Not applicable|prefer not to say
|k.A.|Keine Angabe|Weiß ich nicht|nichts|R.A.S.|Rien à signaler
|Je ne sais pas|Sin comentarios|No sé|NS/NC|Ninguno|non so|n.v.t.|Нет|特になし""".split("|")
SOMETHING = """No comment from my manager|no time|Nothing works|none of the lifts|They don't know
|no parking|the|zzyzx|42|👍|:)|Yes|Keine Parkplätze|Rien ne marche|nada funciona
|nanny|nonna|banana|no pass|https://a.org""".split("|")


def test_answers_that_say_nothing():
    corpus = Corpus.from_texts([*NOTHING * 3, *SOMETHING, *answers()])
    silent = 3 * len(NOTHING)
    assert [text for text, says in zip(NOTHING, corpus.answered, strict=False) if says] == []
    assert [text for text, says in zip(SOMETHING, corpus.answered[silent:], strict=False) if not says] == []
    assert not corpus.counts[:silent].nnz and not corpus.unknown[:silent].any()
    assert corpus.encoder == Corpus.from_texts([*SOMETHING, *answers()]).encoder


@pytest.mark.parametrize(
    ("option", "expected"),
    [(["See above", "c++ (?)"], [0, 0, 0, 0, 1]), (False, [1, 1, 1, 0, 1]), (None, [1, 1, 0, 0, 1])],
)
@pytest.mark.parametrize("tokenizer", [None, str.split])
def test_the_users_own_non_answers_are_saved(option, expected, tokenizer):
    texts = ["see ABOVE.", "C++", "idk", " ", "see above the bus"]
    corpus = Corpus.from_texts(texts, non_answers=option, tokenizer=tokenizer)
    later = Corpus.from_texts(texts, encoder=reloaded(corpus.encoder), tokenizer=tokenizer)
    assert corpus.answered.tolist() == later.answered.tolist() == expected


def test_long_documents_are_cut_at_paragraphs():
    texts = ["A bus.", "", report(0), "東京 " + report(50), " ".join(answers(100)), "A tram."]
    corpus = Corpus.from_texts(texts)
    passages = corpus.passages
    assert np.bincount(passages.rows).tolist() == [1, 1, 12, 12, 7, 1]
    assert [text.strip() for text in passages.texts[2:14]] == texts[2].split("\n\n")
    assert (Corpus.from_texts(list(passages.texts), encoder=corpus.encoder).counts != passages.counts).nnz == 0
    assert np.array_equal(np.add.reduceat(passages.counts.toarray(), [0, 1, 2, 14, 26, 33]), corpus.counts.toarray())
    assert not Corpus.from_texts(answers()).has_passages


def test_sentences_cover_the_text():
    text = " Dr. Lee left. (Why?) 東京だ。大学だ\n\nThe end "
    assert [text[start:end] for start, end in sentences(text)] == [
        "Dr. Lee left.",
        "(Why?)",
        "東京だ。",
        "大学だ",
        "The end",
    ]
    assert sentences("") == sentences(" \n") == []
