"""Made-up answers whose subjects are known, and what must hold of any summary."""

import numpy as np

SUBJECTS = {
    "travel": "bus train ticket platform driver route fare station timetable tram conductor depot",
    "health": "doctor nurse clinic medicine appointment pharmacy ward surgeon vaccine dentist bandage patient",
    "school": "teacher pupil lesson homework classroom exam library playground uniform textbook chalk essay",
    "food": "soup bread canteen salad recipe oven dessert waiter menu pasta cheese sandwich",
    "luggage": "suitcase carousel baggage trolley label strap zipper porter trunk handle wheel padlock",
    "garden": "rose tulip spade hedge lawn compost seed weed orchard shed pond blossom",
}
FOUR = ["travel", "health", "school", "food"]


def sentence(words, rng):
    return "The {} {} had a {} {} {}.".format(*rng.choice(words, 5, replace=False))


def answers(subjects, n=60, seed=0):
    """`n` answers on each subject, one subject after another."""
    rng = np.random.default_rng(seed)
    return [sentence(SUBJECTS[name].split(), rng) for name in subjects for _ in range(n)]


def reviews(n=400, seed=0):
    """Texts with a sentence on each of one to three of four subjects; and texts by subjects."""
    rng = np.random.default_rng(seed)
    raised = [rng.choice(4, rng.integers(1, 4), replace=False) for _ in range(n)]
    texts = [" ".join(sentence(SUBJECTS[FOUR[one]].split(), rng) for one in some) for some in raised]
    return texts, np.array([np.isin(range(4), some) for some in raised])


def nested(n=40, seed=0):
    """Three subjects in turn, each with three parts in turn. A part has words of its own, beside its subject's."""
    rng, texts = np.random.default_rng(seed), []
    for subject in FOUR[:3]:
        shared = SUBJECTS[subject].split()[:4]
        for part in "aeo":
            own = [f"{subject[:3]}{part}{end}" for end in ("lk", "mp", "nt", "rd", "sh", "ft", "ng", "zz")]
            words = ([*rng.choice(shared, 2, replace=False), *rng.choice(own, 3, replace=False)] for _ in range(n))
            texts += [sentence(some, rng) for some in words]
    return texts


class Meaning:
    """An encoder that knows each word's subject."""

    def encode(self, texts):
        rows = [[sum(word in text for word in words.split()) for words in SUBJECTS.values()] for text in texts]
        return np.pad(np.array(rows, float), ((0, 0), (0, 2)), constant_values=0.1)


def topics_of(summary, subjects=FOUR):
    """The topic that uses most of each subject's words."""
    return [summary.topic_word[:, np.isin(summary.vocabulary, SUBJECTS[s].split())].sum(1).argmax() for s in subjects]


def assert_consistent(summary):
    placed = summary.main_topic >= 0
    np.testing.assert_allclose(summary.topic_word.sum(axis=1), 1)
    np.testing.assert_allclose(summary.doc_topic.sum(axis=1), placed, atol=1e-5)
    np.testing.assert_allclose(summary.shares, summary.doc_topic.mean(axis=0), atol=1e-5)
    np.testing.assert_allclose([summary.tree.shares[parts].sum() for parts in summary.parts], summary.shares)
    assert summary.sizes.sum() + summary.n_unplaced == len(summary.ids)
    assert len(summary.top_words()) == len(summary.parts) == len(set(summary.labels)) == summary.k
    assert np.array_equal(summary.mentions.any(axis=1), placed) and summary.answered[placed].all()
    assert summary.mentions[placed, summary.main_topic[placed]].all()

    finer = summary.subthemes()
    under = np.eye(summary.k)[finer.parents]
    assert np.array_equal(finer.mentions @ under > 0, summary.mentions)
    assert np.array_equal(np.append(finer.parents, -1)[finer.main_topic], summary.main_topic)
    np.testing.assert_allclose(finer.shares @ under, summary.shares, atol=1e-6)
    if summary.corpus is not None:
        np.testing.assert_array_equal(summary.transform(summary.corpus), summary.doc_topic)
