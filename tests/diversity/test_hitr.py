"""The estimator, on planted topics."""

import json
import pickle
from itertools import product

import numpy as np
import pytest
import scipy.sparse as sp
from sklearn.metrics import roc_auc_score

from divtopic import LDA, PLSA, Corpus, DivLDA, DivPLSA, HiTR, InputError, datasets
from divtopic.base.runtime import Threads
from divtopic.base.shards import Shards
from divtopic.diversity.ranking import Explanation
from divtopic.diversity.recipe import Recipe
from divtopic.estimators import PTM

KNOWN = datasets.planted(k=5, n_documents=400, n_words=300)
COUNTS = KNOWN.corpus.counts


def written(topics, length=80, n=30):
    return sp.csr_matrix(np.random.default_rng(1).multinomial(length, KNOWN.topic_word[topics].mean(axis=0), n))


def separation(hitr):
    scores = hitr.diversity(sp.vstack([written([0]), written([3]), written([0, 3]), written([1, 2])]))
    return roc_auc_score(np.arange(120) >= 60, scores)


@pytest.fixture(scope="module")
def hitr():
    return HiTR().fit(KNOWN.corpus)


def test_the_poster_recipe_leaves_the_corpus_as_it_was():
    before = COUNTS.copy()
    HiTR(model=PLSA(3, max_iter=2), recipe="poster").fit(KNOWN.corpus)
    assert (KNOWN.corpus.counts != before).nnz == 0


@pytest.mark.parametrize("model", [PLSA(8), LDA(8, max_iter=60), DivPLSA(5), DivLDA(5), PTM(5, max_iter=2), None])
def test_any_topic_model_will_do(model):
    assert separation(HiTR(model=model, recipe=Recipe(dr=0.7, tr=0.7)).fit(COUNTS)) > 0.9
    assert not hasattr(model, "components_")


def test_each_option_changes_the_scores():
    recipes = [Recipe(dr=dr, tr=tr, tar=tar) for dr, tr, tar in product([None, 0.5], repeat=3)]
    recipes += [Recipe(distance=d, profiles=p) for d, p in product(["angular", "inverse"], ["words", "documents"])]
    recipes += [Recipe(damping=None), Recipe(weigh_words=False)]
    recipes += [Recipe(stray_words=0), Recipe(mix_prior=1), Recipe(mix_steps=2)]
    fits = [HiTR(5, recipe=recipe, n_jobs=1).fit(COUNTS[:200]) for recipe in recipes]
    assert len({fit.diversity(COUNTS).sum() for fit in fits}) == len(recipes)
    assert min(map(separation, fits)) > 0.95


def test_a_score_depends_on_the_document_alone(hitr):
    scores = hitr.diversity(COUNTS)
    assert np.array_equal(hitr.diversity(COUNTS[::-7]), scores[::-7])
    assert hitr.diversity(COUNTS[scores.argmax()])[0] == scores.max()


def test_threads_and_blocks_do_not_matter(hitr):
    assert np.array_equal(HiTR(n_jobs=1).fit(COUNTS).diversity(COUNTS), hitr.diversity(COUNTS))
    with Threads() as threads:
        in_pieces = HiTR().fit_blocks(Shards.of(COUNTS, threads, block_cells=4000))
    assert np.array_equal(in_pieces.diversity(COUNTS), hitr.diversity(COUNTS))


def test_length_alone_does_not_raise_the_score(hitr):
    assert np.allclose(hitr.diversity(3 * COUNTS), hitr.diversity(COUNTS), atol=0.01)
    mixed = hitr.diversity(written([0, 3])).mean()
    for length in (3, 10, 100, 5000):
        assert hitr.diversity(written([2], length)).mean() < mixed / 20


def test_empty_and_repeated_texts_keep_their_rows_and_never_rank(hitr):
    mixed = " ".join(f"t{topic}w{word}" for topic in (0, 3) for word in range(15))
    ranking = hitr.rank(["", mixed, "words unknown", mixed, None])
    assert ranking.scores[[0, 2, 4]].tolist() == [0, 0, 0] and ranking.scores[1] == ranking.scores[3] > 0
    assert [found.row for found in ranking.most_diverse()] == [1]
    assert ranking.explain(0) == [Explanation(0, 0, 0, 0, [])]


def test_explanations_name_the_planted_themes(hitr):
    for found in hitr.explain(written([1, 4], length=200, n=10)):
        assert sorted(theme.name[:2] for theme in found.themes) == ["t1", "t4"]
        assert all(word[:2] == theme.name[:2] for theme in found.themes for word in theme.words)
        assert all(0.25 < theme.share < 0.75 and len(theme.words) == 5 for theme in found.themes)
        assert abs(found.percentile - 100 * (hitr.diversity(COUNTS) < found.score).mean()) < 0.2
        assert json.loads(json.dumps(found.to_dict()))["themes"][0]["words"] == found.themes[0].words


def test_state_round_trips_and_holds_no_row_for_a_document(hitr):
    saved, arrays = hitr.to_arrays()
    restored = HiTR.from_arrays(json.loads(json.dumps(saved)), arrays)
    assert (
        restored.most_diverse(COUNTS)
        == hitr.most_diverse(COUNTS)
        == pickle.loads(pickle.dumps(hitr)).most_diverse(COUNTS)
    )
    assert all(400 not in array.shape and array.dtype.kind in "iuf" for array in arrays.values())


def test_damaged_state_is_refused(hitr):
    saved, arrays = hitr.to_arrays()
    damage = [{"model0_columns": arrays["model0_columns"] + 300}, {"model0_ratios": -arrays["model0_ratios"]}]
    damage += [{name: np.append(array, 1)} for name, array in arrays.items()]
    for change in damage:
        with pytest.raises(InputError, match="damaged"):
            HiTR.from_arrays(saved, arrays | change)


@pytest.mark.parametrize("recipe", ["default", "poster"])
@pytest.mark.parametrize(
    "counts", [COUNTS[:2], COUNTS[:9], np.ones((40, 1), int), np.eye(40, dtype=int), COUNTS[:50] * 0.001]
)
def test_tiny_and_odd_corpora_give_finite_scores(counts, recipe):
    model = PLSA(3) if recipe == "poster" else None
    ranking = HiTR(model=model, recipe=recipe).fit(counts).rank(counts)
    assert ((ranking.scores >= 0) & (ranking.scores < 1)).all() and len(ranking.explain()) == counts.shape[0]


@pytest.mark.parametrize(
    "job",
    [
        lambda _: HiTR(0).fit(COUNTS),
        lambda _: HiTR([]).fit(COUNTS),
        lambda _: HiTR(model="lda").fit(COUNTS),
        lambda _: HiTR(recipe="paper").fit(COUNTS),
        lambda _: HiTR().fit(Corpus.from_counts(np.zeros((5, 3)))),
        lambda _: Recipe(tar=0),
        lambda _: Recipe(profiles="words"),
        lambda hitr: hitr.diversity(COUNTS[:, :10]),
        lambda hitr: hitr.explain(COUNTS, 400),
        lambda _: Recipe(mix_steps=0),
        lambda _: Recipe(stray_words=None),
        lambda _: Recipe(topics="nmf"),
        lambda _: HiTR(recipe="poster", embeddings=np.ones((400, 3))).fit(COUNTS),
        lambda _: HiTR(embeddings=np.ones((399, 3))).fit(COUNTS),
    ],
)
def test_bad_input_is_refused(job, hitr):
    with pytest.raises(InputError):
        job(hitr)


def test_every_method_takes_the_column_that_its_error_asks_for():
    answers = ["navy ships and sailors", "taxes and tariff revenue", "navy ships and tariff revenue"]
    table = {"question": ["What worries you the most today?"] * 3, "answer": answers}
    model = HiTR().fit(table, text="answer", phrases=False)
    assert "worries" not in model.encoder_.vocabulary
    assert np.array_equal(model.diversity(table, text="answer"), model.diversity(answers))
    assert model.explain(table, text="answer") == model.explain(answers)
    assert model.most_diverse(table, text="answer") == model.most_diverse(answers)


def test_a_mixed_document_does_not_hide_by_being_in_the_fit():
    rare_words = datasets.planted(k=5, n_documents=400, length=40, n_words=3000)
    mixed = np.random.default_rng(0).multinomial(40, rare_words.topic_word[:2].mean(axis=0), 20)
    scores = HiTR(5).fit(sp.vstack([sp.csr_matrix(mixed[:10]), rare_words.corpus.counts])).diversity(mixed)
    assert scores[:10].mean() > 0.7 * scores[10:].mean() > 0


def test_a_list_of_sizes_averages_their_scores():
    both, *each = (HiTR(sizes).fit(COUNTS).diversity(COUNTS) for sizes in ([3, 6], 3, 6))
    assert np.allclose(both, np.mean(each, axis=0))
