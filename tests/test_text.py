"""Strings to counts: words, languages, cleaning, the vocabulary and the corpus."""

import json
import multiprocessing
import pickle
import subprocess
import sys
import unicodedata
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from divtopic import Corpus, InputError, datasets
from divtopic.text import counting as chunks, cleaning, tokens
from divtopic.read.files import MAX_CHARACTERS
from divtopic.text.vocabulary import Vectorizer
from divtopic.text.reading import as_corpus
from divtopic.text.counting import TextStore


def words(text, **options):
    chunk = tokens.tokenize([text], **options)
    return np.array(chunk.words.strings, object)[chunk.ids].tolist()


def prose(n=300, seed=0):
    random = np.random.default_rng(seed)
    pieces = [f"word{i}" for i in range(200)] + ["neural network", "the", "of", "café,"] * 4
    return [" ".join(random.choice(pieces, 20)) for _ in range(n)]


def same(one, other):
    return one.vocabulary == other.vocabulary and (one.counts != other.counts).nnz == 0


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
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see https://a.org/b?c=d, www.a.org or me@a.org now", "see or now"),
        ("[the guide](docs/start.md) helps", "the guide helps"),
        ('<p class="big">caf&eacute; don&#39;t</p><script>var x < 1</script><br/>', "café don't"),
        (r"let $\alpha_i + x$ be \emph{small} \cite{knuth} for G{\"o}del", "let be small for godel"),
        ("\\begin{equation}\nab = \\frac{cd}{ef}\n\\end{equation} so", "so"),
        ("pay $5 for tea and $10 for cake", "pay 5 for tea and 10 for cake"),
        ("if ab<cd and ef>gh", "if ab cd and ef gh"),
        ("From: ann\nX-Mailer: pine\nSubject: tea\n\nBo writes:\n> milk?\nyes\n-- \nAnn, Acme", "tea milk yes"),
        ("In article 5 the treaty says:\nno war", "in article 5 the treaty says no war"),
        ("Side-effects: none\nFollow-up: soon\n", "side effects none follow up soon"),
        ("photo\n" + ("M" + "A7%CD" * 12 + "\n") * 4 + "bye", "photo bye"),
        ("key\n" + ("ab+cD/" * 11 + "\n") * 3 + "bye", "key bye"),
        ("\x1b[32mgreen\x1b[0m", "green"),
    ],
)
def test_cleaning_keeps_only_prose(text, expected):
    assert words(text) == expected.split()


def test_cleaning_can_be_turned_off():
    assert words("<b>www.a.org</b>", clean=False) == ["b", "www", "a.org", "b"]


@pytest.mark.parametrize(
    "unit",
    ["<a ", "<a b=c ", "<script>", "<!--", "$a ", "\\(", "\\begin{align}", "a@", "```\n`", "](", "\n--\n", "\nM%"],
)
def test_unclosed_markup_is_passed_over(unit):
    """At this size a rule that took quadratic time would not finish."""
    text = unit * (500_000 // len(unit))
    assert len(cleaning.clean([text], Counter())[0]) == len(text)


PIECES = [
    "neural network",
    "café",
    "word1",
    "word2",
    " ",
    " ",
    "\n",
    ".",
    "-",
    "'s",
    "<b>",
    "$",
    "&amp;",
    "\uffff",
    "東京",
]
ENCODER = Vectorizer(["neural network", "café", "word1", "word2", "東京", "neural"], [("neural", "network")])


@settings(derandomize=True, deadline=None, max_examples=80)
@given(
    st.lists(
        st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=3)).map("".join), min_size=1, max_size=3
    )
)
def test_spans_are_what_was_counted(texts):
    corpus = Corpus.from_texts(iter(texts), encoder=ENCODER, n_jobs=1)
    assert corpus.texts(range(len(texts))) == texts
    for text, row in zip(texts, corpus.counts.toarray(), strict=True):
        spans = ENCODER.spans(text)
        assert np.bincount([column for *_, column in spans], minlength=6).tolist() == row.tolist()
        for start, end, column in spans:
            assert " ".join(words(text[start:end])) == ENCODER.vocabulary[column]


def test_counts_agree_with_plain_python():
    texts = prose()
    corpus = Corpus.from_texts(texts)
    for text, row in zip(texts, corpus.counts.toarray(), strict=True):
        plain = Counter(text.replace("neural network", "neural_network").replace(",", "").split())
        del plain["the"], plain["of"]
        assert plain == Counter({w.replace(" ", "_"): n for w, n in zip(corpus.vocabulary, row, strict=True)})
    assert corpus.counts.has_canonical_format


def test_more_distinct_words_than_the_first_table_holds():
    text = " ".join(f"w{i}" for i in range(70_000))
    assert words(text) == text.split()


def test_chunks_and_threads_do_not_change_the_result(monkeypatch):
    texts = [*prose(), "", *prose(20), ""]
    whole = Corpus.from_texts(texts, n_jobs=1)
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 1)
    for n_jobs in (1, 3):
        cut = Corpus.from_texts(texts, n_jobs=n_jobs)
        assert same(cut, whole) and cut.report == whole.report


@pytest.mark.filterwarnings("ignore:.*fork")
def test_same_result_from_threads_forks_and_workers():
    texts = prose()
    expected = Corpus.from_texts(texts)
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(Corpus.from_texts, [texts] * 3))
    if "fork" in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context("fork").Pool(1) as pool:
            found.append(pool.apply_async(Corpus.from_texts, [texts]).get(60))
    found += joblib.Parallel(2)([joblib.delayed(Corpus.from_texts)(texts)])
    assert all(same(corpus, expected) for corpus in found)


def test_a_script_needs_no_main_guard_and_no_pandas(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("import sys, divtopic\nprint(divtopic.read_corpus('-', n_jobs=2).ids, 'pandas' in sys.modules)")
    run = subprocess.run([sys.executable, script], input="id,text\n007,hot tea\n", capture_output=True, text=True)
    assert run.stdout == "['007'] False\n", run.stderr


def test_every_document_keeps_its_row():
    corpus = Corpus.from_texts(["hot tea", "", None, np.nan, pd.NA, "the of", "Hot tea!", 1984, "hot tea 2", ""])
    assert np.flatnonzero(~corpus.empty).tolist() == [0, 6, 8]
    assert np.flatnonzero(corpus.repeated).tolist() == [6]
    assert corpus.texts([2, 7, -2]) == ["", "1984", "hot tea 2"]
    assert corpus.metadata.shape == (10, 0)


def test_copies_enter_the_vocabulary_and_footers_do_not():
    footer = ". Privileged material intended solely for the named recipient."
    texts = [text + footer * (i % 4 == 0) for i, text in enumerate(prose())]
    corpus = Corpus.from_texts(texts + [f"Buy cheap pills! http://spam.example/{i}" for i in range(50)])
    assert "pills" in corpus.vocabulary and "privileged" not in corpus.vocabulary
    assert corpus.repeated.sum() == 49 and corpus.report.removed.items() >= {("links", 50), ("pasted passages", 1)}


def test_formulaic_texts_are_not_taken_for_boilerplate():
    sentences = [f"The {animal} sleeps all day in a warm barn." for animal in ("cat", "dog", "cow", "hen")]
    corpus = Corpus.from_texts([f"{sentences[i % 4]} {sentences[i // 4 % 4]} Note {i}." for i in range(100)])
    assert {"cat", "dog"} <= set(corpus.vocabulary) and not corpus.empty.any()


def test_cut_offs_follow_the_corpus():
    assert Corpus.from_texts(["one lonely heron"]).vocabulary == ["heron", "lonely"]
    assert Corpus.from_texts(["grey heron"] * 100).vocabulary == ["grey", "heron"]
    assert not Corpus.from_texts([f"answer{i} reply{i}" for i in range(30)]).empty.any()
    texts = [f"{text} ubiquitous" for text in prose()] + ["heron"]
    assert not {"heron", "ubiquitous"} & set(Corpus.from_texts(texts).vocabulary)
    assert {"heron", "ubiquitous"} <= set(Corpus.from_texts(texts, min_documents=1, max_share=1).vocabulary)
    assert len(Corpus.from_texts(texts, max_words=7).vocabulary) == 7


def test_the_report_accounts_for_every_token():
    texts = [*prose(), "a 1984 x heron " + "z" * 50]
    report = Corpus.from_texts(texts, phrases=False).report
    assert report.tokens + sum(gone.tokens for gone in report.dropped.values()) == len(" ".join(texts).split())
    assert report.dropped["in fewer than 2 documents"].examples == ["heron"]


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


def test_unspaced_scripts_ask_for_the_extra_only_when_it_matters(monkeypatch):
    chinese = ["网球选手赢得了金牌", "选手参加网球比赛"]
    corpus = Corpus.from_texts(chinese)
    assert {"网球", "选手"} <= set(corpus.vocabulary)
    monkeypatch.setitem(sys.modules, "rjieba", None)
    for encoder in (None, corpus.encoder):
        with pytest.raises(InputError, match=r"\[languages\]"):
            Corpus.from_texts(chinese, encoder=encoder)
    assert len(Corpus.from_texts([*prose(), "東京"])) == 301


def test_own_tokenizer_and_its_loss_on_saving():
    def split(text):
        return text.split("|")

    corpus = Corpus.from_texts(["New York|:)|The|7"], tokenizer=split)
    assert corpus.vocabulary == ["7", ":)", "New York"]
    assert corpus.encoder.spans("x|New York") == [(2, 10, 2)]
    loaded = Vectorizer.from_dict(json.loads(json.dumps(corpus.encoder.to_dict())))
    with pytest.raises(InputError, match="own tokenizer"):
        as_corpus(["7"], loaded)
    assert as_corpus(["7|7"], loaded, tokenizer=split).counts.toarray().tolist() == [[2, 0, 0]]


def test_a_saved_encoder_counts_the_training_texts_alike():
    texts = [text + ". word1 word2 word3 word4 word5 word6 word7" * (i % 4 == 0) for i, text in enumerate(prose())]
    corpus = Corpus.from_texts(texts)
    assert corpus.encoder.phrases and corpus.encoder.boilerplate
    assert same(as_corpus(texts, Vectorizer.from_dict(json.loads(json.dumps(corpus.encoder.to_dict())))), corpus)


@pytest.mark.parametrize("saved", [None, {}, {"vocabulary": [1]}, {"vocabulary": ["a"], "phrases": [["a"]]}])
def test_a_damaged_encoder_is_refused(saved):
    with pytest.raises(InputError, match="damaged"):
        Vectorizer.from_dict(saved)


def test_another_corpus_is_counted_again():
    encoder = Corpus.from_counts([[1, 1]], ["Heron", "word1"]).encoder
    other = Corpus.from_texts([*prose(), "heron"])
    assert "heron" not in other.vocabulary
    assert as_corpus(other, encoder).counts[-1].toarray().tolist() == [[1, 0]]


def test_pandas_labels_follow_their_texts():
    texts = pd.Series(["hot tea", None, "iced tea"], index=[30, 10, 20])
    corpus = Corpus.from_texts(texts, metadata=pd.DataFrame({"n": [1, 2, 3]}, index=[10, 20, 30]))
    assert corpus.ids == [30, 10, 20] and corpus.metadata.n.to_dict() == {0: 3, 1: 1, 2: 2}


def test_counts_are_taken_as_they_are_and_not_changed():
    matrix = sparse.csr_matrix(([1.5, 0, 2, 1], [2, 1, 0, 0], [0, 4, 4]), (2, 4))
    corpus = Corpus.from_counts(matrix, {"b": 1, "a": 0, "the": 2, "7": 3})
    assert corpus.counts.toarray().tolist() == [[3, 0, 1.5, 0], [0] * 4] and corpus.counts.nnz == 2
    assert corpus.vocabulary == ["a", "b", "the", "7"] and not corpus.has_texts
    assert matrix.indices.tolist() == [2, 1, 0, 0]


def test_streamed_texts_leave_memory_and_survive_pickling(monkeypatch):
    monkeypatch.setattr(TextStore, "IN_MEMORY", 1000)
    texts = prose()
    corpus = Corpus.from_texts(iter(texts))
    assert not isinstance(corpus.whole().texts._texts._bytes, bytes)
    assert pickle.loads(pickle.dumps(corpus)).texts([299, 0]) == corpus.texts([299, 0]) == [texts[299], texts[0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Corpus.from_texts("one string"), "list of texts"),
        (lambda: as_corpus("one string " * 999), "in a list"),
        (lambda: as_corpus({"tea", "cake"}), "no order"),
        (lambda: as_corpus(None), "NoneType"),
        (lambda: as_corpus([]), "no documents"),
        (lambda: as_corpus(["", "?"]), "no words"),
        (lambda: as_corpus(["the of 12"]), "No words are left"),
        (lambda: as_corpus([b"tea"]), "Decode"),
        (lambda: as_corpus(["a" * (MAX_CHARACTERS + 1)]), "20,000,001 characters"),
        (lambda: as_corpus(["tea"], ids=[1, 2]), "1 documents but 2 ids"),
        (lambda: as_corpus(["tea"], metadata={"n": [1, 2]}), "2 rows of metadata"),
        (lambda: as_corpus(["tea"], min_df=2), "min_documents"),
        (lambda: as_corpus(["tea"], language="german"), " de "),
        (lambda: as_corpus(["tea"], stop_words="english"), "language="),
        (lambda: as_corpus(["tea"], max_share=50), "max_share"),
        (lambda: as_corpus(["tea"], tokenizer=str.lower), "list of strings"),
        (lambda: as_corpus(["tea"], ENCODER, phrases=False), "already fixed"),
        (lambda: as_corpus(np.array([[1, -1]])), "row 0, column 1 is -1"),
        (lambda: as_corpus(np.array([[1], [np.nan]])), "row 1, column 0 is nan"),
        (lambda: as_corpus(np.ones((2, 2)), ENCODER), "2 columns"),
        (lambda: as_corpus(sparse.coo_matrix((1, 10**9))), "limit is 5,000,000"),
        (lambda: as_corpus(sparse.coo_matrix((10**10, 1))), "limit is 50,000,000"),
        (lambda: Corpus.from_counts([[1, 1]], ["a", "a"]), "'a' twice"),
        (lambda: Corpus.from_counts([[1]]).texts([0]), "no texts"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_planted_documents_follow_their_topics():
    truth = datasets.planted(3, 200, 100, 60, random_state=1)
    mass = truth.corpus.counts.toarray().reshape(200, 3, 20).sum(axis=2) / 100
    assert np.abs(mass - (0.9 * truth.doc_topic + 0.1 / 3)).mean() < 0.03
    assert same(truth.corpus, datasets.planted(3, 200, 100, 60, random_state=1).corpus)


def test_newsgroups_labels_each_post(monkeypatch):
    from sklearn.utils import Bunch

    posts = Bunch(data=["orbit launch", "goalie puck"], target=np.array([1, 0]), target_names=["hockey", "space"])
    monkeypatch.setattr("sklearn.datasets.fetch_20newsgroups", lambda **_: posts)
    assert datasets.newsgroups().metadata.label.tolist() == ["space", "hockey"]
