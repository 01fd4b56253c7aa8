"""What recurs: boilerplate goes, phrases are joined, and answers stay."""

import numpy as np
import pytest

from divtopic import Corpus

from .samples import KNOWN, answers, prose, reloaded, row, vocabulary

NAMES = ["Ann Lee", "Bo Chen", "Émile de Wit", "Cy Novak"]


@pytest.mark.parametrize(
    "frame",
    [
        "Hi {1},\n\n{2}\n\nBest regards,\n{0}",
        "Dear {1},\r\n{2}\r\nYours sincerely\r\n\r\n{0}\r\nAcme Ltd",
        "{2}\n\nMit freundlichen Grüßen\n{0}",
        "{2}\n-- \n{0}\nhelpdesk",
        "Hi {1}, {2}. Thanks, {0}",
        "{2}. - {0}",
        "Agent: {2}\nCaller: {2}",
    ],
)
@pytest.mark.parametrize("share", [0.4, 1])
def test_greetings_signatures_and_speakers_go(frame, share):
    random = np.random.default_rng(0)
    texts = [
        frame.format(*random.choice(NAMES[:2], 2), text) if random.random() < share else text for text in answers()
    ]
    assert vocabulary(texts, language="en") == KNOWN


def test_the_speakers_of_one_interview_go():
    text = "\n".join(f"{NAMES[i % 2]}: {line}" for i, line in enumerate(answers(30)))
    assert vocabulary([text]) == KNOWN


def test_publishers_lines_go_whatever_the_year():
    notices = [
        "© {} Acme B.V. All rights reserved.",
        "© {}, Zenith Nature AG.",
        "Copyright © {} by the authors. Licensee Orbit.",
    ]
    texts = [f"{text}. {notices[i % 3].format(1980 + i % 45)}" for i, text in enumerate(answers())]
    assert vocabulary([*texts, "the bus. © 2001 Rare Press"]) == KNOWN


@pytest.mark.parametrize(
    "frame",
    [
        "{}. The food was great.",
        "The food was great, {}",
        "{}\nGreat food",
        "Food\n\n{}",
        "{}. - Food",
        "{}\n- food\n- wifi",
    ],
)
def test_what_many_people_say_stays(frame):
    texts = [frame.format(text) if i % 4 == 0 else text for i, text in enumerate(answers())]
    assert "food" in " ".join(vocabulary(texts))


def test_a_long_sentence_of_ordinary_words_stays():
    said = "The bus was late and the driver was rude to the nurse"
    texts = [
        f"{said}. {text}" if i % 4 == 0 else f"{text}, {['late', 'rude'][i % 2]}" for i, text in enumerate(answers())
    ]
    assert not Corpus.from_texts(texts).encoder.boilerplate


def test_an_opening_that_is_the_subject_stays():
    texts = [f"My season pass expired {text}" if i % 3 == 0 else text for i, text in enumerate(answers())]
    assert "expired" in " ".join(vocabulary(texts))


@pytest.mark.parametrize("between", ["\n\n", "\nOn 4 May, Bo wrote:\n"])
def test_a_form_letter_of_short_sentences_goes(between):
    letter = f"{between}> Thank you for contacting us. Your query was received.\n> We will reply shortly."
    assert vocabulary([text + letter * (i % 13 == 0) for i, text in enumerate(answers())]) == KNOWN


@pytest.mark.parametrize("colon", [": ", ":\n", ":** "])
def test_the_labels_of_a_form_go(colon):
    form = "Issue description: {}\nSteps to reproduce: {}\nDevice: {}".replace(": ", colon)
    texts = [form.format(text, i, text.split()[1]) if i % 5 == 0 else text for i, text in enumerate(answers())]
    corpus = Corpus.from_texts(texts)
    assert set(corpus.vocabulary) == KNOWN
    later = Corpus.from_texts(["Device: tram", "my device"], encoder=reloaded(corpus.encoder))
    assert row(later, 0) == {"tram": 1} and later.unknown.tolist() == [0, 1]


@pytest.mark.parametrize("lines", [1, 2])
def test_labels_that_people_choose_stay(lines):
    random, labels = np.random.default_rng(0), ["Parking", "Food", "Staff", "Noise"]
    texts = ["\n".join(f"{one}: {text}" for one in random.choice(labels, lines, replace=False)) for text in answers()]
    assert vocabulary(texts, phrases=False) >= {"parking", "food", "staff", "noise"}


def test_a_common_answer_is_not_boilerplate():
    answer = "Parking at the main site costs far too much"
    corpus = Corpus.from_texts([answer] * 40 + [f"{answer}. {text}" for text in answers(30, 1)] + answers())
    assert "parking" in row(corpus, 0) and "parking" in row(corpus, 40)


def test_copies_enter_the_vocabulary_and_footers_do_not():
    footer = ". Privileged material intended solely for the named recipient."
    texts = [text + footer * (i % 4 == 0) for i, text in enumerate(prose())]
    corpus = Corpus.from_texts(texts + [f"Buy cheap pills! http://spam.example/{i}" for i in range(50)])
    assert "pills" in corpus.vocabulary and "privileged" not in corpus.vocabulary
    assert corpus.repeated.sum() == 49 and corpus.report.removed == {"links": 50, "kinds of boilerplate": 1}


def test_formulaic_texts_are_not_taken_for_boilerplate():
    sentences = [f"The {animal} sleeps all day in a warm barn." for animal in ("cat", "dog", "cow", "hen")]
    corpus = Corpus.from_texts([f"{sentences[i % 4]} {sentences[i // 4 % 4]} Note {i}." for i in range(100)])
    assert {"cat", "dog"} <= set(corpus.vocabulary) and not corpus.empty.any()


def test_a_phrase_has_its_own_commonest_spelling():
    texts = [
        f"{text} in the {['United States', 'state', 'state', 'state', 'units'][i % 5]}"
        for i, text in enumerate(answers())
    ]
    assert vocabulary(texts) - KNOWN == {"united states", "state", "units"}


def test_negation():
    texts = ["It isn't very good", "not good", "not at all good", "good", "very good", "not cheap, good"]
    corpus = Corpus.from_texts(texts + answers())
    assert [row(corpus, n) for n in range(6)] == [{"not good": 1}] * 3 + [{"good": 1}] * 3
