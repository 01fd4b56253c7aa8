"""Where words start and end, and which spellings are one word."""

import sys
import unicodedata

import pytest

from divtopic import Corpus, InputError
from divtopic.text.tokens import tokenize

from .samples import prose, vocabulary, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C++ and C#, not a+b", "c++ and c# not a b"),
        ("Newton’s X-ray isn't long-term", "newton x-ray isn't long term"),
        (unicodedata.normalize("NFD", "L'école de l’été"), "école de été"),
        ("हिन्दी किताबें", "हिन्दी किताबें"),
        ("ΟΔΟΣ οδος İzmir", "οδος οδος izmir"),
        ("می\u200cخواهم", "می\u200cخواهم"),
        ("soft\u00adware ＦＵＬＬ \ud83d ❤\ufe0f", "software full ❤"),
        ("网球选手 and 東京", "网球 选手 and 東京"),
    ],
)
def test_words_stay_whole(text, expected):
    assert words(text) == expected


def test_more_distinct_words_than_the_first_table_holds():
    text = " ".join(f"w{i}" for i in range(70_000))
    assert words(text) == text


def test_the_densest_text_fits_the_scan():
    assert len(tokenize(["a°" * 50_000]).ids) == 100_000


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


def test_what_carries_the_subject_is_kept():
    text = "The WHO and the US need IT for a 401k in 1080p, the best of the 1990s on the 21st 👍🏽 ❤️ 🇫🇷"
    assert vocabulary([text]) == {"WHO", "US", "IT", "need", "401k", "1080p", "best"}
    assert {"👍", "❤", "🇫🇷"} <= vocabulary([text], keep_words=["👍", "❤️", "🇫🇷"])
    assert vocabulary(["I LOVE IT", "WHO CARES AT ALL", "who told us about it"]) == {"love", "cares"}


def test_unspaced_scripts_ask_for_the_extra_only_when_it_matters(monkeypatch):
    chinese = ["网球选手赢得了金牌", "选手参加网球比赛"]
    corpus = Corpus.from_texts(chinese)
    assert {"网球", "选手"} <= set(corpus.vocabulary)
    monkeypatch.setitem(sys.modules, "rjieba", None)
    for encoder in (None, corpus.encoder):
        with pytest.raises(InputError, match=r"\[languages\]"):
            Corpus.from_texts(chinese, encoder=encoder)
    assert len(Corpus.from_texts([*prose(), "東京"])) == 301
