"""The default model: what it finds, how it weighs documents, and what it says when there is little to find."""

import numpy as np
import pytest
import scipy.sparse as sp
from answers import FOUR, Meaning, answers, reviews
from sklearn.metrics import adjusted_mutual_info_score as ami

import divtopic
from divtopic import Corpus, DivLDA, DivPLSA, InputError, datasets
from divtopic.base.runtime import Threads
from divtopic.base.shards import Block, Shards
from divtopic.themes.fitting import LIKE_NOISE, NO_THEMES
from divtopic.themes.sample import Weights, context_of, draw_sample, level_for

ENGLISH = [
    "bus train ticket platform driver route fare station timetable tram".split(),
    "doctor nurse clinic medicine appointment pharmacy ward surgeon vaccine dentist".split(),
    "teacher pupil lesson homework classroom exam library playground uniform textbook".split(),
]
FRENCH = [
    "autobus gare billet quai chauffeur trajet tarif wagon horaire tramway".split(),
    "médecin infirmière clinique remède ordonnance pharmacie hôpital chirurgien piqûre fièvre".split(),
    "professeur élève leçon cahier classe examen bibliothèque récréation cartable manuel".split(),
]


def sentences(n, subjects=ENGLISH, frame="the {} and the {} with a {} or {} for {}"):
    """Sentences on each subject in turn."""
    rng = np.random.default_rng(0)
    return [frame.format(*rng.choice(subjects[row % len(subjects)], 5, replace=False)) for row in range(n)]


def noise(n_documents, length, n_words=600, seed=0):
    zipf = 1 / np.arange(5, n_words + 5)
    counts = np.random.default_rng(seed).multinomial(length, zipf / zipf.sum(), n_documents)
    return Corpus.from_counts(counts, [f"w{word}" for word in range(n_words)])


def blurred(subject, width=16, blur=0.2):
    return np.eye(width)[subject] + blur * np.random.default_rng(1).standard_normal((len(subject), width))


@pytest.mark.parametrize(("n_documents", "length"), [(60, 8), (300, 4), (2000, 6), (40, 300), (600, 60)])
def test_noise_has_no_themes(n_documents, length):
    summary = divtopic.summarize(noise(n_documents, length))
    assert summary.k == 1
    assert NO_THEMES in summary.notes


def test_topics_that_are_asked_of_noise_come_with_a_warning_and_real_ones_do_not():
    assert LIKE_NOISE in divtopic.summarize(noise(400, 20), 4).notes
    assert LIKE_NOISE not in divtopic.summarize(sentences(90), 3).notes


@pytest.mark.parametrize(("k", "each"), [(2, 20), (2, 100), (3, 100)])
def test_a_small_vocabulary_gives_a_theme_for_each_subject_and_not_for_each_word(k, each):
    summary = divtopic.summarize(sentences(k * each, ENGLISH[:k]))
    assert summary.k == k
    assert ami(np.arange(k * each) % k, summary.main_topic) > 0.9


def test_a_few_answers_given_many_times_are_each_a_theme():
    summary = divtopic.summarize(["More pay"] * 50 + ["Parking"] * 30 + ["A kinder manager"] * 20)
    assert summary.sizes.tolist() == [50, 30, 20]


def test_twin_topics_are_refused():
    answers = ["pay rise", "rise pay", "pay pay rise rise", "parking space", "space parking"] * 8
    with pytest.raises(InputError, match="Choose a k of 2"):
        divtopic.summarize(answers, 3, phrases=False)


@pytest.mark.parametrize("model", ["plsa", "lda"])
@pytest.mark.parametrize("copies", [60, 20_000])
def test_a_repeated_answer_gets_one_theme_and_leaves_the_others_theirs(model, copies):
    summary = divtopic.summarize(sentences(150) + ["Parking costs too much"] * copies, 4, model=model)
    assert sorted(summary.sizes.tolist()) == [50, 50, 50, copies]
    assert "parking" in " ".join(summary.top_words(2)[0])


@pytest.mark.parametrize("model", ["plsa", "lda"])
def test_one_long_document_takes_no_theme_from_many_short_ones(model):
    others = [[f"{start}{end}ium" for start in "bcdfg" for end in ("al", "er", "in", "ob")]]
    summary = divtopic.summarize([*sentences(150), "\n\n".join(sentences(2000, others))], 3, model=model)
    assert ami(np.arange(150) % 3, summary.main_topic[:150]) > 0.9


def test_a_sample_always_holds_the_commonest_answer_and_keeps_its_share():
    copies = np.append(np.ones(5000, int), 400)
    with Threads() as threads:
        blocks = Shards.of(Block(0, sp.csr_matrix(np.ones((5001, 2))), copies=copies), threads, 3000)
        for seed in range(5):
            rows, weights = draw_sample(blocks, Weights.of(blocks), 500, seed)
            assert rows.rows[-1] == 5000
            assert weights[-1] / weights.sum() == pytest.approx(400 / 5400, rel=0.2)


def test_a_small_theme_outlives_the_halves_of_large_ones():
    rng, subject = np.random.default_rng(0), np.repeat(np.arange(5), [1500, 900, 300, 60, 30])
    topics = rng.dirichlet(np.full(800, 0.05), 5)
    counts = rng.multinomial(25, topics[subject])
    assert ami(subject, DivPLSA(5).fit_transform(counts).argmax(axis=1)) > 0.98


@pytest.mark.parametrize("model", ["plsa", "lda"])
def test_vectors_find_themes_that_the_words_do_not_hold(model):
    subject, corpus = np.arange(400) % 4, noise(400, 5, n_words=60)
    summary = divtopic.summarize(corpus, model=model, embeddings=blurred(subject))
    assert summary.k == 4
    assert ami(subject, summary.main_topic) > 0.85


def test_words_divide_subjects_that_the_vectors_cannot_tell_apart():
    truth = datasets.planted(4, n_documents=800, length=20, n_words=400, random_state=0)
    subject = truth.doc_topic.argmax(axis=1)
    with_vectors = divtopic.summarize(truth.corpus, 4, embeddings=blurred(subject // 2, width=200, blur=0.1))
    assert ami(subject, with_vectors.main_topic) > 0.9 * ami(subject, divtopic.summarize(truth.corpus, 4).main_topic)


def test_a_much_repeated_answer_leaves_the_others_their_misfit():
    corpus, subject = datasets.planted(3, n_documents=900, length=12, random_state=0).corpus, np.arange(900) % 3
    misfits = []
    for copies in 1, 400:
        rows = np.append(np.zeros(copies - 1, int), np.arange(900))
        texts = [" ".join(corpus.vocabulary[word] for word in corpus.counts[row].indices) for row in rows]
        misfits.append(np.median(divtopic.summarize(texts, 4, embeddings=blurred(subject)[rows]).misfit[-899:]))
    assert misfits[1] < misfits[0] + 0.05


def test_one_vector_for_all_documents_is_refused():
    with pytest.raises(InputError, match="same vector"):
        divtopic.summarize(sentences(40), 2, embeddings=np.ones((40, 8)))


def test_two_languages_share_their_themes_with_vectors_and_are_owned_up_to_without():
    texts = sentences(120) + sentences(120, FRENCH, "le {} et la {} avec un {} ou des {} pour les {}")
    subject, language = np.arange(240) % 3, np.arange(240) // 120
    corpus = Corpus.from_texts(texts)
    assert any("follow language" in note for note in divtopic.summarize(corpus, 6).notes)

    summary = divtopic.summarize(corpus, 3, embeddings=blurred(subject) + 2 * np.eye(16)[10 + language])
    assert ami(subject, summary.main_topic) > 0.9
    assert not any("themes follow language" in note for note in summary.notes)
    for words in map(set, summary.top_words(12)):
        assert words & set(np.ravel(ENGLISH)) and words & set(np.ravel(FRENCH))


def test_short_texts_are_told_about_embeddings_and_long_ones_are_not():
    short, long = sentences(90), [" ".join(sentences(300)[start::30]) for start in range(30)]
    assert any("embeddings" in note for note in divtopic.summarize(short, 3).notes)
    assert not any("embeddings" in note for note in divtopic.summarize(long, 3).notes)


@pytest.mark.parametrize("make", [DivPLSA, DivLDA])
@pytest.mark.parametrize("gamma", ["auto", 1.5])
@pytest.mark.parametrize("max_iter", [4, 40])
def test_a_short_fit_still_walks_and_keeps_to_its_steps(make, gamma, max_iter):
    model = make(3, gamma=gamma, max_iter=max_iter).fit(datasets.planted(3, 100, 30, 60).corpus)
    assert any(model.record_.gamma)
    assert model.n_iter_ <= max_iter
    assert len(model.components_) <= 3


def test_many_topics_all_keep_some_documents():
    speeches = divtopic.datasets.state_of_the_union()
    assert divtopic.summarize(speeches.take(range(0, len(speeches), 12)), 60).sizes.min() >= 2


@pytest.mark.parametrize("model", ["plsa", "lda"])
def test_a_subject_with_most_of_the_documents_is_kept_whole(model):
    rng, subject = np.random.default_rng(0), np.repeat(np.arange(7), [200, 200, 200, 160, 110, 80, 50])
    topics = rng.dirichlet(np.full(600, 0.04), 8)
    topics[:3] = 0.5 * topics[:3] + 0.5 * topics[7]  # Three strands of one subject.
    summary = divtopic.summarize(Corpus.from_counts(rng.multinomial(12, topics[subject])), 5, model=model)
    assert summary.sizes[0] == pytest.approx(600, abs=20) and ami(subject.clip(2), summary.main_topic) > 0.9
    assert ami(subject, summary.subthemes().main_topic) > 0.75


def test_texts_that_list_subjects_are_read_by_clauses_and_others_whole():
    def level(corpus):
        return level_for(context_of(corpus))

    single = answers(FOUR, 180)
    assert level(Corpus.from_texts(reviews()[0])) == "segments"
    assert level(Corpus.from_texts([" ".join(single[row : row + 3]) for row in range(0, 720, 3)])) == "passages"
    assert level(Corpus.from_texts(single)) == level(noise(100, 20)) == "passages"


@pytest.mark.parametrize("options", [{}, {"model": "lda"}, {"embeddings": Meaning()}, {"codebook": {"Bus": ["bus"]}}])
def test_threads_and_batches_change_no_bit(options, monkeypatch):
    monkeypatch.setattr(Shards, "block_cells", 1500)
    texts, later = reviews(300)[0], reviews(40, seed=1)[0]
    one, three = (divtopic.summarize(texts, 4, n_jobs=n_jobs, **options) for n_jobs in (1, 3))
    for name in "topic_word", "doc_topic", "mentions", "misfit", "labels", "parts":
        np.testing.assert_equal(getattr(one, name), getattr(three, name))
    taught = one.teach({row: [row % 2] for row in range(20)})
    together, alone = taught.apply(later), taught.apply(later[17:18])
    for name in "doc_topic", "mentions", "misfit":
        np.testing.assert_equal(getattr(together, name)[17], getattr(alone, name)[0])


def test_two_neighbouring_subjects_are_not_taken_for_one_large_one():
    """Joining the closest two always frees a theme for some distinct corner, and leaves the themes further apart."""
    rng = np.random.default_rng(0)
    words = np.array([f"{a}{b}{c}x" for a in "bcdfghjk" for b in "aeiou" for c in "lmnprs"]).reshape(6, -1)
    kinds = [(0, 4)] * 300 + [(1, 4)] * 250 + [(5,)] * 50 + [(2,)] * 300 + [(3,)] * 300
    summary = divtopic.summarize([" ".join(rng.choice(words[list(kind)].ravel(), 12)) for kind in kinds], 4)
    assert summary.sizes.max() < 360
