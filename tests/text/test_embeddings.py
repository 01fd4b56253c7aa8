"""Vectors from the real encoder, a folder, an object and an array. The first run downloads the encoder."""

import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import save_file

from divtopic import Corpus, InputError
from divtopic.cli import in_shell_terms
from divtopic.text.embeddings import (
    DEFAULT_NAME,
    DEFAULT_REVISION,
    PROBES,
    TOKENIZER,
    WEIGHTS,
    Embedder,
    ModelFiles,
    SentenceEncoder,
    embed,
    open_embedder,
    open_encoder,
)

TEXTS = [
    f"The {thing} was {fault} again" for thing in ("card", "parcel", "salary") for fault in ("late", "lost", "wrong")
]
TEXTS += ["", TEXTS[0], "The card and the parcel were late, and nobody at the depot could say why. " * 12]


class Letters:
    """An encoder that counts letters, and remembers what it was asked."""

    __hash__ = None

    def __init__(self):
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        return [[1 + text.count(letter) for letter in "aelr"] for text in texts]


def corpus_of(texts=TEXTS):
    return Corpus.from_texts(texts, min_documents=1)


def saved(embedder):
    return Embedder.from_dict(json.loads(json.dumps(embedder.to_dict())))


@pytest.fixture(scope="module")
def encoded():
    return embed(corpus_of(), True, n_jobs=1)


@pytest.fixture
def folder(tmp_path, encoded):
    for name in (TOKENIZER, WEIGHTS[0]):
        file = huggingface_hub.hf_hub_download(DEFAULT_NAME, name, revision=DEFAULT_REVISION, local_files_only=True)
        shutil.copy(file, tmp_path / Path(name).name)
    return tmp_path


def test_a_vector_depends_on_its_text_alone(encoded):
    corpus, embedder, notes = encoded
    assert (embedder.name, embedder.width, notes) == (DEFAULT_NAME, 384, [])
    others = [f"Another text about card number {number}" for number in range(40)]
    crowd = embed(corpus_of([*others, *TEXTS[::-1]]), None, n_jobs=3, learned=saved(embedder))[0]
    assert np.array_equal(crowd.vectors[:39:-1], corpus.vectors)
    np.testing.assert_allclose(np.linalg.norm(corpus.vectors, axis=1), [bool(text) for text in TEXTS], atol=1e-6)


def test_a_subject_is_found_behind_a_long_and_empty_opening():
    opening = "Well, as I said to you, it is what it is, and so on. " * 10
    whole, empty, teeth = open_embedder(True).encode([opening + "The dentist pulled my tooth.", opening, "dental care"])
    assert whole @ teeth > empty @ teeth + 0.1


def test_half_an_emoji_is_left_out():
    assert np.array_equal(*open_embedder(True).encode(["A late parcel \ud83d", "A late parcel"]))


def test_the_saved_budget_is_the_one_used(encoded):
    shorter = embed(corpus_of(), None, learned=replace(saved(encoded[1]), budget=12))[0].vectors
    assert (shorter != encoded[0].vectors).any(axis=1).tolist() == [False] * 11 + [True]


def test_a_folder_gives_the_same_vectors_and_its_path_is_not_kept(encoded, folder):
    corpus, embedder, _ = embed(corpus_of(), folder)
    assert np.array_equal(corpus.vectors, encoded[0].vectors)
    assert embedder == encoded[1]
    assert pickle.loads(pickle.dumps(embedder.encoder)).digest == embedder.digest


def test_an_object_sees_each_text_once_for_a_corpus():
    corpus, encoder = corpus_of(), Letters()
    first, embedder, _ = embed(corpus, encoder)
    assert np.array_equal(embed(corpus, None, learned=embedder)[0].vectors, first.vectors)
    assert encoder.seen == [*PROBES, *dict.fromkeys(TEXTS)]
    assert np.array_equal(first.vectors[10], first.vectors[0])
    assert not first.vectors[9].any()
    with pytest.raises(InputError, match="embeddings= again"):
        embed(corpus_of(), None, learned=saved(embedder))
    with pytest.raises(InputError, match="vectors of 4 numbers"):
        embed(corpus_of(), np.ones((12, 5)), learned=embedder)


def test_an_array_is_scaled_and_left_alone():
    array = np.full((12, 4), 3, np.float32)
    assert np.array_equal(embed(corpus_of(), array)[0].vectors, np.full((12, 4), 0.5))
    assert (array == 3).all()
    assert open_embedder(array).encode(["pay"]) is None


@pytest.mark.parametrize(
    ("embeddings", "message"),
    [(np.ones((3, 4)), "12 texts"), (np.full((12, 4), np.nan), "missing"), (TEXTS, "got a list"), (1, "takes True")],
)
def test_bad_vectors_name_their_fault(embeddings, message):
    with pytest.raises(InputError, match=message):
        embed(corpus_of(), embeddings)


def test_other_languages_are_not_passed_in_silence():
    corpus = corpus_of()
    corpus.report = replace(corpus.report, languages=["en", "fr"])
    assert "only English" in embed(corpus, True)[2][0]
    corpus.report = replace(corpus.report, languages=["de"])
    with pytest.raises(InputError, match="multilingual"):
        embed(corpus, True)
    assert embed(corpus, Letters())[2] == []


def test_a_folder_is_known_by_what_it_does(encoded, folder):
    with (folder / "model_quantized.onnx").open("ab") as file:
        file.write(b"\x32\x01x")  # Sets the model's description, so that it is not the default.
    _, embedder, notes = embed(corpus_of(), str(folder))
    assert (embedder.name, embedder.budget) == ("", 0) and "how to pool" in notes[0]
    with pytest.raises(InputError, match="embeddings= again"):
        embed(corpus_of(), None, learned=saved(embedder))
    older = Embedder.from_dict({"width": 384, "name": "", "revision": "", "digest": embedder.digest, "budget": 256})
    assert "without their encoder's fingerprint" in embed(corpus_of(), folder, learned=older)[2][1]
    with pytest.raises(InputError, match="other vectors"):
        open_embedder(True, older)
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode": "cls"}')
    with pytest.raises(InputError, match="other vectors"):
        open_embedder(folder, saved(embedder))


class Table:
    """An encoder that adds up a random row for each letter. With a large offset, all its vectors point one way."""

    def __init__(self, seed, offset=0, noise=0):
        self.rows = np.random.default_rng(seed).normal(size=(64, 16)) + offset
        self.rows += noise * np.random.default_rng(9).normal(size=(64, 16))

    def encode(self, texts):
        return [self.rows[[ord(letter) % 64 for letter in text]].sum(axis=0) for text in texts]


@pytest.mark.parametrize("offset", [0, 20])
def test_another_object_of_the_same_width_is_refused_but_rounding_is_not(offset):
    learned = saved(open_embedder(Table(0, offset)))
    assert open_embedder(Table(0, offset, noise=0.01), learned).encoder
    with pytest.raises(InputError, match="other vectors"):
        open_embedder(Table(1, offset), learned)


def test_an_object_that_only_looks_vectors_up_still_serves():
    class Stored:
        def encode(self, texts):
            return [np.eye(12)[{text: row for row, text in enumerate(TEXTS)}[text]] for text in texts]

    corpus, embedder, _ = embed(corpus_of(), Stored())
    assert corpus.vectors[3, 3] == 1 and embedder.encode(["a phrase"]) is None


@pytest.mark.parametrize("fingerprint", [[[1.0, 0.0]], [[float("nan")] * 4] * 4])
def test_a_damaged_fingerprint_is_refused(fingerprint):
    with pytest.raises(ValueError):
        Embedder.from_dict(open_embedder(Letters()).to_dict() | {"fingerprint": fingerprint})


def test_each_distinct_segment_is_encoded_once():
    corpus, encoder = corpus_of(["The card was late. The parcel was lost.", "The parcel was lost."] * 2), Letters()
    corpus, embedder, _ = embed(corpus, open_embedder(encoder), level="segments")
    assert encoder.seen == [*PROBES, "The card was late.", "The parcel was lost."]
    assert np.array_equal(corpus.segments.vectors, embedder.encode(corpus.segments.texts))


TEXT, POOLING = "the parcel came late", "1_Pooling/config.json"


def states_of(text):
    encoder = open_encoder()
    return encoder._run(encoder._tokens(text))


def unit(vector):
    return vector / np.linalg.norm(vector)


def modules(*kinds):
    return [{"path": f"{n}_{kind}", "type": f"sentence_transformers.models.{kind}"} for n, kind in enumerate(kinds)]


@pytest.fixture
def model(tmp_path):
    """Makes a folder of the default network and the given JSON files."""
    for name in (TOKENIZER, WEIGHTS[0]):
        shutil.copy(ModelFiles(DEFAULT_NAME, DEFAULT_REVISION).path(name), tmp_path / Path(name).name)

    def make(files):
        for name, settings in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(json.dumps(settings))
        return tmp_path

    return make


@pytest.mark.parametrize(
    ("pooling", "expected"),
    [
        ({"pooling_mode": "cls"}, lambda h: h[0]),
        ({"pooling_mode_lasttoken": True, "pooling_mode_mean_tokens": False}, lambda h: h[-1]),
        ({"pooling_mode": "weightedmean"}, lambda h: np.arange(1, len(h) + 1) @ h),
        ({"pooling_mode_mean_tokens": True, "pooling_mode_max_tokens": True}, lambda h: np.r_[h.max(0), h.mean(0)]),
        ({"pooling_mode": ["mean_sqrt_len_tokens", "cls"]}, lambda h: np.r_[h.sum(0) / len(h) ** 0.5, h[0]]),
    ],
)
def test_pooling(model, pooling, expected):
    encoder = open_encoder(model({POOLING: pooling}))
    assert not encoder.is_default
    np.testing.assert_allclose(encoder.vector(TEXT), unit(expected(states_of(TEXT))), atol=1e-6)


def test_a_prompt_a_dense_layer_and_a_shorter_vector(model):
    files = {
        "modules.json": modules("Transformer", "Pooling", "Dense", "Normalize"),
        POOLING: {"pooling_mode": "mean", "include_prompt": False},
        "2_Dense/config.json": {"activation_function": "torch.nn.modules.activation.Tanh"},
        "config_sentence_transformers.json": {
            "prompts": {"q": "query: "},
            "default_prompt_name": "q",
            "truncate_dim": 5,
        },
    }
    weight, bias = np.random.default_rng(0).normal(0, 0.1, (8, 384)).astype(np.float32), np.ones(8, np.float32)
    save_file({"linear.weight": weight, "linear.bias": bias}, model(files) / "2_Dense/model.safetensors")
    expected = np.tanh(weight @ states_of(f"query: {TEXT}")[3:].mean(axis=0) + bias)[:5]
    np.testing.assert_allclose(open_encoder(model({})).vector(TEXT), unit(expected), atol=1e-6)


@pytest.mark.parametrize(
    "files", [{"sentence_bert_config.json": {"max_seq_length": 6}}, {"tokenizer_config.json": {"model_max_length": 6}}]
)
def test_a_long_text_is_read_in_windows(model, files):
    ending = "my tooth still hurts"
    expected = (unit(states_of(TEXT).mean(axis=0)) + unit(states_of(ending).mean(axis=0))) / 2
    np.testing.assert_allclose(open_encoder(model(files)).vector(f"{TEXT} {ending}"), expected, atol=1e-6)


def test_lower_casing(model):
    tokenizer = json.loads((model({}) / TOKENIZER).read_text("utf-8"))
    tokenizer["normalizer"]["lowercase"] = False
    cased = open_encoder(model({TOKENIZER: tokenizer}))
    lowering = open_encoder(model({"sentence_bert_config.json": {"do_lower_case": True}}))
    assert cased.vector(TEXT) @ cased.vector(TEXT.upper()) < 0.9
    assert np.array_equal(lowering.vector(TEXT.upper()), cased.vector(TEXT))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({POOLING: {"pooling_mode": "median"}}, "median"),
        ({POOLING: {"pooling_mode_median_tokens": True}}, "median"),
        ({"modules.json": modules("Transformer", "LSTM")}, "LSTM"),
        ({"modules.json": [{"path": "", "type": "custom.Transformer"}]}, "custom.Transformer"),
        ({"modules.json": modules("Transformer", "Pooling")}, "no 1_Pooling"),
        ({"modules.json": modules("Dense"), "0_Dense/config.json": {}}, "no 0_Dense/model.safetensors"),
        ({"modules.json": modules("Dense"), "0_Dense/config.json": {"activation_function": "torch.nn.GELU"}}, "GELU"),
        ({"config.json": {"architectures": ["GPTForCausalLM"]}}, "writing text"),
        ({"model_quantized.onnx": "not a model"}, "damaged"),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(model, files, cause):
    with pytest.raises(InputError, match=cause):
        open_encoder(model(files))


def test_a_named_model_is_listed_once_and_its_settings_are_fetched(model, tmp_path_factory, monkeypatch):
    folder, assets, asked = model({POOLING: {"pooling_mode": "cls"}}), tmp_path_factory.mktemp("assets"), []
    expected = unit(states_of(TEXT)[0])
    names = [TOKENIZER, POOLING, "model_quantized.onnx", "model_quantized.onnx_data", "model.safetensors"]
    info = SimpleNamespace(sha="abc", siblings=[SimpleNamespace(rfilename=name) for name in names])
    monkeypatch.setattr(huggingface_hub, "cached_assets_path", lambda *_: assets)
    monkeypatch.setattr(huggingface_hub, "model_info", lambda *_, **__: info)
    monkeypatch.setattr(
        huggingface_hub, "hf_hub_download", lambda _, name, revision: asked.append(name) or folder / name
    )
    first = SentenceEncoder("example/model")
    assert set(asked) == set(names[:4]) and first.revision == "abc"
    monkeypatch.setattr(huggingface_hub, "model_info", None)
    for revision in (None, "abc"):
        assert np.allclose(SentenceEncoder("example/model", revision).vector(TEXT), expected)


def test_the_advice_for_working_offline_suits_the_command_line(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(InputError) as caught:
        SentenceEncoder(DEFAULT_NAME, DEFAULT_REVISION)
    assert in_shell_terms(str(caught.value)).endswith("copy that folder here, and pass --embeddings 'encoder'.")
    assert in_shell_terms('Pass embeddings="a/b".') == 'Pass --embeddings "a/b".'
