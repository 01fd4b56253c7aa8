"""Texts with known words, and short ways to look at what was counted."""

import json

import numpy as np

from divtopic import Corpus
from divtopic.text.tokens import tokenize
from divtopic.text.vocabulary import Vectorizer

SUBJECTS = [
    ["bus", "train", "ticket", "platform", "driver", "route", "fare", "station", "timetable", "tram"],
    ["doctor", "nurse", "clinic", "medicine", "appointment", "pharmacy", "ward", "surgeon", "vaccine", "dentist"],
    ["teacher", "pupil", "lesson", "homework", "classroom", "exam", "library", "playground", "uniform", "textbook"],
]
KNOWN = {word for subject in SUBJECTS for word in subject}
VECTORIZER = Vectorizer(["neural network", "café", "word1", "word2", "東京", "neural"], [("neural", "network")])


def answers(n=150, seed=0, subjects=SUBJECTS):
    random = np.random.default_rng(seed)
    frame = "the {} and the {} with a {} or {} for {}"
    return [frame.format(*random.choice(subjects[i % len(subjects)], 5, replace=False)) for i in range(n)]


def prose(n=300, seed=0):
    random = np.random.default_rng(seed)
    pieces = [f"word{i}" for i in range(200)] + ["neural network", "the", "of", "café,"] * 4
    return [" ".join(random.choice(pieces, 20)) for _ in range(n)]


def report(seed):
    return "\n\n".join("“" + ". ".join(answers(8, seed + n, [SUBJECTS[n % 3]])) + " café.”" for n in range(12))


def words(text, **options):
    tokens = tokenize([text], **options)
    return " ".join(tokens.words.at(tokens.ids))


def vocabulary(texts, **options):
    return set(Corpus.from_texts(texts, **options).vocabulary)


def row(corpus, number):
    counts = corpus.counts[number]
    return {corpus.vocabulary[column]: n for column, n in zip(counts.indices, counts.data, strict=True)}


def same(one, other):
    return one.vocabulary == other.vocabulary and (one.counts != other.counts).nnz == 0


def reloaded(encoder):
    return Vectorizer.from_dict(json.loads(json.dumps(encoder.to_dict())))
