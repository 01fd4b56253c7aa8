"""What is prose and what is furniture; a word's forms; languages; passages; what a saved encoder knows."""

import json
import re
from collections import Counter
from itertools import product

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from divtopic import Corpus, InputError
from divtopic.text import counting, counting as chunks
from divtopic.text.cleaning import clean
from divtopic.text.vocabulary import Vectorizer
from divtopic.text.languages import language_of
from divtopic.text.languages import stop_list
from divtopic.text.segments import sentences
from divtopic.text.tokens import tokenize

SUBJECTS = [
    ["bus", "train", "ticket", "platform", "driver", "route", "fare", "station", "timetable", "tram"],
    ["doctor", "nurse", "clinic", "medicine", "appointment", "pharmacy", "ward", "surgeon", "vaccine", "dentist"],
    ["teacher", "pupil", "lesson", "homework", "classroom", "exam", "library", "playground", "uniform", "textbook"],
]
KNOWN = {word for subject in SUBJECTS for word in subject}


def answers(n=150, seed=0, subjects=SUBJECTS):
    random = np.random.default_rng(seed)
    frame = "the {} and the {} with a {} or {} for {}"
    return [frame.format(*random.choice(subjects[i % len(subjects)], 5, replace=False)) for i in range(n)]


def words(text, **options):
    tokens = tokenize([text], **options)
    return " ".join(tokens.words.strings[i] for i in tokens.ids)


def vocabulary(texts, **options):
    return set(Corpus.from_texts(texts, **options).vocabulary)


def row(corpus, number):
    counts = corpus.counts[number]
    return {corpus.vocabulary[column]: n for column, n in zip(counts.indices, counts.data, strict=True)}


def reloaded(encoder):
    return Vectorizer.from_dict(json.loads(json.dumps(encoder.to_dict())))


@pytest.mark.parametrize(
    "text",
    [
        "Kind staff\n--\nParking is dreadful",
        "Kind staff\n-- \nParking is dreadful",
        "Kind staff\n--\nGreat Service",
        "Paid 20$, order_id 7 came broken, lost 30$",
        "Paid 20$ for x=1 broken mugs and 30$ more",
        "$5 refund_pending but broken again $ sigh",
        "$20 shipping 30$",
        "$AAPL $TSLA and US$40/month",
        "花了20$东西坏了又花30$",
        r"saved in C:\temp\notes\reports and \\server\names",
        r"buyers\traders and docs\templates\reports",
        "Am Montag um 10:32 schrieb ich wegen der Erstattung",
        r"open D:\new folder",
        r"the dwindling\band of\traders, either\or",
        "meet@noon or 5 @ 3 pounds",
        "node.js/react and asp.net/mvc and/or good.bad",
        "late.Comfortable seats.Me too.Be there",
        "bus,train,ticket,platform,driver,route,fare,station,timetable,2",
        "Good value\n\nGreat Service",
        "Dear friends have moved away",
        "High prices, rude staff",
        "Hello is all they say",
        "Best\nprice in town",
        "Too slow.\nFree Parking",
        "We need:\n- Free Parking",
        "Worst part? - Parking",
        "Parking: dreadful\nFood: fine\nStaff: kind",
        "Parking: dreadful\nParking: dear",
        "Thanks to Maria for the refund",
        "From: London\nTo: Paris\nwas late",
        "Date: today\nThe manager wrote:\nno refunds",
        "pre-\nand post-war, well-\nknown, state-of-the-\nart, Anglo-\nSaxon",
        "a < b and c > d, I <3 tea & cake; really",
    ],
)
def test_cleaning_takes_no_prose(text):
    assert words(text) == words(text, clean=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"late\nrefund me\r\nnow\n\tplease", "late refund me now please"),
        (r"late\r\nrude\tcold\rdamp", "late rude cold damp"),
        (r"the \text{mass} of \nu and \nabla", "the mass of and"),
        (r"caf\u00e9 isn\u2019t\nopen \ud83d\ude00", "café isn't open"),
        ("RT @bo: RT helps, ART @bo", "rt helps art"),
        ("late_x000D_\nrefund [cid:image001.png@01D9.4C5D] mailto:bo@a.org\nGet Outlook for iOS", "late refund"),
        ("oui\nLe lun. 4 mars 2024 à 10:32, Bo Li <b@a.fr> a écrit :\n> thé", "oui thé"),
        ("Am 04.03.2024 um 10:32 schrieb Bo Li:\r\n> Tee", "tee"),
        ("@Acme_Air: late (@Zoë) .@bo", "late"),
        ("see t.co/aB1 bit.ly/x youtu.be/x pic.twitter.com/a9 shop.example.co.uk/a?b=c now", "see now"),
        ("Booking.com and help.example.org or WWW.A.NET", "booking and or"),
        ("mail josé.garcía@correo.es or иван@почта.рф now", "mail or now"),
        ("请看https://a.org/b然后", "请 看 然后"),
        ("Dear Mr. O'Brien,\nrefund\nYours sincerely,\n\nÉmile de Wit\nAcme Ltd | +44 (0)20 7946\n", "refund"),
        ("Ann Lee,\n\nrefund\n\nBo Li", "refund"),
        ("Hi Ann,\nrefund\n-Bo", "refund"),
        ("Hello team,\nrefund.\nBo Li", "refund"),
        ("refund! — Bo Li", "refund"),
        ("[10:31] Agent Bo Li: tea?\n[10:32] Customer: yes", "tea yes"),
        ("refund\n    Thanks,\n    Bo Li", "refund"),
        ("Agent: tea?\nBo Li: yes\nplease\n[00:12] Agent: milk: cold\nSpeaker 2: no", "tea yes please milk cold no"),
        ("Hi Ann,\n\nrefund\n\nThanks,\nBo Li\nAcme Ltd", "refund"),
        ("Hi Ann, refund please. Thanks, Bo Li", "refund please"),
        ("hi ann,\r\nrefund\r\nBest Regards\r\nBo\r\n\r\nSent from my iPhone", "refund"),
        ("Thanks,\nBo\nParking is dreadful", "parking is dreadful"),
        ("Thanks\nPARKING IS DREADFUL", "parking is dreadful"),
        (
            "yes\n\nOn Mon, 4 Mar 2024 at 09:12, Ann Lee <a@b.org>\nwrote:\n> Hi Bo,\n> tea?\n> Cheers,\n> Ann",
            "yes tea",
        ),
        ("ja\nVon: Ann Lee\nGesendet: Montag\nAn: Bo\nBetreff: AW: Tee", "ja tee"),
        (
            "---------- Forwarded message ---------\nFrom: Ann\nDate: Monday\nSubject: tea\nTo: Bo\nCc: Cy\n\nmilk",
            "tea milk",
        ),
        (r"Hi Ann,\n\nrefund\n\nKind regards,\nBo", "refund"),
        ("appoint-\r\n  ment, Ver-\nspätung, при-\nмер, soft\xad\nware", "appointment verspätung пример software"),
        (r"so $x$ and $$\int f\,dx$$ or $ a^2 $ in H$_2$O", "so and or in h o"),
    ],
)
def test_furniture_goes(text, expected):
    assert words(text) == expected


PIECES = [
    "é",
    "東",
    "👍",
    "$",
    "x",
    "\\",
    "n",
    "@",
    ".com",
    "/",
    "&eacute;",
    "&#x1F600;",
    "&rsquo;",
    "\n",
    "-",
    "Hi ",
    "A",
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.lists(st.sampled_from([*PIECES, " ", "ab", "://", "\0", ","])).map("".join), min_size=1, max_size=4))
def test_cleaning_keeps_places_and_stays_within_a_text(texts):
    cleaned = clean(texts, Counter())
    assert list(map(len, cleaned)) == list(map(len, texts))
    assert cleaned == [clean([text], Counter())[0] for text in texts]


@pytest.mark.parametrize(
    "unit", ["a.", "a@b", "x.com", "\nFrom: a", "\nTo: a", "\nThanks\n", "-", "$", "\nOn 1", "é@", "\\n", "\nA: b"]
)
def test_repeated_signs_take_linear_time(unit):
    """At this size a rule that took quadratic time would not finish."""
    text = "From: wrote: --O " + unit * (400_000 // len(unit))
    assert len(clean([text], Counter())[0]) == len(text)


@pytest.mark.parametrize("share", [0.3, 1])
@pytest.mark.parametrize("frame", ["Caller contacted Acme helpline regarding {}", "{} logged by Acme helpline"])
def test_a_stock_phrase_goes(frame, share):
    stock = np.random.default_rng(0).random(150) < share
    texts = [frame.format(text) if has else text for text, has in zip(answers(), stock, strict=True)]
    assert vocabulary(texts) == KNOWN


def test_mail_rules_at_their_signs_match_a_plain_search():
    mails = ["Hi Bo,\ntea\nThanks,\nAnn", "x\nDate: 1\nTo: Bo\nSubject: tea\nmilk", "On 4 May, Bo\nwrote:\n> tea"]
    texts = ["\n\n".join(three) for three in product([*mails, "> -- \n> Bo Li", "milk"], repeat=3)]
    for text, cleaned in zip(texts, clean(texts, Counter()), strict=True):
        plain = f"\n{text}\n".encode()
        for rule in MAIL:
            if re.fullmatch(rule.only_if.encode() or b"(?s).*", plain):
                plain = re.sub(rule.pattern.encode(), rule.replacement, plain)
        assert cleaned == plain.decode()[1:-1]


def test_the_words_of_a_tokenizer_are_not_taken_for_furniture():
    texts = [f"RT @bo MS charged charges the {text}" if i % 2 else text for i, text in enumerate(answers())]
    assert vocabulary(texts, tokenizer=str.split, phrases=False) == KNOWN | {"RT", "@bo", "MS", "charged", "charges"}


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


def test_medical_short_forms_stay():
    assert vocabulary(["Ms Lee has MS and had RT", "RT @bo: tea"]) == {"lee", "MS", "rt", "tea"}


def test_a_common_answer_is_not_boilerplate():
    answer = "Parking at the main site costs far too much"
    corpus = Corpus.from_texts([answer] * 40 + [f"{answer}. {text}" for text in answers(30, 1)] + answers())
    assert "parking" in row(corpus, 0) and "parking" in row(corpus, 40)


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("en", "charges charges charge charged charging"),
        ("en", "policies policies policy"),
        ("de", "häuser häuser Haus Hauses"),
        ("fr", "cheval cheval chevaux"),
        ("es", "casa casa casas"),
        ("ru", "работа работа работы работой"),
        ("tr", "ışık ışık IŞIK ışıklar Işık'ta"),
        ("tr", "istanbul istanbul İSTANBUL İstanbul'da"),
        ("ar", "مدرسة مَدْرَسَة مدرســة المدرسة"),
        ("zh", "網球 網球 网球"),
    ],
)
def test_forms_count_as_one_and_show_as_the_commonest(language, forms):
    assert vocabulary(forms.split(), language=language) == {forms.split()[0]}


def test_korean_is_recognised_and_shown_without_particles():
    assert vocabulary(["학교가 고양이를", "학교를 고양이", "학교에서는 고양이가"]) == {"학교", "고양이"}


def test_different_words_stay_apart():
    text = "university universe experience experiment organ organization customer custom new news AIDS and aid"
    assert len(vocabulary([text])) == 12


def test_a_phrase_has_its_own_commonest_spelling():
    texts = [
        f"{text} in the {['United States', 'state', 'state', 'state', 'units'][i % 5]}"
        for i, text in enumerate(answers())
    ]
    assert vocabulary(texts) - KNOWN == {"united states", "state", "units"}


def test_options_about_forms():
    texts = ["fee and fees and fees", "charge and charges"]
    assert vocabulary(texts, stop_words=["charge"]) == {"fees"}
    assert vocabulary(texts, keep_words=["fee"]) == {"fee", "charge"}
    assert len(vocabulary(texts, merge_forms=False)) == 4
    assert vocabulary(["@bo fee fees 12"], tokenizer=str.split) == {"@bo", "fee", "fees", "12"}


def test_what_carries_the_subject_is_kept():
    text = "The WHO and the US need IT for a 401k in 1080p, the best of the 1990s on the 21st 👍🏽 ❤️ 🇫🇷"
    assert vocabulary([text]) == {"WHO", "US", "IT", "need", "401k", "1080p", "best"}
    assert {"👍", "❤", "🇫🇷"} <= vocabulary([text], keep_words=["👍", "❤️", "🇫🇷"])
    assert vocabulary(["I LOVE IT", "WHO CARES AT ALL", "who told us about it"]) == {"love", "cares"}


def test_negation():
    texts = ["It isn't very good", "not good", "not at all good", "good", "very good", "not cheap, good"]
    corpus = Corpus.from_texts(texts + answers())
    assert [row(corpus, n) for n in range(6)] == [{"not good": 1}] * 3 + [{"good": 1}] * 3


@pytest.mark.parametrize(
    ("language", "content"),
    [("ru", "дом работа люди человек"), ("es", "trabajo bueno cuenta"), ("fr", "gens cher"), ("id", "masalah bekerja")],
)
def test_stop_lists_hold_no_content_words(language, content):
    assert not stop_list(language) & set(content.split())


def test_a_minority_language():
    german = [f"Der {noun} war nicht da und die Fahrt ist zu spät" for noun in ("Zug", "Bus", "Arzt", "Chef", "Koch")]
    texts = [f"{text} in the war" if i % 4 == 0 else text for i, text in enumerate(answers(200))] + german
    corpus = Corpus.from_texts(texts)
    assert corpus.report.languages == ["en", "de"]
    assert "war" in corpus.vocabulary and not {"der", "nicht", "und", "die"} & set(corpus.vocabulary)
    assert language_of(texts, ["en", "de"]).tolist() == [0] * 200 + [1] * 5
    assert Corpus.from_texts(german, encoder=Corpus.from_texts(answers()).encoder).report.languages == ["de"]


def test_a_saved_encoder_knows_unseen_forms_and_counts_the_rest():
    corpus = Corpus.from_texts([f"{text} survey" for text in answers()] + ["one heron"], stop_words=["acme"])
    assert corpus.unknown.tolist() == [0] * 150 + [1]
    later = Corpus.from_texts(
        ["The Nurses' surveys of 12 Acme floods", "a flood, floods"], encoder=reloaded(corpus.encoder)
    )
    assert row(later, 0) == {"nurse": 1} and later.unknown.tolist() == [1, 2] and later.new_words == ["floods"]
    wider = later.over(later.encoder.extended(later.new_words))
    assert wider.vocabulary[:-1] == corpus.vocabulary and row(wider, 1) == {"floods": 2} and not wider.unknown.any()
    assert [corpus.vocabulary[column] for column in later.encoder.columns("Trams and exams")] == ["tram", "exam"]


def test_an_encoder_of_format_1_stems_nothing():
    saved = {
        "vocabulary": ["fee", "fees", "aids", "401", "credit card"],
        "phrases": [["credit", "card"]],
        "clean": True,
    }
    corpus = Corpus.from_texts(
        ["Fees, feed and AIDS on a credit card, not credit cards"], encoder=Vectorizer.from_dict(saved)
    )
    assert row(corpus, 0) == {"fees": 1, "aids": 1, "credit card": 1}


def report(seed):
    return "\n\n".join("“" + ". ".join(answers(8, seed + n, [SUBJECTS[n % 3]])) + " café.”" for n in range(12))


def test_long_documents_are_cut_at_paragraphs():
    texts = ["A bus.", "", report(0), "東京 " + report(50), " ".join(answers(100)), "A tram."]
    corpus = Corpus.from_texts(texts)
    passages = corpus.passages
    assert np.bincount(passages.rows).tolist() == [1, 1, 12, 12, 7, 1]
    assert [text.strip() for text in passages.texts[2:14]] == texts[2].split("\n\n")
    assert (Corpus.from_texts(list(passages.texts), encoder=corpus.encoder).counts != passages.counts).nnz == 0
    assert np.array_equal(np.add.reduceat(passages.counts.toarray(), [0, 1, 2, 14, 26, 33]), corpus.counts.toarray())
    assert not Corpus.from_texts(answers()).has_passages


def test_the_subject_of_every_long_document_stays():
    texts = [f"{'. '.join(answers(50, seed))}. The climate, number {seed}." for seed in range(60)]
    assert "climate" in vocabulary(texts)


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


def test_arrow_batches_chunks_and_samples(monkeypatch):
    texts = [*answers(), "", report(0), "Ça va, in the US"]
    monkeypatch.setattr(counting, "SAMPLE_TOKENS", 1000)
    whole = Corpus.from_texts(texts)
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 500)
    monkeypatch.setattr(counting, "_MOST_UNADDED", 100)
    stream = [texts[0], pa.array(texts)[1:100], pa.array([], pa.string()), pa.array(texts[100:], pa.large_string())]
    cut = Corpus.from_texts(iter(stream), n_jobs=3)
    assert cut.encoder == whole.encoder and cut.report == whole.report and cut.texts(range(153)) == texts
    assert (cut.passages.counts != whole.passages.counts).nnz == 0
    assert np.array_equal(cut.passages.spans, whole.passages.spans)


def test_a_huge_text_in_an_arrow_batch_is_refused():
    with pytest.raises(InputError, match="Document 2 has"):
        Corpus.from_texts(iter(["tea", pa.array(["tea", "a" * 20_000_001])]))


def test_the_densest_text_fits_the_scan():
    assert len(tokenize(["a°" * 50_000]).ids) == 100_000


@pytest.mark.parametrize("shift", ["", "x"])
def test_a_long_header_is_not_cut_inside_a_character(shift):
    text = f"Subject: tea\nTo: {shift}{'é' * 300}"
    assert len(clean([text], Counter())[0]) == len(text)
