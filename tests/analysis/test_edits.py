"""Edits keep a summary's parts agreeing, and last through levels, files and later batches."""

import numpy as np
import pytest
from answers import answers, assert_consistent, nested, reviews
from sklearn.metrics import adjusted_mutual_info_score as ami

import divtopic
from divtopic import InputError, datasets, metrics


@pytest.fixture(scope="module")
def planted():
    return datasets.planted(6, n_documents=900, length=60, n_words=500, random_state=1)


@pytest.fixture(scope="module")
def summary(planted):
    return divtopic.summarize(planted.corpus, 6)


@pytest.fixture(scope="module")
def layered():
    return divtopic.summarize(nested(), 3)


@pytest.mark.parametrize("k", [1, 3, 9, 14])
def test_every_level_is_about_as_good_as_a_new_fit(planted, summary, k):
    level, fresh = summary.at(k), divtopic.summarize(planted.corpus, k)
    assert level.k == k
    assert_consistent(level)
    assert metrics.perplexity(level.topic_word, planted.corpus) < 1.05 * metrics.perplexity(
        fresh.topic_word, planted.corpus
    )


def test_a_name_follows_its_topic(summary):
    named = summary.name({5: "Smallest", 0: "Largest"})
    merged = named.merge([3, 4])
    assert merged.top_words(3)[merged.number("Smallest")] == summary.top_words(3)[5]
    assert named.at(2).at(6).names == named.at(15).at(6).names == named.names


def test_the_parts_of_a_named_topic_show_its_name(summary):
    finer = summary.name({0: "Whole"}).at(30)
    parts = [topic for topic, name in enumerate(finer.names) if name == "Whole"]
    assert len(parts) > 1 and all(finer.labels[topic].startswith("Whole: ") for topic in parts)
    assert np.isclose(finer.shares[parts].sum(), summary.shares[0])
    assert finer.drop("Whole").k == 30 - len(parts)
    with pytest.raises(InputError, match="divided into themes"):
        finer.number("Whole")


def test_a_coarser_topic_lists_the_names_that_it_holds(summary):
    assert summary.name({0: "A", 1: "B"}).at(1).names == ("A + B + more",)


@pytest.mark.parametrize("k", [2, 4, 9, 30])
def test_a_drop_and_a_merge_last_at_every_level(summary, k):
    edited = summary.merge([1, 2], "Mine")
    edited = edited.drop(gone := (edited.number("Mine") + 1) % 5)
    level = edited.at(k)
    others = np.delete(summary.merge([1, 2]).mentions, gone, axis=1).any(axis=1)
    assert np.mean(others == (level.main_topic >= 0)) > 0.99
    assert abs(level.n_unplaced - edited.n_unplaced) <= (k == 30) * 5
    (home,) = [topic for topic, name in enumerate(level.names) if name and "Mine" in name]
    assert level.shares[home] >= edited.shares[edited.number("Mine")] - 0.005


def test_dropping_leaves_the_other_topics_words_alone(summary):
    assert sorted(summary.drop(0).top_words()) == sorted(summary.top_words()[1:])


def test_a_spot_check_stays_with_exactly_its_topic(summary):
    checked = summary.spot_check(1, 17, 20)
    assert checked.at(2).at(6).spot_checks == [None, (17, 20), None, None, None, None]
    assert not any(checked.merge([1, 2]).spot_checks) and not any(checked.spot_check(1, 0, 0).spot_checks)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda s: s.merge([1, 1]), "two or more"),
        (lambda s: s.merge([0, 6]), "no theme 6"),
        (lambda s: s.drop(range(6)), "every theme"),
        (lambda s: s.drop(-1), "no theme -1"),
        (lambda s: s.name({0: "A", 1: "A"}), "Two themes"),
        (lambda s: s.name(["A"]), "dict"),
        (lambda s: s.at(0), "k must be"),
        (lambda s: s.split(0, 1), "k must be"),
        (lambda s: s.split(0, 500), "do not divide"),
        (lambda s: s.move(10**4), "no theme"),
        (lambda s: s.spot_check(0, 5, 4), "right is 5"),
        (lambda s: s.transform("one string"), "one string"),
    ],
)
def test_a_bad_edit_names_its_cause(summary, edit, message):
    with pytest.raises(InputError, match=message):
        edit(summary)


def test_a_name_takes_its_words_from_another_topics_label(layered):
    named = layered.name({0: layered.labels[1]})
    assert named.number(layered.labels[1]) == 0 and len(set(named.labels)) == 3


def test_subthemes_are_the_parts_of_their_themes(layered):
    assert_consistent(layered)
    assert ami(np.arange(360) // 120, layered.main_topic) > 0.95
    assert ami(np.arange(360) // 40, layered.subthemes().main_topic) > 0.85
    assert layered.parents is None and layered.subthemes().at(2).parents is None


@pytest.mark.parametrize("k", [None, 3, 7])
def test_a_split_leaves_the_other_themes_alone(layered, k):
    split = layered.split(1, k)
    assert split.k == 2 + (k or 3) and [split.labels[0], split.labels[2]] == [layered.labels[0], layered.labels[2]]
    assert np.array_equal(split.mentions[:, [0, 2]], layered.mentions[:, [0, 2]])
    assert np.array_equal(np.delete(split.mentions, [0, 2], axis=1).any(axis=1), layered.mentions[:, 1])
    assert_consistent(split)


def together(summary, *rows):
    return len(set(summary.main_topic[list(rows)])) == 1


def test_a_split_a_move_and_a_promotion_last(layered, tmp_path):
    finer = layered.subthemes()
    moved, promoted = (finer.labels[finer.main_topic[row]] for row in (0, 120))
    edited = layered.move(moved, layered.main_topic[160]).move(promoted).split(layered.main_topic[240], 3)
    assert edited.labels[layered.main_topic[160]] == layered.labels[layered.main_topic[160]]
    edited.save(tmp_path / "saved")
    loaded = divtopic.load(tmp_path / "saved")
    updated = loaded.update(nested() + answers(["garden"]))
    assert updated.labels[:-1] == loaded.labels == edited.labels and updated.new_topics == [6]
    for one in edited, loaded, updated, edited.at(14).at(6), loaded.at(2).at(6), edited.at(5), updated.at(6):
        assert together(one, 0, 160, 200) and not together(one, 120, 160) and promoted in one.labels
        assert len(set(one.main_topic[[240, 280, 320]])) == 3


def test_a_theme_that_is_one_subtheme_joins_another_under_that_ones_label(layered):
    promoted = layered.move(0)
    back = promoted.move(promoted.subthemes().k - 1, 1)
    assert back.labels == promoted.labels[:3] and back.sizes[1] == promoted.sizes[[1, 3]].sum()
    assert_consistent(back.at(2))


def test_labels_stay_put(layered):
    kept = layered.labels[2]
    for edited in layered.merge([0, 1]), layered.drop(0), layered.split(0), layered.at(9).at(3), layered.teach({0: []}):
        assert kept in edited.labels
    assert layered.apply(nested(seed=1)).labels == layered.labels


def test_a_coarse_level_is_as_good_as_a_fit_from_many_themes():
    truth = datasets.planted(5, n_documents=1000, length=12, n_words=500, random_state=0)
    subject, fits = truth.doc_topic.argmax(axis=1), [divtopic.summarize(truth.corpus, k).at(5) for k in (5, 25)]
    direct, coarse = (ami(subject, fit.main_topic) for fit in fits)
    assert coarse > direct - 0.1


def random_edit(summary, rng, name):
    """One edit, and the topics whose mentions it must leave alone."""
    first, second = (int(topic) for topic in rng.permutation(max(summary.k, 2))[:2])
    others = [label for topic, label in enumerate(summary.labels) if topic not in (first, second)]
    subtheme, verdicts = int(rng.integers(summary.subthemes().k)), {int(row): [0] for row in rng.integers(200, size=8)}
    edits = [
        (lambda: summary.merge([first, second], name), others),
        (lambda: summary.drop(first), others),
        (lambda: summary.name({first: name}), others),
        (lambda: summary.split(first), []),
        (lambda: summary.at(int(rng.integers(1, 14))), []),
        (lambda: summary.move(subtheme, first), []),
        (lambda: summary.move(subtheme), []),
        (lambda: summary.add_code(name, "soup, nurse"), others),
        (lambda: summary.teach(verdicts), []),
    ]
    edit, alone = edits[rng.integers(len(edits))]
    return edit(), alone


@pytest.fixture(scope="module")
def starts(layered):
    return layered, divtopic.summarize(reviews(200)[0], 5, codebook={"Bus": "bus, tram"})


@pytest.mark.parametrize("seed", range(12))
def test_any_run_of_edits_leaves_a_consistent_summary_that_a_file_keeps(starts, seed, tmp_path):
    rng, summary = np.random.default_rng(seed), starts[seed % 2]
    for turn in range(7):
        try:
            edited, alone = random_edit(summary, rng, f"Name {turn}")
        except InputError:
            continue
        assert_consistent(edited)
        for label in alone:
            before, after = (one.mentions[:, one.labels.index(label)] for one in (summary, edited))
            assert np.array_equal(before, after)
        summary = edited
    summary.save(tmp_path / "saved")
    loaded = divtopic.load(tmp_path / "saved")
    for back in loaded, loaded.apply(summary.corpus.texts(range(len(summary.ids)))):
        assert back.labels == summary.labels and np.array_equal(back.mentions, summary.mentions)
